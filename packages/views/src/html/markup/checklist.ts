import type { Checklist, CheckRow, Link } from "../page.js";
import { foldedList } from "./fold.js";
import type { Glossary } from "./glossary.js";
import { breakable, type Content, markup } from "./markup.js";

/** Beyond these, checks that need no attention are folded, so that the pictures stay near the verdict. */
const IN_VIEW = 6;

export function checklistMarkup({ rows }: Checklist, glossary: Glossary): Content {
  const failing = rows.filter(({ needsAttention }) => needsAttention).length;
  return foldedList(rows, {
    item: (row, fold) => rowMarkup(row, fold, glossary),
    list: (items) => markup`<ul class="checks">${items}</ul>`,
    inView: Math.max(failing, IN_VIEW),
    onPaper: rows.length,
    failing,
  });
}

function rowMarkup(row: CheckRow, fold: Content, glossary: Glossary): Content {
  const { gate, status, standing, message, uncertain, about, meaning, evidence } = row;
  const term = meaning ? { name: gate, meaning } : about && glossary.find(about);
  const doubt = uncertain && markup` <small>${glossary.explain("uncertain")}</small>`;
  return markup`<li class="${uncertain && "uncertain"}"${fold}>
    <span><span class="status ${standing === "accepted" ? standing : status}">${standing}</span>${doubt}</span>
    <code>${term ? glossary.explain(gate, term) : breakable(gate)}</code>
    <span>${breakable(message)}${evidence.map(evidenceMarkup)}</span></li>\n`;
}

export function evidenceMarkup(link: Link | undefined): Content {
  return link && markup` <a class="evidence" href="${link.href}">${breakable(link.text)}</a>`;
}
