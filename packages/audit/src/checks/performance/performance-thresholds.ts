import { type Comparison, ConfusionTally, holds } from "@decguard/metrics/internal";
import type { CheckContext } from "../../context/context.js";
import type { ERRORS, SCORES } from "../../standard-settings.js";
import { residualAt, rowsHaving } from "../../statistics/answers.js";
import { aucOf, momentsOf, sumOf } from "../../statistics/association.js";
import { type Outcome, type StandardCheck, skipped } from "../standard-check.js";
import { counted, figure, joined } from "../wording.js";

type Metric = (typeof SCORES | typeof ERRORS)[number];
type Metrics = Partial<Record<Metric, number | null>>;

export const performanceThresholds: StandardCheck<"performance_thresholds"> = {
  category: "performance",
  blocking: true,
  run(context, { metric, min_score, max_error }) {
    const rows = rowsHaving(context.expected, context.predicted);
    if (rows.length === 0) return skipped("No row has both a target and a prediction.");
    const regression = context.task === "regression";
    const metrics = regression ? regressionMetrics(context, rows) : classMetrics(context, rows);

    function judge(name: Metric, comparison: Comparison, limit?: number): Outcome[] {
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

const WHY_NULL: Partial<Record<Metric, string>> = {
  f1: "the positive label is never expected or predicted",
  roc_auc: "it needs probabilities, and rows of at least two labels",
  r2: "the target does not vary",
};

function classMetrics({ task, labels, expected, predicted, probabilities }: CheckContext, rows: number[]): Metrics {
  const positions = new Map<unknown, number>(labels.map((label, index) => [label, index]));
  const tally = new ConfusionTally(labels.length);
  for (const row of rows) tally.add(positions.get(predicted?.[row]) ?? 0, positions.get(expected?.[row]) ?? 0);
  // With more than two labels: each against the rest, averaged.
  const scored = rowsHaving(expected, probabilities);
  const aucs = (task === "binary" ? labels.slice(0, 1) : labels).flatMap(
    (label) =>
      aucOf(
        scored,
        (row) => probabilities?.[row]?.[label] ?? 0,
        (row) => expected?.[row] === label,
      ) ?? [],
  );
  return {
    accuracy: tally.accuracy,
    balanced_accuracy: tally.balancedAccuracy,
    f1: task === "binary" ? (tally.perLabel()[0]?.f1 ?? null) : tally.macroF1,
    roc_auc: aucs.length > 0 ? sumOf(aucs, (auc) => auc) / aucs.length : null,
  };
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
