import { calibrationsSchema, count, productionSchema } from "@decguard/contracts/internal";
import { z } from "zod";
import { figuresSchema, interval, metric } from "./check.js";
import { contractInfoSchema, stampShape, storedEvaluationSchema, verdictShape } from "./envelope.js";
import { labelledSampleSchema } from "./labelled-sample.js";
import { historyShape } from "./production-history.js";
import { baselineTalliesSchema, talliesSchema } from "./production-tallies.js";
import { storedSettings } from "./settings.js";
import { calibrationMetricsSchema, groupShape, labelFiguresShape } from "./test-metrics.js";
import { caveatsSchema } from "./test-report.js";

const figures = <const Name extends string>(...names: [Name, ...Name[]]) => z.record(z.enum(names), metric);
const intervals = z.partialRecord(z.string(), interval);

const metricsSchema = z.strictObject({
  counts: z.record(
    z.enum(["total", "with_correctness", "with_outcome", "with_action", "with_fallback", "with_latency", "with_cost"]),
    count,
  ),
  outcomes: figures("accuracy", "error_rate"),
  classification: figuresSchema({
    balanced_accuracy: metric,
    macro_f1: metric,
    roc_auc: metric,
    average_precision: metric,
    ordinal_mae: metric,
    quadratic_kappa: metric,
    // These two are there for the whole log.
    per_label: labelFiguresShape.per_label.optional(),
    confusion: labelFiguresShape.confusion.optional(),
  }),
  calibration: calibrationMetricsSchema,
  selective: figuresSchema({ selective_accuracy: metric }),
  confidence: z.strictObject({ mean: metric, p50: metric, p95: metric, histogram: z.array(count) }),
  threshold: figures("confidence_threshold", "coverage"),
  routing: figuresSchema({
    accept_rate: metric,
    abstention_rate: metric,
    fallback_rate: metric,
    human_review_rate: metric,
    accept_error_rate: metric,
  }),
  latency_ms: figures("mean", "p50", "p90", "p95", "p99", "max"),
  cost: figuresSchema({ total: metric, mean: metric }),
  intervals,
});

const driftSchema = figuresSchema({
  confidence_tv_distance: metric,
  confidence_mean_delta: metric,
  label_tv_distance: metric,
  accuracy_drop: metric,
  ece_increase: metric,
  estimated_accuracy: metric,
  /** Of today's records, those in confidence bins where the baseline has no outcome. */
  unestimated_share: metric,
  score_psi: z.number().optional(),
  score_psi_floor: z.number().optional(),
  features: z.array(z.strictObject({ name: z.string(), psi: z.number(), floor: z.number() })).optional(),
  intervals,
});

const groupSchema = z.strictObject({ ...groupShape, metrics: metricsSchema });

/** `baseline` and `drift` are there when the baseline has the segment too. */
const segmentSchema = groupSchema.extend({
  baseline: z.strictObject({ records: count, accuracy: metric, mean_confidence: metric }).optional(),
  drift: driftSchema.optional(),
});

const fileSchema = z.strictObject({
  path: z.string(),
  bytes: count,
  n_records: count,
  fingerprint: z
    .strictObject({ bytes: count, checksums: z.string(), varied: z.boolean(), records: count.optional() })
    .optional(),
});

const badRecordsSchema = z.strictObject({
  count: count.min(1),
  first: z.array(z.strictObject({ path: z.string(), line: count, reason: z.string() })),
});

export const productionEvidenceSchema = z.object({
  check_version: z.literal("1"),
  ...stampShape,
  /** Tallies for `merge`, with no verdict. */
  partial: z.boolean(),
  contract: contractInfoSchema,
  evaluation: storedEvaluationSchema,
  production: storedSettings(productionSchema),
  /** The contract's section. It is for a baseline that is a test report: records are never calibrated again. */
  calibration: storedSettings(calibrationsSchema).optional(),
  dataset: z.strictObject({
    files: z.array(fileSchema),
    skipped_files: z.array(z.string()),
    unread_files: z.array(z.string()).optional(),
    bytes: count,
    n_records: count,
    bad_records: badRecordsSchema.optional(),
  }),
  outcome_join: z
    .strictObject({
      paths: z.array(z.string()),
      n_joined: count,
      n_outcomes: count.nullable(),
      n_unmatched: count.nullable(),
      sample: labelledSampleSchema.optional(),
    })
    .nullable(),
  baseline: z
    .strictObject({
      path: z.string().nullable(),
      kind: z.enum(["records", "production_report", "test_report"]),
      tallies: baselineTalliesSchema,
      /** Files in its folder that were passed over and may hold records, if there are any. */
      unread_files: z.array(z.string()).optional(),
      bad_records: badRecordsSchema.optional(),
      // These are a test report's.
      ...caveatsSchema.shape,
    })
    .nullable(),
  tallies: talliesSchema,
});

export const productionReportSchema = productionEvidenceSchema
  .extend({
    ...verdictShape,
    metrics: metricsSchema,
    drift: driftSchema.nullable(),
    segments: z.array(segmentSchema),
    windows: z.array(groupSchema),
    ...historyShape,
  })
  .strict();

export type ProductionEvidence = z.output<typeof productionEvidenceSchema>;
export type ProductionReport = z.output<typeof productionReportSchema>;
