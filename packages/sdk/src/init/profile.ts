import { DecGuardError } from "@decguard/contracts";
import {
  fieldReader,
  fold,
  isObject,
  type Layout,
  nestsTooDeep,
  openRows,
  RowErrors,
  type Table,
  TableCells,
  withoutZeroFraction,
} from "@decguard/contracts/internal";

/** What one column of a user's file holds. */
export interface Column {
  name: string;
  /** Each distinct value, as text with no outer spaces, and how often it stands. The first row's comes first. */
  values: Map<string, number>;
  filled: number;
  /** Whether a value is an object or a list, which a label cannot be. */
  nested: boolean;
}

export interface Profile {
  /** For messages. */
  path: string;
  rows: Record<string, unknown>[];
  columns: Column[];
  /** From 1. Only a table with a header has one. */
  headerLine: number | undefined;
}

/** Reads files of examples by column. `known` names help to find the header under a title. */
export async function profileFiles(paths: string[], known: readonly string[], layout: Layout): Promise<Profile> {
  const rows: Profile["rows"] = [];
  let headerLine: number | undefined;
  for (const path of paths) {
    const file = await openRows(path, {
      known,
      layout: { ...layout, header: layout.header ?? true, section: "dataset" },
      // Which columns are used is yet to be chosen. Loading the dataset refuses a repeat of one.
      isUsed: () => false,
    });
    const errors = new RowErrors(path, "examples");
    const readers = file.format === "table" ? textReaders(file) : [];
    if (file.format === "table") headerLine ??= file.headerLine;
    for await (const batch of file.batches) {
      for (const row of batch) {
        if (row.problem !== undefined) errors.add(row.line, row.problem);
        else if ("cells" in row) rows.push(Object.fromEntries(readers.map(({ name, read }) => [name, read(row)])));
        else if (!isObject(row.value)) errors.add(row.line, "a row must be an object");
        else if (Object.values(row.value).some((value) => nestsTooDeep(value)))
          errors.add(row.line, "the row is nested too deeply");
        else rows.push(row.value);
      }
    }
    errors.throwIfAny();
  }
  const path = paths.join(", ");
  if (rows.length === 0) throw new DecGuardError("data", `${path}: there is no example in the file`);
  const names = new Set(rows.flatMap(Object.keys));
  return { path, rows, columns: [...names].map((name) => columnAt(rows, name)), headerLine };
}

/** The column that a name or a dotted path gives. */
export function columnAt(rows: Profile["rows"], name: string): Column {
  const column: Column = { name, values: new Map(), filled: 0, nested: false };
  const read = fieldReader(name);
  for (const row of rows) {
    const value = read(row) ?? "";
    const text = typeof value === "object" ? JSON.stringify(value) : String(value).trim();
    if (!text) continue;
    column.filled++;
    column.nested ||= typeof value === "object";
    column.values.set(text, (column.values.get(text) ?? 0) + 1);
  }
  return column;
}

/** The dotted path of each plain value in a row. Of a list, the first and the last item stand for the rest. */
export function* pathsIn(value: unknown, steps: string[] = []): Generator<string> {
  if (isObject(value)) {
    for (const [key, member] of Object.entries(value)) yield* pathsIn(member, [...steps, key]);
  } else if (Array.isArray(value) && value.length > 0) {
    yield* pathsIn(value[0], [...steps, "0"]);
    if (value.length > 1) yield* pathsIn(value.at(-1), [...steps, "-1"]);
  } else yield steps.join(".");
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
