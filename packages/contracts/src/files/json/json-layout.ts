import { isObject, quote } from "@decguard/policy/internal";
import { DecGuardError } from "../../messages/errors.js";
import { didYouMean, listOf } from "../../messages/suggest.js";
import { LIMITS } from "../../support/limits.js";
import { fieldReader } from "../field-path.js";
import { LayoutError, type StatedLayout } from "../layout.js";
import { countLineBreaks, peek } from "../text.js";
import { type JsonRow, jsonLines, jsonRows } from "./json-rows.js";
import { spanAt } from "./json-span.js";

export interface JsonLayoutOptions {
  /** Tells a file of just one row from an object that wraps the rows. */
  isRow?: ((value: Record<string, unknown>) => boolean) | undefined;
}

/** As `jsonRows`, for a file whose rows may be lists, or may stand inside an object. */
export async function* laidOutJsonRows(
  path: string,
  text: AsyncGenerator<string>,
  layout: StatedLayout,
  { isRow }: JsonLayoutOptions,
): AsyncGenerator<JsonRow[]> {
  const { head, whole } = await peek(text, endOfSoleObject());
  const list = wrappedList(path, head, layout, isRow);
  const read = hasListOnEachLine(head, layout) ? jsonLines : jsonRows;
  let isFirst = true;
  for await (const rows of read(path, list === undefined ? whole : only(list))) {
    const [first] = rows;
    if (isFirst && layout.header && first && first.problem === undefined && Array.isArray(first.value)) {
      const advice = `to name its items by number from 1, set ${layout.section}.header: false`;
      throw new LayoutError(`${path}:${first.line}: the row is a list; ${advice}`, "header", { header: false });
    }
    isFirst &&= first === undefined;
    yield layout.header === false ? rows.map(withNumberedItems) : rows;
  }
}

/** Lists of objects, one after another, are more likely files that were joined than rows. */
function hasListOnEachLine(head: string, { header }: StatedLayout): boolean {
  const first = parsed(/^\s*(\[[^\r\n]*)[\r\n]\s*\[/.exec(head)?.[1] ?? "");
  return Array.isArray(first) && (header === false || !isObject(first[0]));
}

async function* only(text: string): AsyncGenerator<string> {
  // In pieces, as from a file, so that the limit on a row's size holds.
  const size = 65_536;
  for (let start = 0; start < text.length; start += size) yield text.slice(start, start + size);
}

function withNumberedItems(row: JsonRow): JsonRow {
  if (row.problem !== undefined || !Array.isArray(row.value)) return row;
  return { line: row.line, value: Object.fromEntries(row.value.map((item, index) => [index + 1, item])) };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Tells `peek` to read on for as long as the text may be one object, and not a list or JSON Lines. */
function endOfSoleObject(): (head: string, piece: string) => boolean {
  let hasStarted = false;
  let spansLines = false;
  return (head, piece) => {
    if (head.length > (hasStarted ? LIMITS.wrappedRowsBytes : LIMITS.rowBytes)) return true;
    if (!hasStarted && /\S/.test(piece)) {
      if (!piece.trimStart().startsWith("{")) return true;
      hasStarted = true;
    }
    if (!hasStarted || spansLines || !/[\r\n]/.test(piece)) return false;
    const firstLine = /^\s*(\{[^\r\n]*)[\r\n]\s*\S/.exec(head)?.[1];
    spansLines = firstLine !== undefined;
    return firstLine !== undefined && parsed(firstLine) !== undefined;
  };
}

/** The text of the list that `rows_at` names, on the lines that it has in the file. Undefined if nothing wraps the rows. */
function wrappedList(
  path: string,
  text: string,
  { rows_at: name, section }: StatedLayout,
  isRow: JsonLayoutOptions["isRow"],
): string | undefined {
  if (!text.trimStart().startsWith("{")) return undefined;
  if (name !== undefined && text.length > LIMITS.wrappedRowsBytes) {
    throw new DecGuardError("data", `${path}: the object is larger than 256 MB; write one row a line`);
  }
  const document = parsed(text);
  if (name !== undefined && document === undefined && /^\s*\{\s*[\r\n]/.test(text)) {
    throw new DecGuardError(
      "data",
      `${path}: not one valid JSON object, as ${section}.rows_at needs; is it cut short?`,
    );
  }
  if (!isObject(document)) return undefined;
  if (name !== undefined && Array.isArray(fieldReader(name)(document))) {
    const span = spanAt(text, name);
    if (span) return "\n".repeat(countLineBreaks(text.slice(0, span.start))) + text.slice(span.start, span.end);
    const why = "leads through text, or through a key that is repeated";
    throw new DecGuardError("data", `${path}: ${section}.rows_at: ${quote(name)} ${why}`);
  }

  const lists = [...listsOfRows(document)];
  const [first] = lists;
  if (first === undefined || isRow?.(document)) return undefined;
  const found = `${lists.length > 1 ? "the lists" : "the list"} ${listOf(lists.map(quote))}`;
  if (name !== undefined) {
    const message = `${section}.rows_at: there is no list ${quote(name)}; the file has ${found}`;
    throw new LayoutError(`${path}: ${message}${didYouMean(name, lists)}`, "rows_at");
  }
  const message = `the file is one object with ${found}, where a list of rows is needed; name it in ${section}.rows_at`;
  throw new LayoutError(`${path}: ${message}`, "rows_at", lists.length === 1 ? { rows_at: first } : undefined);
}

/** The paths of the lists that hold objects or lists. */
function* listsOfRows(object: Record<string, unknown>, levels = 4): Generator<string> {
  for (const [key, value] of Object.entries(object)) {
    if (Array.isArray(value) && (isObject(value[0]) || Array.isArray(value[0]))) yield key;
    if (!isObject(value) || levels === 1) continue;
    for (const inner of listsOfRows(value, levels - 1)) yield `${key}.${inner}`;
  }
}
