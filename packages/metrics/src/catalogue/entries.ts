import { holds } from "../limit.js";
import { BRIER_RANGE, brierScore, NLL_RANGE, negativeLogLikelihood } from "../losses.js";
import { latencyP95, meanCost } from "../measures/amounts.js";
import { positiveEce, topLabelEce } from "../measures/calibration.js";
import { balancedAccuracy, hitRateAmong, kappa, macroF1Score, ordinalMae } from "../measures/confusion.js";
import { meanOf } from "../measures/mean.js";
import { meanAveragePrecision, rocAuc } from "../measures/ranking.js";
import { among, asCounted, complementOf, rateOf } from "../measures/rate.js";
import type { Scored, Scoring } from "../scorecard/scored.js";
import type { Entry } from "./metric.js";

const SHARE = [0, 1] as const;
const AMOUNT = [0, Infinity] as const;

function isCovered({ confidence }: Scored, { confidenceThreshold }: Scoring): boolean | undefined {
  if (confidence === undefined || confidenceThreshold === null) return undefined;
  return holds(confidence, ">=", confidenceThreshold);
}

function actionRate(action: NonNullable<Scored["action"]>) {
  return rateOf(action, (row) => (row.action === undefined ? undefined : row.action === action));
}

const accuracy = rateOf("correct", ({ correct }) => correct);
const acceptance = actionRate("accept");
const coverage = rateOf("covered", isCovered);

