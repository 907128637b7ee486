import { backendInfoSchema } from "@decguard/backends/internal";
import { replayOutcomeSchema } from "@decguard/fuzz/internal";
import { z } from "zod";
import { checkSchema } from "./check.js";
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
  /** The source's failed checks that no pair stands for, so that this replay says nothing about them. */
  not_replayed: z.array(checkSchema.pick({ gate: true, message: true })).optional(),
  /** An audit of the run found personal data, so views mask it. */
  personal_data: z.boolean(),
});

export const replaySchema = replayEvidenceSchema.extend({ ...verdictShape, contract_changed: z.boolean() }).strict();

export type ReplayEvidence = z.output<typeof replayEvidenceSchema>;
export type ReplayReport = z.output<typeof replaySchema>;
