import { numberAt, sumOf } from "../lists.js";
import type { Steps } from "./ranking.js";

/**
 * A metric of a ranking, with each row's influence: how far one more row at that step would move the value. The squares
 * of the rows' influences add up to the value's variance. For an area this is DeLong's method.
 */
export interface Ranked {
  value: number;
  influence(step: number, positive: boolean): number;
}

/** Null unless both classes occur. */
export type RankMetric = (steps: Steps) => Ranked | null;

/** The chance that a positive row scores above a negative one, with ties counted half. */
export const areaUnderRoc: RankMetric = ({ positives, negatives }) => {
  const allPositives = sumOf(positives);
  const allNegatives = sumOf(negatives);
  if (allPositives === 0 || allNegatives === 0) return null;
  const negativesBelow = halfwayTotals(negatives);
  const positivesBelow = halfwayTotals(positives);
  const value = sumOf(positives.map((n, step) => n * numberAt(negativesBelow, step))) / (allPositives * allNegatives);
  return {
    value,
    influence: (step, positive) =>
      positive
        ? (numberAt(negativesBelow, step) / allNegatives - value) / allPositives
        : (1 - numberAt(positivesBelow, step) / allPositives - value) / allNegatives,
  };
};

/** For each step, the count below it plus half of its own. */
function halfwayTotals(counts: readonly number[]): number[] {
  let below = 0;
  return counts.map((count) => {
    below += count;
    return below - count / 2;
  });
}

/** The mean, over the positive rows, of the precision among all rows that score at least as high. */
export const averagePrecision: RankMetric = ({ positives, negatives }) => {
  const allPositives = sumOf(positives);
  if (allPositives === 0 || sumOf(negatives) === 0) return null;
  const precisions = new Float64Array(positives.length);
  const rowsFrom = new Float64Array(positives.length);
  let hits = 0;
  let rows = 0;
  for (let step = positives.length - 1; step >= 0; step--) {
    hits += numberAt(positives, step);
    rows += numberAt(positives, step) + numberAt(negatives, step);
    precisions[step] = hits / rows;
    rowsFrom[step] = rows;
  }
  const value = sumOf(positives.map((n, step) => n * numberAt(precisions, step))) / allPositives;

  // A new row changes the precision of every positive at or below its own step: up if it is positive, and else down.
  let gain = 0;
  let loss = 0;
  const losses = new Float64Array(positives.length);
  const gains = positives.map((n, step) => {
    const reach = n / numberAt(rowsFrom, step);
    gain += reach * (1 - numberAt(precisions, step));
    loss += reach * numberAt(precisions, step);
    losses[step] = loss;
    return gain;
  });
  return {
    value,
    influence: (step, positive) =>
      (positive ? numberAt(precisions, step) - value + numberAt(gains, step) : -numberAt(losses, step)) / allPositives,
  };
};
