import { DecGuardError } from "@decguard/contracts";
import {
  type AuditConfig,
  fold,
  isReversed,
  itemAt,
  LIMITS,
  listOf,
  nameFinder,
  nameMatcher,
  notALabel,
  optionName,
  quote,
} from "@decguard/contracts/internal";
import { complementOf, selectLabel } from "@decguard/policy/internal";
import type { GateInput, Task, Value } from "../context/context.js";
import { conventionalPair, inferTask, isBlank, isFraction, labelsIn } from "../context/labels.js";
import { readingRows } from "../context/origin.js";
import { roundingTolerance } from "../context/outcomes.js";
import { type Columns, numbersIn } from "./columns.js";

type Settings = AuditConfig & { target: string; prediction: string };

interface TableOutcomes
  extends Pick<GateInput, "decisionType" | "labels" | "expected" | "predicted" | "probabilities" | "confidences"> {
  task: Task;
  /** The `p_<label>` columns, or that of the confidence, which are no features. */
  probabilityColumns: string[];
}

/** Reads the truth and the model's answers from a table's columns. */
export function tableOutcomes(file: Columns, settings: Settings): TableOutcomes {
  const { target, prediction } = settings;
  if (file.column(target).every(isBlank)) throw fault(file, `the target ${quote(target)} is empty in every row`);
  readingRows(file, (refuse) =>
    file.column(prediction).forEach((cell, row) => {
      if (isBlank(cell)) refuse(row, `${prediction}: no prediction`);
    }),
  );
  const decision = decisionOfTable(file, settings);
  const task = settings.task ?? taskOf(file, { ...settings, decision });
  if (task !== "regression") {
    const outcomes = { task, ...(task === "binary" ? binary : multiclass)(file, { ...settings, decision }) };
    return outcomes.probabilities ? outcomes : { ...outcomes, ...loggedConfidences(file, prediction) };
  }
  const expected = amounts(file, target);
  const predicted = amounts(file, prediction);
  return { task, expected, predicted, probabilityColumns: [] };
}

const fault = ({ path }: Columns, message: string) => new DecGuardError("data", `${path}: ${message}`);

/** The contract's decision, if the table holds no other labels than that one's. Only a `noul` is answered by scores. */
function decisionOfTable(file: Columns, { decision, target, prediction }: Settings): Settings["decision"] {
  if (!decision) return undefined;
  const find = nameFinder(decision.labels);
  const isLabel = (cell: unknown) => isBlank(cell) || find(cell) !== undefined;
  if (!file.column(target).every(isLabel)) return undefined;
  if (file.column(prediction).every(isLabel)) return decision;
  const isAnswer = (cell: unknown) => typeof cell === "number" || isLabel(cell);
  const fits = decision.type === "noul" && numbersIn(file, prediction, { probability: true }).every(isAnswer);
  return fits ? decision : undefined;
}

function taskOf(file: Columns, { target, prediction, positive, decision }: Settings): Task {
  if (decision?.type === "noul") return "binary";
  // A positive label, or one label's probability alone, makes sense only in a binary task.
  if (decision && positive === undefined && probabilityColumns(file, decision.labels).size !== 1) return "multiclass";
  const task = inferTask(numbersIn(file, target), numbersIn(file, prediction, { probability: true }));
  if (task === "multiclass" || !file.names.some((name) => /^p_/i.test(name))) return task;
  const labels = labelsIn(file.column(target));
  return probabilityColumns(file, labels).size > 2 ? "multiclass" : task;
}

export function amounts(file: Columns, name: string, { probability = false } = {}): (number | null)[] {
  return readingRows(file, (refuse) =>
    numbersIn(file, name, { probability }).map((value, row) => {
      if (typeof value === "number") return value;
      return isBlank(value) ? null : refuse(row, `${name}: ${quote(value)} is not a plain number, such as 1234.5`);
    }),
  );
}

