import { ExactSum, Moments } from "@decguard/metrics/internal";

// These keep the order of the rows and the unit of a feature from changing any digit of a finding.

export function exactSum<Item>(items: Iterable<Item>, term: (item: Item) => number): number {
  const sum = new ExactSum();
  for (const item of items) sum.add(term(item));
  return sum.value;
}

export function momentsOf(values: Iterable<number>): Moments {
  const moments = new Moments();
  for (const value of values) moments.add(value);
  return moments;
}

/** Drops the last digits, in which a change of unit would show. */
export const steady = (value: number) => Math.round(value * 1e9) / 1e9;
