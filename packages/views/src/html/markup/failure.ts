import { figure } from "@decguard/metrics/internal/figures";
import { unchanged } from "../failures/change.js";
import type { Change, Failure } from "../page.js";
import { breakable, type Content, type Markup, markup } from "./markup.js";
import { bar } from "./table.js";

export function failureMarkup({ id, summary, input, labels, distributions, remark, command }: Failure): Markup {
  const side = (name: string, p: number) =>
    markup`<td class="${name}"><div><span>${figure(p)}</span>${bar(p)}</div></td>`;
  const rows = distributions.map(
    ({ label, before, after }) =>
      markup`<tr><th scope="row">${breakable(label)}</th>${side("before", before)}${side("after", after)}</tr>`,
  );
  const table = markup`<table class="distributions">
    <thead><tr><th scope="col">label</th><th scope="col">before</th><th scope="col">after</th></tr></thead>
    <tbody>${rows}</tbody></table>`;
  return markup`<article class="failure">
    <h3><code>${id}</code> <span>${breakable(summary)}</span></h3>
    <div>${changeMarkup(input, "")}${labels && changeMarkup(labels, "labels ")}
    <p class="note">${remark}</p></div>
    ${rows.length > 0 ? table : null}
    ${command && markup`<pre class="command"><code>${command}</code></pre>`}
    </article>`;
}

function changeMarkup({ excerpts, rest }: Change, prefix: string): Content {
  const cut = (text: string) => markup`<p class="cut">${text}</p>`;
  const pairs = excerpts.map(({ skipped, before, after }) => {
    const removed = before.map(({ text, changed }) => (changed ? markup`<del>${text}</del>` : text));
    const added = after.map(({ text, changed }) => (changed ? markup`<ins>${text}</ins>` : text));
    return markup`${skipped > 0 && cut(unchanged(skipped))}
      <dl class="change"><dt>${prefix}before</dt><dd>${removed}</dd><dt>${prefix}after</dt><dd>${added}</dd></dl>`;
  });
  return [pairs, rest && cut(rest)];
}
