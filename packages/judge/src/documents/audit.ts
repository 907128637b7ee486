import { findingSchema } from "@decguard/audit/internal";
import { backendInfoSchema } from "@decguard/backends/internal";
import { auditSchema, auditTask, count } from "@decguard/contracts/internal";
import { z } from "zod";
import { stampShape, verdictShape } from "./envelope.js";
import { storedSettings } from "./settings.js";

const hashedFile = z.strictObject({ path: z.string(), hash: z.string() });

const liveModel = z.strictObject({
  backend: backendInfoSchema,
  seed: z.int(),
  calls: count,
  /** How its answers compare with the prediction column, if there is one. `first` is where a row that differs is. */
  agreement: z.strictObject({ compared: count, differing: count, first: z.string().nullable() }).optional(),
});

export const auditEvidenceSchema = z.object({
  audit_version: z.literal("1"),
  ...stampShape,
  task: auditTask,
  task_inferred: z.boolean(),
  /** The positive one first in a binary task, and none in a regression. */
  labels: z.array(z.string()),
  dataset: hashedFile.extend({ n_rows: count }),
  reference: hashedFile.optional(),
  model_card: hashedFile.optional(),
  /** Columns that were taken for more of the model's output, and so for no features. */
  other_outputs: z.array(z.string()).optional(),
  /** The module or the command, if the audit asked one. */
  model: liveModel.optional(),
  audit: storedSettings(auditSchema),
  /** What the contract asks of the evidence, if it asks anything. */
  evaluation: z.strictObject({ min_evidence: z.int().min(1) }).optional(),
  findings: z.array(findingSchema),
});

export const auditReportSchema = auditEvidenceSchema.extend(verdictShape).strict();

export type AuditEvidence = z.output<typeof auditEvidenceSchema>;
export type AuditReport = z.output<typeof auditReportSchema>;
