import type { HeatCell, HeatMap } from "../page.js";
import { foldedList } from "./fold.js";
import { breakable, type Content, type Markup, markup } from "./markup.js";

const IN_VIEW = 16;

/** A table, so that each cell's figure can be read without colour, a mouse or a script. */
export function heatMarkup({ measure, columns, rows }: HeatMap): Markup {
  const periods = [...new Set(columns.map(({ period }) => period))].map((period) => {
    const span = columns.filter((column) => column.period === period).length;
    // A month or a day that has few columns has no room for its year.
    return markup`<th scope="col" colspan="${span}">${span < 3 ? period.replace(/,? \d{4}$/, "") : period}</th>`;
  });
  const starts = columns.map(({ name, start }) => markup`<th scope="col" aria-label="${name}">${start}</th>`);
  const line = ({ name, cells }: HeatMap["rows"][number], fold: Content) =>
    markup`<tr${fold}><th scope="row">${breakable(name)}</th>${cells.map(cellMarkup)}</tr>\n`;
  const table = (lines: Content) => markup`<table class="heat" aria-label="${measure} in percent">
    <thead><tr class="periods"><td></td>${periods}</tr><tr><td></td>${starts}</tr></thead>
    <tbody>${lines}</tbody></table>`;
  const changed = rows.filter(({ cells }) => cells.some(({ startsChange }) => startsChange)).length;
  const map = foldedList(rows, { item: line, list: table, inView: Math.max(IN_VIEW, changed + 1) });
  return markup`${map}${keyMarkup(rows.flatMap(({ cells }) => cells))}`;
}

function cellMarkup(cell: HeatCell): Markup {
  return markup`<td class="${classesOf(cell)}" title="${cell.basis}">${cell.percent ?? "–"}</td>`;
}

function classesOf({ shade, isThin, startsChange }: HeatCell): string {
  const side = shade < 0 ? "below" : shade > 0 && "above";
  return [`shade-${Math.abs(shade)}`, side, isThin && "thin", startsChange && "starts"].filter(Boolean).join(" ");
}

/** Explains the kinds of cell that the map has, each by one of its own. */
function keyMarkup(cells: HeatCell[]): Markup {
  const kinds: [meaning: string, example: HeatCell | undefined][] = [
    ["surely below the usual", cells.find(({ shade, startsChange }) => shade < 0 && !startsChange)],
    ["surely above it", cells.find(({ shade, startsChange }) => shade > 0 && !startsChange)],
    ["a lasting change begins", cells.find(({ startsChange }) => startsChange)],
    ["too few to tell", cells.find(({ isThin }) => isThin)],
    ["nothing to measure", cells.find(({ percent }) => percent === null)],
  ];
  const items = kinds.map(
    ([meaning, cell]) =>
      cell && markup`<li><span class="${classesOf(cell)}">${cell.percent ?? "–"}</span> ${meaning}</li>`,
  );
  return markup`<ul class="heat-key">${items}</ul>`;
}
