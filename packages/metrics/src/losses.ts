import type { Interval } from "./intervals/interval.js";
import { numberAt } from "./lists.js";

/** Keeps the loss of a probability of 0 finite. */
const SMALLEST_PROBABILITY = 1e-15;

export const BRIER_RANGE: Interval = [0, 2];
export const NLL_RANGE: Interval = [0, -Math.log(SMALLEST_PROBABILITY)];

/** One case's Σ (p − y)² over the labels, where y is 1 at the expected position and 0 elsewhere. */
export function brierScore(distribution: readonly number[], expected: number): number {
  let sum = 0;
  for (let index = 0; index < distribution.length; index++) {
    const miss = numberAt(distribution, index) - (index === expected ? 1 : 0);
    sum += miss * miss;
  }
  return sum;
}

/** One case's −ln p at the expected position. A probability that the tolerance let past 1 counts as 1. */
export function negativeLogLikelihood(distribution: readonly number[], expected: number): number {
  const p = numberAt(distribution, expected);
  return p >= 1 ? 0 : -Math.log(Math.max(p, SMALLEST_PROBABILITY));
}
