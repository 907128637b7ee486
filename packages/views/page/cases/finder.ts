import type { CaseRow, Cases, Positions } from "../../src/html/cases/data.js";
import { type Filter, ID, SEARCH, testOf, valuesOf } from "../../src/html/cases/filter.js";
import { printable } from "../../src/inert.js";

const folded = (text: string) => text.normalize("NFKC").toLowerCase();

/** All the text in a value, with each member also as `key=value`. JSON would hide quotes and line ends in escapes. */
function textIn(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  if (Array.isArray(value)) return value.map(textIn).join("\n");
  return Object.entries(value)
    .map(([key, member]) => `${key}=${textIn(member)}`)
    .join("\n");
}

export interface Found {
  rows: CaseRow[];
  /** The cases that pass, and that the page does not hold. */
  leftOut: number;
  /** The cases that the page does not hold, and that might pass if their text could be read. */
  unsearched: number;
}

/** Applies filters to the cases of a page. */
export class Finder {
  readonly #cases: Cases;
  readonly #texts = new Map<CaseRow, string>();
  /** Every control counts its cases under the same search, so the last one's result is kept. */
  #searched: { query: string; rows: CaseRow[] };

  constructor(cases: Cases) {
    this.#cases = cases;
    this.#searched = { query: "", rows: cases.rows };
  }

  find(filter: Filter): Found {
    let beyond = 0;
    this.#eachLeftOut(filter, () => beyond++);
    const isByText = readsText(filter);
    return { rows: this.#rows(filter), leftOut: isByText ? 0 : beyond, unsearched: isByText ? beyond : 0 };
  }

  /** For each value of a facet, how many cases would pass if it were the one chosen. */
  counts(filter: Filter, place: number): Map<number, number> {
    const others = filter.filter(([name]) => name !== this.#cases.facets[place]?.name);
    const counts = new Map<number, number>();
    const add = (positions: Positions) => {
      const position = positions[place];
      if (typeof position === "number") counts.set(position, (counts.get(position) ?? 0) + 1);
    };
    for (const { positions } of this.#rows(others)) add(positions);
    if (!readsText(filter)) this.#eachLeftOut(others, add);
    return counts;
  }

  #rows(filter: Filter): CaseRow[] {
    const passes = testOf(filter, this.#cases.facets);
    const ids = valuesOf(filter, ID);
    return this.#search(queryIn(filter)).filter(
      ({ id, positions, answer }) =>
        passes(positions, answer.confidence) && (ids.length === 0 || ids.includes(printable(id))),
    );
  }

  #eachLeftOut(filter: Filter, visit: (positions: Positions) => void): void {
    const passes = testOf(filter, this.#cases.facets);
    for (const { positions, confidences } of this.#cases.leftOut) {
      for (const confidence of confidences) if (passes(positions, confidence)) visit(positions);
    }
  }

  #search(query: string): CaseRow[] {
    if (query !== this.#searched.query) {
      const words = folded(query).split(/\s+/);
      const rows = this.#cases.rows.filter((row) => words.every((word) => this.#textOf(row).includes(word)));
      this.#searched = { query, rows };
    }
    return this.#searched.rows;
  }

  #textOf(row: CaseRow): string {
    const known = this.#texts.get(row);
    if (known !== undefined) return known;
    const { id, input, expected, metadata, answer, baseline } = row;
    const answers = [answer, baseline].map((side) => [side?.selected, side?.error?.kind, side?.error?.message]);
    const text = folded(textIn([id, input, expected, metadata, answers]));
    this.#texts.set(row, text);
    return text;
  }
}

const queryIn = (filter: Filter) => valuesOf(filter, SEARCH).join(" ").trim();

const readsText = (filter: Filter) => queryIn(filter) !== "" || valuesOf(filter, ID).length > 0;
