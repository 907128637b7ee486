// How cases are saved with their answers. `--save-cases` and the HTML page's downloads both write with this file, so
// it must run in a browser. `dataset/saved-cases.ts` reads the result back.
import type { Case } from "./dataset/case.js";
import { fold } from "./files/names.js";
import { type SpreadsheetValue, spreadsheetCsv } from "./files/table/spreadsheet.js";

/** Starts the name of each field that tells of a model's answer, and is no part of the case. */
export const ANSWER_PREFIX = "decguard_";

const ANSWER_FIELD = new RegExp(`^${ANSWER_PREFIX}(?:baseline_)?(?:selected|confidence|correct|error)$`);

/** Other names with the prefix, such as a sample's weight, are the case's own metadata. */
export const isAnswerField = (name: string) => ANSWER_FIELD.test(name);

/** True where `input` holds an object, as JSON. */
export const INPUT_IS_JSON = `${ANSWER_PREFIX}input_is_json`;
export const CASE_COLUMNS = ["id", "input", "expected"];
/** Stands before a metadata key that has the name of one of the case's own columns. */
export const ESCAPE = "metadata.";

export const isCaseColumn = (name: string) => CASE_COLUMNS.includes(fold(name));

/** What a model made of a case. */
export interface SavedAnswer {
  selected: string | null;
  confidence: number | null;
  error?: { kind: string } | null | undefined;
}

/** The answer goes into the metadata, which keeps the file a dataset. */
export function withAnswer({ id, input, expected, metadata }: Case, answer: SavedAnswer, baseline?: SavedAnswer): Case {
  const { selected, confidence, error } = answer;
  const fields = {
    selected,
    confidence,
    correct: selected === null || expected === null ? null : selected === expected,
    error: error?.kind ?? null,
    ...(baseline && { baseline_selected: baseline.selected, baseline_confidence: baseline.confidence }),
  };
  const entries = [
    ...Object.entries(fields).map(([name, value]) => [ANSWER_PREFIX + name, value]),
    // A dataset that was itself saved in this way has the answers of an earlier run.
    ...Object.entries(metadata).filter(([key]) => !isAnswerField(key)),
  ];
  return { id, input, expected, metadata: Object.fromEntries(entries) };
}

function cellOf(value: unknown): SpreadsheetValue {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  return value === null || value === undefined ? undefined : JSON.stringify(value);
}

/** The answers are among each case's metadata. */
export function savedCasesCsv(cases: readonly Case[]): string {
  const keys = [...new Set(cases.flatMap(({ metadata }) => Object.keys(metadata)))];
  const jsonColumn = cases.some(({ input }) => typeof input !== "string") ? [INPUT_IS_JSON] : [];
  const header = [...CASE_COLUMNS, ...keys.map((key) => (isCaseColumn(key) ? ESCAPE + key : key)), ...jsonColumn];
  const rows = cases.map(({ id, input, expected, metadata }) => [
    id,
    cellOf(input),
    expected,
    ...keys.map((key) => (Object.hasOwn(metadata, key) ? cellOf(metadata[key]) : undefined)),
    ...jsonColumn.map(() => typeof input !== "string"),
  ]);
  return spreadsheetCsv([header, ...rows]);
}
