import { bootstrapInterval } from "../intervals/bootstrap.js";
import { meanBounds, type Split, shareBounds, sharedAmong } from "../intervals/full-run.js";
import type { Interval } from "../intervals/interval.js";
import { boundedMeanInterval } from "../intervals/mean.js";
import { ratio, wilsonInterval } from "../intervals/rates.js";
import { sumOf } from "../lists.js";
import type { Part } from "../scorecard/scorecard.js";
import { POSITIVE, type Scored } from "../scorecard/scored.js";
import {
  type Cells,
  cellMean,
  chanceDisagreement,
  f1Of,
  type Margin,
  macroF1,
  margins,
  meanRecall,
  quadraticKappa,
} from "../tallies/cell-metrics.js";
import { ConfusionTally } from "../tallies/confusion.js";
import { macroInterval, RECALL } from "../tallies/macro-interval.js";
import { Moments } from "../tallies/moments.js";
import { PairedConfusion } from "../tallies/paired-confusion.js";
import { PairedRate } from "../tallies/rate.js";
import type { FullRun, Measure, Paired } from "./measure.js";
import { perRowOf } from "./rate.js";
import { fullRunOfShare } from "./share.js";

export const CONFUSION: Part<ConfusionTally> = {
  create: ({ labels }) => new ConfusionTally(labels),
  add(tally, { selected, truth, weight }) {
    if (selected === undefined) return;
    if (truth === undefined) tally.unlabelled.add(selected, weight);
    else tally.add(selected, truth, weight);
  },
  stored: {
    name: "confusion",
    save: (tally) => tally.toJSON(),
    restore: (state) => ("cells" in state ? ConfusionTally.fromJSON(state) : undefined),
  },
};

const OVER_ALL_CELLS = { part: CONFUSION, rows: ({ n }: ConfusionTally) => n };

function pairedCells(labels: number, interval: (pairs: PairedConfusion, level: number) => Interval | null): Paired {
  const pairs = new PairedConfusion(labels);
  return {
    add({ selected: was, truth }, { selected: is, weight }) {
      if (was !== undefined && is !== undefined && truth !== undefined) pairs.add(truth, was, is, weight);
    },
    interval: (level) => interval(pairs, level),
  };
}

/**
 * For a mean over the labels of a share of hits. A label that no row has shown yet is bounded by 0 and 1, which also
 * covers a full run that leaves it out of the mean.
 */
function fullRunOfMeanShare(splitOf: (margin: Margin) => Split, hitWeight = 1): FullRun<ConfusionTally> {
  return {
    value(tally, draw) {
      const { labels } = tally;
      const bounds = Array.from({ length: labels }, (_, label) =>
        shareBounds(splitOf(tally.margin(label)), sharedAmong(labels, draw), hitWeight),
      );
      return [sumOf(bounds.map(([low]) => low)) / labels, sumOf(bounds.map(([, high]) => high)) / labels];
    },
  };
}

export const macroF1Score: Measure<ConfusionTally> = {
  ...OVER_ALL_CELLS,
  value: ({ table }) => macroF1(table, table.counts),
  fullRun: fullRunOfMeanShare(({ hits, support, chosen }) => ({ hits, misses: support + chosen - 2 * hits }), 2),
  interval({ table }, level) {
    const statistic = (counts: readonly number[]) => macroF1(table, counts);
    return macroInterval([table], { counts: table.counts, statistic, range: [0, 1] }, level);
  },
  paired: ({ labels }) =>
    pairedCells(labels, (pairs, level) => {
      const { runs, counts, statistic } = pairs.changeIn(macroF1);
      return macroInterval(runs, { counts, statistic, range: [-1, 1] }, level);
    }),
};

const positiveMargin = (cells: Cells, counts: readonly number[]) => margins(cells, counts)[POSITIVE];

/** The F1 of a yes/no decision's positive label, which an audit compares two models by. */
export const positiveF1: Measure<ConfusionTally> = {
  ...OVER_ALL_CELLS,
  value: (tally) => f1Of(tally.margin(POSITIVE)),
  paired: ({ labels }) =>
    pairedCells(labels, (pairs, level) => {
      const { runs, counts, statistic } = pairs.changeIn((cells, resampled) => {
        const margin = positiveMargin(cells, resampled);
        return margin ? f1Of(margin) : null;
      });
      const effectiveSize = positiveMargin(runs[0], counts)?.support;
      return bootstrapInterval({ counts, statistic, range: [-1, 1], span: 1, effectiveSize }, level);
    }),
};

