import { createHash } from "node:crypto";
import { DecGuardError } from "@decguard/contracts";
import {
  type AuditConfig,
  didYouMean,
  fieldsUnder,
  listOf,
  optionName,
  pathFrom,
  quote,
} from "@decguard/contracts/internal";
import { attributesOf } from "../context/attributes.js";
import type { CheckContext, GateInput, Task } from "../context/context.js";
import { lineOf } from "../context/origin.js";
import { resolveContext } from "../context/resolve-context.js";
import { attributedFeature, readAttributions } from "./attribution-columns.js";
import { championColumns, readChampion } from "./champion-column.js";
import { amounts, type Columns, faultIn, readColumns, recordsOf } from "./columns.js";
import { readModelCard } from "./model-card.js";
import { otherOutputs } from "./other-outputs.js";
import { probabilityName } from "./probability-columns.js";
import { tableOutcomes } from "./table-outcomes.js";
import { UNASKED } from "./table-settings.js";
import { weightsFrom } from "./weights.js";

export interface AuditTable {
  context: CheckContext;
  task: Task;
  taskInferred: boolean;
  /** The positive one first in a binary task, and none in a regression. */
  labels: readonly string[];
  rows: number;
  /** Of the file's bytes. */
  hash: string;
  referenceHash: string | undefined;
  modelCardHash: string | undefined;
  /** Columns that no setting names, and that were taken for more of the model's output and so for no features. */
  otherOutputs: string[];
  /** The context with a live model, and with its answers if those are to be judged. The runner has validated them. */
  contextWith(model: Pick<GateInput, "decide" | "predicted" | "probabilities" | "confidences">): CheckContext;
}

/** Reads a table of predictions. `path` is used as it is; paths in `settings` are relative to `baseDir`. */
export async function readAuditTable(
  path: string,
  settings: AuditConfig & { asksModel?: boolean },
  baseDir: string,
  onNotice?: (notice: string) => void,
): Promise<AuditTable> {
  const { target, prediction, champion, expected_loss: expectedLoss, weight, ignore = [], categorical = [] } = settings;
  if (prediction === undefined && !settings.asksModel) {
    const advice = `pass ${optionName("prediction")}, or set audit.prediction in the configuration`;
    const live = `${optionName("module")} or ${optionName("command")} asks the model itself`;
    throw new DecGuardError("usage", `no prediction column: ${advice}; ${live}`);
  }
  refuseTwoRoles(settings);
  const roles = [target, prediction, champion, expectedLoss, weight].filter((name) => name !== undefined);
  const sources = Object.values(settings.groups).map(({ from }) => from);
  const used = [...roles, ...settings.protected, ...sources, ...categorical].flatMap(fieldsUnder);
  const isUsedByName = (column: string) =>
    probabilityName(column) !== undefined ||
    /^confidence$/i.test(column) ||
    attributedFeature(column, settings.attributions) !== undefined;
  const isUsed = (column: string) => used.includes(column) || (!ignore.includes(column) && isUsedByName(column));
  const file = await readColumns(path, [...used, ...ignore], { isUsed });
  for (const name of roles) requireColumn(file, name);
  const reference = settings.reference
    ? await readColumns(pathFrom(baseDir, settings.reference), [...file.names, ...ignore], { isUsed })
    : undefined;
  for (const name of ignore) if (!reference?.names.includes(name)) requireColumn(file, name, "ignore");

  const reading = { ...settings, prediction: prediction ?? UNASKED };
  const spare = file.names.filter((name) => !used.includes(name) && !ignore.includes(name));
  const attributions = readAttributions(file, spare, settings.attributions);
  const setAside = [...ignore, ...championColumns(file, reading), ...(attributions?.columns ?? [])];
  const names = file.names.filter((name) => !setAside.includes(name));
  const { probabilityColumns, ...outcomes } = tableOutcomes({ ...file, names }, reading, onNotice);
  const taken = [...roles, ...probabilityColumns, ...setAside];
  const unnamed = file.names.filter((name) => !taken.includes(name) && !used.includes(name));
  const others = otherOutputs(unnamed, target, reference?.names);
  const notFeatures = new Set([...taken, ...others]);
  const inputsOf = (columns: Columns) =>
    recordsOf(
      columns,
      columns.names.filter((name) => !notFeatures.has(name)),
    );
  const cardHash = createHash("sha256");
  const given = {
    ...outcomes,
    ...attributesOf(settings, file),
    inputs: inputsOf(file),
    categorical: settings.categorical,
    weights: weight === undefined ? undefined : weightsFrom(file, weight, amounts(file, weight)),
    champion: readChampion(file, reading, outcomes),
    expectedLoss: expectedLoss === undefined ? undefined : amounts(file, expectedLoss),
    attributions: attributions?.contributions,
    favourable: settings.favourable,
    reference: reference && inputsOf(reference),
    modelCard: await readModelCard(settings, baseDir, cardHash),
    placeOf: (row: number) => `line ${lineOf(file, row)}`,
  };
  const context = resolveContext(given, file, settings.tolerance);
  return {
    context,
    task: outcomes.task,
    taskInferred: settings.task === undefined,
    labels: context.labels,
    rows: file.lines.length,
    hash: file.hash,
    referenceHash: reference?.hash,
    modelCardHash: given.modelCard && `sha256:${cardHash.digest("hex")}`,
    otherOutputs: prediction === undefined ? [...probabilityColumns, ...others] : others,
    contextWith: (model) => resolveContext({ ...given, ...model }, file, Infinity),
  };
}

/** A column that is held against itself would pass every check. */
function refuseTwoRoles(settings: AuditConfig): void {
  const pairs = [
    ["target", "prediction"],
    ["target", "champion"],
    ["prediction", "champion"],
    ["prediction", "expected_loss"],
  ] as const;
  for (const [first, second] of pairs) {
    const name = settings[first];
    if (name === undefined || name !== settings[second]) continue;
    throw new DecGuardError("usage", `${quote(name)} cannot be both the ${first} and the ${second.replace("_", " ")}`);
  }
}

function requireColumn(file: Columns, name: string, setting?: string): void {
  const { names } = file;
  if (names.includes(name)) return;
  const missing = `no column ${quote(name)}${setting === undefined ? "" : ` to ${setting}`}`;
  throw faultIn(file, `${missing} among ${listOf(names.map(quote), 30)}${didYouMean(name, names)}`);
}
