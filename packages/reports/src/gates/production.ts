import type { Production, ProductionGates, SegmentGates } from "@decguard/contracts/internal";
import { quote } from "@decguard/contracts/internal";
import { holds, type OnUncertain } from "@decguard/metrics/internal";
import {
  type MetricName,
  type ProductionDrift,
  type ProductionMetrics,
  RECORDS_BEHIND,
  type Summary,
} from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import { counted, figure } from "../figures.js";
import { keysWithoutValues } from "../judge/segments.js";
import { eachGate, type Limit, limitCheck } from "./limit-check.js";

const METRIC_GATES: Record<keyof SegmentGates, [MetricName, (metrics: ProductionMetrics) => number | null]> = {
  min_accuracy: ["accuracy", (m) => m.outcomes.accuracy],
  max_error_rate: ["error_rate", (m) => m.outcomes.error_rate],
  max_ece: ["ece", (m) => m.calibration.ece],
  max_brier: ["brier", (m) => m.calibration.brier],
  max_nll: ["nll", (m) => m.calibration.nll],
  min_threshold_coverage: ["threshold_coverage", (m) => m.threshold.coverage],
  max_abstention_rate: ["abstention_rate", (m) => m.routing.abstention_rate],
  max_fallback_rate: ["fallback_rate", (m) => m.routing.fallback_rate],
  max_latency_p95_ms: ["latency_p95_ms", (m) => m.latency_ms.p95],
};

const DRIFT_GATES: Record<Exclude<keyof ProductionGates, keyof SegmentGates>, keyof ProductionDrift["intervals"]> = {
  max_accuracy_drop: "accuracy_drop",
  max_ece_increase: "ece_increase",
  max_confidence_tv_distance: "confidence_tv_distance",
  max_label_tv_distance: "label_tv_distance",
  min_estimated_accuracy: "estimated_accuracy",
};

/** What a record must have to count toward a metric. */
const NEEDED = {
  total: "",
  with_correctness: " with an outcome or outcome_correct",
  with_outcome: " with an outcome",
  with_action: " with an action",
  with_fallback: " with an action or fallback",
  with_latency: " with a latency_ms",
};

export const segmentGatePrefix = ({ key, value }: { key: string; value: string }) => `segment[${key}=${value}].`;

export function productionChecks(
  { metrics, segments }: Summary,
  drift: ProductionDrift | null,
  settings: Production,
  onUncertain: OnUncertain,
): Check[] {
  const overall = { requirement: settings.requirements, warning: settings.warnings };
  const bySegment = { requirement: settings.segment_requirements, warning: settings.segment_warnings };
  const gatesSegments = Object.keys({ ...bySegment.requirement, ...bySegment.warning }).length > 0;
  return [
    // A misspelt key puts every record in one group, and that group passing would say nothing about segments.
    ...(gatesSegments ? keysWithoutValues(settings.segments, segments) : []).map(
      (key): Check => ({
        gate: `segment[${key}]`,
        level: "warning",
        status: "warn",
        message: `no record has ${quote(key)}`,
      }),
    ),
    ...eachGate(METRIC_GATES, overall, (gate, threshold: number, level) =>
      metricCheck({ gate, level, threshold, onUncertain }, METRIC_GATES[gate], metrics),
    ),
    ...eachGate(DRIFT_GATES, overall, (gate, threshold: number, level) => {
      const metric = DRIFT_GATES[gate];
      const lacking = drift ? "it takes records with outcomes" : "there is no baseline; pass --baseline";
      const reading = { metric, value: drift?.[metric] ?? null, interval: drift?.intervals[metric], lacking };
      return limitCheck({ gate, level, threshold, onUncertain }, reading);
    }),
    ...eachGate(METRIC_GATES, bySegment, (gate, threshold: number, level) => {
      const [metric] = METRIC_GATES[gate];
      const behind = RECORDS_BEHIND[metric];
      const limit = (prefix: string) => ({ gate: prefix + gate, level, threshold, onUncertain });
      const gated = segments.filter(({ metrics }) => metrics.counts[behind] >= settings.min_segment_size);
      const lacking = `no group has ${counted(settings.min_segment_size, "record")}${NEEDED[behind]}`;
      if (gated.length === 0) return limitCheck(limit("segment[*]."), { metric, value: null, lacking });
      return gated.map((group) => metricCheck(limit(segmentGatePrefix(group)), METRIC_GATES[gate], group.metrics));
    }),
  ];
}

function metricCheck(
  limit: Limit,
  [metric, read]: (typeof METRIC_GATES)["max_ece"],
  metrics: ProductionMetrics,
): Check {
  const value = read(metrics);
  const behind = RECORDS_BEHIND[metric];
  const floor = metrics.calibration.ece_floor;
  const floorExplains = metric === "ece" && value !== null && holds(value - (floor ?? 0), "<=", limit.threshold);
  return limitCheck(limit, {
    metric,
    value,
    interval: metrics.intervals[metric],
    lacking: `there is no record${NEEDED[behind]}`,
    advice: floorExplains
      ? `chance alone gives an ECE floor of ${figure(floor)} on ${counted(metrics.counts[behind], "record")}`
      : undefined,
  });
}
