import {
  answerForm,
  count,
  decisionType,
  evaluationSchema,
  productionSchema,
  share,
} from "@decguard/contracts/internal";
import { MOST_DROPPED_BITS, type StoredScorecard } from "@decguard/metrics/internal";
import { ACTIONS } from "@decguard/policy/internal";
import type { Baseline, Tallies } from "@decguard/production/internal";
import { z } from "zod";
import { labelledSampleSchema } from "./labelled-sample.js";

// The production package has no zod, which its workers would have to load. `satisfies` ties these to its types.

const exactSum = z.string();
const moments = z.strictObject({ n: count, sum: exactSum, sum_of_squares: exactSum });
const histogram = z.strictObject({
  min: z.number().nullable(),
  max: z.number().nullable(),
  buckets: z.array(z.tuple([z.int(), count])),
});
const bins = evaluationSchema.shape.calibration_bins.unwrap();

const rate = z.strictObject({ events: count, n: count });
const calibration = z.strictObject({
  bins,
  filled: z.array(z.strictObject({ bin: count, count, correct: count, confidence: exactSum, variance: exactSum })),
  squared_gaps: exactSum,
});
const confusion = z.strictObject({
  labels: count,
  cells: z.array(z.strictObject({ expected: count, selected: count, count })),
  unlabeled: z.array(z.tuple([count, count])),
});

const rankings = z.strictObject({
  n: count,
  rankings: z.array(z.strictObject({ dropped_bits: count.max(31), buckets: z.array(z.tuple([count, count, count])) })),
});

const actionOutcomes = z.strictObject({ by_action: z.record(z.enum(ACTIONS), rate) });

const valueCounts = z.strictObject({
  dropped_bits: count.max(MOST_DROPPED_BITS),
  values: z.array(z.union([z.tuple([z.number(), count]), z.tuple([z.number(), count, z.number()])])),
});
const spreads = z.strictObject({
  spreads: z.array(z.strictObject({ name: z.string(), missing: count, numbers: valueCounts, texts: valueCounts })),
});

const tally = z.strictObject({
  counts: z.record(
    z.enum(["total", "covered", "with_action", "abstained", "human_review", "with_fallback", "fell_back", "with_cost"]),
    count,
  ),
  confidence: z.strictObject({ sum: exactSum, bins: z.array(z.tuple([count, count])), histogram }),
  correct: rate.optional(),
  with_outcome: count.optional(),
  calibration,
  brier: moments,
  nll: moments,
  latency_ms: z.strictObject({ sum: exactSum, histogram }),
  cost: exactSum,
  parts: z
    .record(z.string(), z.union([rate, moments, calibration, confusion, rankings, actionOutcomes, spreads]))
    .optional(),
}) satisfies z.ZodType<StoredScorecard>;

const groupSchema = z.strictObject({ key: z.string(), value: z.string(), tally });
const segments = z.array(groupSchema.extend({ selected: z.array(z.tuple([count, count])).optional() }));

const cells = z
  .array(z.tuple([z.int(), count.min(1), count, count, count, count, z.array(count)]))
  .describe(
    "For each window: its number from 1970, its records, those known to be right or wrong, those that are right, the sums of confidence and of its square in millionths, and each answer's position and count.",
  );

export const baselineTalliesSchema = z.strictObject({
  settings: z.strictObject({
    decision: z.strictObject({
      name: z.string(),
      type: decisionType,
      labels: z.array(z.string()),
      threshold: share.optional(),
    }),
    answers: answerForm.optional(),
    calibration_bins: bins,
    confidence_threshold: z.number().nullable().optional(),
  }),
  selected: z.array(count),
  overall: tally,
  timed_out: count.optional(),
  sample: labelledSampleSchema.optional(),
  segments: segments.optional(),
}) satisfies z.ZodType<Baseline>;

export const talliesSchema = baselineTalliesSchema.omit({ timed_out: true, sample: true }).extend({
  settings: baselineTalliesSchema.shape.settings.extend({
    confidence_threshold: z.number().nullable(),
    probability_tolerance: z.number(),
    segments: z.array(z.string()),
    window: productionSchema.shape.window.unwrap().nullable(),
    since: z.iso.datetime().nullable(),
    until: z.iso.datetime().nullable(),
  }),
  left_out: z.record(z.enum(["other_decisions", "before_since", "after_until", "no_timestamp"]), count),
  segments,
  windows: z.array(groupSchema),
  timeline: z.strictObject({ overall: cells, segments: z.array(groupSchema.extend({ tally: cells })) }).optional(),
}) satisfies z.ZodType<Tallies>;
