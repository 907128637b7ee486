import { type Moments, studentInterval } from "@decguard/metrics/internal";
import type { CheckContext } from "../../context/context.js";
import { having, residualAt, rowsHaving } from "../../statistics/answers.js";
import { exactSum } from "../../statistics/exact.js";
import type { Estimate } from "../../statistics/gap.js";
import { weightedMoments } from "../../statistics/weights.js";
import { type Outcome, type Shared, type StandardCheck, skipped } from "../standard-check.js";
import { inOwnUnit, noRow } from "../wording.js";
import { compareGroups, type Measure } from "./compare-groups.js";

interface MeanGap {
  key: string;
  phrase: string;
  needs: ("expected" | "predicted")[];
  valueAt(context: CheckContext, row: number): number;
  /** What the gap is a share of: the overall mean of this. */
  whole: { phrase: string; valueAt(context: CheckContext, row: number): number };
}

/**
 * Amounts such as claims are skewed. A small group that happens to miss the tail has a low mean and a low variance at
 * once, and so looks sure of a gap that is not there. No group's variance is therefore taken as below the pooled one.
 */
function meansOf(groups: Moments[]): (Estimate | null)[] {
  const freedom = exactSum(groups, ({ n }) => n - 1);
  const pooled = exactSum(groups, ({ n, variance }) => (n - 1) * (variance ?? 0)) / freedom;
  return groups.map(({ n, mean: value, variance }) => {
    if (value === null) return null;
    const sample = { n, mean: value, variance: variance === null ? null : Math.max(variance, pooled) };
    return { value, interval: (level) => studentInterval(sample, level) };
  });
}

interface Mean extends Omit<Measure, "estimates"> {
  usable(row: number): boolean;
  valueAt(row: number): number;
}

/** For each protected attribute, the gap between its groups in the mean of an amount. */
export function compareMeans(context: CheckContext, mean: Mean, limit: number, shared: Shared): Outcome | Outcome[] {
  const { usable, valueAt, ...measure } = mean;
  return compareGroups(context, {
    ...shared,
    limit,
    usable,
    compare(groups) {
      const estimates = meansOf(groups.map((group) => weightedMoments(context, group.rows, valueAt)));
      return [{ measures: [{ ...measure, estimates }] }];
    },
  });
}

function meanGapCheck(gap: MeanGap): StandardCheck<"group_mean_gap" | "error_parity" | "calibration_parity"> {
  return {
    category: "fairness",
    blocking: false,
    supportedTasks: ["regression"],
    run(context, { max_gap }, shared) {
      const lists = gap.needs.map((name) => context[name]);
      const rows = rowsHaving(...lists);
      const whole = weightedMoments(context, rows, (row) => gap.whole.valueAt(context, row)).mean;
      if (whole === null)
        return skipped(`${noRow(context)} has ${lists.length > 1 ? "both a target and " : ""}a prediction.`);
      if (whole === 0 && rows.some((row) => gap.valueAt(context, row) !== 0)) {
        return skipped(`A gap cannot be measured against ${gap.whole.phrase}, which is 0.`);
      }
      const relativeTo = { value: whole, phrase: gap.whole.phrase, show: inOwnUnit };
      const valueAt = (row: number) => gap.valueAt(context, row);
      const mean = { key: gap.key, phrase: gap.phrase, relativeTo, usable: having(...lists), valueAt };
      return compareMeans(context, mean, max_gap, shared);
    },
  };
}

const predictionAt = ({ predicted }: CheckContext, row: number) => Number(predicted?.[row]);
const errorAt = (context: CheckContext, row: number) => Math.abs(residualAt(context, row));

export const groupMeanGap = meanGapCheck({
  key: "mean_prediction",
  phrase: "the mean prediction",
  needs: ["predicted"],
  valueAt: predictionAt,
  whole: { phrase: "the overall mean", valueAt: predictionAt },
});

export const errorParity = meanGapCheck({
  key: "mae",
  phrase: "the mean absolute error",
  needs: ["expected", "predicted"],
  valueAt: errorAt,
  whole: { phrase: "the overall error", valueAt: errorAt },
});

export const calibrationParity = meanGapCheck({
  key: "mean_residual",
  phrase: "the mean of actual less predicted",
  needs: ["expected", "predicted"],
  valueAt: residualAt,
  whole: { phrase: "the mean target", valueAt: ({ expected }, row) => Number(expected?.[row]) },
});
