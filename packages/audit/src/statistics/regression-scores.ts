import { itemAt } from "@decguard/contracts/internal";
import { ExactSum } from "@decguard/metrics/internal";
import { sumOf } from "./association.js";

export interface Predicted {
  actual: number;
  predicted: number;
  weight: number;
}

interface RegressionScore {
  better: "higher" | "lower";
  /** Null when these rows do not give it. */
  of(rows: readonly Predicted[]): number | null;
  whyNone?: string;
}

function meanOf(rows: readonly Predicted[], term: (row: Predicted) => number): number {
  return sumOf(rows, (row) => row.weight * term(row)) / sumOf(rows, ({ weight }) => weight);
}

const squaredError = ({ actual, predicted }: Predicted) => (actual - predicted) ** 2;

/** How well a regression predicts. Each is a weighted mean, and all but `gini` are defined as in scikit-learn. */
export const REGRESSION_SCORES: Record<string, RegressionScore> = {
  rmse: { better: "lower", of: (rows) => Math.sqrt(meanOf(rows, squaredError)) },
  mae: { better: "lower", of: (rows) => meanOf(rows, ({ actual, predicted }) => Math.abs(actual - predicted)) },
  r2: {
    better: "higher",
    whyNone: "the target does not vary",
    of(rows) {
      if (rows.every(({ actual }) => actual === itemAt(rows, 0).actual)) return null;
      const mean = meanOf(rows, ({ actual }) => actual);
      return 1 - meanOf(rows, squaredError) / meanOf(rows, ({ actual }) => (actual - mean) ** 2);
    },
  },
  mape: {
    better: "lower",
    whyNone: "a target is 0, and an error cannot be a share of that",
    of: (rows) =>
      rows.some(({ actual }) => actual === 0)
        ? null
        : meanOf(rows, ({ actual, predicted }) => Math.abs((actual - predicted) / actual)),
  },
  poisson_deviance: {
    better: "lower",
    whyNone: "it needs every prediction above 0, and no target below 0",
    of(rows) {
      if (rows.some(({ actual, predicted }) => actual < 0 || predicted <= 0)) return null;
      const logTerm = ({ actual, predicted }: Predicted) => (actual === 0 ? 0 : actual * Math.log(actual / predicted));
      return 2 * meanOf(rows, (row) => logTerm(row) - row.actual + row.predicted);
    },
  },
  gini: { better: "higher", whyNone: "it needs no target below 0, and some above", of: lorenzGini },
};

/**
 * One less twice the area under the Lorenz curve, which gives the share of the target that falls on each share of the
 * weight, from the lowest prediction up. Equal predictions make one straight piece, so their order has no say.
 */
function lorenzGini(rows: readonly Predicted[]): number | null {
  const total = sumOf(rows, ({ weight, actual }) => weight * actual);
  if (total <= 0 || rows.some(({ actual }) => actual < 0)) return null;
  const ascending = rows.toSorted((a, b) => a.predicted - b.predicted || a.actual - b.actual || a.weight - b.weight);
  const area = new ExactSum();
  let below = 0;
  let piece = { weight: 0, amount: 0 };
  for (const [index, { predicted, actual, weight }] of ascending.entries()) {
    piece.weight += weight;
    piece.amount += weight * actual;
    if (ascending[index + 1]?.predicted === predicted) continue;
    area.add(piece.weight * (below + piece.amount / 2));
    below += piece.amount;
    piece = { weight: 0, amount: 0 };
  }
  return 1 - (2 * area.value) / (total * sumOf(rows, ({ weight }) => weight));
}
