import type { AnswerForm, Decision, Input } from "@decguard/contracts";

/** The decision as the model should see it. Fuzzing reorders and reformats `labels`; the other fields follow them. */
export interface ShownDecision extends Decision {
  /** Each shown label's position in the contract. */
  positions: readonly number[];
}

/** A regression is put to a model as a score that has no levels. Its answer is a number, and not a label. */
export function isRegression({ labels }: Pick<Decision, "labels">): boolean {
  return labels.length === 0;
}

export interface DecisionRequest<ModelInput = Input> {
  /** The case's id. A changed or repeated request has one of its own: that id, `~` and a hash of the request. */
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

/** What a model predicts when its capabilities say `answers: "label"` or `answers: "confidence"`. */
export interface PartialPrediction extends Omit<Prediction, "probabilities"> {
  /** One of the labels as they were shown. */
  selected: string;
  /** The chance that `selected` is right, from 0 to 1. It is required with `confidence`, and not read with `label`. */
  confidence?: number;
}

/** What a backend can be shown, and how much it says. Properties that it cannot see do not apply to it. */
export interface Capabilities {
  seesLabels: boolean;
  seesInput: boolean;
  /** The only fields of an object input that the model is sent. Default all of it. */
  seesFields?: readonly string[] | undefined;
  /** Default `distribution`. */
  answers?: AnswerForm | undefined;
}
