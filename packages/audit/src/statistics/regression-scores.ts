import { itemAt } from "@decguard/contracts/internal";
import { type Change, type Interval, tCritical } from "@decguard/metrics/internal";
import type { Predicted } from "./answers.js";
import { exactSum } from "./exact.js";
import { giniInfluences, lorenzGini } from "./lorenz.js";

export interface RegressionScore {
  better: "higher" | "lower";
  /** Null when these rows do not give it. */
  of(rows: readonly Predicted[]): number | null;
  /** How far each row moves a score that has a value. Their squares add up to its variance. */
  influences(rows: readonly Predicted[]): number[];
  whyNone?: string;
}

type Term = (row: Predicted) => number;

const weightOf = (rows: readonly Predicted[]) => exactSum(rows, ({ weight }) => weight);

function meanOf(rows: readonly Predicted[], term: Term): number {
  return exactSum(rows, (row) => row.weight * term(row)) / weightOf(rows);
}

function influencesOnMean(rows: readonly Predicted[], term: Term): number[] {
  const mean = meanOf(rows, term);
  const total = weightOf(rows);
  return rows.map((row) => (row.weight / total) * (term(row) - mean));
}

/** A score that is the mean of a loss, and has no value if a row is `unfit` for that. */
function meanLoss(loss: Term, unfit: (row: Predicted) => boolean = () => false): RegressionScore {
  return {
    better: "lower",
    of: (rows) => (rows.some(unfit) ? null : meanOf(rows, loss)),
    influences: (rows) => influencesOnMean(rows, loss),
  };
}

const squaredError: Term = ({ actual, predicted }) => (actual - predicted) ** 2;

function squaredDeviation(rows: readonly Predicted[]): Term {
  const mean = meanOf(rows, ({ actual }) => actual);
  return ({ actual }) => (actual - mean) ** 2;
}

const poissonDeviance: Term = ({ actual, predicted }) =>
  2 * ((actual === 0 ? 0 : actual * Math.log(actual / predicted)) - actual + predicted);

export const GINI: RegressionScore = {
  better: "higher",
  whyNone: "it needs no target below 0, and some above",
  of: lorenzGini,
  influences: giniInfluences,
};

/** How well a regression predicts. Each is a weighted mean, and all but `gini` are defined as in scikit-learn. */
export const REGRESSION_SCORES: Record<string, RegressionScore> = {
  rmse: {
    better: "lower",
    of: (rows) => Math.sqrt(meanOf(rows, squaredError)),
    influences(rows) {
      const rmse = Math.sqrt(meanOf(rows, squaredError));
      return influencesOnMean(rows, (row) => (rmse === 0 ? 0 : squaredError(row) / (2 * rmse)));
    },
  },
  mae: meanLoss(({ actual, predicted }) => Math.abs(actual - predicted)),
  r2: {
    better: "higher",
    whyNone: "the target does not vary",
    of(rows) {
      if (rows.every(({ actual }) => actual === itemAt(rows, 0).actual)) return null;
      return 1 - meanOf(rows, squaredError) / meanOf(rows, squaredDeviation(rows));
    },
    influences(rows) {
      const deviation = squaredDeviation(rows);
      const variance = meanOf(rows, deviation);
      const unexplained = meanOf(rows, squaredError) / variance;
      return influencesOnMean(rows, (row) => (unexplained * deviation(row) - squaredError(row)) / variance);
    },
  },
  mape: {
    ...meanLoss(
      ({ actual, predicted }) => Math.abs((actual - predicted) / actual),
      ({ actual }) => actual === 0,
    ),
    whyNone: "a target is 0, and an error cannot be a share of that",
  },
  poisson_deviance: {
    ...meanLoss(poissonDeviance, ({ actual, predicted }) => actual < 0 || predicted <= 0),
    whyNone: "it needs every prediction above 0, and no target below 0",
  },
  gini: GINI,
};

/** The score, or null if the rows do not give it or it is too large to compute. */
export function finiteScore(score: RegressionScore, rows: readonly Predicted[]): number | null {
  const value = score.of(rows);
  return value !== null && Number.isFinite(value) ? value : null;
}

/** Student's interval around a value that the rows have these influences on. Null when they count as under two. */
export function influenceInterval(
  rows: readonly Predicted[],
  value: number,
  influences: readonly number[],
  level: number,
): Interval | null {
  const total = weightOf(rows);
  const n = 1 / exactSum(rows, ({ weight }) => (weight / total) ** 2);
  if (n < 2) return null;
  const variance = (exactSum(influences, (influence) => influence ** 2) * n) / (n - 1);
  const reach = tCritical(level, n - 1) * Math.sqrt(variance);
  return Number.isFinite(reach) ? [value - reach, value + reach] : null;
}

/** One score of two models on the same rows, in the same order. What a row does to both cancels in the interval. */
export function pairedScore(
  score: RegressionScore,
  before: readonly Predicted[],
  after: readonly Predicted[],
  level: number,
): Omit<Change, "basis"> {
  const baseline = finiteScore(score, before);
  const candidate = finiteScore(score, after);
  if (baseline === null || candidate === null) return { baseline, candidate, delta: null, interval: null };
  const shared = score.influences(before);
  const changes = score.influences(after).map((influence, row) => influence - itemAt(shared, row));
  const delta = candidate - baseline;
  return { baseline, candidate, delta, interval: influenceInterval(after, delta, changes, level) };
}
