import { DecGuardError } from "@decguard/contracts";
import {
  type Answering,
  canonicalJson,
  givesAtLeast,
  type LoadedContract,
  regressionSchema,
  type Selection,
} from "@decguard/contracts/internal";
import { gatesIn } from "@decguard/metrics/internal";
import type { DiffEvidence, DiffReport } from "../documents/diff.js";
import { contractInfo, envelope, judgedBy, type Stamp } from "../documents/envelope.js";
import { provenanceOf, type Run } from "../documents/test-report.js";
import { replacedTimeoutChecks } from "../gates/replaced-timeouts.js";
import { answerGaps, calibrationGaps, editedDatasetGaps, gapChecks } from "../origin/gaps.js";
import { marginsOf } from "../origin/margins.js";
import { recoverOrigin } from "../origin/recover.js";
import { mixedModelsOf, servedModelChecks } from "../runs/caveats.js";
import { holdsPersonalData } from "../runs/personal-data.js";
import { requireSameDecision } from "../runs/same-decision.js";
import { caseScorer, scoringOfRun } from "../runs/scored-cases.js";
import { underSelection } from "../runs/under-selection.js";
import { changesAmong, compareMatches } from "./compare-matches.js";
import { regressionChecks } from "./gates.js";
import { leftOutChecks } from "./left-out.js";
import { matchCases } from "./match-cases.js";
import { jointLabels, overAllLabels } from "./other-labels.js";
import { runDifferences } from "./run-differences.js";

export function judgeDiff(evidence: DiffEvidence): DiffReport {
  const { diff_version, baseline, candidate, same_dataset, contract, evaluation, regression, personal_data } = evidence;
  const { counts, shift, metrics, per_label, mcnemar_p, segments, changes, gaps = [] } = evidence;
  const { differences, with_left_out } = evidence;
  const gated = regressionChecks(evidence);
  const checks = [
    ...gated,
    ...leftOutChecks(evidence, gated),
    ...replacedTimeoutChecks(candidate, gated),
    ...gapChecks(gaps),
    ...servedModelChecks(baseline, "baseline"),
    ...servedModelChecks(candidate, "candidate"),
  ];
  return {
    diff_version,
    ...envelope(evidence, checks),
    baseline,
    candidate,
    ...(gaps.length > 0 && { gaps }),
    same_dataset,
    contract,
    evaluation,
    regression,
    personal_data,
    ...(differences && { differences }),
    counts,
    shift,
    metrics,
    per_label,
    mcnemar_p,
    segments,
    ...(with_left_out && { with_left_out }),
    changes,
  };
}

/** Compares two runs case by case. Without a contract, only the implicit gate on errors applies. */
export function diffRuns(
  baseline: Run,
  candidate: Run,
  options: { stamp: Stamp; loaded?: LoadedContract; segmentBy?: readonly string[] },
): DiffReport {
  const { loaded } = options;
  const old = baseline.report;
  const { contract, results, dataset } = candidate.report;
  const labels = jointLabels(old.contract, contract);
  if (loaded) requireSameDecision(loaded.decision, contract, "the contract and the candidate", { anyOrder: true });

  const { calibration_bins, confidence_threshold, confidence_level, min_evidence, on_uncertain, segment_by } = (
    loaded?.contract ?? candidate.report
  ).evaluation;
  const gates = loaded?.contract.regression ?? regressionSchema.parse({});
  // The flag adds to the contract's keys: replacing them would take a gated segment out of sight.
  const keys = [...segmentKeys(gates, { segment_by }), ...(options.segmentBy ?? [])];
  const regression = { ...gates, segment_by: [...new Set(keys)] };
  const evaluation = { calibration_bins, confidence_threshold, confidence_level, min_evidence, on_uncertain };

  // A change of policy is part of what is compared, so each run is routed by its own if it had one.
  // A calibration belongs to one model, so each run keeps its own in any case.
  const givenPolicy = loaded?.contract.policy ?? null;
  const cuts = thresholdsOf({ baseline: old, candidate: candidate.report }, loaded?.decision);
  const { matches, edited, otherLabel } = matchCases(
    overAllLabels(
      underSelection(old, { ...old.contract, threshold: cuts.baseline }).results,
      old.contract.labels,
      labels,
    ),
    overAllLabels(
      underSelection(candidate.report, { ...contract, threshold: cuts.candidate }).results,
      contract.labels,
      labels,
    ),
    labels.shared,
  );
  const leftOut = [...edited, ...otherLabel].map((pair) => ({ ...pair, relabeled: false }));
  const sharedIds = matches.length + leftOut.length;
  const comparing = {
    labels,
    scoring: scoringOfRun({ type: contract.type, labels: labels.all }, evaluation),
    confidenceLevel: confidence_level,
    segmentBy: regression.segment_by,
    unmatched: { only_in_baseline: old.results.length - sharedIds, only_in_candidate: results.length - sharedIds },
    scoreBefore: caseScorer(labels.all, old.policy ?? givenPolicy),
    scoreAfter: caseScorer(labels.all, candidate.report.policy ?? givenPolicy),
  };
  const comparison = compareMatches(matches, comparing);
  const origin = loaded ? recoverOrigin(candidate.report, loaded) : candidate.report.origin;
  const gathered = {
    ...provenanceOf(candidate),
    ...mixedModelsOf(candidate.report),
    ...(origin && { origin }),
    margins: marginsOf(candidate.report),
  };
  return judgeDiff({
    diff_version: "1",
    ...options.stamp,
    baseline: { ...provenanceOf(baseline), ...mixedModelsOf(old) },
    candidate: gathered,
    gaps: loaded && [...answerGaps(gathered, loaded), ...calibrationGaps(gathered, loaded)],
    same_dataset: old.dataset.hash === dataset.hash,
    contract: loaded ? contractInfo(loaded) : null,
    evaluation,
    regression,
    differences: runDifferences(old, candidate.report),
    ...comparison,
    counts: {
      ...comparison.counts,
      ...(edited.length > 0 && { edited: edited.length }),
      ...(otherLabel.length > 0 && { other_label: otherLabel.length }),
    },
    with_left_out: leftOut.length > 0 ? compareMatches([...matches, ...leftOut], comparing) : undefined,
    changes: changesAmong(matches, regression.segment_by),
    personal_data: holdsPersonalData(old) || holdsPersonalData(candidate.report),
  });
}

