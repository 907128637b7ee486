import { zCritical } from "./quantiles.js";

/** A confidence interval. */
export type Interval = [low: number, high: number];

/** An interval whose `high` is null when the data put no upper bound on the value. JSON has no Infinity. */
export type OpenInterval = readonly [low: number, high: number | null];

/** `estimate` less `below` and plus `above`, cut to the metric's range but never so as to lose the estimate. */
export function around(estimate: number, below: number, above: number, [min, max]: Interval): Interval {
  return [Math.min(estimate, Math.max(min, estimate - below)), Math.max(estimate, Math.min(max, estimate + above))];
}

/**
 * The share of the population, z²/n, that `n` cases may have missed altogether. A spread measured on the sample knows
 * nothing of it, so intervals are widened by this share of the metric's range: else 20 right answers would give a point.
 */
export function unseenShare(n: number, confidenceLevel: number): number {
  return zCritical(confidenceLevel) ** 2 / n;
}

/** The interval of the same value with its sign turned. Subtracting from 0 avoids −0, which JSON would not keep. */
export function negated([low, high]: Readonly<Interval>): Interval {
  return [0 - high, 0 - low];
}
