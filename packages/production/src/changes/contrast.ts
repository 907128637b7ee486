import { itemAt } from "@decguard/contracts/internal";
import { addAt, coinDivergence, sumOf } from "@decguard/metrics/internal";
import { LEAST_VARIANCE, levelOf, type Point, phaseOf, totalsByPhase } from "./points.js";

/** Two stretches of a series, compared like with like: Mondays with Mondays, and so on. */
export interface Contrast {
  before: number;
  after: number;
  /** Each point's weight in its own stretch's level. */
  weights: { point: Point; weight: number }[];
  /** The difference in standard errors, if records were independent. */
  z: number;
}

/** What one phase counts for: little when either side has few values. */
const weightOf = (n: number, m: number) => (n === 0 || m === 0 ? 0 : (n * m) / (n + m));

/** Undefined when the stretches share no phase. */
export function contrastOf(first: readonly Point[], second: readonly Point[], period: number): Contrast | undefined {
  const firstSizes = totalsByPhase(first, period).n;
  const secondSizes = totalsByPhase(second, period).n;
  const phaseWeights = firstSizes.map((n, phase) => weightOf(n, itemAt(secondSizes, phase)));
  const total = sumOf(phaseWeights);
  if (total === 0) return undefined;

  function sideOf(points: readonly Point[], sizes: number[]) {
    const weights = points.map((point) => {
      const phase = phaseOf(point, period);
      return { point, weight: (itemAt(phaseWeights, phase) / total) * (point.n / itemAt(sizes, phase)) };
    });
    const { mean, variance } = levelOf(points);
    return {
      weights,
      mean: sumOf(weights.map(({ point, weight }) => (weight * point.sum) / point.n)),
      n: 1 / sumOf(weights.map(({ point, weight }) => weight ** 2 / point.n)),
      // The variance beside that of a share with the same mean. It is 1 for a share, and less for confidences.
      dispersion: Math.min(1, variance / Math.max(LEAST_VARIANCE, mean * (1 - mean))),
    };
  }
  const before = sideOf(first, firstSizes);
  const after = sideOf(second, secondSizes);
  // A likelihood ratio, because the normal approximation takes three errors in a row for a certainty.
  const pooled = (before.n * before.mean + after.n * after.mean) / (before.n + after.n);
  const surpriseOf = ({ n, mean }: typeof before) => n * coinDivergence(mean, pooled);
  const deviance = 2 * (surpriseOf(before) + surpriseOf(after));
  return {
    before: before.mean,
    after: after.mean,
    weights: [...before.weights, ...after.weights],
    z: Math.sqrt(Math.max(0, deviance) / Math.max(before.dispersion, after.dispersion)),
  };
}

/** The cut that explains the most of the points' scatter, and how much. It leaves `shortest` points on each side. */
export function bestCut(points: readonly Point[], period: number, shortest: number): { at: number; gain: number } {
  const all = totalsByPhase(points, period);
  const left = totalsByPhase([], period);
  let excess = 0;
  let weight = 0;
  let best = { at: shortest, gain: 0 };
  for (let at = 1; at <= points.length - shortest; at++) {
    const point = itemAt(points, at - 1);
    const phase = phaseOf(point, period);
    const size = itemAt(all.n, phase);
    const passed = itemAt(left.n, phase);
    excess += point.sum - (point.n * itemAt(all.sum, phase)) / size;
    weight += weightOf(passed + point.n, size - passed - point.n) - weightOf(passed, size - passed);
    addAt(left.n, phase, point.n);
    const gain = weight > 1e-6 ? excess ** 2 / weight : 0;
    if (at >= shortest && gain > best.gain) best = { at, gain };
  }
  return best;
}
