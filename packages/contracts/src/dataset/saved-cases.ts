import { isObject } from "@decguard/policy/internal";
import { type JsonRow, parseJsonRow } from "../files/json/json-rows.js";
import { fold } from "../files/names.js";
import { withoutTextMark } from "../files/table/spreadsheet.js";
import type { CellRow, Table } from "../files/table/table.js";
import { ANSWER_PREFIX, CASE_COLUMNS, ESCAPE, INPUT_IS_JSON, isAnswerField, isCaseColumn } from "../saved-table.js";
import { PROPERTY_NAMES } from "../schema/properties.js";
import { itemAt } from "../support/lookup.js";
import { CASE_FIELDS } from "./case.js";

// How the table that `saved-table.ts` writes is read back as a dataset.

/** Every saved table has this column, and no other table does. */
const SIGNATURE = `${ANSWER_PREFIX}selected`;
/** The start of a saved table, also after a spreadsheet has saved it with other quotes or another separator. */
export const SAVED_HEADER = new RegExp(`^"?id"?[,;\\t].*\\b${SIGNATURE}\\b`);

/** Whether a JSON row is one that `--save-cases` wrote. */
export function isSavedCase(row: Record<string, unknown>): boolean {
  return Object.hasOwn(row, "input") && isObject(row.metadata) && Object.hasOwn(row.metadata, SIGNATURE);
}

/** Whether a JSON row is one that `--save-failures` wrote: it has a case's fields and no others, and the id of a pair. */
export function isSavedFailure(row: Record<string, unknown>): boolean {
  const { id } = row;
  if (typeof id !== "string" || !PROPERTY_NAMES.some((name) => id.startsWith(`${name}/`))) return false;
  return Object.keys(row).length === CASE_FIELDS.length && CASE_FIELDS.every((name) => Object.hasOwn(row, name));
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
