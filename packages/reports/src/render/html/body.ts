import { counted } from "../../figures.js";
import { standingOf } from "../blocks.js";
import { headingOf } from "../outline.js";
import { linkMarkup } from "./cases/links.js";
import { failureMarkup } from "./failure-markup.js";
import { breakable, type Content, jsonScript, type Markup, markup } from "./markup.js";
import type { Checks, Page, PageBlock, PageSection, Tiles } from "./page.js";
import { matrixMarkup, tableMarkup } from "./table-markup.js";

/** Checks beyond these are folded away, so that the pictures stay near the verdict. */
const CHECKS_IN_VIEW = 6;

/** A name at the start, such as `locale=it`, keeps its spelling. */
const sentence = (text: string) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

export function bodyMarkup(page: Page): Markup {
  const { title, stamp, status, reason, facts, sections } = page;
  return markup`<header>
    <p class="masthead"><span><b>DecGuard</b> ${title}</span><span>${stamp}</span></p>
    <h1><span class="verdict status ${status}">${status.toUpperCase()}</span> <bdi>${headingOf(page)}</bdi></h1>
    <p class="reason">${sentence(reason)}</p>
    <ul class="facts">${facts.map((fact) => markup`<li>${fact}</li>`)}</ul>
    </header>
    <main>${sections.map(sectionMarkup)}</main>`;
}

function sectionMarkup({ title, lead, half, blocks }: PageSection, index: number): Markup {
  return markup`
    <section class="${half ? "half" : "whole"}" aria-labelledby="section-${index}">
    <h2 id="section-${index}">${title}</h2>${lead && markup`<p class="lead">${lead}</p>`}
    ${blocks.map(blockMarkup)}</section>`;
}

function blockMarkup(block: PageBlock): Content {
  const omitted = "omitted" in block && block.omitted && markup`<p class="note">${block.omitted}</p>`;
  switch (block.kind) {
    case "note":
      return markup`<p class="note">${block.text}</p>`;
    case "code":
      return markup`<pre><code>${block.text}</code></pre>`;
    case "entry":
      return [markup`<h3>${block.heading}</h3>`, block.lines.map(([name, text]) => markup`<p>${name}: ${text}</p>`)];
    case "checks":
      return [checksMarkup(block.checks), omitted];
    case "table":
      return [tableMarkup(block), omitted];
    case "tiles":
      return tilesMarkup(block);
    case "matrix":
      return matrixMarkup(block);
    case "failure":
      return failureMarkup(block);
    case "cases":
      return markup`<div class="widget" data-widget="cases">${block}
        <noscript><p class="note">This part needs JavaScript.</p></noscript></div>`;
    case "widget":
      return markup`<div class="widget" data-widget="${block.widget.kind}">${jsonScript(block.widget)}
        <noscript><p class="note">This part needs JavaScript.</p></noscript></div>`;
  }
}

/** `checks` come with the most urgent first. */
function checksMarkup(checks: Checks["checks"]): Content {
  const broken = checks.filter(({ status }) => status === "fail" || status === "warn").length;
  const inView = Math.min(broken > 0 && checks.length > CHECKS_IN_VIEW ? broken : checks.length, CHECKS_IN_VIEW);
  const item = (check: Checks["checks"][number]) =>
    markup`<li><span class="status ${check.status}">${standingOf(check)}</span> <code>${breakable(check.gate)}</code> <span>${check.message} ${linkMarkup(check.cases)}</span></li>\n`;
  const list = (some: Checks["checks"]) => markup`<ul class="checks">${some.map(item)}</ul>`;
  const folded = checks.slice(inView);
  const urgent = broken > inView ? `, with ${broken - inView} not met` : "";
  return [
    list(checks.slice(0, inView)),
    folded.length > 0 &&
      markup`<details><summary>${counted(folded.length, "more check")}${urgent}</summary>${list(folded)}</details>`,
  ];
}

function tilesMarkup({ tiles }: Tiles): Markup {
  return markup`<dl class="tiles">${tiles.map(
    ({ name, value, remarks, cases }) =>
      markup`<div><dt>${breakable(name)}</dt><dd class="value">${value}</dd>${remarks.map((text) => markup`<dd>${text}</dd>`)}${cases && markup`<dd>${linkMarkup(cases)}</dd>`}</div>`,
  )}</dl>`;
}
