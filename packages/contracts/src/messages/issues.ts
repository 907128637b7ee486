import { isObject, quote } from "@decguard/policy/internal";
import type { z } from "zod";
import { unescapeKey } from "../schema/values.js";
import { didYouMean } from "./suggest.js";

export type Path = readonly (string | number)[];

/** One thing that is wrong in a contract or a stored document. */
export interface Issue {
  path: Path;
  message: string;
}

/** `policy.routes[1].backend` */
export function formatPath(path: Path): string {
  return path.map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key)).join("");
}

export function formatIssue({ path, message }: Issue): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}

export function below(parent: Path, issues: readonly Issue[]): Issue[] {
  return issues.map(({ path, message }) => ({ path: [...parent, ...path], message }));
}

export type Parsed<T> = { value: T; issues?: undefined } | { value?: undefined; issues: Issue[] };

/** Parses with a zod schema, and words what it finds for people. */
export function parseWith<T>(schema: z.ZodType<T>, input: unknown): Parsed<T> {
  const result = schema.safeParse(input, { error: describe });
  return result.success ? { value: result.data } : { issues: result.error.issues.flatMap(flatten) };
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a map",
  record: "a map",
};

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is required";
  const got = `, got ${show(issue.input)}`;
  switch (issue.code) {
    case "invalid_type":
      return `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}${got}`;
    case "invalid_value": {
      const values = issue.values.map(String);
      const hint = typeof issue.input === "string" ? didYouMean(issue.input, values) : "";
      return `expected ${values.length > 1 ? "one of " : ""}${values.join(", ")}${got}${hint}`;
    }
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return "must not be empty";
      if (issue.origin === "array") return issue.minimum === 1 ? "must not be empty" : `needs ${issue.minimum} or more`;
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}${got}`;
    case "too_big":
      if (issue.origin === "array") return `takes at most ${issue.maximum}`;
      return `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}${got}`;
    case "unrecognized_keys": {
      // Only here is the object's schema at hand. There is a line for each key, which `flatten` hands out.
      const known = issue.inst && "shape" in issue.inst && isObject(issue.inst.shape) ? issue.inst.shape : {};
      return issue.keys.map((key) => `unknown field${didYouMean(key, Object.keys(known))}`).join("\n");
    }
    default:
      return undefined;
  }
}

function show(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isObject(value)) return Object.keys(value).length > 0 ? "a map" : "nothing";
  return quote(value);
}

function flatten(issue: z.core.$ZodIssue): Issue[] {
  const path = issue.path.map((key) => (typeof key === "number" ? key : unescapeKey(String(key))));
  if (issue.code === "unrecognized_keys") {
    const messages = issue.message.split("\n");
    return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? "unknown field" }));
  }
  if (issue.code === "invalid_key") return below(path, issue.issues.flatMap(flatten));
  if (issue.code === "invalid_union" && issue.errors.length > 0) {
    // The form that was meant is the one whose outermost type fits.
    const meant = issue.errors.find((found) => !found.some((i) => i.code === "invalid_type" && i.path.length === 0));
    return below(path, (meant ?? issue.errors[0] ?? []).flatMap(flatten));
  }
  return [{ path, message: issue.message }];
}
