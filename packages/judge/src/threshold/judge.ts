import { chosenPoint } from "@decguard/metrics/internal";
import { envelope } from "../documents/envelope.js";
import {
  labelSearches,
  type ThresholdEvidence,
  type ThresholdReport,
  type ThresholdSearch,
} from "../documents/threshold.js";
import { answerCaveatChecks } from "../gates/caveats.js";
import { errorCheck, perLabelChecks, recallChecks } from "./checks.js";

export function judgeThreshold(evidence: ThresholdEvidence): ThresholdReport {
  const { threshold_version, ...rest } = evidence;
  const { checks, ...found } = conclude(evidence);
  return {
    threshold_version,
    ...envelope(evidence, [...checks, ...answerCaveatChecks(evidence.source)]),
    ...found,
    ...rest,
  };
}

function conclude(evidence: ThresholdEvidence) {
  if (evidence.label_searches) return concludeByLabel(evidence);
  if (evidence.recall) {
    const highest = chosenPoint(evidence.curve.find((point) => point.certified));
    return { ...highest, checks: recallChecks(evidence, evidence.recall, highest) };
  }
  const lowest = lowestCertified(evidence);
  return { ...lowest, checks: [errorCheck(evidence, lowest.threshold)] };
}

function concludeByLabel(evidence: ThresholdEvidence) {
  const byLabel = labelSearches(evidence).map(([label, search]) => [label, lowestCertified(search)] as const);
  const points = byLabel.map(([, point]) => point);
  const accepted = points.reduce((sum, point) => sum + point.accepted, 0);
  const bounds = points.flatMap((point) => point.error_upper_bound ?? []);
  return {
    threshold: null,
    coverage: accepted === 0 ? 0 : accepted / evidence.n_cases,
    accepted,
    errors: points.reduce((sum, point) => sum + point.errors, 0),
    error_upper_bound: bounds.length > 0 ? Math.max(...bounds) : null,
    per_label: Object.fromEntries(byLabel),
    checks: perLabelChecks(evidence),
  };
}

function lowestCertified({ curve }: ThresholdSearch) {
  return chosenPoint(curve.findLast((point) => point.certified));
}
