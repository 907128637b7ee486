import { DecGuardError, type Decision, type Input } from "@decguard/contracts";
import {
  type AuditSettings,
  type Case,
  isInput,
  isObject,
  listOf,
  pathFrom,
  quote,
} from "@decguard/contracts/internal";
import { attributesOf, fieldsOfRows } from "../context/attributes.js";
import type { CheckContext, GateInput } from "../context/context.js";
import { filledRows } from "../context/origin.js";
import { resolveContext } from "../context/resolve-context.js";
import { readColumns, recordsOf } from "./columns.js";
import { readModelCard } from "./model-card.js";
import { weightsOfCases } from "./weights.js";

export interface GoldenAudit {
  decision: Decision;
  cases: readonly Case[];
  settings: AuditSettings;
  baseDir: string;
  /** The dataset's `columns`, which the reference is read with too. */
  columns?: { input?: string | string[]; expected?: string; id?: string };
  onNotice?: ((message: string) => void) | undefined;
}

/** `answers` has, for each case in order, its validated probabilities (a map or a list), or null for an error. A model that gives no distribution has none. */
export type ContextOfRun = (
  answers: GateInput["probabilities"],
  decide?: CheckContext["decide"],
  /** The label that was selected for each case. Default the likeliest. */
  predicted?: GateInput["predicted"],
) => CheckContext;

/** Reads and checks all that the audit needs besides the model's answers, so that a fault costs no model call. */
export async function prepareGoldenAudit(audit: GoldenAudit): Promise<ContextOfRun> {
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
  const known = {
    task: decision.type,
    decisionType: decision.type,
    labels: decision.labels,
    inputs,
    metadata,
    expected: cases.map(({ expected }) => expected),
    ...attributesOf(settings, fields),
    weights,
    favourable: settings.favourable,
    reference: settings.reference ? await readReference(pathFrom(baseDir, settings.reference), audit) : undefined,
    modelCard: await readModelCard(settings, baseDir),
    placeOf: (row: number) => `case ${JSON.stringify(cases[row]?.id)}`,
  };
  resolveContext(known, fields);
  // The runner has held each sum to the contract's own tolerance.
  return (probabilities, decide, predicted) =>
    resolveContext({ ...known, probabilities, predicted, decide }, { path: "cases" }, Infinity);
}

/** A reference is laid out like the dataset or, when inputs are objects, may have just their fields as its columns. */
async function readReference(path: string, { cases, columns = {} }: GoldenAudit): Promise<Input[]> {
  const { input = "input", expected = "expected", id = "id" } = columns;
  const objects = cases.map((item) => item.input).filter(isObject);
  const fields = fieldsOfRows(path, objects).names;
  const file = await readColumns(path, [input, expected, id, fields].flat());
  if (typeof input === "string" && file.names.includes(input)) {
    const inputs = file.column(input).map((value) => (isInput(value) ? value : null));
    return filledRows(file, inputs, `${input}: no input`);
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
