import { DecGuardError } from "@decguard/contracts";
import { quote } from "@decguard/contracts/internal/reading";
import { CONFIDENCE, rakedTo, type Scorecard, scaledTo } from "@decguard/metrics/internal";
import type { Candidate, DrawSettings } from "./draw.js";
import { shuffled } from "./order.js";

/** A record to label. */
export interface PickedRecord extends Candidate {
  /** How many of the log's records it stands for. */
  weight: number;
}

/**
 * The sample that a finished draw gives. Its weights add up to the records in `log`, so a plain weighted mean is a
 * good estimate, and `check` can tell whether it is given the records that the sample is from.
 */
export function picksAmong(leaders: readonly Candidate[], log: Scorecard, settings: DrawSettings): PickedRecord[] {
  const { size, seed, uniform } = settings;
  const drawn = leaders.slice(0, size);
  requireDistinctIds(drawn);
  // With no runner-up, every record was drawn.
  const bar = leaders[size]?.priority ?? 0;
  const weighted = drawn.map((pick) => ({ ...pick, weight: pick.copies * Math.max(1, bar / pick.appeal) }));
  // A uniform sample keeps equal weights, so that it can serve as a fair golden dataset.
  const meanConfidence = uniform ? null : log.tally(CONFIDENCE).amounts.mean;
  const fitted = meanConfidence === null ? scaledTo(log.rows, weighted) : rakedTo(log.rows, meanConfidence, weighted);
  return shuffled(fitted, seed);
}

function requireDistinctIds(drawn: readonly Candidate[]): void {
  const seen = new Set<string>();
  for (const { id } of drawn) {
    if (seen.has(id)) {
      const problem = `the id ${quote(id)} is repeated on records that differ, so a label could not be joined to one`;
      throw new DecGuardError("data", `${problem}; name a field that is unique in production.columns.id`);
    }
    seen.add(id);
  }
}
