import { z } from "zod";
import { amount, share, textMap } from "./values.js";

const perLabel = z.union([share, textMap(share).refine((map) => Object.keys(map).length > 0, "must name a label")]);
const errorRate = share.describe("Highest share of cases without a valid answer.");

export const gatesSchema = z
  .strictObject({
    min_accuracy: share.describe("Lowest share of labelled cases answered correctly."),
    min_macro_f1: share.describe("Lowest mean F1 over the labels."),
    min_precision: perLabel.describe("Lowest precision: one number for every label, or a map by label."),
    min_recall: perLabel.describe("Lowest recall: one number for every label, or a map by label."),
    min_roc_auc: share.describe("For noul: lowest area under the ROC curve."),
    max_ordinal_mae: amount.describe("For score: highest mean distance from the right level."),
    min_quadratic_kappa: z.number().min(-1).max(1).describe("For score: lowest Cohen's kappa with squared weights."),
    max_ece: share.describe("Highest expected calibration error."),
    max_brier: amount.max(2).describe("Highest Brier score, from 0 to 2."),
    max_nll: amount.describe("Highest mean negative log-likelihood."),
    min_coverage: share.describe("Lowest share of answers that reach confidence_threshold."),
    max_abstention_rate: share.describe("Highest share of answers below confidence_threshold."),
    min_selective_accuracy: share.describe("Lowest accuracy among answers that reach confidence_threshold."),
    min_segment_accuracy: share.describe("Lowest accuracy in any segment of evaluation.segment_by."),
    max_accept_error_rate: share.describe("Highest share of wrong answers among those that the policy accepts."),
    max_latency_p95_ms: amount.describe("Highest 95th percentile of latency, in milliseconds."),
    max_error_rate: errorRate,
  })
  .partial();

export const requirementsSchema = gatesSchema.extend({ max_error_rate: errorRate.default(0) });

export type Gates = z.output<typeof gatesSchema>;
