import type { Needs } from "@decguard/metrics/internal";

interface Wording {
  /** Why a golden run has no value. */
  test: string;
  /** Why a diff has none. */
  diff: string;
  /** What a record must have, after the word "record". */
  record: string;
}

const UNLABELLED = { test: "no decided case has an expected label", diff: "the runs share no labelled, decided case" };
const UNROUTED = { test: "no answer was routed by a policy", diff: "a run has no policy" };

/** How each command says that no row has what a metric needs. */
export const LACKING: Record<Needs["rows"], Wording> = {
  nothing: { test: "there is no case", diff: "the runs share no case", record: "" },
  answer: { test: "no case was decided", diff: "the runs share no decided case", record: "" },
  correctness: { ...UNLABELLED, record: " with an outcome or outcome_correct" },
  truth: { ...UNLABELLED, record: " with an outcome" },
  action: { ...UNROUTED, record: " with an action" },
  fallback: { ...UNROUTED, record: " with an action or fallback" },
  latency: { test: "no latency is known", diff: "a run has no latency", record: " with a latency_ms" },
  cost: { test: "no cost is known", diff: "a run has no cost", record: " with a cost" },
};

export const NO_BASELINE = "there is no baseline; pass --baseline";

export const UNTALLIED =
  "some records were counted without the tally that it needs; check them again with this gate in the contract";

export const COUNT_BASELINE_AGAIN = "give its records as the baseline, or check them again with this contract";

export const BASELINE_UNTALLIED = `the baseline was counted without the tally that it needs; ${COUNT_BASELINE_AGAIN}`;
