import type { Answering, Evaluation, Gates, PolicyTable, SegmentGates } from "@decguard/contracts/internal";
import { CATALOGUE, type CatalogueGate, type Estimates, type GateKinds, type Group } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import { gateShortfall, policyChecks, policyShortfall, readsRoutes } from "../gates/answer-shortfall.js";
import { standardsOf } from "../gates/basis.js";
import type { OwnGate, Reader } from "../gates/gate-table.js";
import { LACKING } from "../gates/lacking.js";
import { type Gating, overallChecks, type Segmented, segmentChecks } from "../gates/scorecard-gates.js";
import { weakestSegmentChecks } from "../gates/weakest-segment.js";
import type { Measured } from "./measure.js";

export interface GoldenSettings {
  contract: { labels: readonly string[] };
  backend: Answering;
  policy: PolicyTable | null;
  evaluation: Evaluation;
  requirements: Gates;
  warnings: Gates;
  segment_requirements: SegmentGates;
  segment_warnings: SegmentGates;
}

/** As much of a measured run as the gates read. */
interface Judged extends Pick<Measured, "overall" | "segments"> {
  metrics: { counts: { errors_by_kind: Record<string, number> } };
}

export function goldenChecks({ overall, segments, metrics }: Judged, settings: GoldenSettings): Check[] {
  const { contract, evaluation, requirements, warnings, segment_requirements, segment_warnings } = settings;
  const errorKinds = Object.entries(metrics.counts.errors_by_kind).map(([kind, count]) => `${count} ${kind}`);
  const { backend, policy } = settings;
  const shortfallOf = ({ gate, metric }: CatalogueGate) =>
    readsRoutes(metric.needs)
      ? policyShortfall(policy, backend)
      : gateShortfall(gate, "test", { "the backend": backend });
  const readerOf =
    (estimates: Estimates): Reader =>
    (gate, label) => {
      const { metric } = gate;
      const { otherwise, rows } = metric.needs;
      const isLabelled = estimates.of(CATALOGUE.accuracy).basis.n > 0;
      return {
        ...estimates.of(metric, label),
        lacking: shortfallOf(gate) ?? (otherwise && isLabelled ? otherwise : LACKING[rows].test),
        advice: metric === CATALOGUE.error_rate && estimates === overall ? errorKinds.join(", ") : undefined,
      };
    };
  const gating: Gating = { use: "test", labels: contract.labels, standards: standardsOf(evaluation, "case"), readerOf };
  const segmented: Segmented = {
    keys: evaluation.segment_by,
    groups: segments,
    minSize: evaluation.min_segment_size,
    shortfallOf,
    having: ({ subject }) => ` behind ${subject}`,
  };
  const own: Record<Exclude<keyof Gates, keyof GateKinds<"test">>, OwnGate> = {
    min_segment_accuracy: {
      after: "min_selective_accuracy",
      check: (limit) =>
        weakestSegmentChecks(
          limit,
          {
            keys: evaluation.segment_by,
            segments: segments.map(withAccuracy),
            minSize: evaluation.min_segment_size,
            metric: "accuracy",
          },
          ({ accuracy }) => accuracy,
        ),
    },
  };
  return [
    ...overallChecks(overall, { requirement: requirements, warning: warnings }, gating, own),
    ...segmentChecks(segmented, { requirement: segment_requirements, warning: segment_warnings }, gating),
    ...policyChecks(policy, backend),
  ];
}

function withAccuracy({ key, value, tally }: Group<Estimates>) {
  const accuracy = tally.of(CATALOGUE.accuracy);
  return { key, value, size: tally.rows, scored: accuracy.basis.n, mostScored: accuracy.forecast?.total, accuracy };
}
