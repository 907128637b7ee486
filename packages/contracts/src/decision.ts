import { DEFAULT_TOLERANCE } from "@decguard/policy/internal";
import type { BackendConfig } from "./schema/backend.js";
import type { ParsedContract } from "./schema/contract.js";
import { LABELS_KEY } from "./schema/decision.js";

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

export const DEFAULT_NOUL_LABELS = ["yes", "no"];

export function decisionOf({ decision }: Pick<ParsedContract, "decision">): Decision {
  const { name, type, description, descriptions } = decision;
  const labels = decision[LABELS_KEY[type]] ?? (type === "noul" ? DEFAULT_NOUL_LABELS : []);
  return { name, type, labels, ...(description && { description }), ...(descriptions && { descriptions }) };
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
