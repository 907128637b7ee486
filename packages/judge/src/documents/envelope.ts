import {
  calibrationSchema,
  decisionType,
  distinct,
  evaluationSchema,
  LIMITS,
  type LoadedContract,
  label,
  probabilityTolerance,
  selectionFields,
  share,
} from "@decguard/contracts/internal";
import { z } from "zod";
import { type Check, checkSchema } from "./check.js";
import { storedSettings } from "./settings.js";

/** Raised whenever a formula or a derived field changes, wording included, so that older reports are judged afresh. */
export const JUDGE_VERSION = 2;

/** Who wrote a document, when, and whether a warning was to fail the run. */
export const stampShape = {
  decguard_version: z.string(),
  created_at: z.iso.datetime(),
  fail_on_warn: z.boolean(),
};

export const verdictShape = {
  judge_version: z.int().min(0),
  status: z.enum(["pass", "warn", "fail", "partial"]),
  exit_code: z.literal([0, 1, 2]),
  checks: z.array(checkSchema),
};

export type Stamp = z.output<z.ZodObject<typeof stampShape>>;
export type Verdict = z.output<z.ZodObject<typeof verdictShape>>;
/** What a document of any kind has. */
export type Envelope = Stamp & Verdict;
export type Status = Verdict["status"];

export const storedEvaluationSchema = storedSettings(
  evaluationSchema.extend({ probability_tolerance: probabilityTolerance }),
);

export const contractInfoSchema = z.strictObject({
  name: z.string(),
  type: decisionType,
  labels: distinct(label).min(2).max(LIMITS.labels),
  /** The `decision.threshold` that labels were selected by, if there was one. */
  threshold: share.optional(),
  /** The `calibration` that the answers are under, if their backend has one. */
  calibration: calibrationSchema.optional(),
  schema_version: z.string(),
  hash: z.string(),
  /** Null for a contract built in code. */
  path: z.string().nullable(),
  /** The contract whose threshold and gates apply, if that is another than the one that the document was made with. */
  judged_by: z.strictObject({ hash: z.string(), path: z.string().nullable() }).optional(),
});

export type ContractInfo = z.output<typeof contractInfoSchema>;

export function contractInfo({ decision, contract, hash, path }: LoadedContract): ContractInfo {
  const { name, type, labels } = decision;
  return {
    name,
    type,
    labels: [...labels],
    ...selectionFields(decision),
    schema_version: contract.schema_version,
    hash,
    path,
  };
}

/** The record of a document's own contract, once `loaded` has judged the document. */
export function judgedBy({ judged_by: _, ...own }: ContractInfo, { hash, path }: LoadedContract): ContractInfo {
  return hash === own.hash ? own : { ...own, judged_by: { hash, path } };
}

/** The contract whose gates a document holds. */
export function judgingContract(info: ContractInfo): Pick<ContractInfo, "hash" | "path"> {
  return info.judged_by ?? info;
}

export function worstStatus(checks: readonly Check[]): "pass" | "warn" | "fail" {
  const any = (status: Check["status"]) => checks.some((check) => check.status === status);
  return any("fail") ? "fail" : any("warn") ? "warn" : "pass";
}

/**
 * The fields that open every document, the verdict first. `incomplete` says that something could not be evaluated,
 * which is exit code 2 whatever the checks say.
 */
export function envelope(
  { decguard_version, created_at, fail_on_warn }: Stamp,
  checks: Check[] | "partial",
  { incomplete = false } = {},
): Envelope {
  const status = checks === "partial" ? checks : incomplete ? "fail" : worstStatus(checks);
  const broken = status === "fail" || (status === "warn" && fail_on_warn);
  return {
    status,
    exit_code: incomplete ? 2 : broken ? 1 : 0,
    fail_on_warn,
    judge_version: JUDGE_VERSION,
    decguard_version,
    created_at,
    checks: checks === "partial" ? [] : checks,
  };
}

/** The document with the exit code that `failOnWarn` gives it. */
export function withFailOnWarn<Stored extends Envelope>(document: Stored, failOnWarn: boolean): Stored {
  const exit_code = document.status === "warn" ? Number(failOnWarn) : document.exit_code;
  return { ...document, fail_on_warn: failOnWarn, exit_code };
}
