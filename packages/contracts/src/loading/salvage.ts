import { isObject } from "@decguard/policy/internal";
import type { z } from "zod";
import { type Issue, type Path, parseWith } from "../messages/issues.js";

/**
 * Parses as much of `input` as is valid, so that the rules and the providers can add their findings to the schema's
 * and a user sees every problem at once. Refused values are removed from `input`, and then whatever required them.
 */
export function salvage<T>(schema: z.ZodType<T>, input: unknown): { value: T | undefined; issues: Issue[] } {
  let attempt = parseWith(schema, input);
  const issues = attempt.issues ?? [];
  while (attempt.issues?.map(({ path }) => remove(input, path)).includes(true)) attempt = parseWith(schema, input);
  return { value: attempt.value, issues };
}

/** Removes the deepest key on `path` that exists. A list goes whole, since its positions must not shift. */
function remove(parent: unknown, [step, ...rest]: Path): boolean {
  if (step === undefined) return false;
  if (Array.isArray(parent)) return remove(parent[Number(step)], rest);
  if (!isObject(parent) || !Object.hasOwn(parent, step)) return false;
  return remove(parent[step], rest) || delete parent[step];
}
