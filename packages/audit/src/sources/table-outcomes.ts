import { DecGuardError } from "@decguard/contracts";
import { fold, nameFinder, optionName, quote } from "@decguard/contracts/internal";
import type { Task } from "../context/context.js";
import { inferTask } from "../context/infer-task.js";
import { isBlank, isFraction, labelsIn } from "../context/labels.js";
import { readingRows } from "../context/origin.js";
import { binaryOutcomes } from "./binary-columns.js";
import { amounts, type Columns, faultIn, numbersIn } from "./columns.js";
import { withoutMissingMarks } from "./missing-marks.js";
import { multiclassOutcomes } from "./multiclass-columns.js";
import { probabilityColumns, probabilityName } from "./probability-columns.js";
import { isProbability } from "./score-column.js";
import { type ClassOutcomes, type TableSettings, targetCells, UNASKED } from "./table-settings.js";

export interface TableOutcomes extends Partial<ClassOutcomes> {
  task: Task;
  probabilityColumns: string[];
}

/** Reads the truth and the model's answers from a table's columns. */
export function tableOutcomes(
  table: Columns,
  given: TableSettings,
  onNotice?: (notice: string) => void,
): TableOutcomes {
  const { target, prediction } = given;
  const file = withoutMissingMarks(table, given, onNotice);
  if (target !== undefined && file.column(target).every(isBlank)) {
    throw faultIn(file, `the target ${quote(target)} is empty in every row`);
  }
  readingRows(file, (refuse) =>
    file.column(prediction).forEach((cell, row) => {
      if (isBlank(cell) && prediction !== UNASKED) refuse(row, `${prediction}: no prediction`);
    }),
  );
  const settings = { ...given, decision: decisionOfTable(file, given) };
  if (prediction === UNASKED && target === undefined) requireTask(settings);
  const task = settings.task ?? taskOf(file, settings);
  return outcomesOfTask(task, file, settings);
}

/** Reads the same, once it is known what the task is. */
export function outcomesOfTask(task: Task, file: Columns, settings: TableSettings): TableOutcomes {
  const { target, prediction } = settings;
  if (task === "regression") {
    const expected = target === undefined ? undefined : amounts(file, target);
    return { task, expected, predicted: amounts(file, prediction), probabilityColumns: [] };
  }
  const outcomes = { task, ...(task === "binary" ? binaryOutcomes : multiclassOutcomes)(file, settings) };
  return outcomes.probabilities ? outcomes : { ...outcomes, ...loggedConfidences(file, prediction) };
}

/** With neither a target nor a prediction, no column tells what to ask a model. */
function requireTask({ task, decision }: TableSettings): void {
  if (decision || task === "regression" || task === "binary") return;
  const byTask = `say with ${optionName("task")} that the model is binary or a regression`;
  const ways = `pass ${optionName("target")}, give a contract as ${optionName("config")}, or ${byTask}`;
  throw new DecGuardError("usage", `nothing tells what to ask the model: ${ways}`);
}

/** The contract's decision, if the table holds no other labels than that one's. Only a `noul` is answered by scores. */
function decisionOfTable(file: Columns, settings: TableSettings): TableSettings["decision"] {
  const { decision, prediction } = settings;
  if (!decision) return undefined;
  const find = nameFinder(decision.labels);
  const isLabel = (cell: unknown) => isBlank(cell) || find(cell) !== undefined;
  if (!targetCells(file, settings).every(isLabel)) return undefined;
  if (file.column(prediction).every(isLabel)) return decision;
  const isAnswer = (cell: unknown) => typeof cell === "number" || isLabel(cell);
  const fits = decision.type === "noul" && numbersIn(file, prediction, { probability: true }).every(isAnswer);
  return fits ? decision : undefined;
}

function taskOf(file: Columns, settings: TableSettings): Task {
  const { target, prediction, positive, decision } = settings;
  const columnsFor = (labels: readonly string[]) => probabilityColumns(file, labels, prediction).size;
  if (decision?.type === "noul") return "binary";
  // A positive label, or one label's probability alone, makes sense only in a binary task.
  if (decision && positive === undefined && columnsFor(decision.labels) !== 1) return "multiclass";
  const hasProbabilities = file.names.some((name) => probabilityName(name) !== undefined);
  if (hasProbabilities && columnsFor(labelsIn(file.column(target ?? prediction))) > 2) return "multiclass";
  const answers = numbersIn(file, prediction, { probability: true });
  return target === undefined ? taskOfAnswers(answers, settings) : inferTask(numbersIn(file, target), answers);
}

/** With no target, numbers are a binary task's if they could be probabilities or the settings speak of two labels. */
function taskOfAnswers(answers: unknown[], settings: TableSettings): Task {
  const task = inferTask(answers, []);
  if (task !== "regression" && !(settings.statesThreshold && answers.every(Number.isFinite))) return task;
  const areProbabilities = answers.some(isFraction) && answers.every((answer) => isProbability(answer, settings));
  return areProbabilities || settings.statesThreshold || settings.positive !== undefined ? "binary" : "regression";
}

/** A log table's `confidence` is that of its `selected`. In any other table such a column may be a feature. */
function loggedConfidences(file: Columns, prediction: string) {
  const name = file.names.find((column) => fold(column) === "confidence");
  if (name === undefined || fold(prediction) !== "selected") return undefined;
  const cells = numbersIn(file, name, { probability: true });
  const fits = cells.every((cell) => isBlank(cell) || (typeof cell === "number" && cell >= 0 && cell <= 1));
  return fits ? { confidences: amounts(file, name, { probability: true }), probabilityColumns: [name] } : undefined;
}
