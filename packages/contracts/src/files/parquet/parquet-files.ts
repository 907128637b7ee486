import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { DecGuardError, fileFault } from "../../messages/errors.js";
import { extensionOf, isDataFile } from "../file-name.js";

/** The format's mark, and the first byte of the page header or footer that follows it. No text starts like this. */
const PARQUET_START = Buffer.from("PAR1\x15", "latin1");

/** Folders in which a table format notes which of its Parquet files are current. */
const TABLE_FORMATS = new Map([
  ["_delta_log", "a Delta Lake"],
  [".hoodie", "a Hudi"],
]);

export function startsAsParquet(head: Uint8Array): boolean {
  return PARQUET_START.equals(head.subarray(0, PARQUET_START.length));
}

/** By its name, or else by its first bytes. A file that cannot be read is left for its reader to report. */
export function isParquetFile(path: string): boolean {
  if (extensionOf(path) === "parquet") return true;
  let file: number | undefined;
  try {
    // What is read from a pipe is gone.
    if (!statSync(path).isFile()) return false;
    file = openSync(path, "r");
    const head = Buffer.alloc(PARQUET_START.length);
    readSync(file, head);
    return startsAsParquet(head);
  } catch {
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** A path that cannot be looked at is left for its reader to report. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The Parquet files of a folder at any depth, by name. Names that start with `.` or `_` are a writer's own notes. */
export function partsUnder(folder: string): string[] {
  const names = namesIn(folder);
  requirePlainParts(folder, names);
  const parts: string[][] = [];
  for (const name of names.filter((name) => !isWritersNote(name)).sort()) {
    const path = join(folder, name);
    if (isFolder(path)) parts.push(partsUnder(path));
    else if (isParquetFile(path)) parts.push([path]);
    else if (isDataFile(path)) {
      const why = `it is a folder, which may only hold the parts of one Parquet table, and ${name} is not one`;
      throw new DecGuardError("data", `cannot read ${folder}: ${why}; name the file to read`);
    }
  }
  return parts.flat();
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (cause) {
    throw new DecGuardError("data", `cannot read ${folder}: ${fileFault(cause)}`, { cause });
  }
}

/** A partition's column may start with an underscore too, as in `_day=2026-03-02`. */
export function isWritersNote(name: string): boolean {
  return name.startsWith(".") || (name.startsWith("_") && !name.includes("="));
}

/** Throws if the `names` in a folder show a table format, which keeps the files of rows that were changed or deleted. */
export function requirePlainParts(folder: string, names: readonly string[]): void {
  const format = isIcebergData(folder) ? "an Iceberg" : [...TABLE_FORMATS].find(([name]) => names.includes(name))?.[1];
  if (format === undefined) return;
  const why = `it is ${format} table, whose files also hold old and deleted rows; export it as plain Parquet`;
  throw new DecGuardError("data", `cannot read ${folder}: ${why}`);
}

/** Iceberg keeps its notes in a folder `metadata`, beside the folder `data`. */
function isIcebergData(folder: string): boolean {
  const notes = resolve(folder, "../metadata");
  if (basename(resolve(folder)) !== "data" || !isFolder(notes)) return false;
  return namesIn(notes).some((name) => name.includes(".metadata.json"));
}

/** The columns that the `key=value` folders right above a file stand for, the outermost first. */
export function partitionOf(path: string): [name: string, value: unknown][] {
  const folder = dirname(resolve(path));
  const [, name, value] = /^([^=]+)=(.*)$/.exec(basename(folder)) ?? [];
  if (name === undefined || value === undefined) return [];
  return [...partitionOf(folder), [unescaped(name), partitionValue(unescaped(value))]];
}

function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
}

/** A folder's name has no type. It is taken for a number only where that loses nothing: `007` and `1.10` stay text. */
function partitionValue(text: string): unknown {
  if (text === "__HIVE_DEFAULT_PARTITION__") return null;
  if (text === "true" || text === "false") return text === "true";
  const number = Number(text);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === text ? number : text;
}
