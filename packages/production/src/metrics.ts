import {
  BRIER_RANGE,
  type ExactSum,
  NLL_RANGE,
  type OpenInterval,
  type ReliabilityBin,
  ratio,
  wilsonInterval,
} from "@decguard/metrics/internal";
import type { Group, Tallies } from "./tallies/log-tally.js";
import { RecordTally, type RecordTallyState } from "./tallies/record-tally.js";

/** What a set of production records shows. What cannot be computed is null. */
export interface ProductionMetrics {
  counts: {
    total: number;
    with_correctness: number;
    with_outcome: number;
    with_action: number;
    with_fallback: number;
    with_latency: number;
    with_cost: number;
  };
  outcomes: Figures<"accuracy" | "error_rate">;
  calibration: Figures<"ece" | "ece_floor" | "brier" | "nll"> & { reliability: ReliabilityBin[] };
  /** `histogram` counts the records in each calibration bin. */
  confidence: Figures<"mean" | "p50" | "p95"> & { histogram: number[] };
  threshold: Figures<"confidence_threshold" | "coverage">;
  routing: Figures<"abstention_rate" | "fallback_rate" | "human_review_rate">;
  latency_ms: Figures<"mean" | "p50" | "p90" | "p95" | "p99" | "max">;
  cost: Figures<"total" | "mean">;
  /** A metric has an interval exactly when it has a value. Only that of latency can be open above. */
  intervals: Partial<Record<MetricName, OpenInterval>>;
}

export type Figures<Name extends string> = Record<Name, number | null>;

/** Each metric that has an interval → the entry of `counts` that tells how many records it rests on. */
export const RECORDS_BEHIND = {
  accuracy: "with_correctness",
  error_rate: "with_correctness",
  ece: "with_correctness",
  brier: "with_outcome",
  nll: "with_outcome",
  threshold_coverage: "total",
  abstention_rate: "with_action",
  fallback_rate: "with_fallback",
  human_review_rate: "with_action",
  latency_p95_ms: "with_latency",
} as const;

export type MetricName = keyof typeof RECORDS_BEHIND;

export interface GroupMetrics {
  key: string;
  value: string;
  metrics: ProductionMetrics;
}

export interface Summary {
  metrics: ProductionMetrics;
  segments: GroupMetrics[];
  windows: GroupMetrics[];
}

export function summarise(tallies: Tallies, confidenceLevel: number): Summary {
  const derive = (state: RecordTallyState) =>
    metricsOf(RecordTally.fromJSON(state), tallies.settings.confidence_threshold, confidenceLevel);
  const ofGroup = ({ key, value, tally }: Group) => ({ key, value, metrics: derive(tally) });
  return {
    metrics: derive(tallies.overall),
    segments: tallies.segments.map(ofGroup),
    windows: tallies.windows.map(ofGroup),
  };
}

function metricsOf(tally: RecordTally, threshold: number | null, level: number): ProductionMetrics {
  const { counts, calibration, brier, nll, confidences, latencies } = tally;
  const rate = (events: number, n: number) => ({ value: ratio(events, n), interval: wilsonInterval(events, n, level) });
  const accuracy = rate(calibration.correct, calibration.n);
  const errors = rate(calibration.n - calibration.correct, calibration.n);
  const coverage = rate(counts.covered, threshold === null ? 0 : counts.total);
  const abstentions = rate(counts.abstained, counts.with_action);
  const fallbacks = rate(counts.fell_back, counts.with_fallback);
  const reviews = rate(counts.human_review, counts.with_action);
  return {
    counts: {
      total: counts.total,
      with_correctness: calibration.n,
      with_outcome: brier.n,
      with_action: counts.with_action,
      with_fallback: counts.with_fallback,
      with_latency: latencies.n,
      with_cost: counts.with_cost,
    },
    outcomes: { accuracy: accuracy.value, error_rate: errors.value },
    calibration: {
      ece: calibration.ece,
      ece_floor: calibration.eceFloor,
      brier: brier.mean,
      nll: nll.mean,
      reliability: calibration.reliability(),
    },
    confidence: {
      mean: meanOf(tally.confidenceSum, counts.total),
      p50: confidences.percentile(0.5),
      p95: confidences.percentile(0.95),
      histogram: tally.bins,
    },
    threshold: { confidence_threshold: threshold, coverage: coverage.value },
    routing: { abstention_rate: abstentions.value, fallback_rate: fallbacks.value, human_review_rate: reviews.value },
    latency_ms: {
      mean: meanOf(tally.latencySum, latencies.n),
      p50: latencies.percentile(0.5),
      p90: latencies.percentile(0.9),
      p95: latencies.percentile(0.95),
      p99: latencies.percentile(0.99),
      max: latencies.max,
    },
    cost: { total: counts.with_cost === 0 ? null : meanOf(tally.cost, 1), mean: meanOf(tally.cost, counts.with_cost) },
    intervals: present<MetricName, OpenInterval>({
      accuracy: accuracy.interval,
      error_rate: errors.interval,
      ece: calibration.interval(level),
      brier: brier.interval(level, BRIER_RANGE),
      nll: nll.interval(level, NLL_RANGE),
      threshold_coverage: coverage.interval,
      abstention_rate: abstentions.interval,
      fallback_rate: fallbacks.interval,
      human_review_rate: reviews.interval,
      latency_p95_ms: latencies.percentileInterval(0.95, level),
    }),
  };
}

export function meanOf(sum: ExactSum, n: number): number | null {
  const mean = n === 0 ? null : sum.dividedBy(n);
  return Number.isFinite(mean) ? mean : null;
}

/** The entries that are not null. */
export function present<Name extends string, Value>(all: Record<Name, Value | null>): Partial<Record<Name, Value>> {
  const kept: Partial<Record<Name, Value>> = {};
  for (const name in all) {
    const value = all[name];
    if (value !== null) kept[name] = value;
  }
  return kept;
}
