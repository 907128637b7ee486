import { quote } from "@decguard/policy/internal";
import { itemAt } from "../../support/lookup.js";
import { lineError } from "../row-errors.js";
import type { Table } from "./table.js";

const PLAIN = /^-?(?=[.,]?\d)(?:0|[1-9]\d*)?(?:([.,])\d+)?(?:e[+-]?\d+)?$/i;
const GROUPED = /^-?[1-9]\d{0,2}(?:(?:,\d{3}){1,9}(?:\.\d+)?|(?:\.\d{3}){1,9},\d+|(?:\.\d{3}){2,9})$/;
const SPACED = /^-?[1-9]\d{0,2}(?:\p{Zs}\d{3}){1,9}[.,]\d+$/u;
/** A number as it is shown to people: `$12.50`, `45 %`. */
const DRESSED = /^\p{Sc}?\s?[-−]?\p{Sc}?\d[\d.,]*\s?[%\p{Sc}]?$/u;

/** The first cell that is no number, such as `n/a` or `$5`, in a column that mostly reads as numbers to a person. */
export function cellThatSpoilsNumbers(cells: readonly string[]): number | undefined {
  const texts = cells.map((cell) => cell.trim());
  const filled = texts.filter((text) => text !== "");
  const numeric = filled.filter((text) => text.length < 40 && DRESSED.test(text.normalize("NFKC")));
  // Codes such as 007 are text on purpose.
  const position = texts.findIndex((text) => text !== "" && !PLAIN.test(text) && !/^[\d.]+$/.test(text));
  return numeric.length * 2 > filled.length && position >= 0 ? position : undefined;
}

/** A cell that a message may have to point at. */
export interface Sighting {
  line: number;
  cell: string;
}

/** Reads the numbers of one table column, which has one decimal mark. Call `finish` after its last cell. */
export class NumberColumn {
  #point?: Sighting;
  #comma?: Sighting;
  #grouped?: Sighting;
  #commaIsDecimal: boolean;
  readonly #takesCommas: boolean;

  /** In a column of probabilities, a comma cannot group thousands, so it is a decimal mark whatever the separator. */
  constructor(
    readonly table: Pick<Table, "path" | "separator">,
    readonly name: string,
    { probability = false } = {},
  ) {
    this.#commaIsDecimal = probability;
    this.#takesCommas = probability || table.separator !== ",";
  }

  /** The cell's value, or undefined unless it is a plain number: no `+`, no `007`, no unsafe integer. */
  read(cell: string, line: number): number | undefined {
    const text = cell.trim();
    const plain = PLAIN.exec(text);
    if (!plain) return undefined;
    const mark = plain[1];
    if (mark === ".") this.#point ??= { line, cell };
    if (mark === ",") {
      if (!this.#takesCommas) return undefined;
      this.#comma ??= { line, cell };
      this.#commaIsDecimal ||= !GROUPED.test(text);
    }
    const value = Number(mark === "," ? text.replace(",", ".") : text);
    return (/^-?\d+$/.test(text) ? Number.isSafeInteger(value) : Number.isFinite(value)) ? value : undefined;
  }

  /** Throws if the column's marks leave its numbers in doubt. */
  finish(): void {
    const point = this.#point;
    const comma = this.#comma;
    if (point && comma) {
      const [first, second] = point.line < comma.line ? [point, comma] : [comma, point];
      throw this.doubt(second, `and ${quote(first.cell)} on line ${first.line} mix decimal marks; use one of them`);
    }
    const grouped = this.#grouped ?? (this.#commaIsDecimal ? undefined : comma);
    if (grouped) throw this.doubt(grouped, "could group thousands; write numbers with a decimal point and no grouping");
  }

  /** The error for a cell whose value is in doubt. */
  doubt({ line, cell }: Sighting, why: string): Error {
    return lineError(this.table.path, line, `column ${quote(this.name)}: ${quote(cell)} ${why}`);
  }

  /** A whole column as numbers, with null for an empty cell, or undefined when some cell is other text. */
  readAll(cells: readonly string[], lines: readonly number[]): (number | null)[] | undefined {
    const values: (number | null)[] = [];
    for (const [index, cell] of cells.entries()) {
      const line = itemAt(lines, index);
      const value = cell.trim() === "" ? null : this.read(cell, line);
      if (value !== undefined) values.push(value);
      else if (GROUPED.test(cell.trim()) || SPACED.test(cell.trim())) this.#grouped ??= { line, cell };
      else return undefined;
    }
    this.finish();
    return values;
  }
}
