import { ROW_TOO_LARGE, type UnparsedRow } from "@decguard/contracts/internal/reading";
import { BAD_BYTES, NOT_UTF8 } from "../reading/bad-bytes.js";
import { BadRow, FatalRow } from "./fields.js";

// A bad row counts as one record, so one that may stand for many must end the check. Two are let through, since a
// line that was cut off runs into the next one.

const MOST_RECORDS = 2;

/** Where one object ends and the next starts with no comma between, which happens nowhere inside a record. */
const OBJECTS_MEET = /\}(?:\s|\\[rn])*\{\s*"/g;
const ITEMS_MEET = /\}\s*,\s*\{\s*"/g;

/** What a crash leaves in place of the blocks that it lost. */
const ZERO = "\0";

export function errorOf({ problem, text = "" }: UnparsedRow, mayHoldMany: (text: string) => boolean): BadRow {
  const reason = text.includes(BAD_BYTES) ? NOT_UTF8 : problem;
  return problem === ROW_TOO_LARGE || mayHoldMany(text) ? new FatalRow(reason) : new BadRow(reason);
}

export function jsonMayHoldMany(text: string): boolean {
  // A comma tells nothing in a single line, where it may be in a list of the record's own.
  const mayBeItems = /^\s*\[|[\r\n]/.test(text);
  const joins = countOf(text, OBJECTS_MEET) + (mayBeItems ? countOf(text, ITEMS_MEET) : 0);
  return text.includes(ZERO) || joins >= MOST_RECORDS;
}

export function tableRowMayHoldMany(text: string, separator: string, columns: number): boolean {
  const separatorsPerRow = Math.max(1, columns - 1);
  const lines = text.split(/[\r\n]+/).filter((line) => line !== "");
  const rowsIn = (line: string) => Math.floor((line.split(separator).length - 1) / separatorsPerRow);
  const rows = columns === 1 ? lines.length : lines.reduce((sum, line) => sum + rowsIn(line), 0);
  return text.includes(ZERO) || rows > MOST_RECORDS;
}

function countOf(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
