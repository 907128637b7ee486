import { count, textMap } from "@decguard/contracts/internal";
import { ACTIONS } from "@decguard/policy/internal";
import { z } from "zod";
import { figuresSchema, interval, metric } from "./check.js";

export const reliabilitySchema = z.array(
  z.strictObject({ lower: z.number(), upper: z.number(), count, mean_confidence: metric, accuracy: metric }),
);

export const calibrationMetricsSchema = figuresSchema({
  ece: metric,
  ece_floor: metric,
  reliability: reliabilitySchema,
  brier: metric,
  nll: metric,
  positive_ece: metric,
  positive_ece_floor: metric.optional(),
  /** Here `mean_confidence` is the mean P(positive), and `accuracy` the share of positives. */
  positive_reliability: reliabilitySchema.optional(),
});

export const labelFiguresShape = {
  per_label: textMap(z.strictObject({ precision: metric, recall: metric, f1: metric, support: count })),
  confusion: z.array(z.strictObject({ expected: z.string(), selected: z.string(), count })),
};

/** A group of a segment key. It has `spellings` when it joins values that differ only in how they are written. */
export const groupShape = { key: z.string(), value: z.string(), spellings: z.array(z.string()).optional() };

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
    balanced_accuracy: metric,
    average_precision: metric,
    ...labelFiguresShape,
    ordinal_mae: metric,
    quadratic_kappa: metric,
    roc_auc: metric,
  }),
  calibration: calibrationMetricsSchema,
  selective: figuresSchema({ coverage: metric, abstention_rate: metric, selective_accuracy: metric }),
  routing: figuresSchema({
    accept_rate: metric,
    fallback_rate: metric,
    human_review_rate: metric,
    accept_error_rate: metric,
  }),
  cost: figuresSchema({ mean: metric }),
  latency: z.strictObject({ mean: metric, p50: metric, p90: metric, p95: metric, p99: metric, max: metric }),
  segments: z.array(
    z.strictObject({
      ...groupShape,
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

export type LabelFigures = z.output<z.ZodObject<typeof labelFiguresShape>>;
export type TestMetrics = z.output<typeof testMetricsSchema>;
