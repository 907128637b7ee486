import { isObject } from "@decguard/policy/internal";
import { type FieldReader, fieldReader, fieldsUnder } from "../field-path.js";
import { TableCells } from "./cells.js";
import type { CellRow } from "./table.js";

/** The fields of one file, by name. `TableCells` reads them from text, and `ValueCells` from objects. */
export interface Cells<Row> {
  has(name: string): boolean;
  text(name: string): (row: Row) => unknown;
  /** Only a table of text has it: the cell with its outer spaces. */
  written?(name: string): (row: Row) => string | undefined;
  flag(name: string): (row: Row) => unknown;
  number(name: string, options?: { probability?: boolean; orText?: boolean }): (row: Row) => unknown;
}

/**
 * Reads rows of typed values, such as Parquet's, so that they say what the same table says as CSV: null and blank text
 * are absent, `1` is true, and a number may be stored as text. Any other value stays as it is, for the caller to refuse.
 */
export class ValueCells implements Cells<unknown> {
  readonly #columns: readonly string[] | undefined;
  readonly #onFault: ((problem: string) => void) | undefined;
  /** A table of one cell, for a value that is stored as text. Its commas are no decimal marks. */
  readonly #asText = new TableCells({ path: "", separator: ",", columns: ["cell"] });

  /** Without `columns`, as in JSON, any row may have any field. `onFault` is as for `fieldReader`. */
  constructor(columns?: readonly string[], onFault?: (problem: string) => void) {
    this.#columns = columns;
    this.#onFault = onFault;
  }

  has(name: string): boolean {
    return fieldsUnder(name).some((field) => this.#columns?.includes(field) ?? true);
  }

  text(name: string): FieldReader {
    const read = this.#reader(name);
    return (row) => {
      const value = read(row);
      return typeof value === "string" ? value.trim() || undefined : (value ?? undefined);
    };
  }

  flag(name: string): FieldReader {
    const read = this.text(name);
    const readCell = this.#asText.flag("cell");
    return (row) => {
      const value = read(row);
      if (value === 0 || value === 1) return value === 1;
      return typeof value === "string" ? readCell(rowOf(value)) : value;
    };
  }

  number(name: string): FieldReader {
    const read = this.text(name);
    const readCell = this.#asText.number("cell");
    return (row) => {
      const value = read(row);
      return typeof value === "string" ? readCell(rowOf(value)) : value;
    };
  }

  /** A table's header tells once which column a name is in, which is quicker than searching each row. */
  #reader(name: string): FieldReader {
    const [column, ...others] = fieldsUnder(name).filter((field) => this.#columns?.includes(field));
    const search = fieldReader(name, this.#onFault);
    if (column === undefined || others.length > 0) return search;
    const readColumn: FieldReader = (row) => (isObject(row) ? row[column] : undefined);
    if (column === name) return readColumn;
    const readRest = fieldReader(name.slice(column.length + 1), this.#onFault);
    return (row) => {
      const value = readColumn(row);
      return typeof value === "string" ? search(row) : readRest(value);
    };
  }
}

const rowOf = (cell: string): CellRow => ({ line: 1, cells: [cell] });
