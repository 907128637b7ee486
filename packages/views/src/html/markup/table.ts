import { itemAt } from "@decguard/contracts/internal";
import { shorten } from "../../inert.js";
import type { Span } from "../charts/widgets.js";
import type { Mark, RowPlot, Table } from "../page.js";
import { foldedList } from "./fold.js";
import type { Glossary } from "./glossary.js";
import { linkMarkup } from "./links.js";
import { breakable, type Content, type Markup, markup } from "./markup.js";

const WIDEST_CELL = 300;
/** A cell with more than this holds sentences, which need the width of a phone for themselves. */
const LONGEST_NAME = 60;
const NUMERIC = /^(?:[-+]?\d[\d.,e-]*%?(?: (?:to|of) \S+| or more)?|n\/a|)$/;

export function tableMarkup({ head, rows, plot, tones, links }: Table, glossary: Glossary): Markup {
  const types = head.map((_, column) => (rows.every((row) => NUMERIC.test(itemAt(row, column))) ? "number" : "text"));
  const domain = plot && (plot.domain ?? domainOf(plot));
  const namesTerms = head[0] === "metric" || head[0] === "property";
  const cell = (text: string, column: number, row: number) => {
    const tone = column === head.length - 1 && tones?.[row];
    const link = links?.[row]?.[itemAt(head, column)];
    const words = column === 0 && namesTerms && !link ? glossary.explain(text) : breakable(shorten(text, WIDEST_CELL));
    const content = linkMarkup(link, tone ? markup`<span class="status ${tone}">${text}</span>` : words);
    // On a phone a name explains itself, but a number needs its column's.
    if (column === 0) return markup`<th scope="row" data-head="${types[0] === "number" && head[0]}">${content}</th>`;
    return markup`<td class="${types[column]}" data-head="${head[column]}">${content}</td>`;
  };
  const hasProse = head.length > 2 && rows.some((cells) => cells.some(({ length }) => length > LONGEST_NAME));
  const tooWideForPhone = head.length > (plot ? 2 : 5) || head.includes("") || hasProse;
  const drawing = (mark?: Mark | null) =>
    domain &&
    markup`<td class="plot">${mark && (plot.shape === "bar" ? bar(mark.value, domain) : dot(mark, domain))}</td>`;
  const line = (cells: string[], fold: Content, row: number) =>
    markup`<tr${fold}>${cells.map((text, column) => cell(text, column, row))}${drawing(plot?.marks[row])}</tr>\n`;
  const names = head.map(
    (name, column) => markup`<th scope="col" class="${column > 0 && types[column]}">${glossary.explain(name)}</th>`,
  );
  const table = (lines: Content) => markup`<table class="${tooWideForPhone ? "rows stacks" : "rows"}">
    <thead><tr>${names}${domain && markup`<td class="plot">${plot.shape === "dot" && axis(domain)}</td>`}</tr></thead>
    <tbody>${lines}</tbody></table>`;
  const failing = tones?.filter((tone) => tone === "fail" || tone === "warn").length;
  return foldedList(rows, { item: line, list: table, failing });
}

/** The axis range, rounded outward so that every plotted value fits. */
function domainOf({ marks, shape }: RowPlot): Span {
  const values = marks.flatMap((mark) => (mark ? [mark.value, mark.reference, ...(mark.interval ?? [])] : []));
  const known = [...values.filter((value) => typeof value === "number"), ...(shape === "bar" ? [0] : [])];
  const low = known.length > 0 ? known.reduce((a, b) => Math.min(a, b)) : 0;
  const high = known.length > 0 ? known.reduce((a, b) => Math.max(a, b)) : 1;
  const step = 10 ** Math.floor(Math.log10(high - low || Math.abs(high) || 1)) / 2;
  if (low === high) return [low - step, high + step];
  return [Math.floor(low / step + 1e-9) * step, Math.ceil(high / step - 1e-9) * step];
}

/** How far along the axis a value lies. */
const offset = (value: number, [low, high]: Span) => `${((100 * (value - low)) / (high - low)).toFixed(2)}%`;

function axis(domain: Span): Markup {
  const [low, high] = domain.map((end) => Number(end.toPrecision(6)));
  const zero = domain[0] / (domain[0] - domain[1]);
  return markup`<svg aria-hidden="true"><text y="12">${low}</text><text x="100%" y="12" text-anchor="end">${high}</text>${
    zero > 0.18 && zero < 0.82 && markup`<text x="${offset(0, domain)}" y="12" text-anchor="middle">0</text>`
  }</svg>`;
}

/** The row's cells give the same numbers, so a screen reader can pass over the drawing. */
function dot({ value, interval, reference }: Mark, domain: Span): Markup {
  const line = (name: string, from: number, to: number, y1 = "50%", y2 = y1) =>
    markup`<line class="${name}" x1="${offset(from, domain)}" x2="${offset(to, domain)}" y1="${y1}" y2="${y2}"/>`;
  return markup`<svg aria-hidden="true">${[
    line("track", ...domain),
    interval && line("interval", interval[0], interval[1] ?? domain[1]),
    typeof reference === "number" && line("reference", reference, reference, "0", "100%"),
  ]}<circle cx="${offset(value, domain)}" cy="50%" r="4.5"/></svg>`;
}

export function bar(value: number, domain: Span = [0, 1]): Markup {
  return markup`<svg aria-hidden="true"><rect y="25%" height="50%" rx="2" width="${offset(value, domain)}"/></svg>`;
}
