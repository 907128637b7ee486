import type { Stats } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import {
  extensionOf,
  fileFault,
  isDataFile,
  isParquetFile,
  isWritersNote,
  optionName,
  requirePlainParts,
} from "@decguard/contracts/internal/reading";
import { mayHoldRecords, recordFilesUnder } from "./passed-over.js";

export const STDIN = "-";

export interface Source {
  path: string;
  /** In bytes. Null for a pipe. */
  size: number | null;
}

export function cannotRead(path: string, cause: unknown): DecGuardError {
  return new DecGuardError("data", `cannot read ${path}: ${fileFault(cause)}`, { cause });
}

/**
 * The files that `paths` name, with folders opened to any depth in the order of their names. Names that start with `.`
 * or `_` are passed over, as Hadoop and Spark keep their markers and unfinished output there; so is `outcomes`.
 * `skipped` has the files with no data file's name, and `unread` whatever was passed over and may hold records.
 */
export async function findSources(paths: readonly string[], outcomes?: string) {
  const sources: Source[] = [];
  const skipped: string[] = [];
  const unread: string[] = [];
  const seen = new Map<string, string>();
  const outcomesFile = outcomes && (await realpath(outcomes).catch(() => undefined));

  function claim(identity: string, path: string): void {
    const earlier = seen.get(identity);
    seen.set(identity, path);
    if (earlier === undefined) return;
    const alias = earlier === path ? "" : ` (also as ${earlier})`;
    throw new DecGuardError("usage", `${path} is given twice${alias}; its records would count double`);
  }

  async function visit(path: string, inFolder: boolean): Promise<void> {
    const [stats, real] = await look(path);
    if (inFolder && real === outcomesFile) return;
    if (inFolder && !stats.isDirectory() && !isDataFile(path) && !isParquetFile(path)) {
      skipped.push(path);
      if (stats.isFile() && (await mayHoldRecords(path))) unread.push(path);
      return;
    }
    claim(real, path);
    if (!stats.isDirectory()) return void sources.push({ path, size: stats.isFile() ? stats.size : null });
    const names = await readdir(path).catch((cause) => Promise.reject(cannotRead(path, cause)));
    const before = sources.length;
    for (const name of names.sort()) {
      if (isWritersNote(name)) unread.push(...(await recordFilesUnder(join(path, name))));
      else await visit(join(path, name), true);
    }
    if (sources.slice(before).some((source) => extensionOf(source.path) === "parquet")) requirePlainParts(path, names);
  }

  if (paths.length === 0)
    throw new DecGuardError("usage", `no records to read; give ${optionName("dataset")} a file, a folder or -`);
  for (const path of paths) {
    const before = sources.length;
    if (path === STDIN) {
      claim(STDIN, path);
      sources.push({ path, size: null });
    } else await visit(path, false);
    if (sources.length > before) continue;
    throw new DecGuardError(
      "data",
      `${path} holds no .jsonl, .ndjson, .json, .csv, .tsv or .parquet file, with or without .gz`,
    );
  }
  return { sources, skipped, unread };
}

async function look(path: string): Promise<[Stats, string]> {
  try {
    const stats = await stat(path);
    // A pipe such as /dev/fd/63 has no real path.
    return [stats, stats.isFIFO() ? path : await realpath(path)];
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}
