import {
  type CellRow,
  type Cells,
  fieldsUnder,
  type JsonRows,
  lineError,
  openRows,
  requireColumns,
  type Table,
  TableCells,
  type UnparsedRow,
  ValueCells,
} from "@decguard/contracts/internal/reading";
import { BAD_BYTES, type MarkingDecoder, NOT_UTF8 } from "../reading/bad-bytes.js";
import type { ByteRange } from "../reading/pieces.js";
import { BadRow, FatalRow, wrongType } from "./fields.js";
import { errorOf, jsonMayHoldMany, tableRowMayHoldMany } from "./swallowed-records.js";

/** How the rows of a file become objects in DecGuard's own shape. */
export interface Layout {
  /** The names and paths that a file may have. */
  known: readonly string[];
  /** Those of them that are read. Default: all. */
  wanted?: readonly string[];
  /** Those that the contract gives. Without any, a JSON row is in shape as it is. */
  given: readonly string[];
  /** JSON fields that are passed over. */
  ignored?: readonly string[];
  /** The names that a table lacks and must have, and what to do about it. */
  missing(has: (name: string) => boolean): { names: string[]; advice: string };
  rowMaker<Row>(cells: Cells<Row>): (row: Row) => Record<string, unknown>;
  /** Is shown each row whose fields may be nested, so that a header cannot tell which names it has. */
  watch?(row: unknown): void;
}

export interface RowSource {
  path: string;
  /** Without them, the file is opened by its path. */
  bytes?: AsyncIterable<Uint8Array>;
  /** Only for a pipe, which has no extension to tell it. */
  format?: "csv" | "jsonl" | "parquet";
  /** The share of a Parquet file to read. */
  within?: ByteRange;
  /** Is shown the unpacked bytes. */
  onContent?: (bytes: Uint8Array) => void;
  /** Is awaited after each batch of rows. */
  onBatch?: () => Promise<void>;
  /** Is told of each bad row, after which the reading goes on, unless it throws. Default: the first ends it. */
  onBad?: (line: number, error: BadRow) => void;
  /** With it, a line that is not UTF-8 is a bad row, and not the end of the file. */
  decoder?: MarkingDecoder | undefined;
}

type Take = (row: unknown) => void;

/** Hands `take` each row of a file in any format. A row is bad if it cannot be parsed or makes `take` throw a `BadRow`. */
export async function forEachRow(source: RowSource, layout: Layout, take: Take): Promise<void> {
  const { known, wanted = known, ignored } = layout;
  const isUsed = (column: string) => wanted.some((name) => fieldsUnder(name).includes(column));
  const file = await openRows(source.path, { ...source, known, wanted, isUsed, ignored });
  if (file.format === "table") return takeTable(source, file, layout, take);
  const shape = await objectShaper(file, layout);
  await takeRows(source, file.batches, (row) => take(shape(row.value)), JSON_ROWS);
}

/** For a JSON row, or with `columns` for a row of a table that has been made an object. */
export function shaperOf(layout: Layout, columns?: readonly string[]): (row: unknown) => unknown {
  if (!columns && layout.given.length === 0) return (row) => row;
  const makeRow = layout.rowMaker(new ValueCells(columns, refuse));
  return (row) => {
    layout.watch?.(row);
    return makeRow(row);
  };
}

function refuse(problem: string): never {
  throw new BadRow(problem);
}

async function objectShaper(file: Table | JsonRows, layout: Layout): Promise<(row: unknown) => unknown> {
  const { columns } = file;
  if (columns) await requireNames({ ...file, columns }, new ValueCells(columns), layout);
  return shaperOf(layout, columns);
}

function requireNames(table: Pick<Table, "path" | "columns">, cells: Pick<TableCells, "has">, layout: Layout) {
  const { names, advice } = layout.missing((name) => cells.has(name));
  return requireColumns(table, names, advice);
}

const notANumber = (column: string, cell: string) => wrongType(column, cell, "a plain number such as 1234.5");

async function takeTable(source: RowSource, table: Table, layout: Layout, take: Take): Promise<void> {
  const { columns } = table;
  const cells = new TableCells(table, { notANumber, compareColumns: true });
  const paths = new ValueCells(columns);
  const form: RowForm<CellRow> = {
    textOf: (row) => row.cells.join(table.separator),
    mayHoldMany: (text) => tableRowMayHoldMany(text, table.separator, columns.length),
    // Separators in a quoted cell of one line are the cell's own.
    isSuspect: (row) => row.cells.some((cell) => /[\r\n\0]/.test(cell)),
  };
  const leadsIntoCells = layout.given.some((name) => !cells.has(name) && paths.has(name));
  if (leadsIntoCells) {
    const shape = await objectShaper(table, layout);
    const objectOf = (row: CellRow) => Object.fromEntries(columns.map((name, at) => [name, row.cells[at] || null]));
    return takeRows(source, table.batches, (row) => take(shape(objectOf(row))), form);
  }
  await requireNames(table, cells, layout);
  const makeRow = layout.rowMaker(cells);
  await takeRows(source, table.batches, (row) => take(makeRow(row)), form);
  cells.finish();
}

/** What it takes to look into a row of one format once it has turned out to be bad. */
interface RowForm<Row> {
  textOf(row: Row): string;
  mayHoldMany(text: string): boolean;
  /** Whether a row that was parsed can have taken in others all the same. */
  isSuspect(row: Row): boolean;
}

const JSON_ROWS: RowForm<{ line: number; value: unknown }> = {
  textOf: (row) => JSON.stringify(row.value),
  mayHoldMany: jsonMayHoldMany,
  isSuspect: () => false,
};

const isUnparsed = (row: { problem?: string | undefined }): row is UnparsedRow => row.problem !== undefined;

async function takeRows<Row extends { line: number; problem?: undefined }>(
  { path, onBatch, onBad, decoder }: RowSource,
  batches: AsyncIterable<(Row | UnparsedRow)[]>,
  take: (row: NoInfer<Row>) => void,
  form: RowForm<NoInfer<Row>>,
): Promise<void> {
  function takeRow(row: Row | UnparsedRow): void {
    if (isUnparsed(row)) throw errorOf(row, form.mayHoldMany);
    try {
      if (decoder?.hasMarked && form.textOf(row).includes(BAD_BYTES)) throw new BadRow(NOT_UTF8);
      take(row);
    } catch (error) {
      const hasSwallowed = error instanceof BadRow && form.isSuspect(row) && form.mayHoldMany(form.textOf(row));
      throw hasSwallowed ? new FatalRow(error.message) : error;
    }
  }

  let line = 0;
  try {
    for await (const batch of batches) {
      for (const row of batch) {
        line = row.line;
        try {
          takeRow(row);
        } catch (error) {
          if (!(onBad && error instanceof BadRow)) throw error;
          onBad(line, error);
        }
      }
      await onBatch?.();
    }
  } catch (error) {
    throw error instanceof BadRow ? lineError(path, line, error.message) : error;
  }
}
