import { itemAt } from "@decguard/contracts/internal";
import { CATALOGUE, type Interval, Scorecard } from "@decguard/metrics/internal";
import { counted, figure } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import type { StandardName } from "../../standard-settings.js";
import { having, rowsHaving } from "../../statistics/answers.js";
import type { Rivals } from "../../statistics/paired-scores.js";
import { ScoredTable } from "../../statistics/scorecards.js";
import { forEachWeighted, hasWeight, weightedMoments } from "../../statistics/weights.js";
import {
  confidenceLevelOf,
  lacking,
  type Outcome,
  type Shared,
  type StandardCheck,
  unmeasured,
} from "../standard-check.js";
import { inOwnUnit, noRow, withInterval } from "../wording.js";

/** A champion ranks backwards when its AUC is under the first, while the challenger's is over the second. */
const BACKWARDS = 0.4;
const FORWARDS = 0.6;

/** With fewer rows, two models' ranges may miss each other by chance. */
const FEWEST_FOR_RANGES = 10;

/** Two models that can be compared, and the rows with a weight that both answered. */
export interface Contest extends Rivals {
  rows: number[];
}

/** Every comparison starts from the same survey of a context. */
const surveys = new WeakMap<CheckContext, { contest?: Contest; outcome: Outcome }>();

function surveyOf(context: CheckContext, shared: Shared) {
  const known = surveys.get(context) ?? survey(context, confidenceLevelOf(shared));
  surveys.set(context, known);
  return known;
}

export const comparisonIntegrity: StandardCheck<"comparison_integrity"> = {
  category: "comparison",
  blocking: true,
  run: (context, _, shared) =>
    context.champion ? surveyOf(context, shared).outcome : noChampion("comparison_integrity", shared),
};

/** What `compare` finds, if there are two models that can be compared. */
export function inContest(
  name: StandardName,
  context: CheckContext,
  shared: Shared,
  compare: (contest: Contest) => Outcome | Outcome[],
): Outcome | Outcome[] {
  if (!context.champion) return noChampion(name, shared);
  const { contest } = surveyOf(context, shared);
  if (contest) return compare(contest);
  return { verdict: "not_run", detail: "Not run: the two models are not comparable (see comparison_integrity)." };
}

/** The same, on the rows that have a target. */
export function inLabelledContest(...[name, context, shared, compare]: Parameters<typeof inContest>) {
  return inContest(name, context, shared, (contest) => {
    const rows = contest.rows.filter(having(context.expected));
    if (rows.length > 0) return compare({ ...contest, rows });
    const lack = lacking(name, `${noRow(context)} has a target, so it is not known which model is right.`, shared);
    // Whoever names a champion wants to know this, with settings or without.
    const isDoubt = name === "challenger_performance" && lack.verdict === "skipped" && !shared.require.includes(name);
    return isDoubt ? unmeasured(lack.detail) : lack;
  });
}

function noChampion(name: StandardName, shared: Shared): Outcome {
  const advice = shared.run ? "two tests are compared by decguard diff" : "set champion";
  return lacking(name, `There is no champion to compare with (${advice}).`, shared);
}

function survey(challenger: CheckContext, level: number): { contest?: Contest; outcome: Outcome } {
  const { fault, predicted, probabilities, scores } = challenger.champion ?? {};
  const champion = { ...challenger, predicted, probabilities, scores, confidences: undefined };
  const rows = rowsHaving(challenger.predicted).filter((row) => hasWeight(challenger, row));
  const contest = { champion, challenger, rows };
  const why = fault ?? missingAnswers(contest) ?? otherScale(contest);
  if (why !== undefined) return { outcome: { verdict: "risk", detail: `The two are not comparable: ${why}.` } };

  const backwards = ranksBackwards(contest, level);
  if (backwards?.verdict === "risk") return { outcome: backwards };
  const detail = `The champion and the challenger answer the same ${counted(rows.length, "row")} in a form that can be compared.`;
  return { contest, outcome: backwards ?? { verdict: "ok", detail, rows: rows.length } };
}

