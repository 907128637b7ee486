/**
 * One decision, whether it comes from a golden run, a log or an audit table. Labels are positions in the decision's
 * list, and what is not known is undefined. Each tally counts the rows that have what it needs, and no others.
 */
export interface Scored {
  /** Undefined when the model gave no valid answer. */
  selected: number | undefined;
  /** The selected label's probability. The tolerance on sums can let it pass 1. */
  confidence?: number | undefined;
  distribution?: readonly number[] | undefined;
  /** What a yes/no model that gives no probabilities ranks by. It is higher for the positive label. */
  score?: number | undefined;
  /** The right label. */
  truth?: number | undefined;
  /** Whether the answer was right. A log can know this without knowing the right label. */
  correct?: boolean | undefined;
  /**
   * How many rows it counts as. Default 1. Sums of other weights are rounded, so for digits that do not depend on the
   * order of the rows, add them by rising weight.
   */
  weight?: number | undefined;
  /** In milliseconds. */
  latency?: number | undefined;
  cost?: number | undefined;
  action?: "accept" | "abstain" | "fallback" | "human_review" | undefined;
  /** Whether a fallback ran. A log can know this without knowing the action. */
  fallback?: boolean | undefined;
  /** What the model was given, for population stability. A missing value is listed too. */
  features?: readonly { name: string; value: number | string | undefined }[] | undefined;
}

/** What turns rows into tallies. Scorecards add up only if they were counted under equal settings. */
export interface Scoring {
  type: "choice" | "noul" | "score";
  /** How many labels the decision has. */
  labels: number;
  /** How many calibration bins. */
  bins: number;
  /** An answer that is less confident than this counts as an abstention. */
  confidenceThreshold: number | null;
  /** Whether percentiles and ranks come from histograms, in constant memory, or exactly, from every value. */
  histograms: boolean;
}

/** A `noul` decision lists its positive label first. */
export const POSITIVE = 0;
