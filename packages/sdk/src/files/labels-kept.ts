import { stat } from "node:fs/promises";
import { isDecGuardError, isObject, openRows } from "@decguard/contracts/internal/reading";
import { usageError } from "../option-schema.js";

/** A kind of file that DecGuard writes for people to label. */
export interface LabelFile {
  /** Names that its header has. */
  known: readonly string[];
  /** Whether a row is still as it was written. The fields of a table are text. */
  isUntouched(fields: Record<string, unknown>): boolean;
}

/** Throws unless `path` is new, empty, or such a file that nobody has written in. Labels are work that was paid for. */
export async function requireNoLabels(path: string, kind: LabelFile): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (!existing || existing.size === 0) return;
  // What cannot be read may hold labels as well.
  const mayReplace = await isUntouched(path, kind).catch((error) =>
    isDecGuardError(error) ? false : Promise.reject(error),
  );
  if (mayReplace) return;
  throw usageError(`will not write ${path}: it exists and may hold labels; move it, or name another file`);
}

async function isUntouched(path: string, kind: LabelFile): Promise<boolean> {
  const file = await openRows(path, { known: kind.known });
  for await (const batch of file.batches) {
    for (const row of batch) {
      if (row.problem !== undefined) return false;
      const fields =
        "cells" in row ? Object.fromEntries(row.cells.map((cell, at) => [file.columns?.[at], cell])) : row.value;
      if (!isObject(fields) || !kind.isUntouched(fields)) return false;
    }
  }
  return true;
}
