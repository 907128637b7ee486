import { fold, groupNames, withoutZeroFraction } from "@decguard/contracts/internal";

export const isBlank = (value: unknown) =>
  value === null || value === undefined || (typeof value === "string" && value.trim() === "");

/** How R, pandas, databases and spreadsheets write that there is no value. */
const MISSING_MARK = /^\s*(?:#?n\/?a|<na>|nan|null|none)\s*$/i;

export const isMissingMark = (value: unknown) => typeof value === "string" && MISSING_MARK.test(value);

/** By code unit, which is the same on every machine. */
export const byText = (a: string, b: string) => (a < b ? -1 : Number(a > b));

const formOf = (text: string) => withoutZeroFraction(fold(text));

export const textOf = (value: unknown) => (typeof value === "object" ? JSON.stringify(value) : `${value}`);

/** Each value that is not blank, as text → the spelling that stands for all those that differ from it only in form. */
export function spellingsOf(values: readonly unknown[]): Map<string, string> {
  const counts = new Map<string, number>();
  for (const value of values) if (!isBlank(value)) counts.set(textOf(value), (counts.get(textOf(value)) ?? 0) + 1);
  return groupNames(counts);
}

/** The labels that occur, sorted. Those of `expected` keep its spelling. */
export function labelsIn(expected: readonly unknown[], others: readonly unknown[] = []): string[] {
  const spellings = [...spellingsOf(others).values(), ...spellingsOf(expected).values()];
  return [...new Map(spellings.map((label) => [formOf(label), label])).values()].sort(byText);
}

/** Pairs of labels in which everyone takes the first for the positive one. */
const CONVENTIONS = ["1 0", "1 -1", "+1 -1", "yes no", "y n", "true false", "t f", "positive negative", "pos neg"].map(
  (pair) => pair.split(" "),
);

/** Up to two labels as a pair with the positive one first, if convention says which that is. */
export function conventionalPair(labels: readonly string[]): string[] | undefined {
  const pair = CONVENTIONS.find((pair) => labels.every((label) => pair.includes(formOf(label))));
  return pair?.map((form) => labels.find((label) => formOf(label) === form) ?? form);
}

export const isFraction = (value: unknown) => typeof value === "number" && !Number.isInteger(value);
