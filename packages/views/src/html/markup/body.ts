import type { Page, PlacedBlock, PlacedSection, Sources, Tiles } from "../page.js";
import { checklistMarkup } from "./checklist.js";
import { failureMarkup } from "./failure.js";
import { foldedList } from "./fold.js";
import { Glossary } from "./glossary.js";
import { headerMarkup, navigationMarkup } from "./header.js";
import { heatMarkup } from "./heat-map.js";
import { linkMarkup } from "./links.js";
import { breakable, type Content, jsonScript, type Markup, markup } from "./markup.js";
import { matrixMarkup } from "./matrix.js";
import { tableMarkup } from "./table.js";

export function bodyMarkup(page: Page): Markup {
  const glossary = new Glossary(page.use);
  const sections = page.sections.map((section) => sectionMarkup(section, glossary));
  return markup`${headerMarkup(page)}${navigationMarkup(page)}
    <main>${sections}${termsMarkup(glossary)}</main>`;
}

function sectionMarkup({ id, title, lead, half, blocks }: PlacedSection, glossary: Glossary): Markup {
  return markup`
    <section id="${id}" class="${half ? "half" : "whole"}" aria-labelledby="${id}-title">
    <h2 id="${id}-title">${breakable(title)}</h2>${lead && markup`<p class="lead">${breakable(lead)}</p>`}
    ${blocks.map((block) => blockMarkup(block, glossary))}</section>`;
}

function blockMarkup(block: PlacedBlock, glossary: Glossary): Content {
  const omitted = "omitted" in block && block.omitted && markup`<p class="note">${block.omitted}</p>`;
  switch (block.kind) {
    case "note":
      return markup`<p class="note">${breakable(block.text)}</p>`;
    case "code":
      return markup`<pre><code>${block.text}</code></pre>`;
    case "entry":
      return [
        markup`<h3>${breakable(block.heading)}</h3>`,
        block.lines.map(([name, text]) => markup`<p>${name}: ${breakable(text)}</p>`),
      ];
    case "checklist":
      return checklistMarkup(block, glossary);
    case "sources":
      return sourcesMarkup(block);
    case "table":
      return [tableMarkup(block, glossary), omitted];
    case "tiles":
      return tilesMarkup(block, glossary);
    case "matrix":
      return matrixMarkup(block);
    case "heat":
      return heatMarkup(block);
    case "failure":
      return failureMarkup(block);
    case "cases":
      return widgetMarkup("cases", block);
    case "widget":
      return widgetMarkup(block.widget.kind, jsonScript(block.widget));
  }
}

/** The place where the page's script draws `data`. */
function widgetMarkup(kind: string, data: Markup): Markup {
  return markup`<div class="widget" data-widget="${kind}">${data}
    <noscript><p class="note">This part needs JavaScript.</p></noscript></div>`;
}

function tilesMarkup({ tiles }: Tiles, glossary: Glossary): Markup {
  return markup`<dl class="tiles">${tiles.map(
    ({ name, value, remarks, cases }) =>
      markup`<div><dt>${glossary.explain(name)}</dt><dd class="value">${value}</dd>${remarks.map((text) => markup`<dd>${breakable(text)}</dd>`)}${cases && markup`<dd>${linkMarkup(cases)}</dd>`}</div>`,
  )}</dl>`;
}

function sourcesMarkup({ sources }: Sources): Markup {
  return foldedList(sources, {
    item: ({ what, path, hash }, fold) =>
      markup`<div${fold}><dt>${breakable(what)}</dt>
        <dd>${breakable(path ?? "given in code")}${hash && markup` <code class="hash">${hash}</code>`}</dd></div>`,
    list: (items) => markup`<dl class="named">${items}</dl>`,
  });
}

/** Paper has no focus, so the terms that a page explains are also listed at its end. */
function termsMarkup({ used }: Glossary): Content {
  if (used.length === 0) return null;
  const entries = used.map(({ name, meaning }) => markup`<div><dt>${name}</dt><dd>${meaning}</dd></div>`);
  return markup`<details class="terms"><summary>What the terms mean</summary><dl class="named">${entries}</dl></details>`;
}
