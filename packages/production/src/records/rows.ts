import { fold, lineError, NumberColumn, openRows, requireColumns, type Table } from "@decguard/contracts/internal";
import type { TallySettings } from "../settings.js";
import { BadRow, wrongType } from "./fields.js";
import { FIELDS } from "./record.js";

/** How the rows of a table become the objects that a JSON file would hold. */
export interface TableLayout {
  known: readonly string[];
  required: readonly string[];
  /** What to do about a missing column. */
  advice: string;
  rowMaker(cells: Cells): () => Record<string, unknown>;
}

/** Readers of one column in the current row. An empty cell and a missing column give undefined. */
interface Cells {
  has(column: string): boolean;
  text(column: string): () => string | undefined;
  number(column: string, options?: { probability: boolean }): () => number | undefined;
  flag(column: string): () => boolean | string | undefined;
}

export interface RowSource {
  path: string;
  bytes: AsyncIterable<Uint8Array>;
}

const FLAGS = new Map(
  Object.entries({ true: true, t: true, yes: true, 1: true, false: false, f: false, no: false, 0: false }),
);

/** Hands `take` each row of a file in any format, and ends at the first that is bad or makes it throw a `BadRow`. */
export async function forEachRow(source: RowSource, layout: TableLayout, take: (row: unknown) => void): Promise<void> {
  const rows = await openRows(source.path, { bytes: source.bytes, known: layout.known });
  let line = 0;
  let cells: string[] = [];
  try {
    if (rows.format === "json") {
      for await (const batch of rows.batches) {
        for (const row of batch) {
          line = row.line;
          if (row.problem !== undefined) throw new BadRow(row.problem);
          take(row.value);
        }
      }
      return;
    }
    await requireColumns(rows, layout.required, layout.advice);
    const { readers, finish } = cellReaders(
      rows,
      (index) => cells[index],
      () => line,
    );
    const makeRow = layout.rowMaker(readers);
    for await (const batch of rows.batches) {
      for (const row of batch) {
        line = row.line;
        if (row.problem !== undefined) throw new BadRow(row.problem);
        cells = row.cells;
        take(makeRow());
      }
    }
    finish();
  } catch (error) {
    throw error instanceof BadRow ? lineError(source.path, line, error.message) : error;
  }
}

function cellReaders(table: Table, cellAt: (index: number) => string | undefined, line: () => number) {
  const numberColumns: NumberColumn[] = [];
  function text(column: string): () => string | undefined {
    const index = table.columns.indexOf(column);
    return index < 0 ? () => undefined : () => cellAt(index)?.trim() || undefined;
  }
  const readers: Cells = {
    has: (column) => table.columns.includes(column),
    text,
    number(column, options) {
      const [read, numbers] = [text(column), new NumberColumn(table, column, options)];
      numberColumns.push(numbers);
      return () => {
        const cell = read();
        if (cell === undefined) return undefined;
        const value = numbers.read(cell, line());
        if (value === undefined) throw wrongType(column, cell, "a plain number such as 1234.5");
        return value;
      };
    },
    flag(column) {
      const read = text(column);
      return () => {
        const cell = read();
        return cell && (FLAGS.get(cell) ?? FLAGS.get(fold(cell)) ?? cell);
      };
    },
  };
  function finish(): void {
    for (const numbers of numberColumns) numbers.finish();
  }
  return { readers, finish };
}

/** A table of records has a `p_<label>` column for each label. Of its other columns, only segment keys are read. */
export function recordLayout({ decision, segments }: TallySettings, ignored: readonly string[]): TableLayout {
  const required = decision.labels.map((label) => `p_${label}`);
  return {
    known: [...required, ...FIELDS, ...segments],
    required,
    advice: "a table of records needs a p_<label> column for each label",
    rowMaker(cells) {
      const probabilities = decision.labels.map(
        (label) => [label, cells.number(`p_${label}`, { probability: true })] as const,
      );
      const metadata = segments.map((key) => [key, cells.text(key)] as const);
      const fields = Object.entries({
        decision: cells.text("decision"),
        selected: cells.text("selected"),
        confidence: cells.number("confidence", { probability: true }),
        outcome: cells.text("outcome"),
        outcome_correct: cells.flag("outcome_correct"),
        action: cells.text("action"),
        fallback: cells.flag("fallback"),
        timestamp: cells.text("timestamp"),
        latency_ms: cells.number("latency_ms"),
        cost: cells.number("cost"),
        id: cells.text("id"),
      }).filter(([field]) => !ignored.includes(field));
      return () => {
        const row = fill(fields);
        row.probabilities = fill(probabilities);
        row.metadata = fill(metadata);
        return row;
      };
    },
  };
}

/** Has no prototype to speak of, so that `__proto__` is a key like any other, yet stays a fast object. */
const NO_KEYS = Object.create(null);

function fill(readers: readonly (readonly [string, () => unknown])[]): Record<string, unknown> {
  const object: Record<string, unknown> = Object.create(NO_KEYS);
  for (const [key, read] of readers) {
    const value = read();
    if (value !== undefined) object[key] = value;
  }
  return object;
}
