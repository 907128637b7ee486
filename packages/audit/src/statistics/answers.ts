import { itemAt } from "@decguard/contracts/internal";
import type { CheckContext } from "../context/context.js";

/** Whether every one of the lists has an entry for a row. */
export const having =
  (...lists: (readonly unknown[] | undefined)[]) =>
  (row: number) =>
    lists.every((list) => (list?.[row] ?? null) !== null);

export function rowsHaving(...lists: (readonly unknown[] | undefined)[]): number[] {
  return Array.from(lists[0]?.keys() ?? []).filter(having(...lists));
}

/** Actual less predicted. */
export const residualAt = ({ expected, predicted }: CheckContext, row: number) =>
  Number(expected?.[row]) - Number(predicted?.[row]);

/** One row of a regression. */
export interface Predicted {
  actual: number;
  predicted: number;
  weight: number;
}

export function predictedRows({ expected, predicted, weights }: CheckContext, rows: readonly number[]): Predicted[] {
  return rows.map((row) => ({
    actual: Number(expected?.[row]),
    predicted: Number(predicted?.[row]),
    weight: weights ? itemAt(weights, row) : 1,
  }));
}
