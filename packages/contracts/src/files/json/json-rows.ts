import { quote } from "@decguard/policy/internal";
import { messageOf } from "../../messages/errors.js";
import { LIMITS } from "../../support/limits.js";
import { itemAt } from "../../support/lookup.js";
import { isTooLarge, lineError, ROW_TOO_LARGE, type UnparsedRow } from "../row-errors.js";
import { LINE_BREAK, peek } from "../text.js";
import { repeatedKey } from "./repeated-key.js";

const MOST_LEADING_BLANKS = 1024 * 1024;
const ONE_OBJECT_A_LINE = "write one object a line, or a list of objects";

/** One value of a JSON file, or why it could not be parsed. `line` is where it starts, from 1. */
export type JsonRow = { line: number; value: unknown; problem?: undefined } | UnparsedRow;

type Fields = readonly string[];

/** The values of a JSON list or of JSON Lines, in batches. The first character tells which, not the file's name. */
export async function* jsonRows(
  path: string,
  text: AsyncGenerator<string>,
  ignored?: Fields,
): AsyncGenerator<JsonRow[]> {
  const { head, whole } = await peek(text, (head, piece) => /\S/.test(piece) || head.length > MOST_LEADING_BLANKS);
  yield* (head.trimStart().startsWith("[") ? listItems : jsonLines)(path, whole, ignored);
}

/** A repeated key is a problem, unless it is one of the `ignored` fields or lies inside one. */
export function parseJsonRow(line: number, text: string, ignored?: Fields): JsonRow {
  if (isTooLarge(text)) return { line, problem: ROW_TOO_LARGE };
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const hint = text.trim() === "{" ? `; ${ONE_OBJECT_A_LINE}` : "";
    // The message quotes the row, which may span lines.
    return { line, problem: `not valid JSON (${messageOf(error).replace(/[\s\p{Cc}]+/gu, " ")})${hint}`, text };
  }
  const key = repeatedKey(text, value, ignored);
  return key === undefined ? { line, value } : { line, problem: `the key ${quote(key)} is repeated; keep one of them` };
}

/** The values of JSON Lines, whatever they are. */
export async function* jsonLines(
  path: string,
  text: AsyncIterable<string>,
  ignored?: Fields,
): AsyncGenerator<JsonRow[]> {
  let line = 1;
  let open = "";
  // Blank lines count toward the next row's size, or a gzip bomb of them would never end.
  let sinceRow = 0;
  let afterReturn = false;
  let hasRow = false;
  for await (const piece of text) {
    if (piece === "") continue;
    const parts = piece.slice(afterReturn && piece.startsWith("\n") ? 1 : 0).split(LINE_BREAK);
    afterReturn = piece.endsWith("\r");
    parts[0] = open + parts[0];
    open = itemAt(parts, parts.length - 1);
    const rows: JsonRow[] = [];
    for (const part of parts.slice(0, -1)) {
      const row = part.trim();
      if (row === "{" && !hasRow) throw lineError(path, line, `an object spans several lines; ${ONE_OBJECT_A_LINE}`);
      if (row !== "") rows.push(parseJsonRow(line, part, ignored));
      hasRow ||= row !== "";
      line++;
    }
    sinceRow = rows.length > 0 ? open.length : sinceRow + piece.length;
    yield rows;
    if (sinceRow > LIMITS.rowBytes) throw lineError(path, line, ROW_TOO_LARGE);
  }
  if (open.trim() !== "") yield [parseJsonRow(line, open, ignored)];
}

/** Finds where each item of the outer list ends and leaves the parsing to `JSON.parse`, so a list can be any size. */
async function* listItems(path: string, text: AsyncIterable<string>, ignored?: Fields): AsyncGenerator<JsonRow[]> {
  let line = 1;
  let depth = 0;
  let inString = false;
  let escaped = false;
  let closed = false;
  let afterComma = false;
  let previous = "";
  let item = "";
  /** The line of the open item's first character, or 0 before it. */
  let itemLine = 0;
  for await (const piece of text) {
    const rows: JsonRow[] = [];
    let start = 0;
    for (let index = 0; index < piece.length; index++) {
      const char = piece.charAt(index);
      if (char === "\r" || (char === "\n" && previous !== "\r")) line++;
      previous = char;
      if (inString) {
        inString = escaped || char !== '"';
        escaped = !escaped && char === "\\";
      } else if (char <= " ") continue;
      else if (closed)
        throw lineError(path, line, "text after the end of the list; write one list, or one object a line");
      else if (depth === 0) {
        depth = 1;
        start = index + 1;
        item = "";
      } else if (depth === 1 && (char === "," || char === "]")) {
        if (itemLine > 0) rows.push(parseJsonRow(itemLine, item + piece.slice(start, index), ignored));
        else if (afterComma || char === ",") rows.push({ line, problem: "not valid JSON (a comma too many)" });
        item = "";
        itemLine = 0;
        start = index + 1;
        afterComma = true;
        closed = char === "]";
      } else {
        itemLine ||= line;
        inString = char === '"';
        if (char === "[" || char === "{") depth++;
        else if ((char === "]" || char === "}") && depth > 1) depth--;
      }
    }
    item += piece.slice(start);
    yield rows;
    if (item.length > LIMITS.rowBytes) throw lineError(path, itemLine || line, ROW_TOO_LARGE);
  }
  if (!closed) throw lineError(path, itemLine || line, "the list is not closed; is the file cut short?");
}
