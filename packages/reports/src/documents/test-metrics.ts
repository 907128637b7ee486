import { count, textMap } from "@decguard/contracts/internal";
import { ACTIONS } from "@decguard/policy/internal";
import { z } from "zod";
import { figuresSchema, interval, metric } from "./check.js";

export const reliabilitySchema = z.array(
  z.strictObject({ lower: z.number(), upper: z.number(), count, mean_confidence: metric, accuracy: metric }),
);

/** What cannot be computed is null. */
export const testMetricsSchema = z.strictObject({
  counts: z.strictObject({
    total: count,
    decided: count,
    errored: count,
    /** Cases with an expected label, decided or not. */
    labeled: count,
    error_rate: metric,
    errors_by_kind: z.record(z.string(), count),
  }),
  classification: figuresSchema({
    accuracy: metric,
    macro_f1: metric,
    per_label: textMap(z.strictObject({ precision: metric, recall: metric, f1: metric, support: count })),
    confusion: z.array(z.strictObject({ expected: z.string(), selected: z.string(), count })),
    ordinal_mae: metric,
    quadratic_kappa: metric,
    roc_auc: metric,
  }),
  calibration: figuresSchema({
    ece: metric,
    ece_floor: metric,
    reliability: reliabilitySchema,
    brier: metric,
    nll: metric,
  }),
  selective: figuresSchema({ coverage: metric, abstention_rate: metric, selective_accuracy: metric }),
  latency: z.strictObject({ mean: metric, p50: metric, p90: metric, p95: metric, p99: metric, max: metric }),
  segments: z.array(
    z.strictObject({
      key: z.string(),
      value: z.string(),
      size: count,
      /** The labelled, decided cases behind `accuracy` and `ece`. */
      scored: count,
      accuracy: metric,
      interval: interval.nullable(),
      ece: metric,
    }),
  ),
  routes: z.array(
    z.strictObject({
      route: count,
      action: z.enum(ACTIONS),
      count,
      share: metric,
      scored: count,
      correct: count,
      accuracy: metric,
    }),
  ),
  intervals: z.record(z.string(), interval),
});

export type TestMetrics = z.output<typeof testMetricsSchema>;
