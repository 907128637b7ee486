import { Breakdown } from "@decguard/metrics/internal";
import type { CheckContext } from "../context/context.js";

export interface Group {
  name: string;
  /** The positions of its usable rows in the context's lists. */
  rows: number[];
  /** How many rows it has, usable or not. */
  size: number;
}

/** The rows that are `usable`, by group, in the order of the groups' names. */
export function splitRows(values: readonly string[], usable: (row: number) => boolean = () => true): Group[] {
  const breakdown = new Breakdown({ key: "group", create: (): Omit<Group, "name"> => ({ rows: [], size: 0 }) });
  values.forEach((name, row) => {
    // A group with no usable row is still listed.
    const group = breakdown.tally(name);
    group.size++;
    if (usable(row)) group.rows.push(row);
  });
  return breakdown.groups().map(({ value, tally }) => ({ name: value, ...tally }));
}

/** Each protected attribute with its column and, if `intersectional`, each pair of them. */
export function attributesIn(context: CheckContext, intersectional: boolean): [string, readonly string[]][] {
  const singles = Object.entries(context.protected);
  const pairs = (intersectional ? singles : []).flatMap(([first, values], index) =>
    singles.slice(index + 1).map(([second, others]): [string, string[]] => {
      return [`${first} × ${second}`, values.map((value, row) => `${value} × ${others[row]}`)];
    }),
  );
  return [...singles, ...pairs];
}
