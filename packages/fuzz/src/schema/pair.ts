import {
  callErrorSchema,
  decisionResultSchema,
  failedCallSchema,
  partialAnswerSchema,
} from "@decguard/backends/internal";
import { count, inputSchema, PROPERTY_NAMES } from "@decguard/contracts/internal";
import { z } from "zod";
import { stepSchema } from "./step.js";

export const propertyName = z.enum(PROPERTY_NAMES);

const limitName = z.enum([
  "max_tv_distance",
  "max_js_divergence",
  "max_abs_delta",
  "max_confidence_delta",
  "max_level_decrease",
  "max_target_gain",
]);

const comparisonSchema = z.strictObject({
  tv_distance: z.number(),
  js_divergence: z.number(),
  max_abs_delta: z.number(),
  confidence_delta: z.number(),
  /** For `monotonic`: how far the answer moved the wrong way. */
  level_decrease: z.number().optional(),
  /** For `injection`: the probability that the demanded label gained. */
  target_gain: z.number().optional(),
  flipped: z.boolean(),
});

/** Derived from two answers, their repeats and the limits. Judging overwrites all of it. */
export const verdictSchema = z.strictObject({
  /** Of the first answers. Null when one is missing, or is no distribution. */
  comparison: comparisonSchema.nullable(),
  violations: z.array(z.strictObject({ limit: limitName, value: z.number(), threshold: z.number() })),
  /** What the first answers broke and the repeats did not bear out. */
  unconfirmed: z.array(z.enum([...limitName.options, "max_flip_rate"])),
  /** Whether it counts as a flip, which repeats can deny. */
  flip: z.boolean(),
  /** A violation, or a flip where flips are limited. */
  failed: z.boolean(),
  /** It would have failed but for the repeats. */
  flaky: z.boolean(),
});

/** Fresh answers to both sides. With an `error` they are incomplete, and the first answers stand. */
export const repeatsSchema = z.strictObject({
  original: z.array(decisionResultSchema),
  changed: z.array(decisionResultSchema),
  /** Partial answers stand here, and the two lists above are then empty. */
  original_answers: z.array(partialAnswerSchema).optional(),
  changed_answers: z.array(partialAnswerSchema).optional(),
  error: callErrorSchema.optional(),
});

const sent = { steps: z.array(stepSchema), input: inputSchema, labels: z.array(z.string()) };

const reducedSchema = z.strictObject({
  original_input: inputSchema,
  ...sent,
  original_result: decisionResultSchema,
  result: decisionResultSchema,
  /** Questions that the search asked. */
  calls: count,
  /** The budget ran out first, so a smaller example may exist. */
  exhausted: z.boolean(),
  ...verdictSchema.shape,
});

const reducedPartialSchema = reducedSchema
  .omit({ original_result: true, result: true })
  .extend({ original_answer: partialAnswerSchema, answer: partialAnswerSchema });

const pairErrorSchema = callErrorSchema.extend({
  kind: z.enum([...callErrorSchema.shape.kind.options, "paraphrase_error", "original_error"]),
});

export const pairSchema = z.strictObject({
  /** `<property>/<case id>/<sample>` */
  id: z.string(),
  property: propertyName,
  case_id: z.string(),
  ...sent,
  result: decisionResultSchema.optional(),
  answer: partialAnswerSchema.optional(),
  error: pairErrorSchema.optional(),
  latency_ms: failedCallSchema.shape.latency_ms,
  repeats: repeatsSchema.optional(),
  ...verdictSchema.shape,
  reduced: reducedSchema.optional(),
  /** In place of `reduced`, for a model that gives no distribution. */
  reduced_partial: reducedPartialSchema.optional(),
});

export type LimitName = z.output<typeof limitName>;
export type PairComparison = z.output<typeof comparisonSchema>;
export type Verdict = z.output<typeof verdictSchema>;
export type Repeats = z.output<typeof repeatsSchema>;
export type Reduced = z.output<typeof reducedSchema> | z.output<typeof reducedPartialSchema>;
export type PairError = z.output<typeof pairErrorSchema>;
export type Pair = z.output<typeof pairSchema>;
