import type { Probabilities } from "./distribution.js";
import type { Action } from "./spec.js";

/** One logged decision, as `decguard check` reads it. Null is absent, and absent is unknown. */
export interface DecisionRecord<Label extends string = string> {
  probabilities: Probabilities<Label>;
  /** The contract's decision name. */
  decision?: string | null;
  selected?: Label | null;
  confidence?: number | null;
  /** The right label, once it is known. */
  outcome?: Label | null;
  /** Whether the answer was right, when the right label is not known. */
  outcome_correct?: boolean | null;
  action?: Action | null;
  /** Whether a fallback ran. */
  fallback?: boolean | null;
  /** ISO 8601 with an offset. */
  timestamp?: string | null;
  latency_ms?: number | null;
  cost?: number | null;
  id?: string | number | null;
  input?: unknown;
  backend?: string | null;
  model?: string | null;
  model_version?: string | null;
  metadata?: Record<string, unknown> | null;
}
