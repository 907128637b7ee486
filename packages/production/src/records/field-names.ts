import { fieldsUnder } from "@decguard/contracts/internal/reading";
import type { Columns } from "./record.js";

/** The fields that hold one value. */
export type PlainField = Exclude<keyof Columns, "probabilities" | "metadata">;

/**
 * Where a log keeps a field: under the name that `production.columns` gives, or else its own. There is no such place
 * if its own name is given to another field, as `decision` is by `selected: decision.label`.
 */
export function nameOf(field: PlainField, columns: Columns): string | undefined {
  const isTaken = namesIn({ ...columns, metadata: undefined }).some((name) => fieldsUnder(name).includes(field));
  return columns[field] ?? (isTaken ? undefined : field);
}

export function namesIn(columns: Columns): string[] {
  return Object.values(columns).flatMap((given) => (typeof given === "object" ? Object.values(given) : (given ?? [])));
}
