// What the page's script is given of the cases. The browser shares this file, so it imports only types.
import type { Input } from "@decguard/contracts";

/** One way to divide the cases, such as by the expected label or by a segment key. */
export interface Facet {
  /** What a filter calls it. */
  name: string;
  /** What a reader calls it. */
  title: string;
  /** What a filter calls each value. No two are the same, even where personal data is masked. */
  values: string[];
  /** What a reader calls each value, if that differs. */
  captions?: string[] | undefined;
  /** It has a control only while a link has set it. */
  isQuiet?: boolean | undefined;
}

/** For each facet, the position of a case's value, or null where it has none. */
export type Positions = (number | null)[];

export interface Answer {
  selected: string | null;
  confidence: number | null;
  error?: { kind: string; message: string } | null | undefined;
}

/** A case, whole. */
export interface CaseContent {
  id: string;
  input: Input;
  expected: string | null;
  metadata: Record<string, unknown>;
  answer: Answer;
  /** In a diff, what the other run answered. */
  baseline?: Answer;
  /** In the order of `labels`, and in steps of 1 / `PROBABILITY_STEPS`. */
  distribution?: number[] | undefined;
}

export const PROBABILITY_STEPS = 10_000;

export interface CaseRow extends CaseContent {
  positions: Positions;
}

/** Cases that the page counts but does not hold, with the same value in every facet. */
export interface LeftOut {
  positions: Positions;
  /** One for each case. */
  confidences: (number | null)[];
}

export type OutcomeTone = "fail" | "warn" | "pass" | "skipped";

export interface Cases {
  /** The first is the outcome, which every case has. */
  facets: Facet[];
  /** The colour of each outcome. */
  tones: OutcomeTone[];
  labels: string[];
  rows: CaseRow[];
  leftOut: LeftOut[];
  /** How to get the cases that are left out. */
  elsewhere: string;
  isMasked: boolean;
}
