import { itemAt } from "@decguard/contracts/internal";
import { type Feature, folded } from "./features.js";

/** The rows that have each value of a column. Rows that are in none of the lists make one more level. */
export type Levels = readonly (readonly number[])[];

/** `values` has one entry for each of `rows`. Default: for every row. */
export function levelsBy(values: readonly unknown[], rows?: readonly number[]): number[][] {
  const levels = new Map<unknown, number[]>();
  values.forEach((value, index) => {
    const row = rows ? itemAt(rows, index) : index;
    const level = levels.get(value);
    if (level) level.push(row);
    else levels.set(value, [row]);
  });
  return [...levels.values()];
}

/** A level for each value of a feature, whatever its case and spacing. */
export function levelsOf({ kind, rows, cells }: Feature): Levels {
  return levelsBy(kind === "number" ? cells : folded(cells), rows);
}

/** With fewer rows than this for each of its values, a number is an amount and no code. */
const ROWS_FOR_A_CODE = 5;

/** Whether numbers recur as the values of a code do, such as a postal code's or a status's. */
export function mayBeCode(amounts: readonly number[]): boolean {
  const seen = new Set<number>();
  return amounts.every((amount) => seen.add(amount).size * ROWS_FOR_A_CODE <= amounts.length);
}

/** Which of `count` bins of about equal size each amount is in, or -1 for NaN. A value that fills a bin has its own. */
export function binsOf(amounts: readonly number[], count: number): number[] {
  const sorted = Float64Array.from(amounts.filter((amount) => !Number.isNaN(amount))).sort();
  if (sorted.length === 0) return amounts.map(() => -1);
  const edges = Array.from({ length: count }, (_, bin) => itemAt(sorted, Math.floor((sorted.length * bin) / count)));
  return amounts.map((amount) => {
    let bin = -1;
    for (let above = count; above - bin > 1; ) {
      const middle = (bin + above) >> 1;
      if (itemAt(edges, middle) <= amount) bin = middle;
      else above = middle;
    }
    return bin > 0 && edges[bin - 1] === amount ? bin - 1 : bin;
  });
}

/** Each value as a number from 0 up, in the order of first appearance. */
export function codesOf(values: readonly unknown[]): number[] {
  const codes = new Map<unknown, number>();
  return values.map((value) => {
    const code = codes.get(value) ?? codes.size;
    if (code === codes.size) codes.set(value, code);
    return code;
  });
}

/** A code for each pair of values that two lists of codes have. */
export function jointCodes(first: readonly number[], second: readonly number[]): number[] {
  const span = second.reduce((most, code) => Math.max(most, code), 0) + 1;
  return codesOf(first.map((code, row) => code * span + itemAt(second, row)));
}

/** How often each code occurs. */
export function countsOf(codes: readonly number[]): number[] {
  const counts: number[] = new Array(codes.reduce((most, code) => Math.max(most, code + 1), 0)).fill(0);
  for (const code of codes) counts[code] = itemAt(counts, code) + 1;
  return counts;
}
