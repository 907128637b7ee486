import { answerOf } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import { answerShortfall, notALabel } from "@decguard/contracts/internal";
import { certifyThreshold } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import { envelope, type Stamp } from "../documents/envelope.js";
import { provenanceOf, type Run } from "../documents/test-report.js";
import type { ThresholdEvidence, ThresholdReport } from "../documents/threshold.js";
import { counted, figure, percent, whole } from "../figures.js";
import { restingOn, standardsOf } from "../gates/basis.js";
import { mixedModelsOf, servedModelChecks } from "../gates/served-model.js";

export function certifyRun(
  run: Run,
  options: { stamp: Stamp; maxError: number; confidenceLevel?: number; selectedIn?: readonly string[] },
): ThresholdReport {
  const { contract, evaluation, backend, results } = run.report;
  const shortfall = answerShortfall("confidence", backend, "the report's backend");
  if (shortfall) throw new DecGuardError("report", `a threshold ${shortfall}`);
  const { maxError, confidenceLevel = evaluation.confidence_level, selectedIn = [] } = options;
  const stranger = selectedIn.find((label) => !contract.labels.includes(label));
  if (stranger !== undefined) throw new DecGuardError("usage", notALabel(stranger, contract.labels));
  const labelled = results.flatMap((row) => {
    const { selected, confidence = null } = answerOf(row) ?? {};
    if (selected === undefined || confidence === null || row.expected === null) return [];
    return { selected, confidence, correct: selected === row.expected };
  });
  if (labelled.length === 0) {
    throw new DecGuardError(
      "report",
      "a threshold takes decided cases with an expected label, and the report has none",
    );
  }

  const cases = labelled.filter(({ selected }) => selectedIn.length === 0 || selectedIn.includes(selected));
  const { curve, reason } = certifyThreshold(cases, { maxError, confidenceLevel });
  return judgeThreshold({
    threshold_version: "1",
    ...options.stamp,
    source: { ...provenanceOf(run), ...mixedModelsOf(run.report) },
    max_error: maxError,
    confidence_level: confidenceLevel,
    selected_in: selectedIn.length > 0 ? [...new Set(selectedIn)] : null,
    n_cases: cases.length,
    reason,
    curve,
  });
}

const NOTHING_ACCEPTED = { threshold: null, coverage: 0, accepted: 0, errors: 0, error_upper_bound: null };

export function judgeThreshold(evidence: ThresholdEvidence): ThresholdReport {
  const { threshold_version, ...rest } = evidence;
  const lowest = evidence.curve.findLast((point) => point.certified);
  const target = percent(evidence.max_error);
  // Under `selected_in`, the cases with other answers are no part of the question.
  const { n_cases: n, selected_in, source } = evidence;
  const basis = { n, of: selected_in ? n : source.dataset.n_cases };
  const check: Check = {
    gate: "max_error",
    level: "requirement",
    status: lowest ? "pass" : "fail",
    message: lowest
      ? `answers with a confidence of ${figure(lowest.threshold)} or more are wrong at most ${target} of the time`
      : `no threshold can be certified for an error of ${target}: ${whyNot(evidence)}`,
  };
  const { threshold, coverage, accepted, errors, error_upper_bound } = lowest ?? NOTHING_ACCEPTED;
  const found = { threshold, coverage, accepted, errors, error_upper_bound };
  return {
    threshold_version,
    ...envelope(evidence, [restingOn(basis, check, standardsOf({}, "case")), ...servedModelChecks(source)]),
    ...found,
    ...rest,
  };
}

function whyNot({ reason, n_cases }: ThresholdEvidence): string {
  if (reason?.kind === "too_often_wrong") {
    return `the model is too often wrong, ${percent(reason.lowest_error_rate)} of the time at the best threshold that accepts enough cases to judge`;
  }
  const enough = reason ? `; about ${whole(Number(reason.cases_needed.toPrecision(2)))} would do` : "";
  return `too few cases, with ${counted(n_cases, "labelled answer")}${enough}`;
}
