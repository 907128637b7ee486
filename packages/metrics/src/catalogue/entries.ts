import { holds } from "../limit.js";
import { BRIER_RANGE, brierScore, NLL_RANGE, negativeLogLikelihood } from "../losses.js";
import { latencyP95 } from "../measures/amounts.js";
import { topLabelEce } from "../measures/calibration.js";
import { balancedAccuracy, hitRateAmong, kappa, macroF1Score, ordinalMae } from "../measures/confusion.js";
import { meanOf } from "../measures/mean.js";
import { rocAuc } from "../measures/ranking.js";
import { asCounted, complementOf, rateOf } from "../measures/rate.js";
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
const coverage = rateOf("covered", isCovered);

/** Every metric of a decision. Checks and views list them in this order. */
export const ENTRIES = {
  accuracy: {
    meaning: "The share of answers that are right.",
    better: "higher",
    range: SHARE,
    needs: { rows: "correctness" },
    measure: accuracy,
    section: "classification",
    path: { check: "outcomes.accuracy" },
  },
  wrong_rate: {
    meaning: "The share of answers that are wrong: 1 − accuracy.",
    better: "lower",
    range: SHARE,
    needs: { rows: "correctness" },
    measure: complementOf(accuracy),
    section: "classification",
    quietIn: ["check"],
    name: "error_rate",
    path: { check: "outcomes.error_rate" },
    notIn: ["test", "diff", "drift", "audit"],
  },
  balanced_accuracy: {
    meaning: "The mean recall of the labels that were expected, so that a rare label counts like a common one.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth" },
    measure: balancedAccuracy,
    section: "classification",
    notIn: ["test", "diff", "check", "drift"],
  },
  macro_f1: {
    meaning:
      "The mean F1 of the labels that were expected or selected. F1 is the harmonic mean of precision and recall.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth" },
    measure: macroF1Score,
    section: "classification",
    notIn: ["check", "drift", "audit"],
  },
  precision: {
    meaning: "Of the answers that select a label, the share that are right.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth", otherwise: "it is never selected among the labelled, decided cases" },
    measure: hitRateAmong("chosen"),
    perLabel: true,
    section: "classification",
    notIn: ["diff", "check", "drift", "audit"],
  },
  recall: {
    meaning: "Of the cases that expect a label, the share that get it.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth", otherwise: "it is never expected among the labelled, decided cases" },
    measure: hitRateAmong("support"),
    perLabel: true,
    section: "classification",
    notIn: ["diff", "check", "drift", "audit"],
  },
  roc_auc: {
    meaning:
      "The chance that a case of a label gets a higher probability for it than another case does. A tie counts half.",
    better: "higher",
    range: SHARE,
    needs: { rows: "truth", type: "noul", otherwise: "it takes decided cases of both labels" },
    measure: rocAuc,
    section: "classification",
    notIn: ["diff", "check", "drift"],
  },
  ordinal_mae: {
    meaning: "The mean number of levels between the answer and the right level.",
    better: "lower",
    range: AMOUNT,
    needs: { rows: "truth", type: "score" },
    measure: ordinalMae,
    section: "classification",
    notIn: ["diff", "check", "drift", "audit"],
  },
  quadratic_kappa: {
    meaning: "Cohen's kappa with squared weights: 1 when every level is right, and 0 for answers given at random.",
    better: "higher",
    range: [-1, 1],
    needs: { rows: "truth", type: "score", otherwise: "it takes two levels or more" },
    measure: kappa,
    section: "classification",
    notIn: ["diff", "check", "drift", "audit"],
  },
  ece: {
    meaning: "Expected calibration error: the mean gap between confidence and accuracy, over bins of confidence.",
    better: "lower",
    range: SHARE,
    needs: { rows: "correctness" },
    measure: topLabelEce,
    section: "calibration",
    notIn: ["audit"],
  },
  brier: {
    meaning: "The mean squared distance between the probabilities and the truth, from 0 to 2.",
    better: "lower",
    range: BRIER_RANGE,
    needs: { rows: "truth" },
    measure: meanOf("brier", brierScore, BRIER_RANGE),
    section: "calibration",
    notIn: ["drift", "audit"],
  },
  nll: {
    meaning: "Negative log-likelihood: the mean of −ln p for the right label, with p at least 1e-15.",
    better: "lower",
    range: AMOUNT,
    needs: { rows: "truth" },
    measure: meanOf("nll", negativeLogLikelihood, NLL_RANGE),
    section: "calibration",
    quietIn: ["test"],
    notIn: ["drift", "audit"],
  },
  coverage: {
    meaning: "The share of answers whose confidence reaches evaluation.confidence_threshold.",
    better: "higher",
    range: SHARE,
    needs: { rows: "answer", setting: "confidence_threshold" },
    measure: coverage,
    section: "selective",
    nameInLogs: "threshold_coverage",
    path: { check: "threshold.coverage" },
    notIn: ["diff", "drift", "audit"],
  },
  abstention_rate: {
    meaning: "The share of answers whose confidence is below evaluation.confidence_threshold.",
    better: "lower",
    range: SHARE,
    needs: { rows: "answer", setting: "confidence_threshold" },
    measure: complementOf(coverage),
    section: "selective",
    quietIn: ["test"],
    notIn: ["diff", "check", "drift", "audit"],
  },
  selective_accuracy: {
    meaning: "The share of right answers among those that reach evaluation.confidence_threshold.",
    better: "higher",
    range: SHARE,
    needs: {
      rows: "correctness",
      setting: "confidence_threshold",
      otherwise: "no labelled case reaches the confidence threshold",
    },
    measure: rateOf("covered_correct", (row, scoring) => (isCovered(row, scoring) ? row.correct : undefined)),
    section: "selective",
    notIn: ["diff", "check", "drift", "audit"],
  },
  abstain_rate: {
    meaning: "The share of records whose action is abstain.",
    better: "lower",
    range: SHARE,
    needs: { rows: "action" },
    measure: actionRate("abstain"),
    section: "routing",
    name: "abstention_rate",
    notIn: ["test", "diff", "drift", "audit"],
  },
  fallback_rate: {
    meaning: "The share of decisions that go to a fallback model.",
    better: "lower",
    range: SHARE,
    needs: { rows: "fallback" },
    measure: rateOf("fell_back", ({ fallback }) => fallback),
    section: "routing",
    notIn: ["test", "diff", "drift", "audit"],
  },
  human_review_rate: {
    meaning: "The share of decisions that go to a person.",
    better: "lower",
    range: SHARE,
    needs: { rows: "action" },
    measure: actionRate("human_review"),
    section: "routing",
    path: { check: "routing.human_review_rate" },
    notIn: ["test", "diff", "check", "drift", "audit"],
  },
  accept_error_rate: {
    meaning: "The share of wrong answers among those that are accepted.",
    better: "lower",
    range: SHARE,
    needs: { rows: "correctness", setting: "accept_route", otherwise: "the policy accepts no labelled case" },
    measure: rateOf("accepted_wrong", ({ action, correct }) =>
      action === "accept" && correct !== undefined ? !correct : undefined,
    ),
    section: "routing",
    path: { test: null },
    notIn: ["diff", "check", "drift", "audit"],
  },
  latency_p95_ms: {
    meaning: "The time within which 95% of the answers came, in milliseconds.",
    better: "lower",
    range: AMOUNT,
    needs: { rows: "latency" },
    measure: latencyP95,
    section: "routing",
    changeName: "latency_p95_increase_ms",
    path: { test: "latency.p95", check: "latency_ms.p95" },
    notIn: ["drift", "audit"],
  },
  error_rate: {
    meaning: "The share of cases with no valid answer.",
    better: "lower",
    range: SHARE,
    needs: { rows: "nothing" },
    measure: asCounted(rateOf("unanswered", ({ selected }) => selected === undefined)),
    section: "classification",
    quietIn: ["test"],
    path: { test: "counts.error_rate" },
    notIn: ["check", "drift", "audit"],
  },
} as const satisfies Record<string, Entry>;
