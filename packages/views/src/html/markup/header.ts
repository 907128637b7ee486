import { headingOf } from "../../outline/outline.js";
import type { Page } from "../page.js";
import { shortTitle } from "../sections/checklist.js";
import { evidenceMarkup } from "./checklist.js";
import { breakable, type Content, type Markup, markup } from "./markup.js";

/** A page with fewer sections can be seen at a glance. */
const FEWEST_FOR_NAVIGATION = 5;

/** The first screen: the verdict, what it means, why, and what to do next. */
export function headerMarkup(page: Page): Markup {
  const { title, stamp, status, reason, facts, answer, why, limits, next } = page;
  const part = (name: string, lines: Content[]) =>
    lines.length > 0 && markup`<div><dt>${name}</dt>${lines.map((line) => markup`<dd>${line}</dd>`)}</div>`;
  const reasons = why.map(({ text, evidence }) => [breakable(text), evidenceMarkup(evidence)]);
  return markup`<header>
    <p class="masthead"><span><b>DecGuard</b> ${title}</span><span>${stamp}</span></p>
    <h1><span class="verdict status ${status}">${status.toUpperCase()}</span> <bdi>${breakable(headingOf(page))}</bdi></h1>
    <p class="answer">${breakable(answer)}</p>
    <dl class="briefing">${[
      part("Why", reasons),
      part("Mind", limits.length > 0 ? [breakable(limits.join(" "))] : []),
      part("Next", [breakable(next)]),
    ]}<div class="facts"><dt>Details</dt>${[reason, ...facts].map((fact) => markup`<dd>${breakable(fact)}</dd>`)}</div></dl>
    </header>`;
}

export function navigationMarkup({ sections }: Page): Content {
  if (sections.length < FEWEST_FOR_NAVIGATION) return null;
  const links = sections.map((section) => markup`<a href="#${section.id}">${breakable(shortTitle(section))}</a>`);
  return markup`<nav aria-label="Sections">${links}</nav>`;
}
