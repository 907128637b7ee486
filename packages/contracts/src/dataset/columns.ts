import { DecGuardError } from "../errors.js";
import { TableCells } from "../files/cells.js";
import type { JsonRow } from "../files/json-rows.js";
import { type JsonRows, requireColumns } from "../files/rows.js";
import type { Table, TableRow } from "../files/table.js";
import { isObject } from "../is-object.js";
import { valueFor } from "../lookup.js";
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

  const cells = new TableCells(table);
  const lines = rows.map(({ line }) => line);
  const inputs = new Set([roles.input].flat());
  // Only an input keeps its spaces, and only an input of several columns has numbers, whatever other roles they have.
  const inputValues = new Map<string, (string | number | null)[]>();
  for (const name of table.columns.filter((column) => inputs.has(column))) {
    const read = cells.written(name);
    const written = rows.map((row) => (row.problem === undefined && read(row)) || "");
    const values = Array.isArray(roles.input)
      ? cells.inferred(name, written, lines)
      : written.map((cell) => cell || null);
    inputValues.set(name, values);
  }
  const readers = table.columns.map((name) => ({ name, read: cells.text(name) }));
  yield rows.map((row, index) => {
    if (row.problem !== undefined) return row;
    const texts = readers.map(({ name, read }) => [name, read(row)] as const);
    const fields = new Map(texts.filter(([, text]) => text !== undefined));
    return { line: row.line, value: arrange(fields, roles, (name) => valueFor(inputValues, name)[index]) };
  });
}
