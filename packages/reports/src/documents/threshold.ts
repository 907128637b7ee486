import { count, share } from "@decguard/contracts/internal";
import { z } from "zod";
import { stampShape, verdictShape } from "./envelope.js";
import { provenanceSchema } from "./test-report.js";

const point = { threshold: share, coverage: share, accepted: count, errors: count, error_upper_bound: share };

export const thresholdEvidenceSchema = z.object({
  threshold_version: z.literal("1"),
  ...stampShape,
  source: provenanceSchema,
  max_error: share,
  confidence_level: share,
  selected_in: z.array(z.string()).nullable(),
  /** The labelled, decided cases (with a label in `selected_in`) that every coverage is a share of. */
  n_cases: count,
  /** Why nothing could be certified. */
  reason: z
    .discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("too_few_cases"), cases_needed: count }),
      z.strictObject({ kind: z.literal("too_often_wrong"), lowest_error_rate: share }),
    ])
    .nullable(),
  curve: z.array(z.strictObject({ ...point, certified: z.boolean() })),
});

export const thresholdSchema = thresholdEvidenceSchema
  .extend({ ...verdictShape, ...point, threshold: share.nullable(), error_upper_bound: share.nullable() })
  .strict();

export type ThresholdEvidence = z.output<typeof thresholdEvidenceSchema>;
export type ThresholdReport = z.output<typeof thresholdSchema>;
