import { isObject, quote } from "@decguard/policy/internal";
import { DecGuardError } from "../errors.js";
import type { JsonRow } from "../files/json-rows.js";
import { NumberColumn } from "../files/numbers.js";
import { type JsonRows, requireColumns, type Table, type TableRow } from "../files/rows.js";
import type { DatasetOptions } from "../schema/dataset.js";

type Columns = NonNullable<DatasetOptions["columns"]>;

/** The field behind each role, and the fields that the contract names and which must therefore exist. */
export function rolesOf({ input = "input", expected, id }: Columns) {
  const inputs = [input].flat();
  const named = [...inputs, expected, id].filter((name) => name !== undefined);
  const roles = { input, expected: expected ?? "expected", id: id ?? "id" };
  return { ...roles, named, all: [...inputs, roles.expected, roles.id] };
}

/** Puts a row's fields into the shape of a case. Those with no role become metadata. */
function arrange(fields: Map<string, unknown>, roles: ReturnType<typeof rolesOf>): unknown {
  const { input, expected, id, all } = roles;
  const others = [...fields].filter(([name]) => !all.includes(name));
  return {
    input: Array.isArray(input)
      ? Object.fromEntries(input.map((name) => [name, fields.get(name) ?? null]))
      : fields.get(input),
    expected: fields.get(expected),
    id: fields.get(id),
    metadata: Object.fromEntries(
      others.flatMap(([name, value]) =>
        name === "metadata" && isObject(value) ? Object.entries(value) : [[name, value]],
      ),
    ),
  };
}

export async function* jsonCases(file: JsonRows, columns: Columns): AsyncGenerator<JsonRow[]> {
  const roles = rolesOf(columns);
  const unseen = new Set(roles.named);
  let anyRow = false;
  for await (const rows of file.batches) {
    yield rows.map((row) => {
      if (row.problem !== undefined || !isObject(row.value)) return row;
      const fields = new Map(Object.entries(row.value));
      for (const name of unseen) if (fields.has(name)) unseen.delete(name);
      anyRow = true;
      return { line: row.line, value: arrange(fields, roles) };
    });
  }
  const [missing] = unseen;
  if (anyRow && missing !== undefined) {
    throw new DecGuardError("data", `${file.path}: no row has the field ${quote(missing)}; see dataset.columns`);
  }
}

/** Whether a column is numeric depends on all its cells, so the table is read whole first. */
export async function* tableCases(table: Table, columns: Columns): AsyncGenerator<JsonRow[]> {
  const roles = rolesOf(columns);
  await requireColumns(table, roles.named, "name the columns in the contract, as dataset.columns.input and .expected");
  const rows: TableRow[] = [];
  for await (const batch of table.batches) for (const row of batch) rows.push(row);

  const lines = rows.map(({ line }) => line);
  const values = table.columns.map((name, index) => {
    const cells = rows.map((row) => (row.problem === undefined ? (row.cells[index] ?? "") : ""));
    const isField = Array.isArray(roles.input) && roles.input.includes(name);
    const numbers = isField ? new NumberColumn(table, name).readAll(cells, lines) : undefined;
    const keepsSpaces = isField || name === roles.input;
    return numbers ?? cells.map((cell) => (keepsSpaces ? cell : cell.trim()) || null);
  });
  yield rows.map((row, index) => {
    if (row.problem !== undefined) return row;
    const fields = table.columns.map((name, column): [string, unknown] => [name, values[column]?.[index]]);
    return { line: row.line, value: arrange(new Map(fields.filter(([, value]) => value !== null)), roles) };
  });
}
