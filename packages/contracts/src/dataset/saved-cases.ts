import { type JsonRow, parseJsonRow } from "../files/json-rows.js";
import { fold } from "../files/names.js";
import { type SpreadsheetValue, spreadsheetCsv, withoutTextMark } from "../files/spreadsheet.js";
import type { CellRow, Table } from "../files/table.js";
import { isObject } from "../is-object.js";
import { itemAt } from "../lookup.js";
import type { Case } from "./case.js";

// The table that `--save-cases` writes, and how it is read back as a dataset.

/** Starts the name of each field that tells of a model's answer, and is no part of the case. */
export const ANSWER_PREFIX = "decguard_";

const ANSWER_FIELD = new RegExp(`^${ANSWER_PREFIX}(?:baseline_)?(?:selected|confidence|correct|error)$`);

/** Other names with the prefix, such as a sample's weight, are the case's own metadata. */
export const isAnswerField = (name: string) => ANSWER_FIELD.test(name);

/** Every saved table has this column, and no other table does. */
const SIGNATURE = `${ANSWER_PREFIX}selected`;
/** The start of a saved table, also after a spreadsheet has saved it with other quotes or another separator. */
export const SAVED_HEADER = new RegExp(`^"?id"?[,;\\t].*\\b${SIGNATURE}\\b`);
/** True where `input` holds an object, as JSON. */
const INPUT_IS_JSON = `${ANSWER_PREFIX}input_is_json`;
const CASE_COLUMNS = ["id", "input", "expected"];
/** Stands before a metadata key that has the name of one of the case's own columns. */
const ESCAPE = "metadata.";

const isCaseColumn = (name: string) => CASE_COLUMNS.includes(fold(name));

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

/** Whether a JSON row is one that `--save-cases` wrote. */
export function isSavedCase(row: Record<string, unknown>): boolean {
  return Object.hasOwn(row, "input") && isObject(row.metadata) && Object.hasOwn(row.metadata, SIGNATURE);
}

export function holdsSavedCases({ columns }: Table): boolean {
  return columns.includes(SIGNATURE) && CASE_COLUMNS.every((name) => columns.some((column) => fold(column) === name));
}

/** Such a table is in DecGuard's own shape, whatever `dataset.columns` says of the dataset that it came from. */
export async function* savedCases({ columns, batches }: Table): AsyncGenerator<JsonRow[]> {
  const names = columns.map((name) => (isCaseColumn(name) ? fold(name) : withoutTextMark(name)));

  function caseOf({ line, cells }: CellRow): JsonRow {
    const fields = new Map(names.map((name, at) => [name, withoutTextMark(itemAt(cells, at))]));
    const text = fields.get("input") ?? "";
    const isJson = fold(fields.get(INPUT_IS_JSON) ?? "") === "true";
    const input: JsonRow = isJson ? parseJsonRow(line, text) : { line, value: text };
    if (input.problem !== undefined) return input;
    const metadata = [...fields]
      .filter(([name, cell]) => cell !== "" && !isCaseColumn(name) && !isAnswerField(name) && name !== INPUT_IS_JSON)
      .map(([name, cell]) => [unescaped(name), cell]);
    const value = {
      id: fields.get("id") || undefined,
      input: input.value,
      expected: fields.get("expected") || null,
      metadata: Object.fromEntries(metadata),
    };
    return { line, value };
  }

  for await (const rows of batches) yield rows.map((row) => (row.problem === undefined ? caseOf(row) : row));
}

function unescaped(name: string): string {
  const key = name.slice(ESCAPE.length);
  return name.startsWith(ESCAPE) && isCaseColumn(key) ? key : name;
}
