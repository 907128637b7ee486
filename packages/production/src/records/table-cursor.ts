import { fold, lineError, NumberColumn, quote, type Table } from "@decguard/contracts/internal/reading";
import { wrongType } from "./fields.js";

const FLAGS = new Map([
  ...["true", "t", "yes", "1"].map((word) => [word, true] as const),
  ...["false", "f", "no", "0"].map((word) => [word, false] as const),
]);

const POINT_COULD_GROUP = /^[1-9]\d{0,2}\.\d{3}$/;

/** Makes readers of one column in a table's current row. An empty cell and a missing column give undefined. */
export class TableCursor {
  readonly #table: Table;
  readonly #numberColumns: NumberColumn[] = [];
  #row: { line: number; cells: string[] } = { line: 0, cells: [] };
  #hasDecimalComma = false;
  /** By column: its first cell like `5.500`, or null once some cell has shown that its points are decimal. */
  readonly #doubts = new Map<string, { line: number; cell: string } | null>();

  constructor(table: Table) {
    this.#table = table;
  }

  moveTo(row: { line: number; cells: string[] }): void {
    this.#row = row;
  }

  has(column: string): boolean {
    return this.#table.columns.includes(column);
  }

  text(column: string): () => string | undefined {
    const index = this.#table.columns.indexOf(column);
    return index < 0 ? () => undefined : () => this.#row.cells[index]?.trim() || undefined;
  }

  /** Text that is neither true nor false stays text, for the validator to refuse. */
  flag(column: string): () => boolean | string | undefined {
    const read = this.text(column);
    return () => {
      const cell = read();
      return cell && (FLAGS.get(cell) ?? FLAGS.get(fold(cell)) ?? cell);
    };
  }

  number(column: string, { probability = false } = {}): () => number | undefined {
    const [read, numbers] = [this.text(column), new NumberColumn(this.#table, column, { probability })];
    this.#numberColumns.push(numbers);
    return () => {
      const cell = read();
      if (cell === undefined) return undefined;
      const { line } = this.#row;
      const value = numbers.read(cell, line);
      if (value === undefined) throw wrongType(column, cell, "a plain number such as 1234.5");
      this.#hasDecimalComma ||= cell.includes(",");
      if (!probability && cell.includes(".")) {
        if (!POINT_COULD_GROUP.test(cell)) this.#doubts.set(column, null);
        else if (!this.#doubts.has(column)) this.#doubts.set(column, { line, cell });
      }
      return value;
    };
  }

  /** Throws if the marks leave a number in doubt: beside decimal commas, a latency of `5.500` may be 5500. */
  finish(): void {
    for (const numbers of this.#numberColumns) numbers.finish();
    for (const [column, doubt] of this.#doubts) {
      if (!doubt || !this.#hasDecimalComma) continue;
      const why = "could group thousands, as other columns have decimal commas; write numbers with no grouping";
      throw lineError(this.#table.path, doubt.line, `column ${quote(column)}: ${quote(doubt.cell)} ${why}`);
    }
  }
}
