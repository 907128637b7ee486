import { around, type Interval } from "./interval.js";
import { tailOf } from "./quantiles.js";
import { reachWithin } from "./reach.js";

export interface Sample {
  n: number;
  mean: number | null;
  /** With `n - 1` as its divisor, and so null for one value. */
  variance: number | null;
}

/** The interval for a mean of values within `range`. It reaches furthest where unseen values have the most room. */
export function boundedMeanInterval(sample: Sample, confidenceLevel: number, range: Interval): Interval | null {
  const { n, mean, variance } = sample;
  if (mean === null) return null;
  if (variance === null) return around(mean, Infinity, Infinity, range);
  const scatter = { n, variance: (variance * (n - 1)) / n };
  const below = reachWithin(mean - range[0], scatter, tailOf(confidenceLevel));
  const above = reachWithin(range[1] - mean, scatter, tailOf(confidenceLevel));
  return around(mean, below, above, range);
}
