import { byPosition } from "@decguard/contracts/internal";
import { CalibrationTally } from "@decguard/metrics/internal";
import { selectLabel } from "@decguard/policy/internal";
import type { CheckContext } from "../context/context.js";

const CALIBRATION_BINS = 10;

/** Whether every one of the lists has an entry for a row. */
export const having =
  (...lists: (readonly unknown[] | undefined)[]) =>
  (row: number) =>
    lists.every((list) => (list?.[row] ?? null) !== null);

export function rowsHaving(...lists: (readonly unknown[] | undefined)[]): number[] {
  return Array.from(lists[0]?.keys() ?? []).filter(having(...lists));
}

/** Of the likeliest label, as in a golden test, wherever a threshold put the prediction. */
export function calibrationOf(
  { labels, expected, probabilities }: CheckContext,
  rows: readonly number[],
): CalibrationTally {
  const tally = new CalibrationTally(CALIBRATION_BINS);
  for (const row of rows) {
    const distribution = byPosition(probabilities?.[row] ?? {}, labels);
    const top = selectLabel(distribution);
    tally.add(distribution[top] ?? 0, labels[top] === expected?.[row]);
  }
  return tally;
}

/** Actual less predicted. */
export const residualAt = ({ expected, predicted }: CheckContext, row: number) =>
  Number(expected?.[row]) - Number(predicted?.[row]);
