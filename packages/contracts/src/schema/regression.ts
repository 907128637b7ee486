import { z } from "zod";
import { amount, distinct, share, text } from "./values.js";

const errorRateIncrease = share.describe("Highest rise in the share of cases without a valid answer.");

const regressionGates = z
  .strictObject({
    max_answer_flip_rate: share.describe("Highest share of cases whose selected label changed."),
    max_newly_wrong_rate: share.describe("Highest share of labelled cases that were right and are now wrong."),
    max_accuracy_drop: share.describe("Highest fall in accuracy."),
    max_macro_f1_drop: share.describe("Highest fall in macro F1."),
    max_segment_accuracy_drop: share.describe("Highest fall in accuracy in any segment."),
    max_ece_increase: share.describe("Highest rise in expected calibration error."),
    max_brier_increase: amount.describe("Highest rise in Brier score."),
    max_nll_increase: amount.describe("Highest rise in negative log-likelihood."),
    max_mean_tv_distance: share.describe("Highest mean total variation distance between the two answers to a case."),
    max_mean_confidence_shift: share.describe("Highest mean absolute change in confidence."),
    max_latency_p95_increase_ms: amount.describe("Highest rise in the 95th percentile of latency, in milliseconds."),
    max_missing_rate: share.describe("Highest share of the baseline's cases that the candidate lacks."),
    max_error_rate_increase: errorRateIncrease,
  })
  .partial();

export const regressionSchema = regressionGates.extend({
  max_error_rate_increase: errorRateIncrease.default(0),
  segment_by: distinct(text).default([]).describe("Metadata keys to break down by. Default evaluation.segment_by."),
  min_segment_size: z.int().min(1).default(5).describe("A segment with fewer labelled cases is listed, not gated."),
  warnings: regressionGates.prefault({}).describe("The same gates, which warn instead of failing."),
});

export type RegressionGates = z.output<typeof regressionGates>;
export type Regression = z.output<typeof regressionSchema>;
