import { fieldReader, fieldsUnder } from "@decguard/contracts/internal/reading";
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

/** Looks through rows for names, since in JSON only the last row can show that one is misspelt. */
export class NameSearch {
  #sought: { name: string; isIn: (row: unknown) => boolean }[];
  #hasLooked = false;

  constructor(names: readonly string[]) {
    this.#sought = names.map((name) => {
      const read = fieldReader(name);
      const parents = fieldsUnder(name).map((path) => fieldReader(path));
      // A null on the way says that the log has the field, and does not know it yet.
      return { name, isIn: (row) => read(row) !== undefined || parents.some((parent) => parent(row) === null) };
    });
  }

  look(row: unknown): void {
    this.#hasLooked = true;
    if (this.#sought.some(({ isIn }) => isIn(row))) this.#sought = this.#sought.filter(({ isIn }) => !isIn(row));
  }

  /** Whether rows were looked at, and none had the name. */
  hasMissed(name: string): boolean {
    return this.#hasLooked && this.#sought.some((sought) => sought.name === name);
  }

  get missed(): string[] {
    return this.#sought.map(({ name }) => name).filter((name) => this.hasMissed(name));
  }
}
