import { isObject, nameFinder, notALabel, quote } from "@decguard/contracts/internal/reading";

/** Why one row cannot be used. Whoever knows the row's place adds it. */
export class BadRow extends Error {
  override readonly name = "BadRow";
}

/** A row that cannot be left out as one bad record, whatever share of them is allowed. */
export class FatalRow extends BadRow {}

export function wrongType(field: string, value: unknown, wanted: string): BadRow {
  // Not quoted, as it may be huge, or nested too deeply to print.
  const shown = Array.isArray(value) ? "a list" : isObject(value) ? "an object" : quote(value);
  return new BadRow(`${field} is ${shown}, not ${wanted}`);
}

/** Ends the message for a field that was not found. */
export const OTHER_NAMES = "for fields with other names, set production.columns";

/** An empty prototype makes `__proto__` a key like any other. So would none at all, but V8 makes such objects slow. */
const NO_KEYS = Object.create(null);

/** What each reader finds in a row, under its key. */
export function objectFrom<Row>(
  row: Row,
  readers: readonly (readonly [string, (row: Row) => unknown])[],
): Record<string, unknown> {
  const object: Record<string, unknown> = Object.create(NO_KEYS);
  for (const [key, read] of readers) {
    const value = read(row);
    if (value !== undefined) object[key] = value;
  }
  return object;
}

// In every reader below, null is absent.

function readText(field: string, value: unknown): string | undefined {
  if (typeof value === "string") return value;
  if (value === undefined || value === null) return undefined;
  throw wrongType(field, value, "text");
}

export function readFlag(field: string, value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  if (value === undefined || value === null) return undefined;
  throw wrongType(field, value, "true or false");
}

export function readAmount(field: string, value: unknown): number | undefined {
  if (typeof value === "number" && value >= 0 && value < Infinity) return value;
  if (value === undefined || value === null) return undefined;
  throw wrongType(field, value, "a number of 0 or more");
}

export function readName(field: string, value: unknown): string | number | undefined {
  if (typeof value === "string" || typeof value === "number") return value;
  if (value === undefined || value === null) return undefined;
  throw wrongType(field, value, "text or a number");
}

/** An id as outcomes are joined by it: `7` and `"7"` are one. */
export function joinKey(id: string | number): string {
  if (typeof id === "string" || Math.abs(id) <= Number.MAX_SAFE_INTEGER) return String(id);
  throw new BadRow(`id ${id} is too large for a JSON number to keep its digits; write it as text`);
}

/** Reads a label as its position. */
export function labelReader(labels: readonly string[]): (field: string, value: unknown) => number | undefined {
  const find = nameFinder(labels);
  return (field, value) => {
    if (value === undefined || value === null) return undefined;
    const position = find(value);
    if (position !== undefined) return position;
    throw typeof value === "object"
      ? wrongType(field, value, "a label")
      : new BadRow(`${field}: ${notALabel(value, labels)}`);
  };
}

/** Whether a row is about the decision called `name`. One that names another is refused, unless told to `skip`. */
export function isOurs(decision: unknown, name: string, skip: boolean): boolean {
  if ((readText("decision", decision) ?? name) === name) return true;
  if (skip) return false;
  const advice = "for a log that several decisions share, set production.other_decisions: skip";
  throw new BadRow(`decision is ${quote(decision)}, and the contract is for ${quote(name)}; ${advice}`);
}
