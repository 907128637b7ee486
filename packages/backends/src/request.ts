import type { Decision, Input } from "@decguard/contracts";

/** The decision as the model should see it. Fuzzing reorders and reformats `labels`; the other fields follow them. */
export interface ShownDecision extends Decision {
  /** Each shown label's position in the contract. */
  positions: readonly number[];
}

export interface DecisionRequest<ModelInput = Input> {
  caseId: string;
  decision: ShownDecision;
  input: ModelInput;
  /** Aborts when the call times out or the run is interrupted. */
  signal: AbortSignal;
}

export interface Prediction {
  /** Keyed by the labels as they were shown. */
  probabilities: Record<string, number>;
  model?: string | null;
  modelVersion?: string | null;
  metadata?: Record<string, unknown> | null;
}

/** What a backend can be shown. Properties that it cannot see do not apply to it. */
export interface Capabilities {
  seesLabels: boolean;
  seesInput: boolean;
}
