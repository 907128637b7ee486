import { around, type Interval } from "./interval.js";
import { tailOf, tCritical } from "./quantiles.js";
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

/** Student's interval for a mean. It trusts the sample's spread, and leaves no room for values unlike those it has seen. */
export function studentInterval({ n, mean, variance }: Sample, confidenceLevel: number): Interval | null {
  if (mean === null || variance === null) return null;
  const reach = tCritical(confidenceLevel, n - 1) * Math.sqrt(variance / n);
  return [mean - reach, mean + reach];
}
