import { DecGuardError } from "../errors.js";
import { quote } from "../quote.js";
import { didYouMean, listOf } from "../suggest.js";
import { type JsonRow, jsonRows } from "./json-rows.js";
import { readText, type TextOptions } from "./text.js";

/** One cell for each column, as it was written, or why the row does not fit. `line` is where it starts, from 1. */
export type TableRow = { line: number; cells: string[]; problem?: undefined } | { line: number; problem: string };

export interface Table {
  format: "table";
  path: string;
  /** With no outer spaces, and in the caller's spelling where it knows the name. */
  columns: string[];
  separator: string;
  /** The line of the header row, from 1. What stands above it was taken for a title. */
  headerLine: number;
  batches: AsyncIterable<TableRow[]>;
  /** Lets go of a file whose `batches` will not be read. */
  close(): Promise<void>;
}

export interface JsonRows {
  format: "json";
  path: string;
  batches: AsyncIterable<JsonRow[]>;
}

export interface RowOptions extends TextOptions {
  /** Column names that the caller looks for. They mark the header row, and match it in any letter case. */
  known?: readonly string[];
}

/** Extension → the separators to try, the likeliest first. JSON has none. */
const FORMATS = new Map([
  ["jsonl", []],
  ["ndjson", []],
  ["json", []],
  ["csv", [",", ";", "\t"]],
  ["tsv", ["\t", ",", ";"]],
]);

const extensionOf = (path: string) => /\.(\w+)(?:\.gz)?\s*$/i.exec(path)?.[1]?.toLowerCase() ?? "";

export function isDataFile(path: string): boolean {
  return FORMATS.has(extensionOf(path));
}

/** The one reader behind datasets, production records, recorded predictions and audit tables. It streams. */
export async function openRows(path: string, options: RowOptions = {}): Promise<Table | JsonRows> {
  const extension = extensionOf(path);
  const separators = FORMATS.get(extension);
  if (!separators) {
    const why = /^(xls[xmb]?|ods|numbers)$/.test(extension)
      ? `.${extension} is a spreadsheet's own format; save it as "CSV UTF-8"`
      : "the name must end in .jsonl, .ndjson, .json, .csv or .tsv, which .gz may follow";
    throw new DecGuardError("data", `cannot read ${path}: ${why}`);
  }
  const text = readText(path, options);
  if (separators.length === 0) return { format: "json", path, batches: jsonRows(path, text) };
  const { openTable } = await import("./table-rows.js");
  return openTable(path, text, options.known ?? [], separators);
}

/** Throws, and closes the table, unless it has each of `names`. `advice` says where columns are named. */
export async function requireColumns(table: Table, names: readonly string[], advice = ""): Promise<void> {
  const missing = names.filter((name) => !table.columns.includes(name));
  if (missing[0] === undefined) return;
  await table.close();
  const hint = didYouMean(missing[0], table.columns) || (advice && `; ${advice}`);
  const message = `no column ${listOf(missing.map(quote))} among ${listOf(table.columns.map(quote), 30)}${hint}`;
  throw new DecGuardError("data", `${table.path}: ${message}`);
}