type Cut = Pick<Selection, "threshold">;

/**
 * The `decision.threshold` that each run's labels are selected by. Where the runs differ in it, that change is part of
 * what is compared and each keeps its own. Otherwise one that the contract sets applies to both, but for a run
 * without distributions, whose labels are the model's own.
 */
export function thresholdsOf(
  runs: Record<"baseline" | "candidate", { contract: Cut; backend: Answering }>,
  contract?: Cut | null,
) {
  const baseline = runs.baseline.contract.threshold;
  const candidate = runs.candidate.contract.threshold;
  if (baseline !== candidate) return { baseline, candidate };
  const shared = contract?.threshold ?? baseline;
  const cutOf = ({ backend }: { backend: Answering }) => (givesAtLeast(backend, "distribution") ? shared : undefined);
  return { baseline: cutOf(runs.baseline), candidate: cutOf(runs.candidate) };
}

/** The same comparison under another contract's regression gates, if it would have been measured the same way. */
export function diffUnder(diff: DiffEvidence, loaded: LoadedContract): DiffEvidence {
  const { regression, evaluation } = loaded.contract;
  requireSameDecision(loaded.decision, diff.candidate.contract, "the contract and the diff", { anyOrder: true });
  if (canonicalJson(thresholdsOf(diff, loaded.decision)) !== canonicalJson(thresholdsOf(diff, diff.contract))) {
    throw new DecGuardError("report", "the diff was made under another decision.threshold; run decguard diff again");
  }
  const measured = diff.regression.segment_by;
  if (
    evaluation.calibration_bins !== diff.evaluation.calibration_bins ||
    (gatesCoverage(regression) && evaluation.confidence_threshold !== diff.evaluation.confidence_threshold) ||
    evaluation.confidence_level !== diff.evaluation.confidence_level ||
    segmentKeys(regression, evaluation).some((key) => !measured.includes(key))
  ) {
    throw new DecGuardError(
      "report",
      "the diff has other bins, intervals, segments or another confidence threshold than the contract; run decguard diff again",
    );
  }
  const gapsOf = hasOnlyOtherGates(diff, loaded) ? editedDatasetGaps : answerGaps;
  return {
    ...diff,
    contract: diff.contract ? judgedBy(diff.contract, loaded) : contractInfo(loaded),
    gaps: [...gapsOf(diff.candidate, loaded), ...calibrationGaps(diff.candidate, loaded)],
    evaluation: { ...diff.evaluation, min_evidence: evaluation.min_evidence, on_uncertain: evaluation.on_uncertain },
    regression: { ...regression, segment_by: measured },
  };
}

/** For a diff from 0.1.0: whether `loaded` is the contract that it was made with, but for the regression gates. */
function hasOnlyOtherGates({ contract, candidate, regression }: DiffEvidence, loaded: LoadedContract): boolean {
  if (candidate.margins) return false;
  const earlier = [regression, { ...regression, segment_by: loaded.contract.regression.segment_by }, undefined];
  const hashes = [loaded.hash, ...earlier.map((gates) => loaded.hashWith({ regression: gates }))];
  return hashes.includes((contract ?? candidate.contract).hash);
}

function gatesCoverage(regression: DiffEvidence["regression"]): boolean {
  const limits = { ...regression, ...regression.warnings };
  return gatesIn("diff").some(({ gate, metric }) => gate in limits && metric.needs.setting === "confidence_threshold");
}

function segmentKeys(regression: { segment_by: string[] }, evaluation: { segment_by: string[] }): string[] {
  return regression.segment_by.length > 0 ? regression.segment_by : evaluation.segment_by;
}
