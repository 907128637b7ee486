import type { Input } from "@decguard/contracts";
import { canonicalJson, sha256 } from "@decguard/contracts/internal";
import { byText } from "../context/labels.js";

/** How many rows a check takes by default, and how many are compared with a prediction column. */
export const SAMPLE = 200;

export interface DrawnRow {
  /** Its position in the context's lists. */
  row: number;
  input: Input;
  seed: number;
  /** A hash of the seed and the input, which all that is random about this row follows from. */
  key: string;
}

/** Every row in a random order that depends on the seed and the inputs, and not on where a row stands. */
export function drawRows(inputs: readonly Input[], seed: number): DrawnRow[] {
  const drawn = inputs.map((input, row) => ({ row, input, seed, key: sha256(canonicalJson([seed, input])) }));
  return drawn.sort((a, b) => byText(a.key, b.key));
}
