import { MISSING } from "@decguard/metrics/internal";
import { fold, withoutZeroFraction } from "./names.js";

/**
 * The one rule for which values are one group, in every command. Values that differ only in letter case, outer spaces
 * or Unicode form are one, as are `3` and `3.0`, and a blank value is missing. A group is named by its commonest
 * spelling, so the order of the rows has no say. It takes each value with its number of rows, and gives its group.
 */
export function groupNames(rowsByValue: ReadonlyMap<string, number>): Map<string, string> {
  const commonestFirst = [...rowsByValue].sort(([a, rowsOfA], [b, rowsOfB]) => rowsOfB - rowsOfA || (a < b ? -1 : 1));
  const namesByForm = new Map([["", MISSING]]);
  const names = new Map<string, string>();
  for (const [value] of commonestFirst) {
    const form = withoutZeroFraction(fold(value));
    const name = namesByForm.get(form) ?? (/^-?\d+$/.test(form) ? form : value.trim());
    namesByForm.set(form, name);
    names.set(value, name);
  }
  return names;
}

/** For each group that joins several spellings, those spellings. */
export function spellingsByGroup(names: ReadonlyMap<string, string>): Map<string, string[]> {
  const spellings = new Map<string, string[]>();
  for (const [value, name] of names) spellings.set(name, [...(spellings.get(name) ?? []), value]);
  return new Map([...spellings].filter(([name, values]) => name !== MISSING && values.length > 1));
}
