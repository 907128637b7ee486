import { z } from "zod";
import { type AuditSettings, auditSectionSchema } from "./audit.js";
import { backendSchema } from "./backend.js";
import { calibrationsSchema } from "./calibration.js";
import { datasetSchema } from "./dataset.js";
import { decisionSchema } from "./decision.js";
import { type Evaluation, evaluationSchema } from "./evaluation.js";
import { gatesSchema, requirementsSchema, segmentGatesSchema } from "./gates.js";
import { policySchema } from "./policy.js";
import { productionSchema } from "./production.js";
import { fuzzSchema, propertiesSchema } from "./properties.js";
import { regressionSchema } from "./regression.js";
import { name, text, textMap } from "./values.js";

export const contractSchema = z.strictObject({
  schema_version: z.literal("0.1").describe("The version of this format."),
  // The loader takes this key out before the schema sees the contract. It is here for editors and for the type.
  extends: z
    .union([text, z.array(text)])
    .optional()
    .describe("Contracts to start from. Later ones win, and this one last."),
  decision: decisionSchema.describe("What the model decides."),
  backend: backendSchema.optional().describe('The model under test: the backend named "default".'),
  backends: textMap(backendSchema, name).default({}).describe("More models, by name."),
  calibration: calibrationsSchema
    .optional()
    .describe("Backend name → how its probabilities are mended. decguard calibrate prints it."),
  dataset: datasetSchema.optional().describe("The golden cases: a path, or a path with column names."),
  evaluation: evaluationSchema.prefault({}).describe("How the model is asked and measured."),
  requirements: requirementsSchema.prefault({}).describe("Gates that fail the run."),
  warnings: gatesSchema.prefault({}).describe("Gates that warn."),
  segment_requirements: segmentGatesSchema.prefault({}).describe("Gates on each segment that fail the run."),
  segment_warnings: segmentGatesSchema.prefault({}).describe("Gates on each segment that warn."),
  properties: propertiesSchema.prefault({}).describe("Changes to a case that should not move the answer."),
  fuzz: fuzzSchema.prefault({}).describe("Settings shared by the properties."),
  regression: regressionSchema.prefault({}).describe("Gates for decguard diff."),
  production: productionSchema.prefault({}).describe("Segments and gates for decguard check."),
  policy: policySchema.optional().describe("What an application does with an answer."),
  audit: auditSectionSchema.optional().describe("Fairness, compliance, security and validation checks."),
});

/** A contract as it is written, before any default is filled in. */
export type ContractInput = z.input<typeof contractSchema>;

export type ParsedContract = z.output<typeof contractSchema>;

/** A valid contract with every default filled in. */
export type ResolvedContract = Omit<ParsedContract, "evaluation" | "audit"> & {
  evaluation: Evaluation;
  audit?: AuditSettings;
};
