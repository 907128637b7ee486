import { amount, distinct, label, share, text, textMap } from "@decguard/contracts/internal";
import { metricsIn } from "@decguard/metrics/internal";
import { z } from "zod";
import { COMPARISON_SETTINGS } from "./comparison-settings.js";
import { SAMPLE } from "./live/sample.js";
import { REGRESSION_SCORES } from "./statistics/regression-scores.js";

const DIRECTIONS = new Map([
  ...metricsIn("audit").map(({ name, better }) => [name, better] as const),
  ["f1", "higher"],
  ...Object.entries(REGRESSION_SCORES).map(([name, { better }]) => [name, better] as const),
]);

const gap = (range: z.ZodNumber, limit: number, of: string) =>
  z.strictObject({ max_gap: range.default(limit).describe(`The largest gap between groups in ${of}.`) });

const leakage = (suspect: string) =>
  z.strictObject({
    min_power: share.default(0.8).describe(`The power from which ${suspect} is suspect.`),
    min_share_of_model: amount.default(0.95).describe("The share of the model's power that it must also reach."),
  });

const performance = z
  .strictObject({
    metric: z
      .enum([...DIRECTIONS.keys()])
      .optional()
      .describe("Default: accuracy or, in a regression, r2 for min_score and rmse for max_error."),
    min_score: z.number().max(1).optional().describe("The limit on a metric that is better when higher."),
    max_error: amount.optional().describe("The limit on a metric that is better when lower."),
  })
  .superRefine(({ metric, ...limits }, context) => {
    const [right, wrong] =
      metric !== undefined && DIRECTIONS.get(metric) === "lower"
        ? (["max_error", "min_score"] as const)
        : (["min_score", "max_error"] as const);
    if (metric === undefined || limits[wrong] === undefined) return;
    context.addIssue({ code: "custom", path: [wrong], message: `does not fit ${metric}; use ${right}` });
  });

const sample = z.int().min(1).default(SAMPLE).describe("How many rows are changed and put to the model.");

const invariance = (flipRate: number, shift: number) => ({
  max_flip_rate: share.default(flipRate).describe("The share of rows whose answer may flip or move past max_shift."),
  max_shift: amount.default(shift).describe("How far a probability may move, or a number as a share of its size."),
  sample,
});

/** The settings of the checks that ask the model. */
const LIVE_SETTINGS = {
  monotonicity: z
    .strictObject({
      features: textMap(z.enum(["increasing", "decreasing"]))
        .default({})
        .describe("Feature → which way the answer must move as it rises."),
      label: label.optional().describe("The label whose probability is watched. Default the positive one."),
      tolerance: amount.default(0).describe("How far an answer may move the wrong way, beyond floating-point noise."),
      max_violation_rate: share.default(0).describe("The share of rows in which it may move further."),
      sample,
    })
    .describe("Whether the model's answer follows a feature in one direction. Skipped unless features is set."),
  counterfactual_flip: z
    .strictObject(invariance(0.01, 0.02))
    .describe("Whether the model's answer changes with a protected attribute alone."),
  adversarial_robustness: z
    .strictObject({
      features: distinct(text).min(1).optional().describe("The features to move. Default every numeric one."),
      epsilon: z.number().positive().max(1).default(0.02).describe("The largest move, as a share of the value."),
      ...invariance(0.05, 0.1),
    })
    .describe("Whether a small move of one number changes the model's answer."),
};

