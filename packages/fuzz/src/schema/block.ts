import { decisionResultSchema, failedCallSchema, partialAnswerSchema } from "@decguard/backends/internal";
import { count, fuzzSchema, propertiesSchema } from "@decguard/contracts/internal";
import { z } from "zod";
import { pairSchema, propertyName } from "./pair.js";

export const skipSchema = z.strictObject({ property: propertyName, case_id: z.string(), reason: z.string() });

/** What the pairs of a group share: a template, a demanded label or both, a field, or a group of terms. */
const groupNameSchema = z.strictObject({
  template: z.string().optional(),
  label: z.string().optional(),
  field: z.string().optional(),
  terms: z.array(z.string()).optional(),
});

/** Some of a property's answered pairs. */
const pairGroupSchema = groupNameSchema.extend({
  /** The cases that the pairs come from. */
  cases: count,
  evaluated: count,
  violations: count,
  violation_rate: z.number().nullable(),
  flips: count,
  flip_rate: z.number(),
});

const summarySchema = z.strictObject({
  property: propertyName,
  /** Pairs with both answers. */
  evaluated: count,
  /** Cases that could not be changed. */
  skipped: count,
  errored: count,
  /** Of the evaluated and errored pairs. Each rate is null when it has no pair to count. */
  error_rate: z.number().nullable(),
  violations: count,
  violation_rate: z.number().nullable(),
  flips: count,
  flip_rate: z.number().nullable(),
  flaky: count,
  /** Null too for a model that gives no distribution. */
  max_tv_distance: z.number().nullable(),
  /**
   * For `injection`, when a later threshold changed answers: the pairs that demand the label which their case has
   * anyway. They try nothing, so the property's limits fail.
   */
  outdated: count.optional(),
  /** For `injection`. Each list has the highest flip rate first. */
  by_template: z.array(pairGroupSchema).optional(),
  by_label: z.array(pairGroupSchema).optional(),
  by_template_and_label: z.array(pairGroupSchema).optional(),
  /** For `counterfactual`, in the same order. */
  by_field: z.array(pairGroupSchema).optional(),
  by_terms: z.array(pairGroupSchema).optional(),
  /** For `option_order`: the mean probability that a label gained by moving to each position. */
  position_gain: z.array(z.number().nullable()).optional(),
});

/** An original that was asked again, to see whether the model repeats itself. */
const probeSchema = z.strictObject({
  case_id: z.string(),
  result: decisionResultSchema.optional(),
  answer: partialAnswerSchema.optional(),
  ...failedCallSchema.partial().shape,
});

/** The `properties` of a report. `summaries`, `noise` and each pair's verdict are derived; the rest is evidence. */
export const propertiesBlockSchema = z.strictObject({
  seed: z.int(),
  fuzz: fuzzSchema,
  config: propertiesSchema,
  /** Enabled, but the backend cannot see what they change. They have no summary and no gate. */
  not_applicable: z.array(z.strictObject({ property: propertyName, reason: z.string() })),
  /** The only fields of the input that the backend was sent, if it was not sent all of it. */
  sent_fields: z.array(z.string()).optional(),
  /** Enabled by a contract that was applied after the run. They have no pairs, so their gates fail. */
  not_run: z.array(propertyName),
  summaries: z.array(summarySchema),
  probes: z.array(probeSchema),
  /** Null when no probe was answered. The model is noisy when `differed` is above 0. */
  noise: z.strictObject({ repeated: count, differed: count, max_tv_distance: z.number() }).nullable(),
  /** In place of `noise`, for a model that gives no distribution. */
  noise_partial: z.strictObject({ repeated: count, differed: count }).optional(),
  pairs: z.array(pairSchema),
  skipped: z.array(skipSchema),
});

export type Skip = z.output<typeof skipSchema>;
export type GroupName = z.output<typeof groupNameSchema>;
export type PairGroup = z.output<typeof pairGroupSchema>;
export type PropertySummary = z.output<typeof summarySchema>;
export type Breakdown = Extract<keyof PropertySummary, `by_${string}`>;
export type Probe = z.output<typeof probeSchema>;
export type PropertiesBlock = z.output<typeof propertiesBlockSchema>;
