import {
  CATALOGUE,
  CONFUSION,
  f1Of,
  holds,
  type Metric,
  metricsIn,
  metricValue,
  type Needs,
  type Scorecard,
} from "@decguard/metrics/internal";
import type { CheckContext } from "../../context/context.js";
import { predictedRows, rowsHaving } from "../../statistics/answers.js";
import { finiteScore, REGRESSION_SCORES } from "../../statistics/regression-scores.js";
import { type AuditedRun, ScoredTable } from "../../statistics/scorecards.js";
import { hasWeight } from "../../statistics/weights.js";
import { type Outcome, type StandardCheck, skipped } from "../standard-check.js";
import { inOwnUnit, joined, named, noRow, onRows } from "../wording.js";

interface Score {
  value: number | null;
  whyNone: string;
  /** Says more closely what the value is of. */
  remark?: string | undefined;
}

interface Limit {
  name: string;
  comparison: ">=" | "<=";
  limit: number;
}

export const performanceThresholds: StandardCheck<"performance_thresholds"> = {
  category: "performance",
  blocking: true,
  run(context, { metric, min_score, max_error }, shared) {
    const rows = rowsHaving(context.expected, context.predicted).filter((row) => hasWeight(context, row));
    if (rows.length === 0) {
      const lack = `${noRow(context)} has both a target and a prediction`;
      const limit = min_score ?? max_error;
      if (limit === undefined) return skipped(`${lack}.`);
      const detail = `${lack}, so the limit of ${limit} cannot be held.`;
      return { verdict: "risk", detail, rows: 0, metadata: { value: null, limit, n: 0 } };
    }
    const regression = context.task === "regression";
    const scores = scoresOf(context, rows, shared.run);
    const headline = regression ? [...scores.keys()] : ["accuracy", "balanced_accuracy", "f1", "roc_auc"];
    const listed = [...scores].filter(([name, { value }]) => value !== null || headline.includes(name));
    const metrics = Object.fromEntries(listed.map(([name, { value }]) => [name, value]));

    function judge({ name, comparison, limit }: Limit, index: number): Outcome {
      const { value, whyNone, remark } = scores.get(name) ?? {
        value: null,
        whyNone: `it is not for a ${context.task} task`,
      };
      const held = holds(value, comparison, limit);
      const bound = `the ${comparison === ">=" ? "minimum" : "maximum"} of ${limit}`;
      const detail =
        value === null
          ? `${name} cannot be held to ${bound}, because ${whyNone}.`
          : `${name}${remark ? ` (${remark})` : ""} is ${inOwnUnit(value)} ${onRows(context, rows.length)}, which ${held ? "meets" : "misses"} ${bound}.`;
      return {
        verdict: held ? "ok" : "risk",
        detail,
        rows: rows.length,
        faults: [name],
        measures: [{ name, value, comparison, main: index === 0, needs_bound: true }],
        metadata: { metric: name, value, limit, comparison, n: rows.length, metrics },
      };
    }

    const limits: Limit[] = [];
    if (min_score !== undefined) {
      limits.push({ name: metric ?? (regression ? "r2" : "accuracy"), comparison: ">=", limit: min_score });
    }
    if (max_error !== undefined) limits.push({ name: metric ?? "rmse", comparison: "<=", limit: max_error });
    if (limits.length > 0) return limits.map(judge);
    const figures = headline.flatMap((name) => {
      const value = metrics[name];
      return typeof value === "number" ? `${name} ${inOwnUnit(value)}` : [];
    });
    const detail = `No limit is set (min_score or max_error); the model has ${joined(figures, figures.length)}.`;
    return skipped(detail, { n: rows.length, metrics });
  },
};

/** Every score of a model, by name. `rows` are those that have both a target and a prediction. */
export function scoresOf(context: CheckContext, rows: readonly number[], run?: AuditedRun): Map<string, Score> {
  return context.task === "regression" ? regressionScores(context, rows) : classScores(context, run);
}

function regressionScores(context: CheckContext, rows: readonly number[]): Map<string, Score> {
  const pairs = predictedRows(context, rows);
  return new Map(
    Object.entries(REGRESSION_SCORES).map(([name, score]) => [
      name,
      { value: finiteScore(score, pairs), whyNone: score.whyNone ?? "it is too large to compute" },
    ]),
  );
}

function classScores(context: CheckContext, run: AuditedRun | undefined): Map<string, Score> {
  const table = new ScoredTable(context, run);
  const everyRow = Array.from(context.expected?.keys() ?? []);
  const card = table.scorecard(everyRow, metricsIn("audit"));
  const scores = new Map<string, Score>();
  for (const metric of metricsIn("audit")) {
    const whyNone = whyNoValue(metric, card, run !== undefined);
    const found = metric.perLabel
      ? weakestLabel(metric, card, table.labels.names)
      : { value: metricValue(metric, card) };
    scores.set(metric.name, { whyNone, remark: metric.twin?.which, ...found });
  }
  const f1 = context.task === "binary" ? f1Of(card.tally(CONFUSION).margin(0)) : metricValue(CATALOGUE.macro_f1, card);
  return scores.set("f1", { value: f1, whyNone: "the positive label is never expected or predicted" });
}

/** As in a gate, a limit on precision or recall is one on every label. */
function weakestLabel(
  metric: Metric,
  card: Scorecard,
  labels: readonly string[],
): Partial<Score> & Pick<Score, "value"> {
  let weakest = { value: Infinity, remark: "" };
  for (const [position, label] of labels.entries()) {
    const value = metricValue(metric, card, position);
    if (value === null) return { value, whyNone: `for ${named(label)} ${metric.needs.otherwise}` };
    if (value < weakest.value) weakest = { value, remark: `of the weakest label, ${named(label)}` };
  }
  return weakest;
}

const FIELDS: Partial<Record<Needs["rows"], string>> = {
  action: "the action that a policy took",
  fallback: "the action that a policy took",
  latency: "each answer's latency",
  cost: "each answer's cost",
};

function whyNoValue({ needs, measure }: Metric, card: Scorecard, inRun: boolean): string {
  const lacks = (what: string) => `it needs ${what}, which ${inRun ? "this run" : "a table"} does not have`;
  if (needs.type === "noul" && card.scoring.type !== "noul") return "it is for a binary task";
  if (needs.type === "score" && card.scoring.type !== "score") {
    return "it needs the levels of a score decision, or labels that are whole numbers with none missing between them";
  }
  if (needs.setting === "confidence_threshold" && card.scoring.confidenceThreshold === null) {
    return lacks("evaluation.confidence_threshold");
  }
  const field = needs.setting === "accept_route" && !inRun ? FIELDS.action : FIELDS[needs.rows];
  if (field) return lacks(field);
  const hasRows = measure.rows(card.tally(measure.part), 0) > 0;
  if (needs.answer && !hasRows && !needs.setting) return "it needs probabilities";
  return needs.otherwise ?? "no row has what it needs";
}
