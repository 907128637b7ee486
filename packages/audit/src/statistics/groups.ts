import type { CheckContext } from "../context/context.js";
import { byText } from "../context/labels.js";

export interface Group {
  name: string;
  /** Positions in the context's lists. */
  rows: number[];
}

/** The rows that are `usable`, by group, in the order of the groups' names. */
export function splitRows(values: readonly string[], usable: (row: number) => boolean = () => true): Group[] {
  const groups = new Map<string, number[]>();
  values.forEach((name, row) => {
    const rows = groups.get(name) ?? [];
    if (rows.length === 0) groups.set(name, rows);
    if (usable(row)) rows.push(row);
  });
  return [...groups].map(([name, rows]) => ({ name, rows })).sort((a, b) => byText(a.name, b.name));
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
