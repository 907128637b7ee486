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
