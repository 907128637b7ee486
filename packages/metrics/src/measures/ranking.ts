import { ExactSum } from "../exact-sum.js";
import { around, type Interval, unseenShare } from "../intervals/interval.js";
import { zCritical } from "../intervals/quantiles.js";
import { addAt, countBelow, numberAt, sumOf } from "../lists.js";
import type { Part } from "../scorecard/scorecard.js";
import type { Scored } from "../scorecard/scored.js";
import { areaUnderRoc, averagePrecision, type RankMetric } from "../tallies/rank-metrics.js";
import { ExactRanking, type Steps } from "../tallies/ranking.js";
import { Rankings, rankedLabels } from "../tallies/rankings.js";
import type { Measure, Paired } from "./measure.js";

/** What each label's rows are put in order by. Of two labels only the positive one is ranked. */
const ranksOf = ({ distribution, score }: Scored) => distribution ?? (score === undefined ? undefined : [score]);

const RANKINGS: Part<Rankings> = {
  costly: true,
  create: (scoring) => new Rankings(rankedLabels(scoring), scoring.histograms),
  add(tally, row) {
    const ranks = ranksOf(row);
    if (ranks !== undefined && row.truth !== undefined) tally.add(ranks, row.truth, row.weight);
  },
  stored: {
    name: "rankings",
    save: (tally) => tally.toJSON(),
    restore: (state) => ("rankings" in state ? Rankings.fromJSON(state) : undefined),
  },
};

interface ClassSizes {
  positives: number;
  negatives: number;
}

const sizesOf = (steps: Steps): ClassSizes => ({
  positives: sumOf(steps.positives),
  negatives: sumOf(steps.negatives),
});

/** The mean of a metric over the labels that have rows of both classes. */
function meanOverLabels(metric: RankMetric): Measure<Rankings> {
  /** Sorting is most of the work, so the value and the interval share it for as long as no row is added. */
  const summaries = new WeakMap<Rankings, { n: number; labels: ReturnType<typeof summarise> }>();
  function labelsOf(tally: Rankings) {
    const known = summaries.get(tally);
    const labels = known?.n === tally.n ? known.labels : summarise(metric, tally);
    summaries.set(tally, { n: tally.n, labels });
    return labels;
  }
  function value(tally: Rankings): number | null {
    const labels = labelsOf(tally);
    return labels.length === 0 ? null : sumOf(labels.map((label) => label.value)) / labels.length;
  }
  return {
    part: RANKINGS,
    value,
    rows: ({ n }) => n,
    interval(tally, level) {
      const labels = labelsOf(tally);
      const mean = value(tally);
      // A mistake costs two labels, its own and the one that it was taken for, so their errors count double.
      const overlap = labels.length > 1 ? 2 : 1;
      const variance = (overlap * sumOf(labels.map((label) => label.variance))) / labels.length ** 2;
      return mean === null ? null : intervalOf(mean, variance, labels, level, [0, 1]);
    },
    paired: (scoring) => pairedRanks(metric, rankedLabels(scoring)),
  };
}

function summarise(metric: RankMetric, tally: Rankings) {
  const labels = [];
  for (const steps of tally.steps()) {
    const ranked = metric(steps);
    if (!ranked) continue;
    const squares = (counts: number[], positive: boolean) =>
      sumOf(counts.map((count, step) => count * ranked.influence(step, positive) ** 2));
    const variance = squares(steps.positives, true) + squares(steps.negatives, false);
    labels.push({ value: ranked.value, variance, ...sizesOf(steps) });
  }
  return labels;
}

function intervalOf(value: number, variance: number, labels: ClassSizes[], level: number, range: Interval): Interval {
  // All rows count when the classes are even, but three positives among 500 rows are still only three.
  const classes = labels.flatMap(({ positives, negatives }) =>
    labels.length > 1 ? positives : [positives, negatives],
  );
  const effectiveSize = classes.length ** 2 / sumOf(classes.map((size) => 1 / size));
  const reach = zCritical(level) * Math.sqrt(variance) + unseenShare(effectiveSize, level);
  return around(value, reach, reach, range);
}

/** The variance of a change is the sum over the cases of the squared change in each one's influence. */
function pairedRanks(metric: RankMetric, labels: number): Paired {
  const truths: number[] = [];
  const weights: number[] = [];
  /** For each run, every case's probabilities, end to end. */
  const baseline: number[] = [];
  const candidate: number[] = [];
  return {
    add(first, second) {
      const { truth } = first;
      const before = ranksOf(first);
      const after = ranksOf(second);
      if (before === undefined || after === undefined || truth === undefined) return;
      truths.push(truth);
      weights.push(second.weight ?? 1);
      for (let label = 0; label < labels; label++) {
        baseline.push(numberAt(before, label));
        candidate.push(numberAt(after, label));
      }
    },
    interval(level) {
      const changes = new Float64Array(truths.length);
      const sizes: ClassSizes[] = [];
      let change = 0;
      for (let label = 0; label < labels; label++) {
        for (const [sign, run] of [[-1, baseline] as const, [1, candidate] as const]) {
          const scoreOf = (row: number) => numberAt(run, row * labels + label);
          const ranking = new ExactRanking();
          for (const [row, truth] of truths.entries())
            ranking.add(scoreOf(row), truth === label, numberAt(weights, row));
          const steps = ranking.steps();
          const ranked = metric(steps);
          if (!ranked) break;
          if (run === baseline) sizes.push(sizesOf(steps));
          change += sign * ranked.value;
          for (const [row, truth] of truths.entries()) {
            const influence = ranked.influence(countBelow(steps.scores, scoreOf(row)), truth === label);
            addAt(changes, row, sign * numberAt(weights, row) * influence);
          }
        }
      }
      if (sizes.length === 0) return null;
      const squares = new ExactSum();
      for (const influence of changes) squares.add((influence / sizes.length) ** 2);
      return intervalOf(change / sizes.length, squares.value, sizes, level, [-1, 1]);
    },
  };
}

export const rocAuc = meanOverLabels(areaUnderRoc);
export const meanAveragePrecision = meanOverLabels(averagePrecision);
