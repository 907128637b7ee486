import { amount, distinct, share } from "@decguard/contracts/internal";
import { z } from "zod";
import { PAIRED_METRICS } from "./statistics/paired-scores.js";

const metric = z.enum(PAIRED_METRICS);

const limits = z.strictObject({
  metric: metric
    .optional()
    .describe("Default: roc_auc if both models give numbers, else accuracy; rmse in a regression."),
  margin: amount
    .optional()
    .describe("How much worse the metric may be, in its unit. Default 1% of the champion's score."),
  guardrails: z
    .union([distinct(metric), z.partialRecord(metric, amount)])
    .optional()
    .describe("More metrics that may not get worse: a list, each with the default margin, or metric → its margin."),
});

/** What a challenger's scores are held to. */
export type ScoreLimits = z.output<typeof limits>;

/** The settings of the checks that compare the model with the one in use. */
export const COMPARISON_SETTINGS = {
  comparison_integrity: z.strictObject({}).describe("Whether the champion's predictions can be compared at all."),
  challenger_performance: limits
    .extend({ superior: z.boolean().default(false).describe("Whether the metric must be shown to be better.") })
    .describe("Whether the model scores worse than the champion."),
  subgroup_regression: limits.describe(
    "Whether it scores worse within a protected group. By default the limits are those of challenger_performance.",
  ),
  fairness_delta: z
    .strictObject({ max_growth: amount.default(0.02).describe("How much a gap between groups may grow.") })
    .describe("Whether a gap between groups is wider than under the champion."),
  decision_churn: z
    .strictObject({ max_share: share.default(0.1).describe("The share of rows that may turn from right to wrong.") })
    .describe("Whether many rows that the champion got right are now wrong."),
  prediction_dislocation: z
    .strictObject({
      min_rise: z
        .number()
        .positive()
        .default(0.25)
        .describe("The rise that counts, as a share of the champion's prediction."),
      max_share: share.default(0.1).describe("The share of predictions that may rise so far."),
    })
    .describe("Whether many predictions are much higher than the champion's."),
};
