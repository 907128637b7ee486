import { holds, type Interval } from "@decguard/metrics/internal";
import type { FindingMeasure } from "../finding.js";

export const SEVERITY = { ok: 0, uncertain: 1, risk: 2 };

/** How a value stands to its limit. */
export type Verdict = keyof typeof SEVERITY;

export interface Judged {
  value: number;
  verdict: Verdict;
}

/** For a value that is past its limit or not, and surely so or not. */
export function verdictOf(isPast: boolean, isSure: boolean): Verdict {
  if (!isPast) return "ok";
  return isSure ? "risk" : "uncertain";
}

/** For a value that is worse when higher, and is `ok` only when its whole interval is within the limit. */
export function verdictBy([low, high]: Interval, limit: number): Verdict {
  return verdictOf(!holds(high, "<=", limit), !holds(low, "<=", limit));
}

/** The one with the worst verdict and, among those, the highest value. */
export function worstOf<Found extends Judged>(found: readonly Found[]): Found | undefined {
  return found.toSorted((a, b) => SEVERITY[b.verdict] - SEVERITY[a.verdict] || b.value - a.value)[0];
}

/** A measure that was taken once, or once for each label or group. Its value is the worst of those that are not `ok`. */
export function measureOf(
  name: string,
  readings: readonly Judged[],
  { main = false, comparison = "<=" }: Partial<Pick<FindingMeasure, "main" | "comparison">> = {},
): FindingMeasure {
  const atFault = readings.filter(({ verdict }) => verdict !== "ok");
  const values = (atFault.length > 0 ? atFault : readings).map(({ value }) => value);
  const value = values.reduce((a, b) => (comparison === "<=" ? Math.max(a, b) : Math.min(a, b)));
  return { name, value, comparison, main, needs_bound: atFault.length > 0 };
}
