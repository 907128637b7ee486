import { itemAt } from "@decguard/contracts/internal";
import { sumOf } from "@decguard/metrics/internal";
import { whole } from "@decguard/metrics/internal/figures";
import type { Matrix } from "../page.js";
import { linkMarkup } from "./links.js";
import { breakable, type Content, type Markup, markup } from "./markup.js";

/** The style sheet has this many shades. */
const SHADES = 6;
/** Longer labels could be cut down to the start that they share, so the columns then go by the rows' numbers. */
const LONGEST_HEADING = 16;

export function matrixMarkup({ labels, counts, links }: Matrix): Markup {
  const isNumbered = labels.some(({ length }) => length > LONGEST_HEADING);
  const columns = isNumbered ? labels.map((_, position) => String(position + 1)) : labels;
  const row = (cells: number[], expected: number): Content => {
    const total = sumOf(cells);
    const cell = (count: number, selected: number) => {
      const shade = count && Math.ceil(SHADES * Math.sqrt(count / total));
      const content = linkMarkup(links?.[expected]?.[selected], whole(count));
      return markup`<td class="shade-${shade} ${selected === expected ? "right" : "wrong"}">${content}</td>`;
    };
    const number = isNumbered && markup` <b>${expected + 1}</b>`;
    return markup`<tr><th scope="row">${breakable(itemAt(labels, expected))}${number}</th>${cells.map(cell)}</tr>\n`;
  };
  // Characters across the top, if every column is as wide as the longest label.
  const across = columns.length * Math.max(...columns.map(({ length }) => length + 1));
  const heading = (text: string, position: number) =>
    markup`<th scope="col" aria-label="${labels[position]}"><span>${breakable(text)}</span></th>`;
  const headings = across > 64 ? "upright" : across > 40 && "upright-on-phone";
  return markup`<div class="scrolls" tabindex="0" role="group" aria-label="Confusion matrix">
    <table class="matrix ${headings}">
    <thead><tr><td></td>${columns.map(heading)}</tr></thead>
    <tbody>${counts.map(row)}</tbody></table></div>`;
}
