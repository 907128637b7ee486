import { quote } from "@decguard/policy/internal";
import { DecGuardError } from "../messages/errors.js";
import { didYouMean, listOf } from "../messages/suggest.js";
import { extensionOf, FORMATS } from "./file-name.js";
import { type JsonLayoutOptions, laidOutJsonRows } from "./json/json-layout.js";
import { type JsonRow, jsonRows } from "./json/json-rows.js";
import type { StatedLayout } from "./layout.js";
import { isFolder, isParquetFile } from "./parquet/parquet-files.js";
import type { ParquetOptions } from "./parquet/parquet-rows.js";
import type { Table } from "./table/table.js";
import { readText } from "./text.js";

export interface JsonRows {
  format: "json";
  path: string;
  /** Only Parquet has them. Its rows are typed like JSON, but are those of a table: any column may stand in them. */
  columns?: readonly string[];
  batches: AsyncIterable<JsonRow[]>;
}

export interface RowOptions extends ParquetOptions, JsonLayoutOptions {
  /** Column names that the caller looks for. They mark the header row, and match it in any letter case. */
  known?: readonly string[];
  /** For bytes that have no file name, such as standard input. Default: the extension of the path. */
  format?: "csv" | "jsonl" | "parquet";
  /** JSON fields that the caller passes over, so that a repeated key in them does no harm. */
  ignored?: readonly string[];
  /** Whether the caller reads a table's column, which may then not be repeated. Default: it is known and not ignored. */
  isUsed?: ((column: string) => boolean) | undefined;
  /** Given by a caller whose users can state one. Only then does a refusal name its settings. */
  layout?: StatedLayout | undefined;
  /** Matches the start of a table that DecGuard wrote, to which `known` and `layout` do not apply. */
  ownHeader?: RegExp | undefined;
}

/** The one reader behind datasets, production records, recorded predictions and audit tables. It streams. */
export async function openRows(path: string, options: RowOptions = {}): Promise<Table | JsonRows> {
  if (options.format ? options.format === "parquet" : isParquetFile(path) || isFolder(path)) {
    const { openParquet } = await import("./parquet/parquet-rows.js");
    return openParquet(path, options);
  }
  const extension = options.format ?? extensionOf(path);
  const separators = FORMATS.get(extension);
  if (!separators) {
    const why = /^(xls[xmb]?|ods|numbers)$/.test(extension)
      ? `.${extension} is a spreadsheet's own format; save it as "CSV UTF-8"`
      : "the name must end in .jsonl, .ndjson, .json, .csv or .tsv, which .gz may follow, or in .parquet";
    throw new DecGuardError("data", `cannot read ${path}: ${why}`);
  }
  const text = readText(path, options);
  const { known = [], ignored, layout } = options;
  if (separators.length === 0) {
    const batches = layout ? laidOutJsonRows(path, text, layout, options) : jsonRows(path, text, ignored);
    return { format: "json", path, batches };
  }
  const { isUsed = (column: string) => known.includes(column) && !ignored?.includes(column) } = options;
  const { openTable } = await import("./table/table-rows.js");
  return openTable(path, text, { known, separators, isUsed, layout, ownHeader: options.ownHeader });
}

/** Throws, and closes the table, unless it has each of `names`. `advice` says where columns are named. */
export async function requireColumns(
  table: Pick<Table, "path" | "columns"> & Partial<Pick<Table, "close">>,
  names: readonly string[],
  advice = "",
): Promise<void> {
  const missing = names.filter((name) => !table.columns.includes(name));
  if (missing[0] === undefined) return;
  await table.close?.();
  // Any digit is one slip away from any other.
  const isNumber = /^\d+$/.test(missing[0]);
  const hint = (isNumber ? "" : didYouMean(missing[0], table.columns)) || (advice && `; ${advice}`);
  const message = `no column ${listOf(missing.map(quote))} among ${listOf(table.columns.map(quote), 30)}${hint}`;
  throw new DecGuardError("data", `${table.path}: ${message}`);
}
