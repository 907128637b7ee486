import type { Interval } from "@decguard/metrics/internal";

export interface Estimate {
  value: number;
  /** With weights: the effective number of rows. */
  size?: number;
  /** A two-sided interval at any confidence level. */
  interval(level: number): Interval | null;
}

export interface GroupValue {
  name: string;
  value: number;
}

export interface Gap {
  /** The largest group's value less the smallest's. */
  value: number;
  interval: Interval;
  highest: GroupValue;
  lowest: GroupValue;
  /** The two groups whose difference sets the interval's lower end. A small group can be extreme and yet unsure. */
  surest: [higher: GroupValue, lower: GroupValue];
}

/**
 * The gap between groups, or null for fewer than two. It is the largest difference of any pair, so intervals that
 * hold for all pairs at once bound it. Each pair's is built from the groups' own (Newcombe's method, for rates), with
 * Bonferroni's correction for the pairs and for the `gapsCompared` that one verdict rests on.
 */
export function gapBetween(
  estimates: readonly (Estimate & GroupValue)[],
  gapsCompared: number,
  confidenceLevel: number,
): Gap | null {
  const level = levelOfEachPair(estimates.length, gapsCompared, confidenceLevel);
  const groups = estimates
    .map(({ name, value, interval }) => {
      const [low, high] = interval(level) ?? [-Infinity, Infinity];
      return { name, value, below: (value - low) ** 2, above: (high - value) ** 2 };
    })
    .sort((a, b) => b.value - a.value);
  const highest = groups[0];
  const lowest = groups.at(-1);
  if (!highest || !lowest || highest === lowest) return null;

  let low = 0;
  let high = 0;
  let surest: Gap["surest"] = [highest, lowest];
  for (const a of groups) {
    for (const b of groups) {
      if (a === b) continue;
      const atLeast = a.value - b.value - Math.sqrt(a.below + b.above);
      if (atLeast > low) {
        low = atLeast;
        surest = [a, b];
      }
      high = Math.max(high, a.value - b.value + Math.sqrt(a.above + b.below));
    }
  }
  return { value: highest.value - lowest.value, interval: [low, high], highest, lowest, surest };
}

/** Bonferroni's correction: the level at which each of so many intervals is taken, so that all hold at once. */
export function levelOfEach(confidenceLevel: number, intervals: number): number {
  return intervals <= 1 ? confidenceLevel : 1 - (1 - confidenceLevel) / intervals;
}

export function levelOfEachPair(groups: number, gapsCompared: number, confidenceLevel: number): number {
  const pairs = (groups * (groups - 1)) / 2;
  return levelOfEach(confidenceLevel, pairs * gapsCompared);
}

/**
 * The interval of the lowest rate over the highest. As for a gap, it holds for all pairs of groups at once, and each
 * pair's is built from the groups' own (Donner and Zou's method).
 */
export function ratioInterval(rates: readonly Estimate[], gapsCompared: number, confidenceLevel: number): Interval {
  const level = levelOfEachPair(rates.length, gapsCompared, confidenceLevel);
  const groups = rates.map(({ value, interval }) => {
    const [low, high] = interval(level) ?? [0, 1];
    return { value, low: low * (2 * value - low), high: high * (2 * value - high) };
  });
  let lowest = 1;
  let highest = 1;
  for (const a of groups) {
    for (const b of groups) {
      if (a === b) continue;
      const product = a.value * b.value;
      const root = Math.sqrt(Math.max(0, product ** 2 - a.low * b.high));
      const least = a.low === 0 ? 0 : a.low / (product + root);
      lowest = Math.min(lowest, least);
      // If a's rate is surely this many times b's, then b's is surely at most the inverse of that times a's.
      highest = Math.min(highest, 1 / least);
    }
  }
  return [lowest, highest];
}