/** Every metric of a decision. Checks and views list them in this order. */
export const ENTRIES = {
  accuracy: {
    inWords: "the share of right answers",
    meaning: "The share of answers that are right.",
    better: "higher",
    range: SHARE,
    needs: { rows: "correctness" },
    measure: accuracy,
    section: "classification",
    path: { check: "outcomes.accuracy" },
  },
  wrong_rate: {
    inWords: "the share of wrong answers",
    meaning: "The share of answers that are wrong: 1 − accuracy.",
    better: "lower",
    range: SHARE,
    needs: { rows: "correctness" },
    measure: complementOf(accuracy),
    section: "classification",
    quietIn: ["check"],
    twin: { name: "error_rate", which: "wrong answers" },
    path: { check: "outcomes.error_rate" },
    notIn: ["test", "diff"],
  },
  balanced_accuracy: {
    inWords: "the share of right answers for the average label",
    meaning: "The mean recall of the labels that were expected, so that a rare label counts like a common one.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth" },
    measure: balancedAccuracy,
    section: "classification",
  },
  macro_f1: {
    inWords: "the score of the average label",
    meaning:
      "The mean F1 of the labels that were expected or selected. F1 is the harmonic mean of precision and recall.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth" },
    measure: macroF1Score,
    section: "classification",
  },
  precision: {
    inWords: "the share of right answers among those that give the label",
    meaning: "Of the answers that select a label, the share that are right.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth", otherwise: "it is never selected among the labelled, decided cases" },
    measure: hitRateAmong("chosen"),
    perLabel: true,
    section: "classification",
  },
  recall: {
    inWords: "the share of the label's cases that are found",
    meaning: "Of the cases that expect a label, the share that get it.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth", otherwise: "it is never expected among the labelled, decided cases" },
    measure: hitRateAmong("support"),
    perLabel: true,
    section: "classification",
  },
  roc_auc: {
    inWords: "the score for ranking cases",
    meaning:
      "The chance that a case of a label gets a higher probability for it than another case does. A tie counts half. With more than two labels, it is the mean over them.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth", answer: "distribution", otherwise: "it takes cases of two labels or more" },
    measure: rocAuc,
    section: "classification",
  },
  average_precision: {
    inWords: "the score for ranking positive cases first",
    meaning: "The mean precision at the probability of each positive case: the area under the precision-recall steps.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth", answer: "distribution", type: "noul", otherwise: "it takes cases of both labels" },
    measure: meanAveragePrecision,
    section: "classification",
  },
  ordinal_mae: {
    inWords: "the usual number of levels by which an answer is off",
    meaning: "The mean number of levels between the answer and the right level.",
    better: "lower",
    range: AMOUNT,
    needs: { rows: "truth", type: "score" },
    measure: ordinalMae,
    section: "classification",
  },
  quadratic_kappa: {
    inWords: "the agreement with the right levels",
    meaning: "Cohen's kappa with squared weights: 1 when every level is right, and 0 for answers given at random.",
    better: "higher",
    range: [-1, 1],
    needs: { rows: "truth", type: "score", otherwise: "it takes two levels or more" },
    measure: kappa,
    section: "classification",
  },
  ece: {
    inWords: "the gap between how sure the model is and how often it is right",
    meaning: "Expected calibration error: the mean gap between confidence and accuracy, over bins of confidence.",
    better: "lower",
    range: SHARE,
    needs: { rows: "correctness", answer: "confidence" },
    measure: topLabelEce,
    section: "calibration",
  },
  positive_ece: {
    inWords: "the gap between the stated chance of a yes and how often it comes true",
    meaning: "The mean gap between P(positive) and the share of positives, over bins of P(positive).",
    better: "lower",
    range: SHARE,
    needs: { rows: "correctness", answer: "distribution", type: "noul" },
    measure: positiveEce,
    section: "calibration",
  },
  brier: {
    inWords: "the error of the probabilities",
    meaning: "The mean squared distance between the probabilities and the truth, from 0 to 2.",
    better: "lower",
    range: BRIER_RANGE,
    needs: { rows: "truth", answer: "distribution" },
    measure: meanOf("brier", brierScore, BRIER_RANGE),
    section: "calibration",
  },
  nll: {
    inWords: "the penalty for being sure and wrong",
    meaning: "Negative log-likelihood: the mean of −ln p for the right label, with p at least 1e-15.",
    better: "lower",
    range: AMOUNT,
    needs: { rows: "truth", answer: "distribution" },
    measure: meanOf("nll", negativeLogLikelihood, NLL_RANGE),
    section: "calibration",
    quietIn: ["test"],
  },
  coverage: {
    inWords: "the share of confident answers",
    meaning: "The share of answers whose confidence reaches evaluation.confidence_threshold.",
    better: "higher",
    range: SHARE,
    needs: { rows: "answer", answer: "confidence", setting: "confidence_threshold" },
    measure: coverage,
    section: "selective",
    nameInLogs: "threshold_coverage",
    path: { check: "threshold.coverage" },
  },
  abstention_rate: {
    inWords: "the share of unsure answers",
    meaning: "The share of answers whose confidence is below evaluation.confidence_threshold.",
    better: "lower",
    range: SHARE,
    needs: { rows: "answer", answer: "confidence", setting: "confidence_threshold" },
    measure: complementOf(coverage),
    section: "selective",
    quietIn: ["test", "diff"],
    twin: { name: "abstention_rate", which: "answers below the confidence threshold" },
    notIn: ["check", "drift"],
  },
  selective_accuracy: {
    inWords: "the share of confident answers that are right",
    meaning: "The share of right answers among those that reach evaluation.confidence_threshold.",
    better: "higher",
    range: SHARE,
    needs: {
      rows: "correctness",
      answer: "confidence",
      setting: "confidence_threshold",
      otherwise: "no labelled case reaches the confidence threshold",
    },
    measure: among(
      coverage,
      rateOf("covered_correct", (row, scoring) => (isCovered(row, scoring) ? row.correct : undefined)),
    ),
    section: "selective",
  },
  accept_rate: {
    inWords: "the share of decisions that are accepted",
    meaning: "The share of decisions that are accepted.",
    better: "higher",
    range: SHARE,
    needs: { rows: "action", setting: "accept_route" },
    measure: acceptance,
    section: "routing",
    quietIn: ["test"],
  },
  abstain_rate: {
    inWords: "the share of decisions that abstain",
    meaning: "The share of records whose action is abstain.",
    better: "lower",
    range: SHARE,
    needs: { rows: "action" },
    measure: actionRate("abstain"),
    section: "routing",
    twin: { name: "abstention_rate", which: "records whose action is abstain" },
    notIn: ["test", "diff", "audit"],
  },
  fallback_rate: {
    inWords: "the share of decisions that go to a fallback model",
    meaning: "The share of decisions that go to a fallback model.",
    better: "lower",
    range: SHARE,
    needs: { rows: "fallback", setting: "policy" },
    measure: rateOf("fell_back", ({ fallback }) => fallback),
    section: "routing",
    quietIn: ["test"],
  },
  human_review_rate: {
    inWords: "the share of decisions that go to a person",
    meaning: "The share of decisions that go to a person.",
    better: "lower",
    range: SHARE,
    needs: { rows: "action", setting: "policy" },
    measure: actionRate("human_review"),
    section: "routing",
    quietIn: ["test"],
  },
  accept_error_rate: {
    inWords: "the share of accepted answers that are wrong",
    meaning: "The share of wrong answers among those that are accepted.",
    better: "lower",
    range: SHARE,
    needs: { rows: "correctness", setting: "accept_route", otherwise: "the policy accepts no labelled case" },
    measure: among(
      acceptance,
      rateOf("accepted_wrong", ({ action, correct }) =>
        action === "accept" && correct !== undefined ? !correct : undefined,
      ),
    ),
    section: "routing",
  },
  latency_p95_ms: {
    inWords: "the time of a slow call in milliseconds",
    meaning: "The time within which 95% of the calls were answered or timed out, in milliseconds.",
    better: "lower",
    range: AMOUNT,
    needs: { rows: "latency" },
    measure: latencyP95,
    section: "cost",
    changeName: "latency_p95_increase_ms",
    path: { test: "latency.p95", check: "latency_ms.p95" },
  },
  cost_per_call: {
    inWords: "the cost of a call",
    meaning: "The mean cost of the answers that say what they cost, in the provider's currency.",
    better: "lower",
    range: AMOUNT,
    needs: { rows: "cost" },
    measure: meanCost,
    section: "cost",
    path: { test: "cost.mean", check: "cost.mean" },
  },
  error_rate: {
    inWords: "the share of cases without an answer",
    meaning: "The share of cases with no valid answer.",
    better: "lower",
    range: SHARE,
    needs: { rows: "nothing" },
    measure: asCounted(rateOf("unanswered", ({ selected }) => selected === undefined)),
    section: "classification",
    quietIn: ["test"],
    twin: { name: "error_rate", which: "cases with no valid answer" },
    path: { test: "counts.error_rate" },
    notIn: ["check", "drift", "audit"],
  },
} as const satisfies Record<string, Entry>;