/** A log table's `confidence` is that of its `selected`. In any other table such a column may be a feature. */
function loggedConfidences(file: Columns, prediction: string) {
  const name = file.names.find((column) => fold(column) === "confidence");
  if (name === undefined || fold(prediction) !== "selected") return undefined;
  const cells = numbersIn(file, name, { probability: true });
  const fits = cells.every((cell) => isBlank(cell) || (typeof cell === "number" && cell >= 0 && cell <= 1));
  return fits ? { confidences: amounts(file, name, { probability: true }), probabilityColumns: [name] } : undefined;
}

function labelColumn(file: Columns, name: string, labels: readonly string[], advice = ""): Value[] {
  const matchLabel = nameMatcher(labels);
  return readingRows(file, (refuse) =>
    file.column(name).map((cell, row) => {
      if (isBlank(cell)) return null;
      return matchLabel(cell) ?? refuse(row, () => `${name}: ${notALabel(cell, labels)}${advice}`);
    }),
  );
}

/** Label → its `p_<label>` column. Other `p_` columns are labels too if the probabilities need them to reach 1. */
function probabilityColumns(file: Columns, labels: readonly string[]): Map<string, string> {
  const matchLabel = nameMatcher(labels);
  const all = file.names.filter((name) => /^p_./i.test(name));
  const known = all.filter((name) => matchLabel(name.slice(2)) !== undefined);
  const sumToOne = (names: string[]) => {
    const cells = names.flatMap((name) => numbersIn(file, name, { probability: true }));
    const mean = cells.reduce((sum: number, cell) => sum + Number(cell), 0) / file.lines.length;
    return Math.abs(mean - 1) <= roundingTolerance(names.length);
  };
  const names = known.length > 0 && known.length < all.length && sumToOne(all) ? all : known;
  return new Map(names.map((name) => [matchLabel(name.slice(2)) ?? name.slice(2), name]));
}

function probabilitiesIn(file: Columns, names: string[]): number[][] {
  const columns = names.map((name) => amounts(file, name, { probability: true }));
  return readingRows(file, (refuse) =>
    file.lines.map((_, row) =>
      columns
        .map((column, index) => column[row] ?? refuse(row, `${names[index]}: no probability`))
        .filter((p) => p !== null),
    ),
  );
}

/** The labels of a multiclass table that no decision describes. */
function occurringLabels(file: Columns, { target, prediction }: Settings): string[] {
  const truths = labelsIn(file.column(target));
  const find = nameFinder(truths);
  const answers = numbersIn(file, prediction, { probability: true });
  const strangers = answers.filter((answer) => find(answer) === undefined);
  if (strangers.some(isFraction) || strangers.length === answers.length) {
    const why = `the target has ${truths.length} labels (${listOf(truths)})`;
    throw fault(
      file,
      `${why}, so the prediction ${quote(prediction)} must hold one of them; see ${optionName("task")}`,
    );
  }
  const occurring = labelsIn(file.column(target), file.column(prediction));
  if (occurring.length > LIMITS.labels)
    throw fault(file, `${occurring.length} labels are too many; see ${optionName("target")}`);
  return occurring;
}

function multiclass(file: Columns, settings: Settings) {
  const { target, prediction, decision } = settings;
  const known = decision?.labels ?? occurringLabels(file, settings);
  const columns = probabilityColumns(file, known);
  const labels = [...new Set([...known, ...columns.keys()])];
  const expected = labelColumn(file, target, labels);
  const predicted = labelColumn(file, prediction, labels);
  const occurring = new Set([...expected, ...predicted]);
  const lacking = labels.filter((label) => occurring.has(label) && !columns.has(label)).map((label) => `p_${label}`);
  if (columns.size > 0 && lacking.length > 0) {
    throw fault(file, `no column ${listOf(lacking)}; give a probability for every label, or for none`);
  }
  const names = labels.flatMap((label) => columns.get(label) ?? []);
  // A label of the decision that is in no row needs no column, so long as the others add up to 1.
  const withColumn = labels.filter((label) => columns.has(label));
  const places = labels.map((label) => withColumn.indexOf(label));
  const ofEveryLabel = (row: number[]) => places.map((place) => (place < 0 ? 0 : itemAt(row, place)));
  return {
    decisionType: decision?.type !== "noul" && labels.length === known.length ? decision?.type : undefined,
    labels,
    expected,
    predicted,
    probabilities: names.length > 0 ? probabilitiesIn(file, names).map(ofEveryLabel) : undefined,
    probabilityColumns: names,
  };
}

