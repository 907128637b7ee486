import { dirname } from "node:path";
import { isObject } from "@decguard/policy/internal";
import { z } from "zod";
import { DEFAULT_NOUL_LABELS, type Decision, labelsIn, resolveAudit, type Selection } from "../decision/decision.js";
import { below } from "../messages/issues.js";
import { ONLY_FOR_NOUL } from "../rules/rules.js";
import { type AuditSettings, auditSectionSchema } from "../schema/audit.js";
import { decisionSchema, decisionType } from "../schema/decision.js";
import { type Evaluation, evaluationSchema } from "../schema/evaluation.js";
import { withExtended } from "./extends.js";
import type { SettingsOwners } from "./load-contract.js";
import { normalise } from "./normalise.js";
import { salvage } from "./salvage.js";
import { invalid, readSource } from "./source.js";

export interface AuditConfig extends AuditSettings {
  /** The decision that `threshold` is taken from, when the section sets none of its own. */
  cutBy?: Selection;
  /** Whether `threshold` was written down, and is not a default. */
  statesThreshold?: boolean;
  /** The file's `evaluation.probability_tolerance`, if it has one. */
  tolerance?: number;
  /** The file's decision, which a table may hold the answers to. */
  decision?: Pick<Decision, "type" | "labels">;
  /** What that decision tells a model besides its labels. */
  wording?: Partial<Pick<Decision, "name" | "description" | "descriptions">>;
  /** What the file's `evaluation` says of how a model is called. */
  callLimits?: Partial<Pick<Evaluation, "max_concurrency" | "max_requests_per_s" | "timeout_s">>;
  /** The file's `evaluation.min_evidence`. */
  minEvidence?: number;
  /** The files that the configuration extends. */
  extended?: string[];
}

/** In a file that is no contract, `evaluation` may be anything. */
const evaluation = z.preprocess(
  (section) => (isObject(section) ? section : {}),
  z.object({
    min_evidence: evaluationSchema.shape.min_evidence,
    probability_tolerance: evaluationSchema.shape.probability_tolerance,
    max_concurrency: evaluationSchema.shape.max_concurrency.unwrap().optional(),
    max_requests_per_s: evaluationSchema.shape.max_requests_per_s,
    timeout_s: evaluationSchema.shape.timeout_s.unwrap().optional(),
  }),
);

const withoutThreshold = z.object({ audit: auditSectionSchema, evaluation });

const withThreshold = z.object({
  evaluation,
  audit: auditSectionSchema.prefault({}),
  decision: z
    .object({
      type: z.unknown().optional(),
      labels: decisionSchema.shape.labels,
      threshold: decisionSchema.shape.threshold,
    })
    .refine(({ type = "noul" }) => type === "noul", { path: ["threshold"], message: ONLY_FOR_NOUL }),
});

const { options, labels, levels, name, description, descriptions } = decisionSchema.shape;
const withWording = z.object({ decision: z.object({ name, description, descriptions }) });
const withDecision = z.object({ decision: z.object({ type: decisionType, options, labels, levels }) });

type Config = z.output<typeof withoutThreshold> & Partial<z.output<typeof withThreshold>>;

/** Reads the `audit` section of any YAML or JSON file. Of a contract it also reads the decision and a little of `evaluation`. */
export async function loadAuditSettings(path: string, owners: SettingsOwners = {}): Promise<AuditConfig> {
  const { source, files } = await withExtended(await readSource(path), dirname(path));
  const written = normalise(source);
  const hasThreshold = isObject(written) && isObject(written.decision) && "threshold" in written.decision;
  const { value, issues } = salvage<Config>(hasThreshold ? withThreshold : withoutThreshold, written);
  const decision = { labels: value?.decision?.labels ?? DEFAULT_NOUL_LABELS, threshold: value?.decision?.threshold };
  const settings = value && resolveAudit(value.audit, decision);
  const review = settings && (await owners.audit?.(settings, { baseDir: dirname(path) }));
  issues.push(...below(["audit"], review?.issues ?? []));
  if (!settings || issues.length + source.faults.length > 0) throw invalid(source, "audit settings", issues);
  const { probability_tolerance: tolerance, min_evidence: minEvidence, ...callLimits } = value.evaluation;
  return {
    ...settings,
    cutBy: hasThreshold && value.audit.threshold === undefined ? decision : undefined,
    decision: hasThreshold ? { type: "noul", labels: decision.labels } : decisionIn(written),
    statesThreshold: value.audit.threshold !== undefined,
    wording: withWording.safeParse(written).data?.decision,
    tolerance,
    callLimits,
    minEvidence,
    extended: files,
  };
}

/** Undefined when the file has no `decision`, or means something else by the word. */
function decisionIn(written: unknown): AuditConfig["decision"] {
  const decision = withDecision.safeParse(written).data?.decision;
  const listed = decision && labelsIn(decision);
  return listed && { type: decision.type, labels: listed };
}
