import { isObject, quote } from "@decguard/policy/internal";
import { parseJsonRow } from "./json/json-rows.js";

const POSITION = /^(?:0|-?[1-9]\d*)$/;

/** An object's own field, or a list's item: `0` is the first and `-1` the last. */
function memberOf(value: unknown, step: string | number): unknown {
  if (Array.isArray(value)) return POSITION.test(String(step)) ? value.at(Number(step)) : undefined;
  return isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}

/** What some JSON holds at `path`, if anything. */
export function valueAt(json: unknown, path: readonly (string | number)[]): unknown {
  return path.reduce(memberOf, json);
}

/** Gives undefined for a row that lacks the field. */
export type FieldReader = (row: unknown) => unknown;

/**
 * Reads the field that a user has named, such as `text`, `data.text` or `messages.-1.content`. At each level a field
 * whose own name has the dots wins. A path also leads into text that holds JSON, as the cell of a table may.
 * `onFault` is told of such text that does not parse.
 */
export function fieldReader(name: string, onFault?: (problem: string) => void): FieldReader {
  function opened(value: unknown): unknown {
    if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
    const parsed = parseJsonRow(1, value);
    if (parsed.problem === undefined) return parsed.value;
    onFault?.(`the text that ${quote(name)} leads into: ${parsed.problem}`);
    return undefined;
  }

  const readers = new Map<string, FieldReader>();
  function readerOf(path: string): FieldReader {
    const made = readers.get(path);
    if (made) return made;
    const ways = splitsOf(path).map(({ field, rest }) => ({ field, readRest: readerOf(rest) }));
    const read: FieldReader = (value) => {
      const exact = memberOf(value, path);
      if (exact !== undefined) return exact;
      for (const { field, readRest } of ways) {
        const member = memberOf(value, field);
        const found = member === undefined ? undefined : readRest(opened(member));
        if (found !== undefined) return found;
      }
      return undefined;
    };
    readers.set(path, read);
    return read;
  }
  return readerOf(name);
}

/** The top-level fields, or the columns, in which a name may be found, the likeliest first: `a.b.c`, `a.b`, `a`. */
export function fieldsUnder(name: string): string[] {
  return [name, ...splitsOf(name).map(({ field }) => field)];
}

/** Each way to cut a path at one of its dots, the longest first part first. */
function splitsOf(path: string): { field: string; rest: string }[] {
  const dots = [...path.matchAll(/\./g)].reverse();
  return dots.map(({ index }) => ({ field: path.slice(0, index), rest: path.slice(index + 1) }));
}