function binary(file: Columns, settings: Settings) {
  const { target, prediction } = settings;
  const truths = labelsIn(file.column(target));
  if (truths.length > 2) {
    throw fault(file, `a binary target has two labels, and ${quote(target)} has ${listOf(truths)}`);
  }
  const declared = settings.decision?.type === "noul" ? [...settings.decision.labels] : undefined;
  const find = nameFinder(declared ?? conventionalPair(truths) ?? truths);
  const answers = numbersIn(file, prediction, { probability: true });
  const scores = answers.some((answer) => typeof answer === "number" && find(answer) === undefined);
  const found = truths.length === 2 || scores ? truths : labelsIn(truths, file.column(prediction));
  const labels = positiveFirst(file, declared ?? found, settings, scores);
  const expected = labelColumn(file, target, labels);
  const columns = probabilityColumns(file, labels);
  const given = labels.flatMap((label) => columns.get(label) ?? []);
  if (scores) {
    const probabilities = amounts(file, prediction, { probability: true });
    const predicted = probabilities.map(scoreCutter(labels, settings));
    return { labels, expected, predicted, probabilities, probabilityColumns: given };
  }
  const predicted = labelColumn(
    file,
    prediction,
    labels,
    `; with more labels, pass ${optionName('task: "multiclass"', "--task multiclass")}`,
  );
  const hasPositive = columns.has(itemAt(labels, 0));
  function ofBothLabels(row: number[]): number[] {
    if (row.length === 2) return row;
    const p = itemAt(row, 0);
    return hasPositive ? [p, 1 - p] : [1 - p, p];
  }
  const probabilities = given.length > 0 ? probabilitiesIn(file, given).map(ofBothLabels) : undefined;
  return { labels, expected, predicted, probabilities, probabilityColumns: given };
}

/** Returns the function from P(positive) to a label. A decision's threshold is about that decision's positive label. */
function scoreCutter(
  labels: readonly string[],
  { threshold, cutBy }: Settings,
): (score: number | null) => string | null {
  const reversed = cutBy !== undefined && isReversed(cutBy, labels[0]);
  const order = reversed ? labels.toReversed() : labels;
  return (score) => {
    if (score === null) return null;
    const p = reversed ? complementOf(score) : score;
    return itemAt(order, selectLabel([p, 1 - p], cutBy?.threshold ?? threshold));
  };
}

/** With `scores`, a wrong guess at the positive label would turn every answer around, so none is made. */
function positiveFirst(file: Columns, found: string[], settings: Settings, scores: boolean): string[] {
  const { target, prediction, positive, favourable = [], decision } = settings;
  const ordered = decision?.type === "noul" ? found : conventionalPair(found);
  const pair = ordered ?? (found.length === 1 && positive ? labelsIn(found, [positive]) : found);
  if (pair.length !== 2) throw fault(file, `a binary task has two labels, and ${quote(target)} has ${listOf(found)}`);
  const find = nameFinder(pair);
  if (positive !== undefined && find(positive) === undefined) {
    throw fault(file, `positive: ${notALabel(positive, pair)}`);
  }
  const named = find(/^(?:p|prob|proba|probability)[_ ](.+)$/.exec(fold(prediction))?.[1]);
  const fallback = ordered ? 0 : scores ? undefined : (find(favourable[0]) ?? 0);
  const position = find(positive) ?? named ?? fallback;
  if (position === undefined) {
    const which = pair.map(quote).join(" or of ");
    throw fault(file, `is ${quote(prediction)} the probability of ${which}? Say so with ${optionName("positive")}`);
  }
  if (scores && named !== undefined && named !== position) {
    const clash = `${quote(prediction)} is named for ${quote(pair[named])}, but the positive label is ${quote(positive)}`;
    throw fault(
      file,
      `${clash}; the prediction must be P(positive), and ${optionName("favourable")} picks the label to compare`,
    );
  }
  return position === 0 ? pair : pair.toReversed();
}
