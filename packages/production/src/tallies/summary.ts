import { groupNames, spellingsByGroup, valueFor } from "@decguard/contracts/internal";
import {
  Breakdown,
  CATALOGUE,
  CONFIDENCE,
  COST,
  calibrationFigures,
  Estimates,
  type Group,
  LATENCY,
  latencyFigures,
  type MetricNameIn,
  type OpenInterval,
  restoreScorecard,
  Scorecard,
  type Scoring,
  type StoredScorecard,
  WITH_OUTCOME,
} from "@decguard/metrics/internal";
import { scoringOf } from "../settings.js";
import type { Tallies } from "./log-tally.js";
import { restoreSegment } from "./segment-tally.js";

/**
 * What a set of production records shows. What cannot be computed is null. The names are written out, and not taken
 * from the catalogue, so that a new metric breaks no program that builds such a value.
 */
export type ProductionMetrics = {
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
  classification: Figures<
    "balanced_accuracy" | "macro_f1" | "roc_auc" | "average_precision" | "ordinal_mae" | "quadratic_kappa"
  >;
  calibration: Figures<"ece" | "positive_ece" | "brier" | "nll"> & ReturnType<typeof calibrationFigures>;
  selective: Figures<"selective_accuracy">;
  /** `histogram` counts the records in each calibration bin. It is empty for a group with too few for its bins. */
  confidence: Figures<"mean" | "p50" | "p95"> & { histogram: number[] };
  threshold: Figures<"confidence_threshold" | "coverage">;
  routing: Figures<"accept_rate" | "abstention_rate" | "fallback_rate" | "human_review_rate" | "accept_error_rate">;
  latency_ms: Figures<"mean" | "p50" | "p90" | "p95" | "p99" | "max">;
  cost: Figures<"total" | "mean">;
  /** A metric has an interval exactly when it has a value. Only that of latency can be open above. */
  intervals: Partial<Record<MetricNameIn<"check">, OpenInterval>>;
};

export type Figures<Name extends string> = Record<Name, number | null>;

/** A log's tallies, read through the catalogue. */
export interface Summary {
  overall: Estimates;
  segments: Group<Estimates>[];
  windows: Group<Estimates>[];
}

export function summarise(tallies: Tallies, confidenceLevel: number): Summary {
  const scoring = scoringOf(tallies.settings);
  const read = (card: Scorecard) => new Estimates(card, confidenceLevel);
  const restored = (group: Group<StoredScorecard>) => ({ ...group, tally: restoreScorecard(group.tally, scoring) });
  const written = tallies.segments.map((group) => restoreSegment(group, scoring));
  const segments = tallies.settings.segments.flatMap((key) =>
    joinSpellings(
      key,
      written.filter((group) => group.key === key),
      scoring,
    ),
  );
  return {
    overall: read(restoreScorecard(tallies.overall, scoring)),
    segments: segments.map((group) => ({ ...group, tally: read(group.tally) })),
    windows: tallies.windows.map(restored).map((group) => ({ ...group, tally: read(group.tally) })),
  };
}

/** Tallies keep each value as it was written, so that any parts can be merged. Only judging joins spellings. */
export function joinSpellings(key: string, written: Group<Scorecard>[], scoring: Scoring): Group<Scorecard>[] {
  const names = groupNames(new Map(written.map(({ value, tally }) => [value, tally.rows])));
  const parts = new Set(written.flatMap(({ tally }) => tally.parts));
  const joined = new Breakdown({ key, create: () => new Scorecard(scoring, parts) });
  for (const { value, tally } of written) joined.tally(valueFor(names, value)).merge(tally);
  return joined.groups(spellingsByGroup(names));
}

/** Up to this many bins, even the smallest group lists them all. */
const FEW_BINS = 20;

/** A segment's or a window's metrics. One with more bins than records lists no empty bin, so a report follows its data. */
export function groupMetrics(estimates: Estimates): ProductionMetrics {
  const metrics = productionMetrics(estimates);
  const { calibration, confidence, counts } = metrics;
  if (confidence.histogram.length <= Math.max(FEW_BINS, counts.total)) return metrics;
  const filled = (bins: typeof calibration.reliability) => bins.filter(({ count }) => count > 0);
  const { reliability, positive_reliability: positive } = calibration;
  return {
    ...metrics,
    calibration: {
      ...calibration,
      reliability: filled(reliability),
      ...(positive && { positive_reliability: filled(positive) }),
    },
    confidence: { ...confidence, histogram: [] },
  };
}

/** What a production report holds under `metrics`. */
export function productionMetrics(estimates: Estimates): ProductionMetrics {
  const { card } = estimates;
  const stored = estimates.stored("check");
  const { amounts: confidences, bins } = card.tally(CONFIDENCE);
  const cost = card.tally(COST);
  const counts = {
    total: card.rows,
    with_correctness: estimates.of(CATALOGUE.accuracy).basis.n,
    with_outcome: estimates.outcomeCard.tally(WITH_OUTCOME).events,
    with_action: estimates.of(CATALOGUE.abstain_rate).basis.n,
    with_fallback: estimates.of(CATALOGUE.fallback_rate).basis.n,
    with_latency: card.tally(LATENCY).n,
    with_cost: cost.n,
  };
  return {
    counts,
    ...stored,
    calibration: { ...stored.calibration, ...calibrationFigures(estimates.outcomeCard) },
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
