import { DecGuardError } from "@decguard/contracts";
import {
  fold,
  isObject,
  openRows,
  RowErrors,
  type Table,
  TableCells,
  withoutZeroFraction,
} from "@decguard/contracts/internal";

/** What one column of a user's file holds. */
export interface Column {
  name: string;
  /** Each distinct value, as text with no outer spaces, and how often it stands. */
  values: Map<string, number>;
  filled: number;
  /** Whether a value is an object, which only an input can be. */
  nested: boolean;
}

export interface Profile {
  columns: Column[];
  /** From 1. Only a table has one. */
  headerLine?: number | undefined;
}

/** Reads a file of examples by column. `known` names help to find the header under a title. */
export async function profileColumns(path: string, known: readonly string[]): Promise<Profile> {
  const file = await openRows(path, { known });
  const errors = new RowErrors(path, "examples");
  const columns = new Map<string, Column>();
  let rows = 0;
  function take(fields: [string, unknown][]): void {
    rows++;
    for (const [name, value] of fields) {
      const column = columns.get(name) ?? { name, values: new Map(), filled: 0, nested: false };
      columns.set(name, column);
      const text = typeof value === "object" ? value && JSON.stringify(value) : String(value).trim();
      if (!text) continue;
      column.filled++;
      column.nested ||= typeof value === "object";
      column.values.set(text, (column.values.get(text) ?? 0) + 1);
    }
  }

  const readers = file.format === "table" ? textReaders(file) : [];
  for await (const batch of file.batches) {
    for (const row of batch) {
      if (row.problem !== undefined) errors.add(row.line, row.problem);
      else if ("cells" in row) take(readers.map(({ name, read }) => [name, read(row) ?? null]));
      else if (isObject(row.value)) take(Object.entries(row.value));
      else errors.add(row.line, "a row must be an object");
    }
  }
  errors.throwIfAny();
  if (rows === 0) throw new DecGuardError("data", `${path}: there is no example in the file`);
  return { columns: [...columns.values()], headerLine: file.format === "table" ? file.headerLine : undefined };
}

function textReaders(table: Table) {
  const cells = new TableCells(table);
  return table.columns.map((name) => ({ name, read: cells.text(name) }));
}

/** The labels in a column. Of spellings that differ only in form, the commonest stands for all. */
export function labelsIn({ values }: Column): string[] {
  const spellings = new Map<string, string>();
  for (const [value] of [...values].sort(([, a], [, b]) => b - a)) {
    const label = withoutZeroFraction(value);
    if (!spellings.has(fold(label))) spellings.set(fold(label), label);
  }
  return [...spellings].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, label]) => label);
}
