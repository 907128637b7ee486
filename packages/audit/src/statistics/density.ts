import { itemAt } from "@decguard/contracts/internal";
import { addAt } from "@decguard/metrics/internal";
import type { Predicted } from "./answers.js";

/** The cells along each side of the grid. */
const SIDE = 30;
/** This share of the values may lie beyond each end, so that one huge amount does not squeeze all others into a corner. */
const TAIL = 0.002;

/**
 * Counts the rows in a square grid of predicted against actual, for a picture that holds no row. Both sides run from
 * `from` to `to`, and `outside` counts the rows beyond. Null if the values do not vary.
 */
export function densityOf(rows: readonly Predicted[]) {
  const [from, to] = rangeOf(rows.flatMap(({ actual, predicted }) => [actual, predicted]));
  if (from === to || !Number.isFinite(to - from)) return null;

  const isInside = (value: number) => from <= value && value <= to;
  const placeOf = (value: number) => Math.min(SIDE - 1, Math.floor(((value - from) / (to - from)) * SIDE));
  const inside = rows.filter(({ actual, predicted }) => isInside(actual) && isInside(predicted));
  const counts = Array.from({ length: SIDE }, () => new Array<number>(SIDE).fill(0));
  for (const { actual, predicted } of inside) addAt(itemAt(counts, placeOf(predicted)), placeOf(actual), 1);
  return { from, to, counts, outside: rows.length - inside.length };
}

/** An end is cut off only where its tail reaches further than all the other values do. */
function rangeOf(values: readonly number[]): [from: number, to: number] {
  const sorted = Float64Array.from(values).sort();
  const endsWithout = (count: number) => [itemAt(sorted, count), itemAt(sorted, sorted.length - 1 - count)] as const;
  const [lowest, highest] = endsWithout(0);
  const [low, high] = endsWithout(Math.floor(sorted.length * TAIL));
  return [low - lowest > high - low ? low : lowest, highest - high > high - low ? high : highest];
}