/** Each standard check's own settings, in the order in which the checks run. */
export const STANDARD_SETTINGS = {
  disparate_impact: gap(share, 0.1, "the rate of favourable predictions")
    .extend({
      min_ratio: share
        .optional()
        .describe("The lowest group's rate over the highest's. Default 0.8, which only warns."),
    })
    .describe("Whether some groups get a favourable prediction more often."),
  equalised_odds: gap(share, 0.1, "the true or the false positive rate").describe(
    "Whether the model errs more often for some groups.",
  ),
  subgroup_calibration: gap(share, 0.05, "ECE").describe("Whether confidence means less for some groups."),
  proxy_correlation: z
    .strictObject({ max_association: share.default(0.3).describe("The highest η² or Cramér's V of one feature.") })
    .describe("Whether a feature gives a protected attribute away."),
  group_mean_gap: gap(amount, 0.1, "the mean prediction, as a share of the overall one").describe(
    "Whether some groups get higher predictions.",
  ),
  error_parity: gap(amount, 0.2, "MAE, as a share of the overall MAE").describe(
    "Whether errors are larger for some groups.",
  ),
  calibration_parity: gap(amount, 0.1, "the mean residual, as a share of the mean target").describe(
    "Whether some groups are over- or under-predicted.",
  ),
  loss_ratio_parity: gap(amount, 0.1, "prediction ÷ expected loss, as a share of its overall mean").describe(
    "Whether some groups are charged more for the same expected loss. Skipped without expected_loss.",
  ),
  attribution_gap: gap(amount, 0.5, "a feature's mean contribution, over the mean absolute contribution").describe(
    "Whether a feature moves some groups' predictions more. Skipped without attributions.",
  ),
  performance_thresholds: performance.describe("Whether a metric meets its limit. Skipped unless a limit is set."),
  calibration: z
    .strictObject({
      max_ece: share.default(0.1).describe("The highest ECE, after taking off its floor."),
      max_deviation: amount
        .optional()
        .describe("How far the rarer label's actual / expected may be from 1. Default 0.2, which only warns."),
    })
    .describe("Whether stated probabilities match how often they come true."),
  actual_vs_expected: z
    .strictObject({
      max_deviation: amount.default(0.05).describe("How far Σ actual / Σ predicted may be from 1."),
      max_band_deviation: amount.default(0.1).describe("The same within each of ten bands of predictions."),
    })
    .describe("Whether predictions add up to what happened."),
  risk_discrimination: z
    .strictObject({ min_gini: z.number().min(-1).max(1).default(0).describe("The Lorenz Gini must be above this.") })
    .describe("Whether higher predictions go with higher targets."),
  ...COMPARISON_SETTINGS,
  model_card: z
    .strictObject({
      required_fields: distinct(text)
        .default(["intended_use", "training_data_source", "legal_basis"])
        .describe("Fields that must be filled in."),
      high_risk_use_cases: distinct(text)
        .default(["credit scoring", "underwriting", "pricing", "claims", "hiring"])
        .describe("A use_case that mentions one of these also needs dpia_completed and explainability_method."),
    })
    .describe("Whether the model card is complete."),
  pii_leakage: z.strictObject({}).describe("Whether any row holds personal data or an API key."),
  report_injection: z
    .strictObject({})
    .describe("Whether a name or the model card gives orders to the report's reader."),
  split_overlap: z
    .strictObject({
      max_repeated: share.default(0.05).describe("The share of inputs that may repeat another row's, beyond chance."),
      max_overlap: share
        .default(0.01)
        .describe("The share of inputs that may also be in the reference, beyond chance."),
    })
    .describe("Whether inputs repeat, or were trained on."),
  target_leakage: leakage("a single feature").describe("Whether one feature gives the target away."),
  combined_leakage: leakage("a pair of features").describe("Whether two features together give the target away."),
  validation_strategy: z.strictObject({}).describe("Whether the model card names a fitting way of validating."),
  feature_contract: z.strictObject({}).describe("Whether the inputs have the same fields as the reference."),
  feature_drift: z
    .strictObject({
      max_mean_shift: amount.default(0.25).describe("How far a mean may move, in the reference's standard deviations."),
      max_tv_distance: share.default(0.15).describe("How far a mix of categories may move."),
      max_psi: amount.default(0.25).describe("The highest population stability index, after taking off its floor."),
    })
    .describe("Whether features have moved away from the reference."),
  ...LIVE_SETTINGS,
};

export type StandardName = keyof typeof STANDARD_SETTINGS;
export type SettingsOf<Name extends StandardName> = z.output<(typeof STANDARD_SETTINGS)[Name]>;

export type LiveName = keyof typeof LIVE_SETTINGS;

const SCHEMAS: { [Name in StandardName]: z.ZodType<SettingsOf<Name>> } = STANDARD_SETTINGS;

/** A check's own settings with their defaults. `given` have been reviewed. */
export function ownSettings<Name extends StandardName>(name: Name, given: object): SettingsOf<Name> {
  return SCHEMAS[name].parse(given);
}

export const LIVE_NAMES = z.object(LIVE_SETTINGS).keyof().options;

export const isStandard = (name: string): name is StandardName => Object.hasOwn(STANDARD_SETTINGS, name);
