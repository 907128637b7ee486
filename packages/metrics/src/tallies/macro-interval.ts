import { type Bootstrap, type SkewedBootstrap, skewedBootstrapInterval } from "../intervals/bootstrap.js";
import type { Interval } from "../intervals/interval.js";
import { tailOf } from "../intervals/quantiles.js";
import { sumOf } from "../lists.js";
import { type Cells, type Margin, margins } from "./cell-metrics.js";

/** A label that is this many times rarer than the average one still counts as one that the sample should have had. */
const RARITY = 50;

/** A score of one label, which is its hits divided by its size. */
interface LabelScore {
  sizeOf(margin: Margin): number;
  /** The most by which the score falls short of a true score `truth` on average. */
  shortfall(margin: Margin, truth: number): number;
}

const F1: LabelScore = {
  sizeOf: ({ support, chosen }) => (support + chosen) / 2,
  // F1 is a concave function of a rate: that of the hits among the cases that expect or select the label.
  shortfall: ({ support, chosen, hits }, truth) => (truth * (1 - truth)) / Math.max(1, support + chosen - hits),
};

export const RECALL: LabelScore = {
  sizeOf: ({ support }) => support,
  shortfall: () => 0,
};

/**
 * The bootstrap interval of a mean over labels, such as macro F1, or of a change in it between two `runs`. The metric
 * weighs a rare label like a common one, which resampling cannot make up for: so unseen cases count as much as they would
 * in the rare labels, and labels that the sample may have missed by chance may turn out anywhere in the range.
 */
export function macroInterval(
  runs: readonly [Cells] | readonly [before: Cells, after: Cells],
  bootstrap: Bootstrap,
  confidenceLevel: number,
  score = F1,
): Interval | null {
  const { counts, statistic, range } = bootstrap;
  if (statistic(counts) === null) return null;
  const first = shapeOf(runs[0], counts, score);
  const second = runs[1] && shapeOf(runs[1], counts, score);
  const shape = second ? shapeOfChange(first, second) : first;
  const interval = skewedBootstrapInterval({ ...bootstrap, ...shape }, confidenceLevel);
  if (!interval) return null;
  const chanceToMiss = Math.exp(-sumOf(counts) / (RARITY * runs[0].labels));
  const missed = chanceToMiss > tailOf(confidenceLevel) ? shape.absentShare : 0;
  const [low, high] = interval;
  const [min, max] = range;
  return [low - missed * (low - min), high + missed * (max - high)];
}

/** What the sizes of the labels mean for the interval. */
interface Shape extends Required<Pick<SkewedBootstrap, "effectiveSize" | "room" | "hiddenBias">> {
  /** The share of the labels that have no case. */
  absentShare: number;
}

/**
 * A label adds to the metric's variance as 1/size, and to its skew as 1/size². Their ratio is the size of the labels
 * that matter to the interval's ends: the common size if all are alike, and the rarest's if one is far rarer.
 */
function shapeOf(run: Cells, counts: readonly number[], { sizeOf, shortfall }: LabelScore): Shape {
  const seen = margins(run, counts).filter((margin) => sizeOf(margin) > 0);
  const meanOf = (value: (margin: Margin) => number) => sumOf(seen.map(value)) / seen.length;
  const variance = meanOf((margin) => 1 / sizeOf(margin));
  const skew = meanOf((margin) => 1 / sizeOf(margin) ** 2);
  const meanScore = meanOf((margin) => margin.hits / sizeOf(margin));
  const scoreOfRare = meanOf((margin) => margin.hits / sizeOf(margin) ** 3) / skew;
  return {
    effectiveSize: (seen.length * variance) / skew,
    room: [Math.max(meanScore, scoreOfRare), 1 - Math.min(meanScore, scoreOfRare)],
    // A label of one case scores the same in every resample that has it.
    hiddenBias: -meanOf((margin) => shortfall(margin, meanScore)),
    absentShare: 1 - seen.length / run.labels,
  };
}

function shapeOfChange(before: Shape, after: Shape): Shape {
  return {
    effectiveSize: Math.min(before.effectiveSize, after.effectiveSize),
    room: [1, 1],
    hiddenBias: after.hiddenBias - before.hiddenBias,
    absentShare: Math.max(before.absentShare, after.absentShare),
  };
}
