import { itemAt } from "@decguard/contracts/internal";
import { sumOf } from "@decguard/metrics/internal";
import { DAY, type Window, windowStart } from "../records/time.js";
import type { StoredCell } from "../tallies/timeline.js";
import { levelOf, type Point } from "./points.js";

/** After this long, fewer outcomes are taken for the way things are, and not for outcomes on their way. */
const LONGEST_WAIT_MS = 14 * DAY;
const STANDARD_ERRORS = 3;

/** The records that follow a series' last outcome, if they go on for so long that outcomes seem to have stopped. */
export function recordsAfterOutcomes(cells: readonly StoredCell[], window: Window): number {
  const last = cells.findLastIndex(([, , withCorrectness]) => withCorrectness > 0);
  if (last < 0) return 0;
  const startOf = (at: number) => windowStart(window, itemAt(cells, at)[0]);
  if (startOf(cells.length - 1) - startOf(last) <= LONGEST_WAIT_MS) return 0;
  return sumOf(cells.slice(last + 1).map(([, records]) => records));
}

/**
 * Whether outcomes that have yet to arrive could undo a shift in accuracy at the end of a log. Complaints come sooner
 * than confirmations, and chargebacks later, so the first outcomes of a day are no fair sample of it.
 */
export function awaitsOutcomes(
  before: readonly Point[],
  after: readonly Point[],
  recordsIn: (point: Point) => number,
  window: Window,
): boolean {
  const startOf = (at: number) => windowStart(window, itemAt(after, at).window);
  if (startOf(after.length - 1) - startOf(0) >= LONGEST_WAIT_MS) return false;
  const usual = levelOf(before);
  const recent = levelOf(after);
  const expected = (sumOf(after.map(recordsIn)) * usual.n) / sumOf(before.map(recordsIn));
  const missing = expected - recent.n;
  if (missing <= STANDARD_ERRORS * Math.sqrt(expected * (1 - usual.n / sumOf(before.map(recordsIn))))) return false;
  const hasFallen = recent.mean < usual.mean;
  const closest = (recent.n * recent.mean + (hasFallen ? missing : 0)) / expected;
  const left = hasFallen ? usual.mean - closest : closest - usual.mean;
  return left <= STANDARD_ERRORS * Math.sqrt(usual.variance * (1 / expected + 1 / usual.n));
}
