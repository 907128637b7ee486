import {
  CATALOGUE,
  type Change,
  type Metric,
  metricsIn,
  PairedScorecard,
  positiveF1,
  restsOnOutcomes,
} from "@decguard/metrics/internal";
import type { CheckContext } from "../context/context.js";
import { predictedRows } from "./answers.js";
import { levelOfEach } from "./gap.js";
import { pairedScore, REGRESSION_SCORES } from "./regression-scores.js";
import { ScoredTable } from "./scorecards.js";
import { forEachWeighted } from "./weights.js";

/** The same rows, as two models answered them. */
export interface Rivals {
  champion: CheckContext;
  challenger: CheckContext;
}

/** One score of both, with the champion as the baseline. */
export interface ScoreChange extends Omit<Change, "basis"> {
  better: "higher" | "lower";
  /** For a metric that each label has a value of. */
  label?: string;
}

/** The catalogue's metrics that a table gives. */
const CLASS_METRICS = metricsIn("audit").filter(
  (metric) => restsOnOutcomes(metric) && !metric.needs.setting && metric.measure.paired,
);

/** What two models can be compared by. */
export const PAIRED_METRICS = [...CLASS_METRICS.map(({ name }) => name), "f1", ...Object.keys(REGRESSION_SCORES)];

/**
 * How a metric changed on these rows: once, or once for each label with Bonferroni's correction. There is no change
 * for a metric of another kind of task.
 */
export function scoreChanges(rivals: Rivals, rows: readonly number[], name: string, level: number): ScoreChange[] {
  const { champion, challenger } = rivals;
  if (challenger.task === "regression") {
    const score = REGRESSION_SCORES[name];
    if (!score) return [];
    const change = pairedScore(score, predictedRows(champion, rows), predictedRows(challenger, rows), level);
    return [{ ...change, better: score.better }];
  }

  const metric = name === "f1" ? f1In(challenger) : CLASS_METRICS.find((known) => known.name === name);
  if (!metric) return [];
  const before = new ScoredTable(champion, undefined);
  const after = new ScoredTable(challenger, undefined);
  const card = new PairedScorecard(after.scoring, [metric]);
  forEachWeighted(challenger, rows, (row, weight) => {
    card.add({ ...before.rowAt(row), weight }, { ...after.rowAt(row), weight });
  });
  const { better } = metric;
  if (!metric.perLabel) return [{ ...card.change(metric, level), better }];
  const labels = after.labels.names;
  const levelOfLabel = levelOfEach(level, labels.length);
  return labels
    .map((label, position) => ({ ...card.change(metric, levelOfLabel, position), better, label }))
    .filter(({ baseline }) => baseline !== null);
}

function f1In({ task }: CheckContext): Metric {
  return task === "binary" ? { ...CATALOGUE.macro_f1, measure: positiveF1 } : CATALOGUE.macro_f1;
}
