import { DecGuardError } from "../messages/errors.js";
import { LIMITS } from "../support/limits.js";

/** A fault at one line that leaves the rest of the file unreadable. */
export function lineError(path: string, line: number, message: string): DecGuardError {
  return new DecGuardError("data", `${path}:${line}: ${message}`);
}

/** A row that could not be parsed. `line` is where it starts, from 1. */
export interface UnparsedRow {
  line: number;
  problem: string;
  /** As it was written, if it is not well formed, so that a caller can tell how much of the file it takes in. */
  text?: string;
}

export const ROW_TOO_LARGE = "this row is larger than 16 MB; is a line break or a closing quote missing?";

export function isTooLarge(row: string): boolean {
  // A UTF-16 unit takes at most three bytes, so most rows need no counting.
  return row.length * 3 > LIMITS.rowBytes && Buffer.byteLength(row) > LIMITS.rowBytes;
}

/** A message, or a function that makes one that is costly and will seldom be shown. */
export type RowProblem = string | (() => string);

const MOST_SHOWN = 20;
const MOST_COUNTED = 100_000;

/** Gathers bad rows, so that one run shows the first twenty and a count. */
export class RowErrors {
  readonly #lines: string[] = [];
  #count = 0;

  constructor(
    readonly path: string,
    readonly what: string,
  ) {}

  add(line: number, problem: RowProblem): void {
    if (++this.#count <= MOST_SHOWN) {
      this.#lines.push(`${this.path}:${line}: ${typeof problem === "string" ? problem : problem()}`);
    }
    if (this.#count === MOST_COUNTED) this.throwIfAny();
  }

  throwIfAny(): void {
    if (this.#count === 0) return;
    const rest = this.#count - MOST_SHOWN;
    const more = rest > 0 ? [`and ${this.#count === MOST_COUNTED ? "at least " : ""}${rest} more`] : [];
    throw new DecGuardError("data", [`${this.path}: invalid ${this.what}`, ...this.#lines, ...more].join("\n  "));
  }
}
