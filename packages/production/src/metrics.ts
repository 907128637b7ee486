import {
  CALIBRATION,
  CATALOGUE,
  CONFIDENCE,
  COST,
  Estimates,
  type Group,
  LATENCY,
  latencyFigures,
  type MetricNameIn,
  type OpenInterval,
  type ReliabilityBin,
  restoreScorecard,
  type StoredScorecard,
} from "@decguard/metrics/internal";
import { scoringOf } from "./settings.js";
import type { Tallies } from "./tallies/log-tally.js";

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
  intervals: Partial<Record<MetricNameIn<"check"> | "human_review_rate", OpenInterval>>;
}

export type Figures<Name extends string> = Record<Name, number | null>;

/** A log's tallies, read through the catalogue. */
export interface Summary {
  overall: Estimates;
  segments: Group<Estimates>[];
  windows: Group<Estimates>[];
}

export function summarise(tallies: Tallies, confidenceLevel: number): Summary {
  const scoring = scoringOf(tallies.settings);
  const read = (stored: StoredScorecard) => new Estimates(restoreScorecard(stored, scoring), confidenceLevel);
  const readGroup = (group: Group<StoredScorecard>) => ({ ...group, tally: read(group.tally) });
  return {
    overall: read(tallies.overall),
    segments: tallies.segments.map(readGroup),
    windows: tallies.windows.map(readGroup),
  };
}

/** What a production report holds under `metrics`, for all records or for a group. */
export function productionMetrics(estimates: Estimates): ProductionMetrics {
  const { card } = estimates;
  const stored = estimates.stored("check");
  const calibration = card.tally(CALIBRATION);
  const { amounts: confidences, bins } = card.tally(CONFIDENCE);
  const cost = card.tally(COST);
  const counts = {
    total: card.rows,
    with_correctness: estimates.of(CATALOGUE.accuracy).rows,
    with_outcome: estimates.of(CATALOGUE.brier).rows,
    with_action: estimates.of(CATALOGUE.abstain_rate).rows,
    with_fallback: estimates.of(CATALOGUE.fallback_rate).rows,
    with_latency: card.tally(LATENCY).n,
    with_cost: cost.n,
  };
  return {
    counts,
    ...stored,
    calibration: { ...stored.calibration, ece_floor: calibration.eceFloor, reliability: calibration.reliability() },
    confidence: {
      mean: confidences.mean,
      p50: confidences.percentile(0.5),
      p95: confidences.percentile(0.95),
      histogram: bins,
    },
    threshold: { confidence_threshold: card.scoring.confidenceThreshold, ...stored.threshold },
    latency_ms: latencyFigures(card.tally(LATENCY)),
    cost: { total: cost.sum, mean: cost.mean },
  };
}
