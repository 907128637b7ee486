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
import type { CheckContext, Task } from "../context/context.js";
import { lineOf } from "../context/origin.js";
import { resolveContext } from "../context/resolve-context.js";
import { type Columns, readColumns, recordsOf } from "./columns.js";
import { readModelCard } from "./model-card.js";
import { amounts, tableOutcomes } from "./table-outcomes.js";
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
}

/** Reads a table of predictions. `path` is used as it is; paths in `settings` are relative to `baseDir`. */
export async function readAuditTable(path: string, settings: AuditConfig, baseDir: string): Promise<AuditTable> {
  const { target, prediction, weight } = settings;
  if (target === undefined || prediction === undefined) {
    const role = target === undefined ? "target" : "prediction";
    throw new DecGuardError(
      "usage",
      `no ${role} column: pass ${optionName(role)}, or set audit.${role} in the configuration`,
    );
  }
  if (target === prediction) {
    throw new DecGuardError("usage", `${quote(target)} cannot be both the target and the prediction`);
  }
  const roles = [target, prediction, weight].filter((name) => name !== undefined);
  const sources = Object.values(settings.groups).map(({ from }) => from);
  const named = [...roles, ...settings.protected, ...sources].flatMap(fieldsUnder);
  const isUsed = (column: string) => named.includes(column) || /^(p_.|confidence$)/i.test(column);
  const file = await readColumns(path, named, { isUsed });
  for (const name of roles) requireColumn(file, name);

  const { probabilityColumns, ...outcomes } = tableOutcomes(file, { ...settings, target, prediction });
  const notFeatures = new Set([...roles, ...probabilityColumns]);
  const featuresOf = (columns: Columns) =>
    recordsOf(
      columns,
      columns.names.filter((name) => !notFeatures.has(name)),
    );
  const reference =
    settings.reference && (await readColumns(pathFrom(baseDir, settings.reference), file.names, { isUsed }));
  const given = {
    ...outcomes,
    ...attributesOf(settings, file),
    inputs: featuresOf(file),
    weights: weight === undefined ? undefined : weightsFrom(file, weight, amounts(file, weight)),
    favourable: settings.favourable,
    reference: reference ? featuresOf(reference) : undefined,
    modelCard: await readModelCard(settings, baseDir),
    placeOf: (row: number) => `line ${lineOf(file, row)}`,
  };
  const context = resolveContext(given, file);
  const taskInferred = settings.task === undefined;
  return {
    context,
    task: outcomes.task,
    taskInferred,
    labels: context.labels,
    rows: file.lines.length,
    hash: file.hash,
  };
}

function requireColumn({ path, names }: Columns, name: string): void {
  if (names.includes(name)) return;
  const message = `no column ${quote(name)} among ${listOf(names.map(quote), 30)}${didYouMean(name, names)}`;
  throw new DecGuardError("data", `${path}: ${message}`);
}
