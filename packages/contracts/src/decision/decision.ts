import type { Calibration } from "@decguard/policy";
import { complementOf, DEFAULT_TOLERANCE } from "@decguard/policy/internal";
import { nameMatcher } from "../files/names.js";
import { type AuditSection, type AuditSettings, EVEN_CUT } from "../schema/audit.js";
import type { BackendConfig } from "../schema/backend.js";
import type { ParsedContract } from "../schema/contract.js";
import { LABELS_KEY } from "../schema/decision.js";

export type DecisionType = keyof typeof LABELS_KEY;

/** What a model decides, whatever its type. */
export interface Decision {
  name: string;
  type: DecisionType;
  /** In the contract's order, which is the order of every distribution inside DecGuard. */
  labels: readonly string[];
  description?: string;
  /** By label. Read it with `Object.hasOwn`: a label may be called `constructor`. */
  descriptions?: Readonly<Record<string, string>>;
}

/** How a label is selected from a distribution. */
export interface Selection {
  labels: readonly string[];
  /** For `noul`: the first label is selected when its probability is at least this. Otherwise the likeliest one is. */
  threshold?: number | undefined;
  /** That of the model which answered. It is applied first, so a threshold cuts the calibrated probability. */
  calibration?: Calibration | undefined;
}

/** A decision as it is judged. A model is told only the part that `forModel` gives. */
export interface JudgedDecision extends Decision, Selection {}

export function forModel({ threshold: _, calibration: __, ...asked }: JudgedDecision): Decision {
  return asked;
}

/** The threshold as a field to spread, so that what is stored of a decision without one has no such key. */
export function thresholdField({ threshold }: Pick<Selection, "threshold">): { threshold?: number } {
  return threshold === undefined ? {} : { threshold };
}

/** As `thresholdField`, for all that a label is selected by. */
export function selectionFields(selection: Omit<Selection, "labels">): Omit<Selection, "labels"> {
  const { calibration } = selection;
  return { ...thresholdField(selection), ...(calibration && { calibration }) };
}

export const DEFAULT_NOUL_LABELS = ["yes", "no"];

type DecisionSection = ParsedContract["decision"];

/** Undefined when the key that holds this type's labels is missing. */
export function labelsIn(
  section: Pick<DecisionSection, "type" | "options" | "labels" | "levels">,
): string[] | undefined {
  return section[LABELS_KEY[section.type]] ?? (section.type === "noul" ? DEFAULT_NOUL_LABELS : undefined);
}

export function decisionOf({ decision }: Pick<ParsedContract, "decision">): JudgedDecision {
  const { name, type, description, descriptions } = decision;
  return {
    name,
    type,
    labels: labelsIn(decision) ?? [],
    ...thresholdField(decision),
    ...(description && { description }),
    ...(descriptions && { descriptions }),
  };
}

/** Every declared backend, with `backend` under the name "default". */
export function backendsOf(contract: Pick<ParsedContract, "backend" | "backends">): Map<string, BackendConfig> {
  return new Map(Object.entries({ ...(contract.backend && { default: contract.backend }), ...contract.backends }));
}

/** System One rounds each probability to two decimals, so its sums stray further the more labels there are. */
export function defaultTolerance(contract: Pick<ParsedContract, "decision" | "backend" | "backends">): number {
  const rounds = [...backendsOf(contract).values()].some(({ provider }) => provider === "systemone");
  return rounds ? Math.min(0.1, Math.max(0.02, decisionOf(contract).labels.length / 200)) : DEFAULT_TOLERANCE;
}

/** Whether an audit's positive label is the decision's negative one, so that its scores run the other way. */
export function isReversed({ labels }: Selection, positive: string | undefined): boolean {
  return labels.length === 2 && positive !== undefined && nameMatcher(labels)(positive) === labels[1];
}

/** The decision's own cut, as a threshold on the probability of the audit's `positive` label. */
export function defaultAuditThreshold(decision: Selection, positive?: string): number {
  const { threshold = EVEN_CUT } = decision;
  return isReversed(decision, positive) ? complementOf(threshold) : threshold;
}

export function resolveAudit(audit: AuditSection, decision: Selection): AuditSettings {
  return { ...audit, threshold: audit.threshold ?? defaultAuditThreshold(decision, audit.positive) };
}
