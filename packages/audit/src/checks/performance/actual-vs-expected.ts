import { itemAt } from "@decguard/contracts/internal";
import { ExactSum, holds, type Interval, ratio, SLACK, zCritical } from "@decguard/metrics/internal";
import { counted, figure, range } from "@decguard/metrics/internal/figures";
import { type Predicted, predictedRows, rowsHaving } from "../../statistics/answers.js";
import { densityOf } from "../../statistics/density.js";
import { exactSum } from "../../statistics/exact.js";
import { chiSquaredQuantile } from "../../statistics/gamma.js";
import { levelOfEach } from "../../statistics/gap.js";
import { shapeOf, type TargetShape, totalsOf } from "../../statistics/totals.js";
import { confidenceLevelOf, type StandardCheck, skipped } from "../standard-check.js";
import { measureOf, SEVERITY, verdictOf } from "../verdicts.js";
import { inOwnUnit } from "../wording.js";

const BANDS = 10;
/** A band that is off by more than this many times its limit is never just put down to chance. */
const MOST_EXCUSED = 3;

export const actualVsExpected: StandardCheck<"actual_vs_expected"> = {
  category: "performance",
  blocking: true,
  supportedTasks: ["regression"],
  run(context, { max_deviation, max_band_deviation }, shared) {
    const { expected, predicted, weights } = context;
    const rows = predictedRows(context, rowsHaving(expected, predicted))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => a.predicted - b.predicted);
    const level = confidenceLevelOf(shared);
    const shape = shapeOf(rows);
    const banded = bandsOf(rows);
    // Half of the risk goes to the overall ratio and half to the bands, so that all the intervals hold at once.
    const bands = banded.map((band) => measure(band, shape, levelOfEach(level, 2 * banded.length)));
    const surest = (of: Measured) => Number(!holds(of.leastDeviation, "<=", max_band_deviation));
    const [worst] = bands.toSorted((a, b) => surest(b) - surest(a) || b.figures.deviation - a.figures.deviation);
    if (!worst) return skipped(`No row has both a target and a prediction${weights ? ", and a weight above 0" : ""}.`);
    const overall = measure(rows, shape, levelOfEach(level, 2));

    const inAll = judged(overall, max_deviation, false);
    const isExcused = worst.figures.deviation <= MOST_EXCUSED * max_band_deviation && fitChance(bands, level);
    const inBand = judged(worst, max_band_deviation, isExcused);
    const { verdict, value, limit } = SEVERITY[inBand.verdict] > SEVERITY[inAll.verdict] ? inBand : inAll;
    const { n, from, to } = worst.figures;
    const band = `the furthest band, of ${counted(n, "row")} predicted from ${inOwnUnit(from)} to ${inOwnUnit(to)}`;
    return {
      verdict,
      detail: `Actual over predicted is ${inAll.text} overall, and ${inBand.text} in ${band}.`,
      rows: rows.length,
      measures: [measureOf("overall", [inAll], { main: true }), measureOf("band", [inBand])],
      metadata: {
        value,
        limit,
        ratio: overall.figures.ratio,
        interval: overall.figures.interval,
        confidence_level: level,
        n: rows.length,
        bands: bands.map(({ figures }) => figures),
        density: densityOf(rows),
      },
    };
  },
};

type Measured = ReturnType<typeof measure>;

function measure(rows: readonly Predicted[], shape: TargetShape, level: number) {
  const { actual, predicted, interval } = totalsOf(rows, shape, level);
  const [low, high] = interval ?? [-Infinity, Infinity];
  const shareOf = (distance: number) => (distance <= 0 ? 0 : distance / Math.abs(predicted));
  const weight = exactSum(rows, (row) => row.weight);
  const gap = Math.abs(actual - predicted);
  const ends: Interval = predicted > 0 ? [low / predicted, high / predicted] : [high / predicted, low / predicted];
  // An amount that is never negative cannot have a mean of 0 and yet occur.
  const isImpossible = !shape.hasNegatives && predicted === 0 && actual > 0;
  const reach = actual > predicted ? actual - low : high - actual;
  return {
    figures: {
      from: itemAt(rows, 0).predicted,
      to: itemAt(rows, rows.length - 1).predicted,
      n: rows.length,
      mean_actual: actual / weight,
      mean_predicted: predicted / weight,
      mae: exactSum(rows, (row) => row.weight * Math.abs(row.actual - row.predicted)) / weight,
      ratio: ratio(actual, predicted),
      interval: interval && predicted !== 0 ? ends : null,
      deviation: shareOf(gap),
    },
    /** How far from 1 the ratio surely is. */
    leastDeviation: isImpossible ? Infinity : shareOf(Math.max(low - predicted, predicted - high)),
    /** How many standard errors the ratio is from 1. */
    z: gap === 0 ? 0 : (zCritical(level) * gap) / reach,
  };
}

/** Whether a true model would scatter its bands so: each interval holds 1, and a chi-squared test over all passes. */
function fitChance(bands: readonly Measured[], level: number): boolean {
  const most = chiSquaredQuantile(bands.length, zCritical(Math.max(0.5, 2 * level - 1)));
  return bands.every(({ leastDeviation }) => leastDeviation === 0) && exactSum(bands, ({ z }) => z ** 2) <= most;
}

function judged({ figures, leastDeviation }: Measured, limit: number, isExcused: boolean) {
  const isPast = !holds(figures.deviation, "<=", limit);
  const verdict = verdictOf(isPast && !isExcused, !holds(leastDeviation, "<=", limit));
  const conclusion = {
    ok: isPast ? `chance explains that it is more than ${limit} from 1` : `within ${limit} of 1`,
    uncertain: `more than ${limit} from 1, but not surely`,
    risk: `more than ${limit} from 1`,
  }[verdict];
  const shown = figures.ratio === null ? "undefined, as predictions sum to 0," : figure(figures.ratio);
  const interval = figures.interval ? `interval ${range(figures.interval)}; ` : "";
  return { verdict, value: figures.deviation, limit, text: `${shown} (${interval}${conclusion})` };
}

/** Bands of about equal weight from sorted rows. Equal predictions stay together, or row order would matter. */
function bandsOf(sorted: readonly Predicted[]): Predicted[][] {
  const total = exactSum(sorted, ({ weight }) => weight);
  const bands = Array.from({ length: BANDS }, (): Predicted[] => []);
  const below = new ExactSum();
  let band = 0;
  for (const [index, row] of sorted.entries()) {
    if (row.predicted !== sorted[index - 1]?.predicted) band = Math.floor((below.value / total + SLACK) * BANDS);
    itemAt(bands, Math.min(band, BANDS - 1)).push(row);
    below.add(row.weight);
  }
  return bands.filter((rows) => rows.length > 0);
}
