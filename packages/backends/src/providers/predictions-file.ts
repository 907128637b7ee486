import { DecGuardError, type Decision } from "@decguard/contracts";
import {
  isObject,
  itemAt,
  type JsonRows,
  nameMatcher,
  openRows,
  quote,
  RowErrors,
  requireColumns,
  type Table,
  TableCells,
} from "@decguard/contracts/internal";

/** The probabilities stay unvalidated here: a bad one is its case's error, as it is from any other backend. */
type Recorded = { probabilities: unknown } | { positive: unknown };

export type Recording = Recorded & { line: number; latencyMs: number | null };

type Row = { line: number } & ({ problem: string } | { id: unknown; latency: unknown; recorded: Recorded });

/** By case id. Throws with every row that cannot be tied to one case. */
export async function readRecordings(path: string, decision: Decision): Promise<Map<string, Recording>> {
  const file = await openRows(path, { known: ["id", "latency_ms", ...decision.labels.map(columnOf)] });
  const errors = new RowErrors(path, "predictions");
  const recordings = new Map<string, Recording>();

  function add(row: Row): string | undefined {
    if ("problem" in row) return row.problem;
    const { id, latency: latencyMs = null, line } = row;
    if ((typeof id !== "string" && typeof id !== "number") || id === "") return "id must be text or a number";
    if (typeof id === "number" && Math.abs(id) > Number.MAX_SAFE_INTEGER) return "id is too large; write it as text";
    const first = recordings.get(String(id));
    if (first) return `the id ${quote(id)} is repeated; it is first used on line ${first.line}`;
    if (latencyMs !== null && !(typeof latencyMs === "number" && latencyMs >= 0 && latencyMs < Infinity)) {
      return `latency_ms is ${quote(latencyMs)}, not a number of 0 or more`;
    }
    recordings.set(String(id), { ...row.recorded, line, latencyMs });
    return undefined;
  }

  for await (const rows of file.format === "json" ? jsonRows(file, decision) : tableRows(file, decision)) {
    for (const row of rows) {
      const problem = add(row);
      if (problem !== undefined) errors.add(row.line, problem);
    }
  }
  errors.throwIfAny();
  if (recordings.size === 0) throw new DecGuardError("data", `${path}: no predictions`);
  return recordings;
}

const columnOf = (label: string) => `p_${label}`;

async function* jsonRows(file: JsonRows, { labels }: Decision): AsyncGenerator<Row[]> {
  const matchLabel = nameMatcher(labels);
  function respelled(probabilities: unknown): unknown {
    if (!isObject(probabilities)) return probabilities;
    const entries = Object.entries(probabilities).map(([name, p]) => [matchLabel(name) ?? name, p]);
    const renamed = Object.fromEntries(entries);
    // Two spellings of one label are left for the validator to refuse.
    return Object.keys(renamed).length === entries.length ? renamed : probabilities;
  }
  for await (const rows of file.batches) {
    yield rows.map((row): Row => {
      const { line } = row;
      if (row.problem !== undefined) return { line, problem: row.problem };
      if (!isObject(row.value)) return { line, problem: "a prediction must be an object with id and probabilities" };
      const { id, probabilities, latency_ms } = row.value;
      return { line, id, latency: latency_ms, recorded: { probabilities: respelled(probabilities) } };
    });
  }
}

async function* tableRows(table: Table, { type, labels }: Decision): AsyncGenerator<Row[]> {
  const positiveOnly = type === "noul" && !table.columns.includes(columnOf(itemAt(labels, 1)));
  const given = positiveOnly ? labels.slice(0, 1) : labels;
  await requireColumns(table, ["id", ...given.map(columnOf)], "a table needs id, and p_<label> for each label");
  const cells = new TableCells(table);
  const readId = cells.text("id");
  const readers = given.map((label) => cells.number(columnOf(label), { probability: true }));
  const readLatency = cells.number("latency_ms");
  for await (const rows of table.batches) {
    yield rows.map((row): Row => {
      const { line } = row;
      if (row.problem !== undefined) return { line, problem: row.problem };
      const values = readers.map((read) => read(row) ?? null);
      const recorded = positiveOnly
        ? { positive: values[0] }
        : { probabilities: Object.fromEntries(labels.map((label, index) => [label, values[index]])) };
      return { line, id: readId(row), latency: readLatency(row), recorded };
    });
  }
  cells.finish();
}
