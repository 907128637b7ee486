import type { Evaluation, Gates } from "@decguard/contracts/internal";
import { CATALOGUE, type GateKinds } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import type { Measured } from "../judge/measure.js";
import { checkGates, gateTable, type OwnGate, type Reader } from "./gate-table.js";
import { LACKING } from "./lacking.js";
import { segmentCheck } from "./segment-check.js";

interface Settings {
  contract: { labels: readonly string[] };
  evaluation: Evaluation;
  requirements: Gates;
  warnings: Gates;
}

export function goldenChecks({ overall, metrics }: Measured, settings: Settings): Check[] {
  const { contract, evaluation, requirements, warnings } = settings;
  const errorKinds = Object.entries(metrics.counts.errors_by_kind).map(([kind, count]) => `${count} ${kind}`);
  const read: Reader = ({ metric }, label) => ({
    ...overall.of(metric, label),
    lacking: metric.needs.otherwise ?? LACKING[metric.needs.rows].test,
    advice: metric === CATALOGUE.error_rate ? errorKinds.join(", ") : undefined,
  });
  const own: Record<Exclude<keyof Gates, keyof GateKinds<"test">>, OwnGate> = {
    min_segment_accuracy: {
      after: "min_selective_accuracy",
      check: (limit) =>
        segmentCheck(
          limit,
          { segments: metrics.segments, minSize: evaluation.min_segment_size, metric: "accuracy" },
          ({ accuracy, interval }) => ({ value: accuracy, interval }),
        ),
    },
  };
  const table = gateTable("test", contract.labels, read, own);
  return checkGates(table, { requirement: requirements, warning: warnings }, evaluation.on_uncertain);
}
