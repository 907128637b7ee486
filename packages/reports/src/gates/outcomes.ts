import { gatesIn, restsOnOutcomes } from "@decguard/metrics/internal";
import type { SampleSummary } from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import type { ProductionEvidence } from "../documents/production.js";
import { counted } from "../figures.js";
import { baselineDoubt, type Doubt, outcomeDoubt, sampleOf, unlabelledIn } from "../judge/outcome-doubts.js";

const subjectsOnOutcomes = (use: "check" | "drift") =>
  gatesIn(use).flatMap(({ metric, subject }) => (restsOnOutcomes(metric) ? subject : []));

/** A production report's checks, held against how its outcomes came about. */
export function withOutcomeChecks(checks: readonly Check[], evidence: ProductionEvidence): Check[] {
  const changes = subjectsOnOutcomes("drift");
  const ofToday = doubted(checks, [...subjectsOnOutcomes("check"), ...changes], outcomeDoubt(evidence));
  const doubtOfPast = evidence.baseline ? baselineDoubt(evidence.baseline.tallies) : undefined;
  const sample = sampleOf(evidence);
  return [
    ...doubted(ofToday, [...changes, "estimated_accuracy"], doubtOfPast),
    ...(sample ? sampleChecks(sample) : []),
  ];
}

/** No check on one of `subjects` passes under a doubt. The first of them gives its detail. */
function doubted(checks: readonly Check[], subjects: readonly string[], doubt: Doubt | undefined): Check[] {
  if (!doubt) return [...checks];
  // A metric of one label is written recall[refund].
  const isTouched = ({ metric = "", value }: Check) => value !== null && subjects.includes(metric.replace(/\[.*/s, ""));
  const first = checks.find(isTouched);
  return checks.map((check) => {
    if (!isTouched(check)) return check;
    const message = `${check.message}; ${doubt.headline}${check === first ? `: ${doubt.detail}` : ""}`;
    return { ...check, status: check.status === "pass" ? "warn" : check.status, message };
  });
}

function sampleChecks(sample: SampleSummary): Check[] {
  const { ambiguous } = sample;
  const unlabelled = unlabelledIn(sample);
  const messages: string[] = [];
  if (unlabelled) {
    messages.push(`${unlabelled}; the figures take them to be like the labelled ones of about their confidence`);
  }
  if (ambiguous > 0) {
    const finding = `the log has different answers under ${counted(ambiguous, "id")} of the sample`;
    messages.push(`${finding}, and the least confident one got the label; log an id that is unique`);
  }
  return messages.map((message) => ({ gate: "sample", level: "warning", status: "warn", message }));
}
