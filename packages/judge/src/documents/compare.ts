import { count, policySchema, share } from "@decguard/contracts/internal";
import { z } from "zod";
import { metric } from "./check.js";
import { contractInfoSchema, stampShape, verdictShape } from "./envelope.js";
import { gapSchema } from "./origin.js";
import { provenanceSchema } from "./test-report.js";
import { searchSchema } from "./threshold.js";

const interval = z.tuple([z.number(), z.number()]).readonly();

/** The answers that a policy accepts, and the wrong ones among them. */
const acceptedShape = { accepted: count, wrong: count };

/** What became of the case ids in the reports. */
const casesSchema = z.strictObject({
  /** Every figure rests on these. */
  compared: count.min(1),
  /** Missing from some report. */
  not_shared: count,
  /** With another input in some report. */
  edited: count,
  /** With another expected label in some report. */
  relabeled: count,
  unlabeled: count,
});

const figuresShape = {
  name: z.string(),
  macro_f1: metric,
  ece: metric,
  /** The cases with no valid answer. */
  errors: count,
  latency_p95_ms: metric,
  cost_per_1000: metric,
};

/** One report, measured on the compared cases. */
const comparedRunSchema = z.strictObject({
  ...figuresShape,
  source: provenanceSchema,
  /** Whether its name is that of a backend in the contract that was given, or else in its own. */
  declared: z.boolean(),
  correct: count,
  /** The answers that say what they cost. `cost_per_1000` is from their mean. */
  answers_with_cost: count,
  /** The threshold is 0 for a model that gives only a label. */
  certified: z.strictObject({ threshold: share, ...acceptedShape }).nullable(),
});

/** Two models, of which `first` is the cheaper. */
const pairSchema = z.strictObject({
  first: z.string(),
  second: z.string(),
  only_first_correct: count,
  only_second_correct: count,
});

/** A cascade that was searched. */
const cascadeSearchSchema = z.strictObject({
  first: z.string(),
  second: z.string(),
  certified: z
    .strictObject({
      first_threshold: share,
      second_threshold: share,
      ...acceptedShape,
      sent_on: count,
      cost_per_1000: metric,
    })
    .nullable(),
});

/** The compared cases, taken through the contract's own policy. */
const contractPolicySchema = z.strictObject({
  first: z.string(),
  fallbacks: z.array(z.string()),
  /** Without `policy.after_fallback`, every answer of a fallback counts as accepted. */
  has_after_fallback: z.boolean(),
  ...acceptedShape,
  sent_on: count,
  coverage: share,
  fallback_rate: share,
  cost_per_1000: metric,
  error_interval: interval.nullable(),
});

export const compareEvidenceSchema = z.object({
  compare_version: z.literal("1"),
  ...stampShape,
  /** The contract that was given, if any. */
  contract: contractInfoSchema.nullable(),
  gaps: z.array(gapSchema),
  confidence_level: share,
  max_error: share.nullable(),
  cases: casesSchema,
  /** In the order of the arguments. */
  runs: z.array(comparedRunSchema).min(2),
  pairs: z.array(pairSchema),
  cascade_searches: z.array(cascadeSearchSchema),
  /** When nothing could be certified: the search of the model that came nearest. */
  refusal: z.strictObject({ name: z.string(), ...searchSchema.shape }).nullable(),
  contract_policy: contractPolicySchema.nullable(),
});

const modelSchema = z.strictObject({
  ...figuresShape,
  /** An unanswered case counts as wrong. */
  accuracy: share,
  accuracy_interval: interval.nullable(),
  tied_with_best: z.boolean(),
  /** Of the difference from the best, after Holm's correction. Null for the best. */
  p_value: share.nullable(),
  may_be_worse_by: share,
  /** A model that is no worse in accuracy, price and latency, and better in one of them. */
  beaten_by: z.string().nullable(),
  threshold: share.nullable(),
  /** Null without `max_error`. */
  coverage: share.nullable(),
  ...acceptedShape,
  policy: policySchema.nullable(),
});

const cascadeSchema = z.strictObject({
  first: z.string(),
  second: z.string(),
  first_threshold: share.nullable(),
  /** Also null when the second model gives only a label. */
  second_threshold: share.nullable(),
  coverage: share,
  fallback_rate: share.nullable(),
  cost_per_1000: metric,
  ...acceptedShape,
  /** A model or cascade that automates no less and costs no more, and is better in one of the two. */
  beaten_by: z.string().nullable(),
  policy: policySchema.nullable(),
});

export const compareSchema = compareEvidenceSchema
  .extend({
    ...verdictShape,
    best: z.string(),
    cheapest_tied: z.string(),
    /** The names, the cheapest first. */
    price_order: z.array(z.string()),
    models: z.array(modelSchema),
    cascades: z.array(cascadeSchema),
  })
  .strict();

export type CompareEvidence = z.output<typeof compareEvidenceSchema>;
export type CompareReport = z.output<typeof compareSchema>;
export type ComparedCases = z.output<typeof casesSchema>;
export type ComparedRun = z.output<typeof comparedRunSchema>;
export type ModelRow = z.output<typeof modelSchema>;
export type CascadeRow = z.output<typeof cascadeSchema>;

/** What messages and views call a row. */
export function rowName(row: { name: string } | { first: string; second: string }): string {
  return "name" in row ? row.name : `${row.first} → ${row.second}`;
}
