import { holds, type Interval, SLACK } from "@decguard/metrics/internal";
import { figure } from "@decguard/metrics/internal/figures";
import { predictedRows, rowsHaving } from "../../statistics/answers.js";
import { lorenzPoints } from "../../statistics/lorenz.js";
import { finiteScore, GINI, influenceInterval } from "../../statistics/regression-scores.js";
import { hasWeight } from "../../statistics/weights.js";
import { confidenceLevelOf, lacking, type StandardCheck } from "../standard-check.js";
import { verdictOf } from "../verdicts.js";
import { noRow, onRows, withInterval } from "../wording.js";

const CURVE_STEPS = 100;

/** A Gini that is surely under this share of the best one is small for lack of skill, and not for lack of rows. */
const WEAK_SHARE = 0.2;

export const riskDiscrimination: StandardCheck<"risk_discrimination"> = {
  category: "performance",
  blocking: false,
  supportedTasks: ["regression"],
  run(context, { min_gini: limit }, shared) {
    const lack = (detail: string) => lacking("risk_discrimination", detail, shared);
    const usable = rowsHaving(context.expected, context.predicted).filter((row) => hasWeight(context, row));
    if (usable.length === 0) return lack(`${noRow(context)} has both a target and a prediction.`);
    const rows = predictedRows(context, usable);
    const value = finiteScore(GINI, rows);
    const perfect = rows.map(({ actual, weight }) => ({ actual, predicted: actual, weight }));
    const best = finiteScore(GINI, perfect);
    if (value === null || best === null) return lack(`There is no Gini, because ${GINI.whyNone}.`);
    if (best <= SLACK) return lack("The target does not vary, so there is nothing to rank.");

    const level = confidenceLevelOf(shared);
    const interval: Interval = influenceInterval(rows, value, GINI.influences(rows), level) ?? [-1, 1];
    const isNotAbove = (gini: number) => holds(gini, "<=", limit);
    // Unless a team has asked for the check, a small table is no cause to doubt a model that looks right.
    const mustBeSure = shared.configured.has("risk_discrimination") || interval[1] < WEAK_SHARE * best;
    const verdict = verdictOf(isNotAbove(mustBeSure ? interval[0] : value), isNotAbove(interval[1]));
    const conclusion = {
      ok: `that is above the limit of ${limit}${isNotAbove(interval[0]) ? ", though so few rows cannot prove it" : ""}`,
      uncertain: `the data cannot tell whether it is above the limit of ${limit}`,
      risk: `that is not above the limit of ${limit}`,
    }[verdict];
    return {
      verdict,
      detail: `The Gini is ${withInterval(value, interval, level)} ${onRows(context, rows.length)}, where a perfect ranking gives ${figure(best)}; ${conclusion}.`,
      rows: rows.length,
      metadata: {
        value,
        limit,
        comparison: ">=",
        interval,
        confidence_level: level,
        best_gini: best,
        normalised_gini: value / best,
        lorenz: lorenzPoints(rows, CURVE_STEPS),
      },
    };
  },
};