export const balancedAccuracy: Measure<ConfusionTally> = {
  ...OVER_ALL_CELLS,
  value: ({ table }) => meanRecall(table, table.counts),
  fullRun: fullRunOfMeanShare(({ hits, support }) => ({ hits, misses: support - hits })),
  interval({ table }, level) {
    const statistic = (counts: readonly number[]) => meanRecall(table, counts);
    return macroInterval([table], { counts: table.counts, statistic, range: [0, 1] }, level, RECALL);
  },
  paired: ({ labels }) =>
    pairedCells(labels, (pairs, level) => {
      const { runs, counts, statistic } = pairs.changeIn(meanRecall);
      return macroInterval(runs, { counts, statistic, range: [-1, 1] }, level, RECALL);
    }),
};

/** The right answers among the rows that selected a label, or among those that expect it. */
export function hitRateAmong(side: "chosen" | "support"): Measure<ConfusionTally> {
  const hit = ({ selected, truth }: Scored, label: number | undefined) =>
    truth !== undefined && (side === "chosen" ? selected : truth) === label ? selected === truth : undefined;
  return {
    part: CONFUSION,
    value: (tally, label) => ratio(tally.margin(label).hits, tally.margin(label)[side]),
    rows: (tally, label) => tally.margin(label)[side],
    possibleRows(tally, card, label) {
      // Where it is not known whose a row is, the label is taken to have its usual share.
      const own = tally.margin(label)[side];
      if (side === "support" || label === undefined)
        return tally.n === 0 ? card.rows : Math.ceil((own * card.rows) / tally.n);
      const answered = tally.n + tally.unlabelled.total;
      return answered === 0 ? card.rows : Math.ceil(((own + tally.unlabelled.get(label)) * card.rows) / answered);
    },
    interval: (tally, level, label) => wilsonInterval(tally.margin(label).hits, tally.margin(label)[side], level),
    perRow: perRowOf((row, _, label) => hit(row, label)),
    fullRun: fullRunOfShare((tally, label) => {
      const margin = tally.margin(label);
      return { hits: margin.hits, misses: margin[side] - margin.hits };
    }),
    paired() {
      const byLabel = new Map<number | undefined, PairedRate>();
      return {
        add(before, after) {
          if (after.truth === undefined) return;
          const labels = side === "support" ? [after.truth] : new Set([before.selected, after.selected]);
          for (const label of labels) {
            if (label === undefined) continue;
            const pairs = byLabel.get(label) ?? new PairedRate();
            byLabel.set(label, pairs);
            pairs.add(hit(before, label), hit(after, label), after.weight);
          }
        },
        interval: (level, label) => byLabel.get(label)?.interval(level) ?? null,
      };
    },
  };
}

const levelsApart = (expected: number, selected: number) => Math.abs(expected - selected);

export const ordinalMae: Measure<ConfusionTally> = {
  ...OVER_ALL_CELLS,
  value: ({ n, table }) => (n === 0 ? null : cellMean(table, table.counts, levelsApart)),
  interval({ n, labels, table }, level) {
    if (n === 0) return null;
    const mean = cellMean(table, table.counts, levelsApart);
    const scatter = n * cellMean(table, table.counts, (...cell) => (levelsApart(...cell) - mean) ** 2);
    return boundedMeanInterval({ n, mean, variance: ratio(scatter, n - 1) }, level, [0, labels - 1]);
  },
  perRow: {
    value: ({ selected, truth }) =>
      selected === undefined || truth === undefined ? undefined : levelsApart(truth, selected),
    range: ({ labels }) => [0, labels - 1],
  },
  fullRun: {
    value: ({ n, labels, table }, draw) =>
      meanBounds(cellMean(table, table.counts, levelsApart), n, [0, labels - 1], draw),
  },
  paired({ labels }) {
    const changes = new Moments();
    return {
      add({ selected: was, truth }, { selected: is, weight }) {
        if (was === undefined || is === undefined || truth === undefined) return;
        changes.add(levelsApart(truth, is) - levelsApart(truth, was), weight);
      },
      interval: (level) => boundedMeanInterval(changes, level, [1 - labels, labels - 1]),
    };
  },
};

/** Two even levels disagree by ½. With less than that, most cases share a level and kappa rests on the few others. */
function casesBehindKappa(cells: Cells, counts: readonly number[]): number {
  return sumOf(counts) * Math.min(1, 2 * chanceDisagreement(cells, counts));
}

export const kappa: Measure<ConfusionTally> = {
  ...OVER_ALL_CELLS,
  value: ({ table }) => quadraticKappa(table, table.counts),
  interval({ table }, level) {
    const statistic = (counts: readonly number[]) => quadraticKappa(table, counts);
    const effectiveSize = casesBehindKappa(table, table.counts);
    return bootstrapInterval({ counts: table.counts, statistic, range: [-1, 1], effectiveSize }, level);
  },
  paired: ({ labels }) =>
    pairedCells(labels, (pairs, level) => {
      const { runs, counts, statistic } = pairs.changeIn(quadraticKappa);
      const effectiveSize = Math.min(...runs.map((run) => casesBehindKappa(run, counts)));
      return bootstrapInterval({ counts, statistic, range: [-2, 2], span: 2, effectiveSize }, level);
    }),
};
