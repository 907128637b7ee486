import { callErrorSchema } from "@decguard/backends/internal";
import { count, evaluationSchema, inputSchema, regressionSchema, textMap } from "@decguard/contracts/internal";
import { z } from "zod";
import { basisSchema, interval, metric } from "./check.js";
import { contractInfoSchema, stampShape, verdictShape } from "./envelope.js";
import { gapSchema, marginsSchema, originSchema } from "./origin.js";
import { storedSettings } from "./settings.js";
import { groupShape } from "./test-metrics.js";
import { provenanceSchema } from "./test-report.js";

/** `delta` is candidate − baseline, and `interval` is its paired interval. */
const change = z.strictObject({
  baseline: metric,
  candidate: metric,
  delta: metric,
  interval: interval.nullable(),
  /** Among the matched cases. A diff from 0.1.0 has none. */
  basis: basisSchema.optional(),
});

/** By the metric's name. Every diff has these, and a diff has the others if its release measured them. */
export const diffMetricsSchema = z
  .object({
    accuracy: change,
    macro_f1: change,
    ece: change,
    brier: change,
    nll: change,
    error_rate: change,
    latency_p95_ms: change,
  })
  .catchall(change);

const side = z.strictObject({
  selected: z.string().nullable(),
  confidence: metric,
  error: callErrorSchema.nullable(),
});

/** Both values are null where the reports show only that they differ. */
const differenceSchema = z.strictObject({
  what: z.string(),
  baseline: z.string().nullable(),
  candidate: z.string().nullable(),
});

/** The figures of one set of cases in two runs. */
const comparisonSchema = z.strictObject({
  counts: z.strictObject({
    matched: count,
    /** Matched and decided by both. */
    compared: count,
    /** Compared and labelled. */
    scored: count,
    only_in_baseline: count,
    only_in_candidate: count,
    /** Left out, because the input differs. Absent when there is none. */
    edited: count.optional(),
    /** Left out, because they expect a label that only one run has. Absent when there is none. */
    other_label: count.optional(),
    relabeled: count,
    flipped: count,
    newly_wrong: count,
    newly_correct: count,
    newly_errored: count,
    recovered: count,
    still_errored: count,
  }),
  shift: z.strictObject({
    answer_flip_rate: metric,
    mean_tv_distance: metric,
    max_tv_distance: metric,
    mean_js_divergence: metric,
    mean_confidence_shift: metric,
    mean_confidence_delta: metric,
  }),
  metrics: diffMetricsSchema,
  /** Label → the change in each metric that has a value for every label. */
  per_label: textMap(z.record(z.string(), change)).default({}),
  mcnemar_p: metric,
  segments: z.array(z.strictObject({ ...groupShape, size: count, scored: count, accuracy: change })),
});

export const diffEvidenceSchema = z.object({
  diff_version: z.literal("1"),
  ...stampShape,
  baseline: provenanceSchema,
  /** A later contract is held against the candidate alone, since the baseline is another model by design. */
  candidate: provenanceSchema.extend({ origin: originSchema.optional(), margins: marginsSchema.optional() }),
  gaps: z.array(gapSchema).optional(),
  same_dataset: z.boolean(),
  /** The contract whose gates were applied, if any. */
  contract: contractInfoSchema.nullable(),
  evaluation: storedSettings(
    evaluationSchema.pick({
      calibration_bins: true,
      confidence_threshold: true,
      confidence_level: true,
      min_evidence: true,
      on_uncertain: true,
    }),
  ),
  regression: storedSettings(regressionSchema),
  /** What differs between the runs, as far as both reports say. A diff from 0.1.0 has none. */
  differences: z.array(differenceSchema).optional(),
  ...comparisonSchema.shape,
  /** The same figures with the cases that were left out put back, each run scored by its own label. */
  with_left_out: comparisonSchema.optional(),
  changes: z.array(
    z.strictObject({
      case_id: z.string(),
      kind: z.enum(["newly_wrong", "newly_correct", "flipped", "newly_errored", "recovered"]),
      input: inputSchema,
      expected: z.string().nullable(),
      baseline: side,
      candidate: side,
      /** Segment key → the group that the case counts in. Absent when there is no key, and in a diff from 0.1.0. */
      segments: textMap(z.string()).optional(),
    }),
  ),
  /** An audit of either run found personal data, so views mask it. */
  personal_data: z.boolean(),
});

export const diffSchema = diffEvidenceSchema.extend(verdictShape).strict();

export type DiffEvidence = z.output<typeof diffEvidenceSchema>;
export type DiffReport = z.output<typeof diffSchema>;
export type MetricChange = z.output<typeof change>;
export type Comparison = z.output<typeof comparisonSchema>;
export type RunDifference = z.output<typeof differenceSchema>;

/** The cases whose id both runs have, and that could not be compared. */
export function leftOutOf({ edited = 0, other_label = 0 }: Comparison["counts"]): number {
  return edited + other_label;
}
