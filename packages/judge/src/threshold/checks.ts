import { listOf } from "@decguard/contracts/internal";
import { binomialTail, type ChosenPoint } from "@decguard/metrics/internal";
import { counted, cutFigure, exactPercent, percent, whole } from "@decguard/metrics/internal/figures";
import { complementOf } from "@decguard/policy/internal";
import type { Basis, Check } from "../documents/check.js";
import {
  labelSearches,
  type RecallTarget,
  type ThresholdEvidence,
  type ThresholdSearch,
} from "../documents/threshold.js";
import { restingOn, standardsOf } from "../gates/basis.js";
import { warning } from "../gates/plain-checks.js";

/** Whether a threshold was certified for all the answers that were searched. */
export function errorCheck(evidence: ThresholdEvidence, threshold: number | null): Check {
  const target = exactPercent(evidence.max_error);
  const labels = evidence.selected_in?.join(" or ");
  if (threshold === null) {
    const among = labels ? ` among the answers that select ${labels}` : "";
    const message = `no threshold can be certified for an error of ${target}${among}: ${whyRefused(evidence, evidence)}`;
    return requirement("max_error", false, message, basisOf(evidence));
  }
  const answers = labels ? `answers that select ${labels}` : "answers";
  const message = `${answers} with a confidence of ${cutFigure(threshold, "up")} or more are wrong at most ${target} of the time`;
  return requirement("max_error", true, message, basisOf(evidence));
}

/** One label with a threshold is enough to act on. Those without are a warning, since their answers go to a person. */
export function perLabelChecks(evidence: ThresholdEvidence): Check[] {
  const target = exactPercent(evidence.max_error);
  const searches = labelSearches(evidence);
  const labels = searches.map(([label]) => label);
  const refused = searches.filter(([, { curve }]) => !curve.some((point) => point.certified)).map(([label]) => label);
  const certified = labels.filter((label) => !refused.includes(label));
  if (certified.length === 0) {
    const targets = searches.flatMap(([, search]) => search.certifiable_target ?? []);
    const instead = targets.length > 0 ? `; ${exactPercent(Math.min(...targets))} could be certified for one` : "";
    const message = `no label has a threshold that can be certified for an error of ${target}${instead}`;
    return [requirement("max_error", false, message, basisOf(evidence))];
  }

  const message = `answers that select ${listOf(certified, 5)} are wrong at most ${target} of the time, from each label's own threshold up`;
  const check = requirement("max_error", true, message, basisOf(evidence));
  if (refused.length === 0) return [check];
  return [check, warning("per_label", `no threshold can be certified for ${listOf(refused, 5)}`)];
}

export function recallChecks(evidence: ThresholdEvidence, recall: RecallTarget, chosen: ChosenPoint): Check[] {
  const { label, n_cases: n } = recall;
  const share = `${exactPercent(recall.min_recall)} of the cases of ${label}`;
  const basis = { n, of: n };
  if (chosen.threshold === null) {
    const message = `no cut can be certified to catch ${share}: ${whyNoRecall(evidence, recall)}`;
    return [requirement("min_recall", false, message, basis)];
  }
  const message = `a probability of ${label} of ${cutFigure(chosen.threshold, "down")} or more catches at least ${share}`;
  const check = requirement("min_recall", true, message, basis);
  if (chosen.accepted < evidence.n_cases || evidence.n_cases === n - recall.unanswered) return [check];
  return [check, warning("coverage", "that cut takes every answer, so it sorts nothing out")];
}

/** Why a search certified nothing, and what would be certified. */
export function whyRefused(
  search: ThresholdSearch,
  evidence: Pick<ThresholdEvidence, "max_error" | "confidence_level">,
): string {
  const { reason, n_cases, certifiable_target: looser } = search;
  const answers = counted(n_cases, "labelled answer");
  const instead = looser ? `; an error of ${exactPercent(looser)} could be certified` : "";
  if (reason?.kind !== "too_often_wrong") {
    const enough = reason ? `; ${about(reason.cases_needed)} would do if they are like these` : "";
    return `too few cases, with ${answers}${enough}${instead}`;
  }

  const best = `${percent(reason.lowest_error_rate)} of the time at the best threshold that can be told from luck`;
  if (reason.lowest_error_rate <= evidence.max_error) {
    return `the model is wrong ${best}, which is too near the target for more cases to prove it${instead}`;
  }
  const errors = search.curve.at(-1)?.errors ?? 0;
  const mayBeChance = binomialTail(errors, n_cases, evidence.max_error) > 1 - evidence.confidence_level;
  return `the model is too often wrong, ${best}${mayBeChance ? `, though on ${answers} that may be chance` : ""}${instead}`;
}

function whyNoRecall({ reason, certifiable_target: looser }: ThresholdEvidence, recall: RecallTarget): string {
  const unanswered = `${whole(recall.unanswered)} got no answer`;
  const instead = looser ? `; a recall of ${exactPercent(complementOf(looser))} could be certified` : "";
  if (reason?.kind !== "too_few_cases") return `of its ${counted(recall.n_cases, "case")}, ${unanswered}${instead}`;
  const cases = `${whole(recall.n_cases)} of that label${recall.unanswered > 0 ? `, of which ${unanswered}` : ""}`;
  return `too few cases, with ${cases}; ${about(reason.cases_needed)} would do${instead}`;
}

/** Rounded up to two digits, so that it is still enough. */
function about(cases: number): string {
  const unit = 10 ** Math.max(0, String(cases).length - 2);
  return `about ${whole(Math.ceil(cases / unit) * unit)}`;
}

/** Under `selected_in`, the cases with other answers are no part of the question. */
function basisOf({ n_cases: n, selected_in, source }: ThresholdEvidence): Basis {
  return { n, of: selected_in ? n : source.dataset.n_cases };
}

function requirement(gate: string, holds: boolean, message: string, basis: Basis): Check {
  const check: Check = { gate, level: "requirement", status: holds ? "pass" : "fail", message };
  return restingOn(basis, check, standardsOf({}, "case"));
}
