import { ExactSum, holds, ratio, SLACK } from "@decguard/metrics/internal";
import { rowsHaving } from "../../statistics/answers.js";
import { sumOf } from "../../statistics/association.js";
import { type StandardCheck, skipped } from "../standard-check.js";
import { counted, figure, fixed } from "../wording.js";

const BANDS = 10;

interface Row {
  actual: number;
  predicted: number;
  weight: number;
}

export const actualVsExpected: StandardCheck<"actual_vs_expected"> = {
  category: "performance",
  blocking: true,
  supportedTasks: ["regression"],
  run({ expected, predicted, weights }, { max_deviation, max_band_deviation }) {
    const rows = rowsHaving(expected, predicted)
      .map((row) => ({
        actual: Number(expected?.[row]),
        predicted: Number(predicted?.[row]),
        weight: weights?.[row] ?? 1,
      }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => a.predicted - b.predicted);
    const overall = totalsOf(rows);
    const bands = bandsOf(rows).map(totalsOf);
    const [worst] = bands.toSorted((a, b) => b.deviation - a.deviation);
    if (!worst) return skipped(`No row has both a target and a prediction${weights ? ", and a weight above 0" : ""}.`);

    const overallHolds = holds(overall.deviation, "<=", max_deviation);
    const bandsHold = holds(worst.deviation, "<=", max_band_deviation);
    const judged = ({ ratio }: typeof worst, held: boolean, limit: number) =>
      `${ratio === null ? "undefined, as predictions sum to 0," : fixed(ratio)} (${held ? "within" : "more than"} ${limit} ${held ? "of" : "from"} 1)`;
    const band = `the furthest band, of ${counted(worst.n, "row")} predicted from ${figure(worst.from)} to ${figure(worst.to)}`;
    const [value, limit] =
      overallHolds && !bandsHold ? [worst.deviation, max_band_deviation] : [overall.deviation, max_deviation];
    return {
      verdict: overallHolds && bandsHold ? "ok" : "risk",
      detail: `Actual over predicted is ${judged(overall, overallHolds, max_deviation)} overall, and ${judged(worst, bandsHold, max_band_deviation)} in ${band}.`,
      rows: rows.length,
      metadata: { value, limit, ratio: overall.ratio, n: overall.n, bands },
    };
  },
};

function totalsOf(rows: readonly Row[]) {
  const actual = sumOf(rows, (row) => row.weight * row.actual);
  const predicted = sumOf(rows, (row) => row.weight * row.predicted);
  const deviation = actual === predicted ? 0 : Math.abs(actual / predicted - 1);
  const [from = 0, to = 0] = [rows[0]?.predicted, rows.at(-1)?.predicted];
  return { from, to, n: rows.length, ratio: ratio(actual, predicted), deviation };
}

/** Bands of about equal weight from sorted rows. Equal predictions stay together, or row order would matter. */
function bandsOf(sorted: readonly Row[]): Row[][] {
  const total = sumOf(sorted, ({ weight }) => weight);
  const bands = Array.from({ length: BANDS }, (): Row[] => []);
  const below = new ExactSum();
  let band = 0;
  for (const [index, row] of sorted.entries()) {
    if (row.predicted !== sorted[index - 1]?.predicted) band = Math.floor((below.value / total + SLACK) * BANDS);
    bands[Math.min(band, BANDS - 1)]?.push(row);
    below.add(row.weight);
  }
  return bands.filter((rows) => rows.length > 0);
}
