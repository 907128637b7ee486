import { DecGuardError, type Decision, type Input } from "@decguard/contracts";
import {
  type AuditSettings,
  type Case,
  fieldsUnder,
  isInput,
  isObject,
  isReversed,
  listOf,
  nameMatcher,
  pathFrom,
  quote,
  type StatedLayout,
} from "@decguard/contracts/internal";
import { attributesOf, fieldsOfRows, valuesOf } from "../context/attributes.js";
import type { CheckContext, GateInput } from "../context/context.js";
import { filledRows } from "../context/origin.js";
import { resolveContext } from "../context/resolve-context.js";
import { readColumns, recordsOf } from "./columns.js";
import { readModelCard } from "./model-card.js";
import { weightsOfCases } from "./weights.js";

interface GoldenRun {
  decision: Decision;
  cases: readonly Case[];
  settings: AuditSettings;
  baseDir: string;
  /** The dataset's `columns`, which the reference is read with too. */
  columns?: { input?: string | string[]; expected?: string; id?: string };
  /** The dataset's `header`, `quotes` and `rows_at`, likewise. */
  layout?: StatedLayout;
  onNotice?: ((message: string) => void) | undefined;
}

interface PreparedAudit {
  /** In the order in which the checks see them. */
  labels: readonly string[];
  /**
   * The context with the model's answers. `probabilities` are validated already, and null for a case that ended in an
   * error. A model that gives no distribution has none. `predicted` is by default the likeliest label.
   */
  contextOf(
    probabilities?: GateInput["probabilities"],
    decide?: CheckContext["decide"],
    predicted?: GateInput["predicted"],
  ): CheckContext;
}

/** Reads and checks all that the audit needs besides the model's answers, so that a fault costs no model call. */
export async function prepareGoldenAudit(audit: GoldenRun): Promise<PreparedAudit> {
  const { decision, cases, settings, baseDir } = audit;
  const inputs = cases.map(({ input }) => input);
  const metadata = cases.map((item) => item.metadata);
  const fields = fieldsOfRows("cases", metadata, inputs);
  const weights = settings.weight === undefined ? undefined : weightsOfCases(fields, settings.weight);
  // The setting may be meant for a table that is audited under the same contract.
  if (settings.weight !== undefined && weights === undefined) {
    audit.onNotice?.(
      `audit.weight is not used: no case has a value for ${quote(settings.weight)}, so all weigh the same`,
    );
  }
  // As in a table, `positive` puts a binary task's labels in order, and is the favourable one of two by default.
  const isTurned = decision.type === "noul" && isReversed(decision, settings.positive);
  const labels = isTurned ? decision.labels.toReversed() : decision.labels;
  const positive = labels.length === 2 ? nameMatcher(labels)(settings.positive) : undefined;
  const known = {
    task: decision.type,
    decisionType: decision.type,
    labels,
    inputs,
    metadata,
    expected: cases.map(({ expected }) => expected),
    ...attributesOf(settings, fields),
    weights,
    categorical: settings.categorical,
    favourable: settings.favourable ?? positive,
    reference: settings.reference ? await readReference(pathFrom(baseDir, settings.reference), audit) : undefined,
    modelCard: await readModelCard(settings, baseDir),
    placeOf: (row: number) => `case ${JSON.stringify(cases[row]?.id)}`,
  };
  resolveContext(known, fields);
  return {
    labels,
    // The runner has held each sum to the contract's own tolerance.
    contextOf: (probabilities, decide, predicted) =>
      resolveContext({ ...known, probabilities, predicted, decide }, { path: "cases" }, Infinity),
  };
}

/** A reference is laid out like the dataset or, when inputs are objects, may have just their fields as its columns. */
async function readReference(path: string, { cases, columns = {}, layout }: GoldenRun): Promise<Input[]> {
  const { input = "input", expected = "expected", id = "id" } = columns;
  const objects = cases.map((item) => item.input).filter(isObject);
  const fields = fieldsOfRows(path, objects).names;
  const known = [input, expected, id, fields].flat().flatMap(fieldsUnder);
  const isRow = (row: object) => known.some((name) => Object.hasOwn(row, name));
  const file = await readColumns(path, known, { layout, isRow });
  const has = (name: string) => fieldsUnder(name).some((field) => file.names.includes(field));
  if (typeof input === "string" && has(input)) {
    const inputs = valuesOf(file, input).map((value) => (isInput(value) ? value : null));
    return filledRows(file, inputs, `${input}: no input`);
  }
  if (Array.isArray(input) && input.every(has) && !input.every((name) => file.names.includes(name))) {
    const plain = input.filter((name) => file.names.includes(name));
    const nested = input
      .filter((name) => !plain.includes(name))
      .map((name) => ({ name, values: valuesOf(file, name) }));
    return recordsOf(file, plain).map((record, row) => ({
      ...record,
      ...Object.fromEntries(nested.map(({ name, values }) => [name, values[row]])),
    }));
  }
  if (!file.names.some((name) => fields.includes(name))) {
    const wanted = listOf((fields.length > 0 ? fields : [input].flat()).map(quote));
    throw new DecGuardError("data", `${path}: the reference has no column ${wanted}; lay it out like the dataset`);
  }
  const metadata = cases.map((item) => item.metadata);
  const notInputs = [expected, id, ...fieldsOfRows(path, metadata).names];
  const inputFields = file.names.filter((name) => fields.includes(name) || !notInputs.includes(name));
  return recordsOf(file, inputFields);
}
