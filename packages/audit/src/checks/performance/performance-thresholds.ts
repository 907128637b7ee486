import { CATALOGUE, CONFUSION, f1Of, holds, metricsIn, metricValue } from "@decguard/metrics/internal";
import type { CheckContext } from "../../context/context.js";
import { residualAt, rowsHaving } from "../../statistics/answers.js";
import { momentsOf, sumOf } from "../../statistics/association.js";
import { scorecardOf } from "../../statistics/scorecards.js";
import { type Outcome, type StandardCheck, skipped } from "../standard-check.js";
import { counted, figure, joined } from "../wording.js";

type Metrics = Record<string, number | null>;

export const performanceThresholds: StandardCheck<"performance_thresholds"> = {
  category: "performance",
  blocking: true,
  run(context, { metric, min_score, max_error }) {
    const rows = rowsHaving(context.expected, context.predicted);
    if (rows.length === 0) return skipped("No row has both a target and a prediction.");
    const regression = context.task === "regression";
    const metrics = regression ? regressionMetrics(context, rows) : classMetrics(context);

    function judge(name: string, comparison: ">=" | "<=", limit?: number): Outcome[] {
      if (limit === undefined) return [];
      const value = metrics[name] ?? null;
      const held = holds(value, comparison, limit);
      const bound = `the ${comparison === ">=" ? "minimum" : "maximum"} of ${limit}`;
      const lack = name in metrics ? WHY_NULL[name] : `it is not for a ${context.task} task`;
      const detail =
        value === null
          ? `${name} cannot be held to ${bound}, because ${lack ?? "it cannot be computed"}.`
          : `${name} is ${figure(value)} on ${counted(rows.length, "row")}, which ${held ? "meets" : "misses"} ${bound}.`;
      return [
        { verdict: held ? "ok" : "risk", detail, metadata: { metric: name, value, limit, n: rows.length, metrics } },
      ];
    }

    const outcomes = [
      ...judge(metric ?? (regression ? "r2" : "accuracy"), ">=", min_score),
      ...judge(metric ?? "rmse", "<=", max_error),
    ];
    if (outcomes.length > 0) return outcomes;
    const figures = Object.entries(metrics).flatMap(([name, value]) =>
      value === null ? [] : `${name} ${figure(value)}`,
    );
    const limits = regression ? "min_score or max_error" : "min_score";
    return skipped(`No limit is set (${limits}); the model has ${joined(figures)}.`, { n: rows.length, metrics });
  },
};

const WHY_NULL: Record<string, string> = {
  f1: "the positive label is never expected or predicted",
  roc_auc: "it needs probabilities, and rows of at least two labels",
  r2: "the target does not vary",
};

function classMetrics(context: CheckContext): Metrics {
  const metrics = metricsIn("audit");
  const parts = metrics.map(({ measure }) => measure.part);
  const card = scorecardOf(context, rowsHaving(context.expected), [CONFUSION, ...parts]);
  const values = metrics.map(({ name, measure }) => [name, measure.value(card.tally(measure.part))] as const);
  const f1 = context.task === "binary" ? f1Of(card.tally(CONFUSION).margin(0)) : metricValue(CATALOGUE.macro_f1, card);
  // `f1` has its place among the catalogue's metrics.
  return Object.fromEntries([...values.slice(0, 2), ["f1", f1], ...values.slice(2)]);
}

function regressionMetrics(context: CheckContext, rows: number[]): Metrics {
  const n = rows.length;
  const squares = sumOf(rows, (row) => residualAt(context, row) ** 2);
  const { variance } = momentsOf(rows, (row) => Number(context.expected?.[row]));
  return {
    rmse: Math.sqrt(squares / n),
    mae: sumOf(rows, (row) => Math.abs(residualAt(context, row))) / n,
    r2: variance ? 1 - squares / (variance * (n - 1)) : null,
  };
}