function missingAnswers({ champion, challenger, rows }: Contest): string | undefined {
  if (rows.length === 0) return "the challenger has no predictions";
  const answered = having(...[champion.probabilities, champion.scores].filter((list) => list), champion.predicted);
  const missing = rows.filter((row) => !answered(row));
  if (missing.length === 0) return undefined;
  return `the champion has no answer in ${counted(missing.length, "row")}, the first at ${challenger.placeOf(itemAt(missing, 0))}`;
}

/** A champion in cents or in logarithms would make any challenger look good. */
function otherScale({ champion, challenger, rows }: Contest): string | undefined {
  function rangeOf({ task, predicted, scores }: CheckContext): Interval {
    const numbers = task === "regression" ? predicted : scores;
    const sorted = Float64Array.from(numbers ? rows : [], (row) => Number(numbers?.[row])).sort();
    return [sorted[0] ?? -Infinity, sorted.at(-1) ?? Infinity];
  }
  const own = rangeOf(champion);
  const other = rangeOf(challenger);
  const bothVary = own[0] < own[1] && other[0] < other[1];
  const overlap = own[0] <= other[1] && other[0] <= own[1];
  if (overlap || !bothVary || rows.length < FEWEST_FOR_RANGES) return undefined;
  const shown = (range: Interval) => range.map(inOwnUnit).join(" to ");
  return `the champion's numbers run from ${shown(own)} and the challenger's from ${shown(other)}, so they are on different scales`;
}

function ranksBackwards({ champion, challenger, rows }: Contest, level: number): Outcome | undefined {
  const labelled = rows.filter(having(challenger.expected));
  const own = aucOf(champion, labelled, level);
  if (!own || own.value >= BACKWARDS) return undefined;
  const other = aucOf(challenger, labelled, level);
  if (!other || other.value <= FORWARDS) return undefined;
  const { value, interval } = own;
  const isSure = interval[1] < 0.5;
  const found = `its AUC is ${withInterval(value, interval, level)}, and the challenger's ${figure(other.value)}`;
  const hint = challenger.task === "binary" ? "; its column may be about the other label" : "";
  return {
    verdict: isSure ? "risk" : "uncertain",
    detail: `${isSure ? "The two are not comparable: the champion ranks" : "The champion may rank"} backwards, as ${found}${hint}.`,
    rows: labelled.length,
    metadata: { value, limit: BACKWARDS, comparison: ">=", interval, challenger_auc: other.value },
  };
}

/** A regression ranks the targets that are above the mean, and a binary model of labels ranks by those. */
function aucOf(model: CheckContext, rows: readonly number[], level: number) {
  const { task, expected, predicted, labels, probabilities, scores } = model;
  const { measure } = CATALOGUE.roc_auc;
  function card(): Scorecard {
    if (task === "multiclass" || probabilities || scores) {
      return new ScoredTable(model, undefined).scorecard(rows, [CATALOGUE.roc_auc]);
    }
    const amountOf = (value: unknown) => (task === "binary" ? Number(value === labels[0]) : Number(value));
    const mean = weightedMoments(model, rows, (row) => amountOf(expected?.[row])).mean ?? 0;
    const ranked = new Scorecard(YES_OR_NO, [measure.part]);
    forEachWeighted(model, rows, (row, weight) => {
      const truth = amountOf(expected?.[row]) > mean ? 0 : 1;
      ranked.add({ selected: undefined, score: amountOf(predicted?.[row]), truth, weight });
    });
    return ranked;
  }
  const tally = card().tally(measure.part);
  const value = measure.value(tally);
  const [low = 0, high] = measure.interval?.(tally, level) ?? [];
  const interval: Interval = [low, high ?? 1];
  return value === null ? undefined : { value, interval };
}

const YES_OR_NO = { type: "noul", labels: 2, bins: 1, confidenceThreshold: null, histograms: false } as const;
