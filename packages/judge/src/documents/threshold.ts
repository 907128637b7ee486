import { count, share, textMap } from "@decguard/contracts/internal";
import { z } from "zod";
import { stampShape, verdictShape } from "./envelope.js";
import { provenanceSchema } from "./test-report.js";

const point = { threshold: share, coverage: share, accepted: count, errors: count, error_upper_bound: share };
const chosenPoint = { ...point, threshold: share.nullable(), error_upper_bound: share.nullable() };

/** One search for a threshold. */
export const searchSchema = z.object({
  /** The labelled, decided cases (of the labels that were searched) that every coverage is a share of. */
  n_cases: count,
  /** Why nothing could be certified. */
  reason: z
    .discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("too_few_cases"), cases_needed: count }),
      z.strictObject({ kind: z.literal("too_often_wrong"), lowest_error_rate: share }),
    ])
    .nullable(),
  /** With a refusal: a looser `max_error` that the same cases do certify. A document from 0.1.0 has none. */
  certifiable_target: share.nullable().optional(),
  curve: z.array(z.strictObject({ ...point, certified: z.boolean() })),
});

export const thresholdEvidenceSchema = z.object({
  threshold_version: z.literal("1"),
  ...stampShape,
  source: provenanceSchema,
  /** Set when the run was of one of the contract's `backends`, and not of its default model. */
  named_backend: z.string().optional(),
  /** Under `recall`, the share of the label's cases that may be missed. */
  max_error: share,
  confidence_level: share,
  selected_in: z.array(z.string()).nullable(),
  /** The labelled cases that got no answer. A document from 0.1.0 does not say. */
  unanswered: count.optional(),
  /**
   * Set when the thresholds are cuts on one label's probability. `accepted` then counts the answers at or above a cut,
   * and `errors` the label's cases that it misses. `n_cases` and `unanswered` here count that label's cases.
   */
  recall: z.strictObject({ label: z.string(), min_recall: share, n_cases: count, unanswered: count }).optional(),
  ...searchSchema.shape,
  /** Set when each selected label has a search of its own. The document's own `curve` is then empty. */
  label_searches: textMap(searchSchema.strict()).optional(),
});

export const thresholdSchema = thresholdEvidenceSchema
  .extend({
    ...verdictShape,
    ...chosenPoint,
    /** What each of the `label_searches` found. The document's own `threshold` is then null, and its counts are sums. */
    per_label: textMap(z.strictObject(chosenPoint)).optional(),
  })
  .strict();

export type ThresholdSearch = z.output<typeof searchSchema>;
export type ThresholdEvidence = z.output<typeof thresholdEvidenceSchema>;
export type ThresholdReport = z.output<typeof thresholdSchema>;
export type RecallTarget = NonNullable<ThresholdEvidence["recall"]>;

/** The search of each label, in the decision's order. There is none unless the thresholds are by label. */
export function labelSearches({ source, label_searches = {} }: ThresholdEvidence): [string, ThresholdSearch][] {
  const searches = new Map(Object.entries(label_searches));
  return source.contract.labels.flatMap((label) => {
    const search = searches.get(label);
    return search ? [[label, search]] : [];
  });
}
