import {
  type CellReader,
  type CellRow,
  itemAt,
  lineError,
  openRows,
  requireColumns,
  TableCells,
} from "@decguard/contracts/internal/reading";
import { complementOf } from "@decguard/policy/internal";
import type { TallySettings } from "../settings.js";
import { BadRow, wrongType } from "./fields.js";
import { PARTIAL_FIELDS, PARTIAL_LOG_HINT } from "./partial-answer.js";
import { FIELDS } from "./record.js";
import { SEGMENT_FIELDS } from "./segment.js";

/** How the rows of a table become the objects that a JSON file would hold. */
export interface TableLayout {
  known: readonly string[];
  required: readonly string[];
  /** JSON fields that are passed over. */
  ignored?: readonly string[];
  /** What to do about a missing column. */
  advice: string;
  rowMaker(cells: TableCells): (row: CellRow) => Record<string, unknown>;
}

export interface RowSource {
  path: string;
  bytes: AsyncIterable<Uint8Array>;
  /** Only for a pipe, which has no extension to tell it. */
  format?: "csv" | "jsonl";
  /** Is shown the unpacked bytes. */
  onContent?: (bytes: Uint8Array) => void;
}

const notANumber = (column: string, cell: string) => wrongType(column, cell, "a plain number such as 1234.5");

/** Hands `take` each row of a file in any format, and ends at the first that is bad or makes it throw a `BadRow`. */
export async function forEachRow(source: RowSource, layout: TableLayout, take: (row: unknown) => void): Promise<void> {
  const rows = await openRows(source.path, { ...source, known: layout.known, ignored: layout.ignored });
  let line = 0;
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
    const cells = new TableCells(rows, { notANumber, compareColumns: true });
    const makeRow = layout.rowMaker(cells);
    for await (const batch of rows.batches) {
      for (const row of batch) {
        line = row.line;
        if (row.problem !== undefined) throw new BadRow(row.problem);
        take(makeRow(row));
      }
    }
    cells.finish();
  } catch (error) {
    throw error instanceof BadRow ? lineError(source.path, line, error.message) : error;
  }
}

/** A table of records has a `p_<label>` column for each label, or in a yes/no decision just the positive label's. */
function answerColumns({
  decision,
  answers = "distribution",
}: TallySettings): Pick<TableLayout, "required" | "advice"> {
  if (answers !== "distribution") {
    const required = PARTIAL_FIELDS[answers];
    return {
      required,
      advice: `with production.answers: ${answers}, a table of records needs ${required.join(" and ")}`,
    };
  }
  const columns = decision.labels.map(columnOf);
  const isYesOrNo = decision.type === "noul";
  return {
    required: isYesOrNo ? columns.slice(0, 1) : columns,
    advice: `a table of records needs a p_<label> column for ${isYesOrNo ? "the positive label" : "each label"}; ${PARTIAL_LOG_HINT}`,
  };
}

/** Of the columns that are no field of a record, only segment keys are read. */
export function recordLayout(settings: TallySettings, ignored: readonly string[]): TableLayout {
  const { decision, segments, answers = "distribution" } = settings;
  const unread = answers === "label" ? [...ignored, "confidence"] : ignored;
  const columns = decision.labels.map(columnOf);
  const roles = new Set([...columns, ...FIELDS.filter((field) => !SEGMENT_FIELDS.includes(field))]);
  return {
    known: [...columns, ...FIELDS, ...segments],
    ...answerColumns(settings),
    ignored,
    rowMaker(cells) {
      const readProbabilities = answers === "distribution" ? probabilitiesReader(cells, decision.labels) : undefined;
      const metadata = segments.filter((key) => !roles.has(key)).map((key) => [key, cells.text(key)] as const);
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
      }).filter(([field]) => !unread.includes(field));
      return (row) => {
        const record = objectFrom(row, fields);
        record.probabilities = readProbabilities?.(row);
        record.metadata = objectFrom(row, metadata);
        return record;
      };
    },
  };
}

const columnOf = (label: string) => `p_${label}`;

function probabilitiesReader(cells: TableCells, labels: readonly string[]): (row: CellRow) => Record<string, unknown> {
  const given = labels.filter((label) => cells.has(columnOf(label)));
  const readers = given.map((label) => [label, cells.number(columnOf(label), { probability: true })] as const);
  if (given.length === labels.length) return (row) => objectFrom(row, readers);

  const positive = itemAt(labels, 0);
  const negative = itemAt(labels, 1);
  return (row) => {
    const probabilities = objectFrom(row, readers);
    const p = probabilities[positive];
    if (typeof p !== "number") return probabilities;
    if (p > 1) throw wrongType(columnOf(positive), p, "a number from 0 to 1");
    probabilities[negative] = complementOf(p);
    return probabilities;
  };
}

/** An empty prototype makes `__proto__` a key like any other. So would none at all, but V8 makes such objects slow. */
const NO_KEYS = Object.create(null);

function objectFrom(
  row: CellRow,
  readers: readonly (readonly [string, CellReader<unknown>])[],
): Record<string, unknown> {
  const object: Record<string, unknown> = Object.create(NO_KEYS);
  for (const [key, read] of readers) {
    const value = read(row);
    if (value !== undefined) object[key] = value;
  }
  return object;
}
