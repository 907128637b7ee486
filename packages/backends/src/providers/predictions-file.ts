import { type AnswerForm, DecGuardError, type Decision } from "@decguard/contracts";
import {
  type Cells,
  isObject,
  itemAt,
  type JsonRows,
  nameMatcher,
  openRows,
  quote,
  RowErrors,
  requireColumns,
  type StatedLayout,
  type Table,
  TableCells,
  ValueCells,
} from "@decguard/contracts/internal";
import { PARTIAL_ANSWERS_HINT } from "../read-reply.js";

/** The answer stays unvalidated here: a bad one is its case's error, as it is from any other backend. */
type Recorded = { probabilities: unknown } | { positive: unknown } | { selected: unknown; confidence: unknown };

export type Recording = Recorded & { line: number; latencyMs: number | null };

type Row = { line: number } & ({ problem: string } | { id: unknown; latency: unknown; recorded: Recorded });

/** By case id. Throws with every row that cannot be tied to one case. */
export async function readRecordings(
  path: string,
  decision: Decision,
  answers: AnswerForm,
  layout: StatedLayout,
): Promise<Map<string, Recording>> {
  const answerColumns = answers === "distribution" ? decision.labels.map(columnOf) : PARTIAL_COLUMNS[answers];
  const known = ["id", "latency_ms", ...answerColumns];
  const file = await openRows(path, {
    known,
    wanted: [...known, "probabilities"],
    layout,
    isRow: (row) => Object.hasOwn(row, "id"),
  });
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

  for await (const rows of rowsOf(file, decision, answers)) {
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

const PARTIAL_COLUMNS = { label: ["selected"], confidence: ["selected", "confidence"] };

function rowsOf(file: Table | JsonRows, decision: Decision, answers: AnswerForm): AsyncGenerator<Row[]> {
  if (file.format === "table") return tableRows(file, decision, answers);
  const { columns } = file;
  const isFlat = columns && !(answers === "distribution" && columns.includes("probabilities"));
  return isFlat ? parquetRows({ ...file, columns }, decision, answers) : jsonRows(file, decision, answers);
}

async function* jsonRows(file: JsonRows, { labels }: Decision, answers: AnswerForm): AsyncGenerator<Row[]> {
  const matchLabel = nameMatcher(labels);
  const answerField = answers === "distribution" ? "probabilities" : "selected";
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
      if (!isObject(row.value)) return { line, problem: `a prediction must be an object with id and ${answerField}` };
      const { id, probabilities, selected, confidence, latency_ms } = row.value;
      const recorded =
        answers === "distribution"
          ? { probabilities: respelled(probabilities) }
          : { selected: matchLabel(selected) ?? selected, confidence };
      return { line, id, latency: latency_ms, recorded };
    });
  }
}

async function* tableRows(table: Table, decision: Decision, answers: AnswerForm): AsyncGenerator<Row[]> {
  const cells = new TableCells(table);
  const read = await predictionReader(table, cells, decision, answers);
  for await (const rows of table.batches) {
    yield rows.map((row) => (row.problem === undefined ? { line: row.line, ...read(row) } : row));
  }
  cells.finish();
}

/** A Parquet file with the columns of a table. */
async function* parquetRows(file: JsonRows & Header, decision: Decision, answers: AnswerForm): AsyncGenerator<Row[]> {
  const read = await predictionReader(file, new ValueCells(file.columns), decision, answers);
  for await (const rows of file.batches) {
    yield rows.map((row) => (row.problem === undefined ? { line: row.line, ...read(row.value) } : row));
  }
}

type Header = Pick<Table, "path" | "columns">;

async function predictionReader<Stored>(table: Header, cells: Cells<Stored>, decision: Decision, answers: AnswerForm) {
  const readAnswer =
    answers === "distribution"
      ? await distributionReader(table, cells, decision)
      : await partialAnswerReader(table, cells, decision, answers);
  const readId = cells.text("id");
  const readLatency = cells.number("latency_ms");
  return (row: Stored) => ({ recorded: readAnswer(row), id: readId(row), latency: readLatency(row) });
}

type AnswerReader<Stored> = (row: Stored) => Recorded;

async function distributionReader<Stored>(
  table: Header,
  cells: Cells<Stored>,
  { type, labels }: Decision,
): Promise<AnswerReader<Stored>> {
  const positiveOnly = type === "noul" && !table.columns.includes(columnOf(itemAt(labels, 1)));
  const columns = (positiveOnly ? labels.slice(0, 1) : labels).map(columnOf);
  const hint = columns.some((column) => cells.has(column)) ? "" : `; ${PARTIAL_ANSWERS_HINT}`;
  await requireColumns(table, ["id", ...columns], `a table needs id, and p_<label> for each label${hint}`);
  const readers = columns.map((column) => cells.number(column, { probability: true }));
  return (row) => {
    const values = readers.map((read) => read(row) ?? null);
    if (positiveOnly) return { positive: values[0] };
    return { probabilities: Object.fromEntries(labels.map((label, index) => [label, values[index]])) };
  };
}

async function partialAnswerReader<Stored>(
  table: Header,
  cells: Cells<Stored>,
  { labels }: Decision,
  answers: keyof typeof PARTIAL_COLUMNS,
): Promise<AnswerReader<Stored>> {
  const columns = ["id", ...PARTIAL_COLUMNS[answers]];
  await requireColumns(table, columns, `with answers: ${answers}, a table needs the columns ${columns.join(", ")}`);
  const matchLabel = nameMatcher(labels);
  const readSelected = cells.text("selected");
  const readConfidence = answers === "confidence" ? cells.number("confidence", { probability: true }) : undefined;
  return (row) => {
    const selected = readSelected(row);
    return { selected: matchLabel(selected) ?? selected, confidence: readConfidence?.(row) };
  };
}
