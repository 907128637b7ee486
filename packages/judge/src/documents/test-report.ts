import { findingSchema } from "@decguard/audit/internal";
import {
  answerOf,
  backendInfoSchema,
  callErrorSchema,
  decisionResultSchema,
  failedCallSchema,
  healthSchema,
  type ModelAnswer,
  partialAnswerSchema,
  usageSchema,
} from "@decguard/backends/internal";
import {
  auditSchema,
  calibrationSchema,
  count,
  fuzzSchema,
  gatesSchema,
  inputSchema,
  policySchema,
  propertiesSchema,
  requirementsSchema,
  segmentGatesSchema,
  share,
  textMap,
} from "@decguard/contracts/internal";
import { answersIn, propertiesBlockSchema } from "@decguard/fuzz/internal";
import { z } from "zod";
import { cacheUseSchema } from "./cache-use.js";
import { basisSchema, metric } from "./check.js";
import { earlyStopSchema } from "./early-stop.js";
import { contractInfoSchema, stampShape, storedEvaluationSchema, verdictShape } from "./envelope.js";
import { gapSchema, originSchema } from "./origin.js";
import { storedSettings } from "./settings.js";
import { testMetricsSchema } from "./test-metrics.js";

/** A case with one of `result`, `answer` and `error`. Stored rows are kept as they are, so no field may have a default. */
export const caseResultSchema = z.strictObject({
  case_id: z.string(),
  input: inputSchema,
  expected: z.string().nullable(),
  metadata: textMap(z.unknown()),
  result: decisionResultSchema.optional(),
  /** In place of `result`, from a backend that gives no distribution. */
  answer: partialAnswerSchema.optional(),
  ...failedCallSchema.partial().shape,
});

const datasetSchema = z.strictObject({
  /** Null for cases given in code. */
  path: z.string().nullable(),
  hash: z.string(),
  n_cases: count,
  n_labeled: count,
  /** Set when the cases are a sample of the `of` in the dataset. */
  sample: z.strictObject({ of: count, seed: z.int() }).nullable(),
});

/** The findings that a run had before another contract judged it, with the settings that they were found under. */
const firstAuditSchema = z.strictObject({
  findings: z.array(findingSchema),
  threshold: share.optional(),
  calibration: calibrationSchema.optional(),
  audit: storedSettings(auditSchema).nullable(),
  evaluation: storedEvaluationSchema,
  policy: storedSettings(policySchema).nullable(),
});

export const testEvidenceSchema = z.object({
  report_version: z.literal("1"),
  ...stampShape,
  mode: z.enum(["test", "fuzz", "all"]),
  contract: contractInfoSchema,
  dataset: datasetSchema,
  /** `positions` gives each result's place among the `of` cases of the whole run. */
  shard: z
    .strictObject({ index: z.int().min(1), count: z.int().min(1), of: count, positions: z.array(count) })
    .nullable(),
  /** Set when the run stopped before its last case. The checks then speak of the full run. */
  until_sure: earlyStopSchema.optional(),
  backend: backendInfoSchema,
  /** A report from 0.1.0 has none. */
  origin: originSchema.optional(),
  gaps: z.array(gapSchema).optional(),
  /** Null when it was not checked. */
  health: healthSchema.nullable(),
  /** Of the calls beyond the cases' own. Shrinking keeps few of its answers, so this cannot be derived. */
  extra_usage: usageSchema,
  /** Absent when the run had no cache. */
  cache: cacheUseSchema.optional(),
  /** The cases that `--resume` asked again after a timeout, whose time is in no result. Absent when there is none. */
  replaced_timeouts: count.optional(),
  evaluation: storedEvaluationSchema,
  requirements: storedSettings(requirementsSchema),
  warnings: storedSettings(gatesSchema),
  segment_requirements: storedSettings(segmentGatesSchema).default({}),
  segment_warnings: storedSettings(segmentGatesSchema).default({}),
  policy: storedSettings(policySchema).nullable(),
  audit: storedSettings(auditSchema).nullable(),
  findings: z.array(findingSchema).optional(),
  first_audit: firstAuditSchema.optional(),
  results: z.array(caseResultSchema),
  properties: propertiesBlockSchema
    .extend({ fuzz: storedSettings(fuzzSchema), config: storedSettings(propertiesSchema) })
    .optional(),
});

const failureSchema = z.strictObject({
  case_id: z.string(),
  kind: z.enum(["error", "wrong"]),
  expected: z.string().nullable(),
  selected: z.string().nullable(),
  confidence: metric,
  error: callErrorSchema.nullable(),
});

export const testReportSchema = testEvidenceSchema
  .extend({ ...verdictShape, metrics: testMetricsSchema, usage: usageSchema, failures: z.array(failureSchema) })
  .strict();

/** Why a run's answers are less than they seem. Whatever is made from the run keeps these. Each is absent when all is well. */
export const caveatsSchema = z.object({
  /** The names that the answers gave, where they gave more than one. */
  mixed: z
    .strictObject({ model: z.array(z.string()).optional(), model_version: z.array(z.string()).optional() })
    .optional(),
  /** The answers for which the server gave fewer candidates than there are labels, of all answers. */
  missing_labels: basisSchema.optional(),
  /** Set when the cases are from a sample in which some records were likelier to be drawn than others. */
  unequal_weights: z.literal(true).optional(),
});

/** Which run a derived document was made from. */
export const provenanceSchema = testReportSchema
  .pick({
    created_at: true,
    decguard_version: true,
    status: true,
    contract: true,
    dataset: true,
    backend: true,
    cache: true,
    replaced_timeouts: true,
  })
  .extend({ path: z.string().nullable(), ...caveatsSchema.shape });

export type CaseResult = z.output<typeof caseResultSchema>;
export type FirstAudit = z.output<typeof firstAuditSchema>;
export type TestEvidence = z.output<typeof testEvidenceSchema>;
export type TestReport = z.output<typeof testReportSchema>;
export type Caveats = z.output<typeof caveatsSchema>;
export type Provenance = z.output<typeof provenanceSchema>;

/** A report, with the path that it was read from. */
export interface Run {
  report: TestReport;
  path: string | null;
}

/** Every answer that a run has stored, of its cases and of its properties. */
export function* answersOf({ results, properties }: TestEvidence): Iterable<ModelAnswer> {
  for (const row of results) {
    const answer = answerOf(row);
    if (answer) yield answer;
  }
  for (const [answer] of properties ? answersIn(properties) : []) yield answer;
}
