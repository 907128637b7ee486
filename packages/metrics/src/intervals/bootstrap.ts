import { numberAt, sumOf } from "../lists.js";
import { type RandomStream, randomStream } from "../random.js";
import { Moments } from "../tallies/moments.js";
import { around, type Interval, unseenShare } from "./interval.js";
import { tailOf, tCritical, zCritical } from "./quantiles.js";
import { reachWithin } from "./reach.js";

const MOST_RESAMPLES = 400;
const FEWEST_RESAMPLES = 30;
/** Cells drawn in all. A table with many cells gets fewer resamples, and the t quantile pays for that. */
const DRAW_BUDGET = 2_000_000;

export interface Bootstrap {
  /** Cases in each cell. Give the cells in an order that does not depend on that of the rows. */
  counts: readonly number[];
  /** The metric for one count per cell, or null where it is undefined. The total varies between resamples. */
  statistic: (counts: readonly number[]) => number | null;
  range: Interval;
  /** How far the metric can move. Default: the width of `range`. */
  span?: number;
  /** The number of cases that the metric really rests on, when a rare class makes that fewer. Default: all. */
  effectiveSize?: number;
}

/**
 * A seeded Poisson bootstrap over cells, so its cost does not grow with the rows. The interval reaches the resamples'
 * bias plus t standard deviations to each side, plus the unseen share. Percentiles of the resamples would double the
 * bias of a metric such as macro F1, and could not reach a level that is corrected for many comparisons.
 */
export function bootstrapInterval(bootstrap: Bootstrap, confidenceLevel: number): Interval | null {
  const { counts, statistic, range, span = range[1] - range[0], effectiveSize = sumOf(counts) } = bootstrap;
  const estimate = statistic(counts);
  if (estimate === null) return null;
  const { n, mean, variance } = resample(bootstrap);
  if (mean === null || variance === null) return around(estimate, Infinity, Infinity, range);
  const spread = Math.abs(mean - estimate) + tCritical(confidenceLevel, n - 1) * Math.sqrt(variance);
  const reach = spread + unseenShare(effectiveSize, confidenceLevel) * span;
  return around(estimate, reach, reach, range);
}

export interface SkewedBootstrap extends Omit<Bootstrap, "span"> {
  /** How far the metric would fall if every case were of the worst kind, and rise if every case were of the best. */
  room: readonly [below: number, above: number];
  /** A bias that the estimate may have though the resamples do not show it. */
  hiddenBias?: number;
}

/**
 * A tighter bootstrap interval, for a metric that moves as a mean over `effectiveSize` cases does. Each side is that of
 * a bounded mean with the resamples' variance. The side that a bias points away from reaches further by that bias.
 */
export function skewedBootstrapInterval(bootstrap: SkewedBootstrap, confidenceLevel: number): Interval | null {
  const { counts, statistic, range, room, hiddenBias = 0, effectiveSize = sumOf(counts) } = bootstrap;
  const estimate = statistic(counts);
  if (estimate === null) return null;
  const { n, mean, variance } = resample(bootstrap);
  if (mean === null || variance === null) return around(estimate, Infinity, Infinity, range);
  const forFewResamples = (tCritical(confidenceLevel, n - 1) / zCritical(confidenceLevel)) ** 2;
  const scatter = { n: effectiveSize, variance: effectiveSize * variance * forFewResamples };
  const bias = mean - estimate;
  const below = reachWithin(room[0], scatter, tailOf(confidenceLevel)) + Math.max(0, bias, hiddenBias);
  const above = reachWithin(room[1], scatter, tailOf(confidenceLevel)) + Math.max(0, -bias, -hiddenBias);
  return around(estimate, below, above, range);
}

function resample({ counts, statistic }: Bootstrap): Moments {
  const random = randomStream("bootstrap");
  const resamples = Math.min(MOST_RESAMPLES, Math.max(FEWEST_RESAMPLES, DRAW_BUDGET / counts.length));
  const resampled = [...counts];
  const values = new Moments();
  for (let round = 0; round < resamples; round++) {
    for (let cell = 0; cell < counts.length; cell++) resampled[cell] = poisson(numberAt(counts, cell), random);
    const value = statistic(resampled);
    if (value !== null) values.add(value);
  }
  return values;
}

/** e^−mean for the means that are drawn exactly. From there on the normal approximation is as good. */
const CHANCE_OF_ZERO = Array.from({ length: 32 }, (_, mean) => Math.exp(-mean));

function poisson(mean: number, random: RandomStream): number {
  if (mean === 0) return 0;
  if (mean >= CHANCE_OF_ZERO.length) {
    const normal = Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
    return Math.max(0, Math.round(mean + Math.sqrt(mean) * normal));
  }
  // A weighted count is a fraction, and so not in the table.
  let chance = CHANCE_OF_ZERO[mean] ?? Math.exp(-mean);
  let count = 0;
  for (let left = random.next() - chance; left > 0 && chance > 0; left -= chance) chance *= mean / ++count;
  return count;
}
