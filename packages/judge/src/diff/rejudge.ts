import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, type LoadedContract } from "@decguard/contracts/internal";
import { gatesIn } from "@decguard/metrics/internal";
import type { DiffEvidence, DiffReport } from "../documents/diff.js";
import { contractInfo, judgedBy } from "../documents/envelope.js";
import { answerGaps, calibrationGaps, editedDatasetGaps } from "../origin/gaps.js";
import type { Part, RejudgeContext } from "../rejudging.js";
import { requireSameDecision } from "../runs/same-decision.js";
import { segmentKeys, thresholdsOf } from "./diff-runs.js";
import { judgeDiff } from "./judge.js";

export function rejudgeDiff({ evidence }: Part<DiffReport>, loaded: LoadedContract, { stamp }: RejudgeContext) {
  return judgeDiff({ ...diffUnder(evidence, loaded), decguard_version: stamp.decguard_version });
}

/** The same comparison under another contract's regression gates, if it would have been measured the same way. */
function diffUnder(diff: DiffEvidence, loaded: LoadedContract): DiffEvidence {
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
