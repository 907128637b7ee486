import { backendInfoSchema } from "@decguard/backends/internal";
import { replayOutcomeSchema } from "@decguard/fuzz/internal";
import { z } from "zod";
import { contractInfoSchema, stampShape, verdictShape } from "./envelope.js";
import { provenanceSchema } from "./test-report.js";

export const replayEvidenceSchema = z.object({
  replay_version: z.literal("1"),
  ...stampShape,
  source: provenanceSchema,
  /** The contract and backend that were asked this time. */
  contract: contractInfoSchema,
  backend: backendInfoSchema,
  outcomes: z.array(replayOutcomeSchema),
  /** An audit of the run found personal data, so views mask it. */
  personal_data: z.boolean(),
});

export const replaySchema = replayEvidenceSchema.extend({ ...verdictShape, contract_changed: z.boolean() }).strict();

export type ReplayEvidence = z.output<typeof replayEvidenceSchema>;
export type ReplayReport = z.output<typeof replaySchema>;
