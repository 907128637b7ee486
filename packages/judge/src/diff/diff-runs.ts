import {
  type Answering,
  givesAtLeast,
  type LoadedContract,
  regressionSchema,
  type Selection,
} from "@decguard/contracts/internal";
import type { DiffReport } from "../documents/diff.js";
import { contractInfo, type Stamp } from "../documents/envelope.js";
import type { Run, TestReport } from "../documents/test-report.js";
import { answerGaps, calibrationGaps } from "../origin/gaps.js";
import { marginsOf } from "../origin/margins.js";
import { recoverOrigin } from "../origin/recover.js";
import { holdsPersonalData } from "../runs/personal-data.js";
import { provenanceOf } from "../runs/provenance.js";
import { requireSameDecision } from "../runs/same-decision.js";
import { caseScorer, scoringOfRun } from "../runs/scored-cases.js";
import { underSelection } from "../runs/under-selection.js";
import { changesAmong, compareMatches } from "./compare-matches.js";
import { judgeDiff } from "./judge.js";
import { matchCases } from "./match-cases.js";
import { jointLabels, overAllLabels } from "./other-labels.js";
import { runDifferences } from "./run-differences.js";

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
  const resultsAt = (run: TestReport, threshold: number | undefined) =>
    overAllLabels(underSelection(run, { ...run.contract, threshold }).results, run.contract.labels, labels);
  const { matches, edited, otherLabel } = matchCases(
    resultsAt(old, cuts.baseline),
    resultsAt(candidate.report, cuts.candidate),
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
    ...(origin && { origin }),
    margins: marginsOf(candidate.report),
  };
  return judgeDiff({
    diff_version: "1",
    ...options.stamp,
    baseline: provenanceOf(baseline),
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

export function segmentKeys(regression: { segment_by: string[] }, evaluation: { segment_by: string[] }): string[] {
  return regression.segment_by.length > 0 ? regression.segment_by : evaluation.segment_by;
}
