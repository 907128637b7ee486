import { createHash } from "node:crypto";
import { DecGuardError } from "@decguard/contracts";
import {
  endsInTotal,
  isObject,
  itemAt,
  lineError,
  nameMatcher,
  nestsTooDeep,
  notALabel,
  openRows,
  quote,
  RowErrors,
  type RowOptions,
  TableCells,
  TOTAL_ROW,
} from "@decguard/contracts/internal";
import type { Fields } from "../context/attributes.js";
import type { Value } from "../context/context.js";
import { isBlank } from "../context/labels.js";
import { lineOf, readingRows } from "../context/origin.js";

/** A whole data file by column. A table's cells are text as it was written, and a JSON file's are its values. */
export interface Columns extends Fields {
  lines: readonly number[];
  hash: string;
  /** Undefined for JSON. */
  separator?: string;
}

/** `known` names match in any letter case, and keep the caller's spelling. */
export async function readColumns(path: string, known: readonly string[], options: RowOptions = {}): Promise<Columns> {
  const hash = createHash("sha256");
  const file = await openRows(path, { ...options, hash, known });
  const errors = new RowErrors(path, "rows");
  const lines: number[] = [];
  const columns = new Map<string, unknown[]>(file.format === "table" ? file.columns.map((name) => [name, []]) : []);
  const inOrder = [...columns.values()];
  const matchKnown = nameMatcher([...new Set(known)]);
  for await (const rows of file.batches) {
    for (const row of rows) {
      if (row.problem !== undefined) errors.add(row.line, row.problem);
      else if ("cells" in row) for (const [index, cell] of row.cells.entries()) itemAt(inOrder, index).push(cell);
      else if (!isObject(row.value)) errors.add(row.line, "a row must be an object");
      else if (nestsTooDeep(row.value)) errors.add(row.line, "the row is nested too deeply");
      else {
        for (const [key, value] of Object.entries(row.value)) {
          const meant = columns.has(key) ? key : (matchKnown(key) ?? key);
          const name = Object.hasOwn(row.value, meant) ? key : meant;
          const column = columns.get(name) ?? [];
          column[lines.length] = value;
          columns.set(name, column);
        }
      }
      lines.push(row.line);
    }
  }
  errors.throwIfAny();
  if (endsInTotal(inOrder)) throw lineError(path, itemAt(lines, lines.length - 1), TOTAL_ROW);
  if (lines.length === 0) throw new DecGuardError("data", `${path}: the file has no rows`);
  return {
    path,
    lines,
    hash: `sha256:${hash.digest("hex")}`,
    separator: file.format === "table" ? file.separator : undefined,
    names: [...columns.keys()],
    column(name) {
      const cells = columns.get(name) ?? [];
      return lines.map((_, row) => cells[row] ?? null);
    },
  };
}

/** A column with each cell that is a plain number as that number, and the others as they are. */
export function numbersIn(file: Columns, name: string, { probability = false } = {}): unknown[] {
  const cells = cellsOf(file);
  const values = cells.numbersIn(name, file.column(name), (row) => lineOf(file, row), { probability });
  cells.finish();
  return values;
}

/** A column in which each filled cell must be a number. */
export function amounts(file: Columns, name: string, { probability = false } = {}): (number | null)[] {
  return readingRows(file, (refuse) =>
    numbersIn(file, name, { probability }).map((value, row) => {
      if (typeof value === "number") return value;
      return isBlank(value) ? null : refuse(row, `${name}: ${quote(value)} is not a plain number, such as 1234.5`);
    }),
  );
}

/** A column in which each filled cell must be one of `labels`. */
export function labelColumn(file: Columns, name: string, labels: readonly string[], advice = ""): Value[] {
  const matchLabel = nameMatcher(labels);
  return readingRows(file, (refuse) =>
    file.column(name).map((cell, row) => {
      if (isBlank(cell)) return null;
      return matchLabel(cell) ?? refuse(row, () => `${name}: ${notALabel(cell, labels)}${advice}`);
    }),
  );
}

/** The file with these cells in the column `name`, which is added if it is not there. */
export function withColumn(file: Columns, name: string, cells: readonly unknown[]): Columns {
  const names = file.names.includes(name) ? file.names : [...file.names, name];
  return { ...file, names, column: (wanted) => (wanted === name ? cells : file.column(wanted)) };
}

export const faultIn = ({ path }: Columns, message: string) => new DecGuardError("data", `${path}: ${message}`);

/** A JSON file counts as comma-separated, so that no text in it is read as a number with a decimal comma. */
const cellsOf = ({ path, separator = ",", names }: Columns) => new TableCells({ path, separator, columns: names });

/** Each row as an object of the named columns. A table's column is numeric only if all its filled cells are. */
export function recordsOf(file: Columns, names: readonly string[]): Record<string, unknown>[] {
  const { separator, lines } = file;
  const cells = cellsOf(file);
  const columns = names.map((name) => ({
    name,
    values: separator === undefined ? file.column(name) : cells.inferred(name, file.column(name).map(String), lines),
  }));
  // Copies of one object share its layout, and have `__proto__` as a field like any other.
  const blank: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  return lines.map((_, row) => {
    const record = { ...blank };
    for (const { name, values } of columns) record[name] = values[row];
    return record;
  });
}
