import { quote } from "@decguard/policy/internal";
import { DecGuardError, messageOf } from "../../messages/errors.js";
import { fieldsUnder } from "../field-path.js";
import type { JsonRow } from "../json/json-rows.js";
import { NameSearch } from "../name-search.js";
import { nameMatcher } from "../names.js";
import type { TextOptions } from "../text.js";
import { isFolder, partsUnder } from "./parquet-files.js";
import { openPart, type Part, type PartColumn, type RowGroup } from "./parquet-part.js";

export interface ParquetOptions extends TextOptions {
  known?: readonly string[];
  isUsed?: ((column: string) => boolean) | undefined;
  /** The names or dotted paths that the caller reads. Other columns of a Parquet file are not even unpacked. */
  wanted?: readonly string[] | undefined;
  /** Reads only the row groups that start within these bytes, so that threads can share a Parquet file. */
  within?: { start: number; end: number } | undefined;
}

/** Few enough for the rows of a batch to die young. Once V8 has seen a hundred outlive a collection, it makes all old. */
const BATCH_ROWS = 64;

/** What pandas calls an index that has no name. It is mostly the row numbers that a filter left. */
const UNNAMED_INDEX = /^__index_level_\d+__$/;

/** A Parquet file or a folder of parts, as the objects that JSON Lines would hold. A `line` is a row's number, from 1. */
export async function openParquet(path: string, options: ParquetOptions) {
  const inFolder = isFolder(path);
  const paths = inFolder ? partsUnder(path) : [path];
  if (paths.length === 0) throw new DecGuardError("data", `cannot read ${path}: it is a folder with no Parquet file`);
  const parts: NamedPart[] = [];
  for (const partPath of paths) {
    const { columns, groups } = await openPart(partPath, inFolder ? { hash: options.hash } : options);
    parts.push({ path: partPath, columns: nameColumns(partPath, columns, options), groups });
  }
  const columns = [...new Set(parts.flatMap((part) => part.columns.map(({ name }) => name)))];
  const filled = parts.filter(({ groups }) => groups.length > 0);
  const { known = [], isUsed = (name: string) => known.includes(name) } = options;
  const used = filled.length > 1 ? [...new Set([...known, ...columns])].filter(isUsed) : [];
  const lacksColumn = (part: Part, name: string) => !part.columns.some((column) => column.name === name);
  requireInEachPart(filled, used, lacksColumn);
  const nested = used.filter((name) => name.includes(".") && !columns.includes(name));
  return { format: "json" as const, path, columns, batches: rowsOf(filled, nested, options) };
}

interface NamedPart extends Part {
  path: string;
}

/** The rows of a part that lacks a column, such as the label, would otherwise count as not knowing it. */
function requireInEachPart<P extends { path: string }>(
  parts: P[],
  names: string[],
  lacks: (part: P, name: string) => boolean,
): void {
  for (const name of names) {
    const without = parts.find((part) => lacks(part, name));
    const having = parts.find((part) => !lacks(part, name));
    if (!without || !having) continue;
    const advice = "give each part that column, with null where it is not known";
    throw new DecGuardError("data", `${without.path}: no column ${quote(name)}, which ${having.path} has; ${advice}`);
  }
}

function isAmong(names: readonly string[], column: string): boolean {
  return names.some((name) => fieldsUnder(name).includes(column));
}

/** As in a table's header, a known name matches in any letter case. Of a repeated column that nothing uses, one is kept. */
function nameColumns(path: string, columns: PartColumn[], options: ParquetOptions): PartColumn[] {
  const { known = [], isUsed = (column: string) => isAmong(known, column) } = options;
  const matchKnown = nameMatcher([...new Set(known)]);
  const exact = new Set(columns.map(({ name }) => name));
  const named = new Map<string, PartColumn>();
  for (const column of columns) {
    const meant = matchKnown(column.name);
    const name = meant === undefined || exact.has(meant) ? column.name : meant;
    if (UNNAMED_INDEX.test(name) && meant === undefined) continue;
    if (!named.has(name)) named.set(name, { ...column, name });
    else if (isUsed(name)) {
      throw new DecGuardError("data", `${path}: the column ${quote(name)} is repeated; rename or remove one`);
    }
  }
  return [...named.values()];
}

/** Only their rows show whether the parts agree on the `nested` names. */
async function* rowsOf(
  parts: NamedPart[],
  nested: string[],
  { wanted, within }: ParquetOptions,
): AsyncGenerator<JsonRow[]> {
  let rowsBefore = 0;
  const searches = parts.map((part) => ({ ...part, search: new NameSearch(nested) }));
  for (const part of searches) {
    const columns = part.columns.filter(({ name }) => !wanted || isAmong(wanted, name));
    for (const group of part.groups) {
      const isOurs = !within || (group.offset >= within.start && group.offset < within.end);
      if (isOurs) yield* rowsOfGroup(columns, group, rowsBefore, part.search);
      rowsBefore += group.rows;
    }
  }
  requireInEachPart(searches, nested, ({ search }, name) => search.hasMissed(name));
}

async function* rowsOfGroup(
  columns: PartColumn[],
  group: RowGroup,
  rowsBefore: number,
  search: NameSearch,
): AsyncGenerator<JsonRow[]> {
  const readers: { name: string; valueAt: (row: number) => unknown }[] = [];
  for (const { name, read } of columns) readers.push({ name, valueAt: await read(group) });
  // Copies of one object share its layout, and have `__proto__` as a field like any other.
  const blank: Record<string, unknown> = Object.fromEntries(columns.map(({ name }) => [name, null]));

  function rowAt(row: number): JsonRow {
    const line = rowsBefore + row + 1;
    const value = { ...blank };
    for (const { name, valueAt } of readers) {
      try {
        value[name] = valueAt(row);
      } catch (error) {
        return { line, problem: `column ${quote(name)}: ${messageOf(error)}` };
      }
    }
    search.look(value);
    return { line, value };
  }

  for (let start = 0; start < group.rows; start += BATCH_ROWS) {
    const batch: JsonRow[] = [];
    for (let row = start; row < Math.min(group.rows, start + BATCH_ROWS); row++) batch.push(rowAt(row));
    yield batch;
  }
}
