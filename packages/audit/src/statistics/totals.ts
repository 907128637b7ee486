import { type Interval, tCritical } from "@decguard/metrics/internal";
import type { Predicted } from "./answers.js";
import { exactSum } from "./exact.js";
import { gammaQuantile } from "./gamma.js";

/** What happened on some rows and what was predicted for them, both weighted. */
export interface Totals {
  actual: number;
  predicted: number;
  /** Where the mean of the actual total lies. Null for a single row. */
  interval: Interval | null;
}

/** What the whole table tells about its targets. */
export interface TargetShape {
  hasNegatives: boolean;
  /** The largest weighted target. */
  largest: number;
}

/** With no event to tell their size, events are taken to count 1 at least, and to befall at least one row in this many. */
const RAREST_EVENT = 100;

export function shapeOf(rows: readonly Predicted[]): TargetShape {
  const largest = rows.reduce((most, { weight, actual }) => Math.max(most, weight * actual), 0);
  const meanPrediction = exactSum(rows, ({ weight, predicted }) => weight * predicted) / rows.length;
  return {
    hasNegatives: rows.some(({ actual }) => actual < 0),
    largest: largest > 0 ? largest : Math.max(1, RAREST_EVENT * meanPrediction),
  };
}

/**
 * The variance comes from the rows' own residuals, so it needs no law for the target. Where no target is negative, the
 * interval is Fay and Feuer's gamma interval. Its upper end allows for one more large value than was seen, since rows
 * that happen to miss the large claims have a low total and a low variance at once.
 */
export function totalsOf(rows: readonly Predicted[], shape: TargetShape, confidenceLevel: number): Totals {
  const n = rows.length;
  const actual = exactSum(rows, (row) => row.weight * row.actual);
  const predicted = exactSum(rows, (row) => row.weight * row.predicted);
  if (n < 2) return { actual, predicted, interval: null };

  // Residuals are taken from the rows' own ratio, or a bias would pass for noise. That needs predictions of one sign.
  const isScaled = predicted > 0 && rows.every((row) => row.predicted >= 0);
  const shift = (actual - predicted) / exactSum(rows, ({ weight }) => weight);
  const fitted = (row: Predicted) => (isScaled ? (row.predicted * actual) / predicted : row.predicted + shift);
  const residuals = rows.map((row) => row.weight * (row.actual - fitted(row)));
  const variance = (exactSum(residuals, (residual) => residual ** 2) * n) / (n - 1);
  const t = tCritical(confidenceLevel, n - 1);
  if (shape.hasNegatives) {
    const reach = t * Math.sqrt(variance);
    return { actual, predicted, interval: [actual - reach, actual + reach] };
  }
  const isMostlyZero = rows.filter((row) => row.actual === 0).length * 2 > n;
  const unseen = isMostlyZero ? shape.largest : residuals.reduce((most, residual) => Math.max(most, residual), 0);
  const low = gammaQuantile(actual, variance, -t);
  const high = gammaQuantile(actual + unseen, variance + unseen ** 2, t);
  return { actual, predicted, interval: [low, high] };
}
