import { type Issue, isObject, quote, valueAt } from "@decguard/contracts/internal";
import type { z } from "zod";

// How to tell a document that a later release wrote from one that is damaged.

/** Whether `version` is a later release than `current`. A suffix such as `-beta.1` does not count. */
export function isLaterRelease(version: unknown, current: string): boolean {
  const numbersOf = (text: unknown) => /^\d+\.\d+\.\d+/.exec(String(text))?.[0];
  const theirs = numbersOf(version);
  const ours = numbersOf(current);
  return theirs !== undefined && ours !== undefined && theirs.localeCompare(ours, "en", { numeric: true }) > 0;
}

/** The version key of a document whose kind this release does not have. */
export function unknownVersionKey(stored: unknown): string | undefined {
  const common = ["decguard_version", "judge_version"];
  if (!isObject(stored) || !common.every((key) => key in stored)) return undefined;
  return Object.keys(stored).find((key) => key.endsWith("_version") && !common.includes(key));
}

/**
 * The fields and names in a document that `schema` does not know, provided that nothing else is wrong with its shape.
 * Within one format a later release only adds, so a field that is missing or of another type means damage.
 */
export function additionsIn(stored: unknown, schema: z.ZodType): Issue[] {
  const additions: Issue[] = [];
  for (const issue of schema.safeParse(stored).error?.issues ?? []) {
    const path = issue.path.map((key) => (typeof key === "number" ? key : String(key)));
    const value = valueAt(stored, path);
    const isChoice = issue.code === "invalid_value" || (issue.code === "invalid_union" && issue.discriminator);
    if (issue.code === "unrecognized_keys") {
      for (const key of issue.keys) additions.push({ path: [...path, key], message: "unknown field" });
    } else if (isChoice && typeof value === "string") {
      additions.push({ path, message: `unknown value ${quote(value)}` });
    } else {
      return [];
    }
  }
  return additions;
}
