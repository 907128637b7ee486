import { itemAt } from "@decguard/contracts/internal";
import { Moments, RateTally, wilsonInterval } from "@decguard/metrics/internal";
import type { CheckContext } from "../context/context.js";
import { exactSum } from "./exact.js";
import type { Estimate } from "./gap.js";

type Weighted = Pick<CheckContext, "weights">;

/** A row whose weight is 0 counts for nothing, also toward the size of its group. */
export const hasWeight = ({ weights }: Weighted, row: number) => weights === undefined || itemAt(weights, row) > 0;

/**
 * Visits rows with their weights, scaled to add up to the effective sample size, (Σw)² / Σw². No mean or rate notices
 * the scale, and every interval then takes that size for its number of rows. Rows come by rising weight, so that their
 * order in the file changes no digit.
 */
export function forEachWeighted(
  { weights }: Weighted,
  rows: readonly number[],
  visit: (row: number, weight: number) => void,
): void {
  if (weights === undefined) {
    for (const row of rows) visit(row, 1);
    return;
  }
  const ascending = rows
    .filter((row) => itemAt(weights, row) > 0)
    .sort((a, b) => itemAt(weights, a) - itemAt(weights, b));
  if (ascending.length === 0) return;
  // Shares of the largest weight, whose squares cannot overflow.
  const largest = itemAt(weights, itemAt(ascending, ascending.length - 1));
  const shareOf = (row: number) => itemAt(weights, row) / largest;
  const scale = exactSum(ascending, shareOf) / exactSum(ascending, (row) => shareOf(row) ** 2);
  for (const row of ascending) visit(row, shareOf(row) * scale);
}

export function weightedMoments(context: Weighted, rows: readonly number[], valueAt: (row: number) => number): Moments {
  const moments = new Moments();
  forEachWeighted(context, rows, (row, weight) => moments.add(valueAt(row), weight));
  return moments;
}

/** Null when no row has any weight. `size` is the effective number of rows. */
export function weightedRate(
  context: Weighted,
  rows: readonly number[],
  happened: (row: number) => boolean,
): (Estimate & { size: number }) | null {
  const rate = new RateTally();
  forEachWeighted(context, rows, (row, weight) => rate.add(happened(row), weight));
  const { events, n } = rate;
  return n === 0 ? null : { value: events / n, size: n, interval: (level) => wilsonInterval(events, n, level) };
}
