import { quote } from "@decguard/policy/internal";
import { fieldsUnder } from "../files/field-path.js";
import type { JsonRow } from "../files/json/json-rows.js";
import { lineError } from "../files/row-errors.js";
import { requireColumns } from "../files/rows.js";
import { TableCells } from "../files/table/cells.js";
import { cellThatSpoilsNumbers } from "../files/table/numbers.js";
import { withoutTextMark } from "../files/table/spreadsheet.js";
import type { Table, TableRow } from "../files/table/table.js";
import { endsInTotal, TOTAL_ROW } from "../files/table/total-row.js";
import { itemAt } from "../support/lookup.js";
import { Arranger, type Roles } from "./columns.js";
import { SAMPLE_WEIGHT } from "./sample-weight.js";

export type OnNotice = ((message: string) => void) | undefined;

/** Whether a column is numeric depends on all its cells, so the table is read whole first. */
export async function* tableCases(table: Table, roles: Roles, onNotice: OnNotice): AsyncGenerator<JsonRow[]> {
  const cells = new TableCells(table);
  const columnOf = (name: string) => fieldsUnder(name).find((field) => cells.has(field)) ?? name;
  await requireColumns(table, roles.named.map(columnOf), adviceOn(table, roles));
  const isSample = cells.has(SAMPLE_WEIGHT);
  const rows: TableRow[] = [];
  for await (const batch of table.batches) for (const row of batch) rows.push(isSample ? unmarked(row) : row);

  const lines = rows.map(({ line }) => line);
  function writtenIn(column: string): string[] {
    const read = cells.written(column);
    return rows.map((row) => (row.problem === undefined && read(row)) || "");
  }
  if (endsInTotal(table.columns.map(writtenIn))) throw lineError(table.path, itemAt(lines, rows.length - 1), TOTAL_ROW);

  // Only an input keeps its spaces, and only an input of several columns has numbers, whatever other roles they have.
  function inputValues(column: string): (string | number | null)[] {
    const written = writtenIn(column);
    if (!Array.isArray(roles.input)) return written.map((cell) => cell || null);
    const values = cells.inferred(column, written, lines);
    const spoiler = values.some((value) => typeof value === "string") ? cellThatSpoilsNumbers(written) : undefined;
    if (spoiler !== undefined) {
      const why = `${quote(written[spoiler])} is not a plain number, so the model gets all of ${quote(column)} as text`;
      onNotice?.(`${table.path}:${lines[spoiler]}: ${why}`);
    }
    return values;
  }
  const inputColumns = [...new Set(roles.inputs.map(columnOf))].map((name) => ({ name, values: inputValues(name) }));
  const padded = inputColumns.find(({ values }) => allStartWithSpace(values));
  if (padded) {
    const why = `each cell of ${quote(padded.name)} starts with a space, which the model gets too`;
    onNotice?.(`${table.path}: ${why}; remove the spaces after the separators`);
  }
  const readers = table.columns.map((name) => ({ name, read: cells.text(name) }));
  const arranger = new Arranger(roles);
  yield rows.map((row, index) => {
    if (row.problem !== undefined) return row;
    const texts = readers.map(({ name, read }) => [name, read(row)] as const);
    const fields = Object.fromEntries(texts.filter(([, text]) => text !== undefined));
    const inputs = Object.fromEntries(inputColumns.map(({ name, values }) => [name, values[index]]));
    return arranger.arrange(row.line, fields, inputs);
  });
  const paths = roles.named.filter((name) => !cells.has(name));
  arranger.requireSeen(table.path, paths);
}

/** Whether a column of text was typed with a space after each separator, as in `7, gold, yes`. */
function allStartWithSpace(values: readonly unknown[]): boolean {
  const texts = values.filter((value) => typeof value === "string");
  return texts.length > 1 && texts.every((text) => text.startsWith(" "));
}

/** `decguard sample` marks the cells that a spreadsheet would not leave as text. */
function unmarked(row: TableRow): TableRow {
  return row.problem === undefined ? { ...row, cells: row.cells.map(withoutTextMark) } : row;
}

function adviceOn({ headerLine }: Table, { named }: Roles): string {
  if (headerLine !== undefined && named.every((name) => /^\d+$/.test(name))) {
    return "if the first row is data, set dataset.header: false, which names the columns by number";
  }
  return "name the columns in the contract, as dataset.columns.input and .expected";
}
