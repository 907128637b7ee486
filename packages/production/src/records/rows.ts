import { lineError, openRows, requireColumns } from "@decguard/contracts/internal/reading";
import type { TallySettings } from "../settings.js";
import { BadRow } from "./fields.js";
import { FIELDS } from "./record.js";
import { SEGMENT_FIELDS } from "./segment.js";
import { TableCursor } from "./table-cursor.js";

/** How the rows of a table become the objects that a JSON file would hold. */
export interface TableLayout {
  known: readonly string[];
  required: readonly string[];
  /** What to do about a missing column. */
  advice: string;
  rowMaker(cells: TableCursor): () => Record<string, unknown>;
}

export interface RowSource {
  path: string;
  bytes: AsyncIterable<Uint8Array>;
}

/** Hands `take` each row of a file in any format, and ends at the first that is bad or makes it throw a `BadRow`. */
export async function forEachRow(source: RowSource, layout: TableLayout, take: (row: unknown) => void): Promise<void> {
  const rows = await openRows(source.path, { bytes: source.bytes, known: layout.known });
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
    const cursor = new TableCursor(rows);
    const makeRow = layout.rowMaker(cursor);
    for await (const batch of rows.batches) {
      for (const row of batch) {
        line = row.line;
        if (row.problem !== undefined) throw new BadRow(row.problem);
        cursor.moveTo(row);
        take(makeRow());
      }
    }
    cursor.finish();
  } catch (error) {
    throw error instanceof BadRow ? lineError(source.path, line, error.message) : error;
  }
}

/** A table of records has a `p_<label>` column for each label. Of its other columns, only segment keys are read. */
export function recordLayout({ decision, segments }: TallySettings, ignored: readonly string[]): TableLayout {
  const required = decision.labels.map((label) => `p_${label}`);
  const roles = new Set([...required, ...FIELDS.filter((field) => !SEGMENT_FIELDS.includes(field))]);
  return {
    known: [...required, ...FIELDS, ...segments],
    required,
    advice: "a table of records needs a p_<label> column for each label",
    rowMaker(cells) {
      const probabilities = decision.labels.map(
        (label) => [label, cells.number(`p_${label}`, { probability: true })] as const,
      );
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
