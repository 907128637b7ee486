import { around, type Interval, unseenShare } from "./interval.js";
import { tCritical } from "./quantiles.js";

export interface Sample {
  n: number;
  mean: number | null;
  /** With `n - 1` as its divisor, and so null for one value. */
  variance: number | null;
}

/**
 * The t interval for a mean of values within `range`, widened for what the sample may have missed. `span` is how far
 * the metric can move, for when that is not the width of `range`, as with a difference.
 */
export function boundedMeanInterval(
  sample: Sample,
  confidenceLevel: number,
  range: Interval,
  span = range[1] - range[0],
): Interval | null {
  if (sample.mean === null) return null;
  const reach = tReach(sample, confidenceLevel) + unseenShare(sample.n, confidenceLevel) * span;
  return around(sample.mean, reach, reach, range);
}

function tReach({ n, variance }: Sample, confidenceLevel: number): number {
  return variance === null ? Infinity : tCritical(confidenceLevel, n - 1) * Math.sqrt(variance / n);
}
