import { binomialCdf } from "./intervals/binomial.js";
import { bisect } from "./intervals/bisect.js";
import type { OpenInterval } from "./intervals/interval.js";
import { tailOf } from "./intervals/quantiles.js";

/** Values in ascending order. A sorted array or `Float64Array` is one. */
export interface Ranked {
  readonly length: number;
  at(rank: number): number | undefined;
}

/** The value that a `fraction` (0.95 for p95) of the ranks lie below, interpolated linearly. Null with no values. */
export function percentile(sorted: Ranked, fraction: number): number | null {
  const rank = (sorted.length - 1) * fraction;
  const below = sorted.at(Math.floor(rank));
  const above = sorted.at(Math.ceil(rank));
  if (below === undefined || above === undefined) return null;
  return below + (above - below) * (rank - Math.floor(rank));
}

/**
 * A distribution-free interval for a percentile of values that are never negative, between two order statistics.
 * In a small sample even the largest value is no upper bound (below 72 values for p95 at 95%): `high` is then null.
 */
export function percentileInterval(sorted: Ranked, fraction: number, confidenceLevel: number): OpenInterval | null {
  const estimate = percentile(sorted, fraction);
  if (estimate === null) return null;
  // The number of values below the true percentile is binomial.
  const n = sorted.length;
  const countAt = (p: number) => Math.floor(bisect((k) => binomialCdf(Math.floor(k), n, fraction) >= p, 0, n + 1));
  const tail = tailOf(confidenceLevel);
  const fewest = countAt(tail);
  const low = fewest === 0 ? 0 : sorted.at(fewest - 1);
  if (low === undefined) throw new RangeError(`${n} values have no rank ${fewest}`);
  const high = sorted.at(countAt(1 - tail));
  return [Math.min(low, estimate), high === undefined ? null : Math.max(high, estimate)];
}
