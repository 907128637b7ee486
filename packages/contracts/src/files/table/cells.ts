import { itemAt } from "../../support/lookup.js";
import { fold } from "../names.js";
import { NumberColumn, type Sighting } from "./numbers.js";
import type { CellRow, Table } from "./table.js";

/** Reads one column of a row. An empty cell, and a column that the table lacks, give undefined. */
export type CellReader<Value> = (row: CellRow) => Value | undefined;

interface CellOptions {
  /** The error for a cell of a `number` column that holds other text. Without it, such a cell stays text. */
  notANumber?: (column: string, cell: string) => Error;
  /** Whether a decimal comma in one `number` column puts `5.500` in another in doubt, as it may then be 5500. */
  compareColumns?: boolean;
}

/** What people and databases write in a column that can only be true or false. */
const FLAG_WORDS = new Map([
  ...["true", "t", "yes", "1"].map((word) => [word, true] as const),
  ...["false", "f", "no", "0"].map((word) => [word, false] as const),
]);

const POINT_COULD_GROUP = /^[1-9]\d{0,2}\.\d{3}$/;

/**
 * Gives the cells of one table their types: row by row for a table that streams, or a column at a time for one that
 * is in memory. What a comma or a point means can depend on a later cell, so call `finish` after the last one.
 */
export class TableCells {
  readonly #table: Pick<Table, "path" | "separator" | "columns">;
  readonly #options: CellOptions;
  readonly #numberColumns: NumberColumn[] = [];
  #hasDecimalComma = false;
  /** By column: its first cell like `5.500`, or null once some cell has shown that its points are decimal. */
  readonly #doubts = new Map<NumberColumn, Sighting | null>();

  constructor(table: Pick<Table, "path" | "separator" | "columns">, options: CellOptions = {}) {
    this.#table = table;
    this.#options = options;
  }

  has(column: string): boolean {
    return this.#table.columns.includes(column);
  }

  /** The cell as it was written, with its outer spaces. */
  written(column: string): CellReader<string> {
    const index = this.#table.columns.indexOf(column);
    return index < 0 ? () => undefined : (row) => itemAt(row.cells, index) || undefined;
  }

  text(column: string): CellReader<string> {
    const read = this.written(column);
    return (row) => read(row)?.trim() || undefined;
  }

  /** Text that is neither true nor false stays text, for the caller to refuse. */
  flag(column: string): CellReader<boolean | string> {
    const read = this.text(column);
    return (row) => {
      const cell = read(row);
      return cell && (FLAG_WORDS.get(cell) ?? FLAG_WORDS.get(fold(cell)) ?? cell);
    };
  }

  /** With `orText`, a cell that holds other text stays text, whatever `notANumber` says. */
  number(column: string, { probability = false, orText = false } = {}): CellReader<number | string> {
    const { notANumber, compareColumns } = this.#options;
    const read = this.text(column);
    const numbers = this.#numberColumn(column, probability);
    return (row) => {
      const cell = read(row);
      if (cell === undefined) return undefined;
      const value = numbers.read(cell, row.line);
      if (value === undefined && notANumber && !orText) throw notANumber(column, cell);
      if (value === undefined) return cell;
      if (!compareColumns) return value;
      this.#hasDecimalComma ||= cell.includes(",");
      if (!probability && cell.includes(".")) this.#notePoint(numbers, { line: row.line, cell });
      return value;
    };
  }

  /** A whole column, with each text that is a plain number as that number, and the other values as they are. */
  numbersIn(
    column: string,
    values: readonly unknown[],
    lineOf: (row: number) => number,
    { probability = false } = {},
  ): unknown[] {
    const numbers = this.#numberColumn(column, probability);
    return values.map((value, row) =>
      typeof value === "string" ? (numbers.read(value, lineOf(row)) ?? value) : value,
    );
  }

  /** A whole column: as numbers if every filled cell is one, and otherwise as it was written. An empty cell is null. */
  inferred(column: string, cells: readonly string[], lines: readonly number[]): (number | string | null)[] {
    return new NumberColumn(this.#table, column).readAll(cells, lines) ?? cells.map((cell) => cell || null);
  }

  /** Throws if the decimal marks leave a number in doubt. */
  finish(): void {
    for (const numbers of this.#numberColumns) numbers.finish();
    const why = "could group thousands, as other columns have decimal commas; write numbers with no grouping";
    for (const [numbers, sighting] of this.#doubts) {
      if (sighting && this.#hasDecimalComma) throw numbers.doubt(sighting, why);
    }
  }

  #numberColumn(column: string, probability: boolean): NumberColumn {
    const numbers = new NumberColumn(this.#table, column, { probability });
    this.#numberColumns.push(numbers);
    return numbers;
  }

  #notePoint(numbers: NumberColumn, sighting: Sighting): void {
    if (!POINT_COULD_GROUP.test(sighting.cell)) this.#doubts.set(numbers, null);
    else if (!this.#doubts.has(numbers)) this.#doubts.set(numbers, sighting);
  }
}
