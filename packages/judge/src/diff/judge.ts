import type { DiffEvidence, DiffReport } from "../documents/diff.js";
import { envelope } from "../documents/envelope.js";
import { answerCaveatChecks, replacedTimeoutChecks } from "../gates/caveats.js";
import { gapChecks } from "../origin/gaps.js";
import { regressionChecks } from "./gates.js";
import { leftOutChecks } from "./left-out.js";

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
    ...answerCaveatChecks(baseline, "baseline"),
    ...answerCaveatChecks(candidate, "candidate"),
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
