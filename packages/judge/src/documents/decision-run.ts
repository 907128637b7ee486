import { decisionResultSchema } from "@decguard/backends/internal";
import { count, policySchema } from "@decguard/contracts/internal";
import { ACTIONS } from "@decguard/policy/internal";
import { z } from "zod";
import { contractInfoSchema, stampShape, verdictShape } from "./envelope.js";
import { storedSettings } from "./settings.js";

export const runEvidenceSchema = z.object({
  run_version: z.literal("1"),
  ...stampShape,
  contract: contractInfoSchema,
  probability_tolerance: z.number(),
  policy: storedSettings(policySchema),
  result: decisionResultSchema,
});

export const runSchema = runEvidenceSchema
  .extend({
    ...verdictShape,
    action: z.enum(ACTIONS),
    route: count,
    /** The backend that a fallback names. The one that answered is `result.backend`. */
    backend: z.string().nullable(),
  })
  .strict();

export type RunEvidence = z.output<typeof runEvidenceSchema>;
export type RunReport = z.output<typeof runSchema>;
