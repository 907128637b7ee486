import { stat } from "node:fs/promises";
import { DecGuardError } from "@decguard/contracts";
import { isDecGuardError, isObject, openRows, SAMPLE_WEIGHT } from "@decguard/contracts/internal/reading";

/** Throws unless `path` is new, empty, or a sample that nobody has written in. Labels are work that was paid for. */
export async function requireNoLabels(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (!existing || existing.size === 0) return;
  // What cannot be read may hold labels as well.
  const isUntouched = await isUnlabelledSample(path).catch((error) =>
    isDecGuardError(error) ? false : Promise.reject(error),
  );
  if (isUntouched) return;
  throw new DecGuardError(
    "usage",
    `will not write ${path}: it exists and may hold labels; move it, or name another file`,
  );
}

async function isUnlabelledSample(path: string): Promise<boolean> {
  const file = await openRows(path, { known: ["id", SAMPLE_WEIGHT, "outcome"] });
  for await (const batch of file.batches) {
    for (const row of batch) {
      if (row.problem !== undefined) return false;
      const fields =
        "cells" in row ? Object.fromEntries(row.cells.map((cell, at) => [file.columns?.[at], cell])) : row.value;
      if (!isObject(fields) || !isUnlabelled(fields)) return false;
    }
  }
  return true;
}

/** A sample's row ends with its weight and an empty outcome. A column after them is someone's notes. */
function isUnlabelled(fields: Record<string, unknown>): boolean {
  const endsAsWritten = Object.keys(fields).slice(-2).join() === `${SAMPLE_WEIGHT},outcome`;
  return endsAsWritten && !("outcome_correct" in fields) && (fields.outcome === null || fields.outcome === "");
}
