import type { UnparsedRow } from "../row-errors.js";

/** One cell for each column, as it was written. `line` is where the row starts, from 1. */
export interface CellRow {
  line: number;
  cells: string[];
  problem?: undefined;
}

/** A row, or why it does not fit under the header. */
export type TableRow = CellRow | UnparsedRow;

export interface Table {
  format: "table";
  path: string;
  /** With no outer spaces, and in the caller's spelling where it knows the name. */
  columns: readonly string[];
  separator: string;
  /** The line of the header row, from 1. What stands above it was taken for a title. Undefined if there is none. */
  headerLine: number | undefined;
  batches: AsyncIterable<TableRow[]>;
  /** Lets go of a file whose `batches` will not be read. */
  close(): Promise<void>;
}
