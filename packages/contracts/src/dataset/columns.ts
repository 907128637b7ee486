import { DecGuardError } from "../errors.js";
import type { JsonRow } from "../files/json-rows.js";
import { NumberColumn } from "../files/numbers.js";
import { type JsonRows, requireColumns, type Table, type TableRow } from "../files/rows.js";
import { isObject } from "../is-object.js";
import { quote } from "../quote.js";
import type { DatasetOptions } from "../schema/dataset.js";

type Columns = NonNullable<DatasetOptions["columns"]>;

/** The field behind each role, and the fields that the contract names and which must therefore exist. */
export function rolesOf({ input = "input", expected, id }: Columns) {
  const inputs = [input].flat();
  const named = [...inputs, expected, id].filter((name) => name !== undefined);
  const roles = { input, expected: expected ?? "expected", id: id ?? "id" };
  return { ...roles, named, all: new Set([...inputs, roles.expected, roles.id]) };
}

type Roles = ReturnType<typeof rolesOf>;

/** Puts a row's fields into the shape of a case. Those with no role become metadata. */
function arrange(fields: Map<string, unknown>, roles: Roles, inputField = (name: string) => fields.get(name)): unknown {
  const { input, expected, id, all } = roles;
  const others = [...fields].filter(([name]) => !all.has(name));
  return {
    input: Array.isArray(input)
      ? Object.fromEntries(input.map((name) => [name, inputField(name) ?? null]))
      : inputField(input),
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
      // A row in DecGuard's own shape, such as one from --save-failures, needs no renaming.
      if (fields.has("input") && ![roles.input].flat().some((name) => fields.has(name))) return row;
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
  const inputs = new Set([roles.input].flat());
  // The input keeps its spaces, and only there do cells become numbers, even if a column has a second role.
  const inputValues = new Map<string, (string | number | null)[]>();
  for (const [column, name] of table.columns.entries()) {
    if (!inputs.has(name)) continue;
    const cells = rows.map((row) => (row.problem === undefined ? (row.cells[column] ?? "") : ""));
    const numbers = Array.isArray(roles.input) ? new NumberColumn(table, name).readAll(cells, lines) : undefined;
    inputValues.set(name, numbers ?? cells.map((cell) => cell || null));
  }
  yield rows.map((row, index) => {
    if (row.problem !== undefined) return row;
    const texts = table.columns.map((name, column) => [name, row.cells[column]?.trim()] as const);
    const fields = new Map(texts.filter(([, text]) => text));
    return { line: row.line, value: arrange(fields, roles, (name) => inputValues.get(name)?.[index]) };
  });
}
