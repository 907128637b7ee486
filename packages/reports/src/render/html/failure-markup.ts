import { figure } from "../../figures.js";
import { breakable, type Markup, markup } from "./markup.js";
import type { Change, Failure } from "./page.js";
import { bar } from "./table-markup.js";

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
    <div><dl class="change">${changeMarkup(input, "")}${labels && changeMarkup(labels, "labels ")}</dl>
    <p class="note">${remark}</p>
    ${command && markup`<p class="command"><code>${command}</code></p>`}</div>
    ${rows.length > 0 ? table : null}
    </article>`;
}

function changeMarkup({ before, after }: Change, prefix: string): Markup {
  const removed = before.map(({ text, changed }) => (changed ? markup`<del>${text}</del>` : text));
  const added = after.map(({ text, changed }) => (changed ? markup`<ins>${text}</ins>` : text));
  return markup`<dt>${prefix}before</dt><dd>${removed}</dd><dt>${prefix}after</dt><dd>${added}</dd>`;
}
