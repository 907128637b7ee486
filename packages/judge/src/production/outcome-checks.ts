import { type Estimates, type Group, gatesIn, restsOnOutcomes } from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import type { SampleSummary, SegmentDrifts } from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import type { ProductionEvidence } from "../documents/production.js";
import { ofSegment, segmentGatePrefix } from "../gates/by-segment.js";
import { warning, withDoubt } from "../gates/plain-checks.js";
import { baselineDoubt, biasIn, type Doubt, outcomeDoubt, sampleOf, unlabelledIn } from "./outcome-doubts.js";

const subjectsOnOutcomes = (use: "check" | "drift") =>
  gatesIn(use).flatMap(({ metric, subject }) => (restsOnOutcomes(metric) ? subject : []));

/** A production report's checks, held against how its outcomes came about. */
export function withOutcomeChecks(
  checks: readonly Check[],
  evidence: ProductionEvidence,
  segments: readonly Group<Estimates>[],
  compared: SegmentDrifts | null,
): Check[] {
  const changes = subjectsOnOutcomes("drift");
  const today = doubtsOf(outcomeDoubt(evidence), segments, ({ card }) =>
    biasIn(card, "the segment's outcomes", segments.length),
  );
  const past = doubtsOf(evidence.baseline ? baselineDoubt(evidence.baseline.tallies) : undefined, segments, (tally) => {
    const card = compared?.drifts.get(tally)?.past.card;
    return card && biasIn(card, "the segment's outcomes in the baseline", segments.length);
  });
  const ofToday = doubted(checks, [...subjectsOnOutcomes("check"), ...changes], today);
  const sample = sampleOf(evidence);
  return [...doubted(ofToday, [...changes, "estimated_accuracy"], past), ...(sample ? sampleChecks(sample) : [])];
}

type Doubts = (gate: string) => Doubt | undefined;

/** Outcomes can be fair in the whole log and unfair in one segment, which may have reviewers of its own. */
function doubtsOf(
  overall: Doubt | undefined,
  segments: readonly Group<Estimates>[],
  doubtIn: (segment: Estimates) => Doubt | undefined,
): Doubts {
  const byPrefix = new Map(segments.map((group) => [segmentGatePrefix(group), group.tally]));
  const found = new Map<Estimates, Doubt | undefined>();
  return (gate) => {
    const segment = ofSegment(byPrefix, gate);
    if (overall || !segment) return overall;
    if (!found.has(segment)) found.set(segment, doubtIn(segment));
    return found.get(segment);
  };
}

/** No check on one of `subjects` passes under a doubt. The first under each doubt gives its detail. */
function doubted(checks: readonly Check[], subjects: readonly string[], doubtOf: Doubts): Check[] {
  // A metric of one label is written recall[refund].
  const isTouched = ({ metric = "", value }: Check) => value !== null && subjects.includes(metric.replace(/\[.*/s, ""));
  const told = new Set<Doubt>();
  return checks.map((check) => {
    const doubt = isTouched(check) && doubtOf(check.gate);
    if (!doubt) return check;
    const remark = told.has(doubt) ? doubt.headline : `${doubt.headline}: ${doubt.detail}`;
    told.add(doubt);
    return withDoubt(check, remark);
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
  return messages.map((message) => warning("sample", message));
}
