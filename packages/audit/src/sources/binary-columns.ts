import { fold, itemAt, listOf, nameFinder, notALabel, optionName, quote } from "@decguard/contracts/internal";
import { conventionalPair, labelsIn } from "../context/labels.js";
import { type Columns, faultIn, labelColumn, numbersIn } from "./columns.js";
import { probabilitiesIn, probabilityColumns, probabilityName } from "./probability-columns.js";
import { readScores } from "./score-column.js";
import { type ClassOutcomes, type TableSettings, targetCells } from "./table-settings.js";

/** What a prediction column holds: the labels themselves, 1 or 0 for the positive and the other, or a number to cut. */
type Form = "labels" | "flags" | "scores";

const FLAGS = ["1", "0"];

export function binaryOutcomes(file: Columns, settings: TableSettings): ClassOutcomes {
  const { target, prediction } = settings;
  const truths = labelsIn(targetCells(file, settings));
  if (truths.length > 2) {
    throw faultIn(file, `a binary target has two labels, and ${quote(target)} has ${listOf(truths)}`);
  }
  const declared = settings.decision?.type === "noul" ? [...settings.decision.labels] : undefined;
  const form = formOf(file, prediction, declared ?? (target === undefined ? undefined : truths));
  const found = truths.length === 2 || form !== "labels" ? truths : labelsIn(truths, file.column(prediction));
  const labels = positiveFirst(file, declared ?? found, settings, form);
  const expected = target === undefined ? undefined : labelColumn(file, target, labels);
  const columns = probabilityColumns(file, labels, prediction);
  const given = labels.flatMap((label) => columns.get(label) ?? []);
  if (form === "scores") return { labels, expected, ...readScores(file, labels, settings), probabilityColumns: given };

  // A champion is read under the challenger's task, which its own labels cannot change.
  const multiclass = optionName('task: "multiclass"', "--task multiclass");
  const advice = prediction === settings.champion ? "" : `; with more labels, pass ${multiclass}`;
  const predicted =
    form === "labels"
      ? labelColumn(file, prediction, labels, advice)
      : labelColumn(file, prediction, FLAGS).map((flag) => itemAt(labels, flag === "1" ? 0 : 1));
  const hasPositive = columns.has(itemAt(labels, 0));
  function ofBothLabels(row: number[]): number[] {
    if (row.length === 2) return row;
    const p = itemAt(row, 0);
    // Rounding may leave it just over 1, which the tolerance on the sum then allows or refuses.
    const rest = Math.max(0, 1 - p);
    return hasPositive ? [p, rest] : [rest, p];
  }
  const probabilities = given.length > 0 ? probabilitiesIn(file, given).map(ofBothLabels) : undefined;
  return { labels, expected, predicted, probabilities, probabilityColumns: given };
}

/** `known` are the labels of the target or the decision, if there is either. */
function formOf(file: Columns, prediction: string, known: string[] | undefined): Form {
  const answers = numbersIn(file, prediction, { probability: true });
  const findLabel = nameFinder(known ? (conventionalPair(known) ?? known) : FLAGS);
  const strangers = answers.filter((answer) => findLabel(answer) === undefined);
  if (strangers.length === 0) return "labels";
  const findFlag = nameFinder(FLAGS);
  if (answers.every((answer) => findFlag(answer) !== undefined)) return "flags";
  return strangers.some((answer) => typeof answer === "number") ? "scores" : "labels";
}

/** Unless the column holds labels, a wrong guess at the positive one would turn every answer around, so none is made. */
function positiveFirst(file: Columns, found: string[], settings: TableSettings, form: Form): string[] {
  const { target, prediction, positive, favourable = [], decision } = settings;
  const inName = probabilityName(prediction)?.label;
  const known = found.length > 0 ? found : withoutTruth(file, settings);
  const ordered = decision?.type === "noul" ? known : conventionalPair(known);
  const pair = ordered ?? (known.length === 1 && positive ? labelsIn(known, [positive]) : known);
  if (pair.length !== 2) {
    throw faultIn(file, `a binary task has two labels, and ${quote(target ?? prediction)} has ${listOf(found)}`);
  }
  const find = nameFinder(pair);
  if (positive !== undefined && find(positive) === undefined) {
    throw faultIn(file, `positive: ${notALabel(positive, pair)}`);
  }
  const named = find(inName);
  const fallback = ordered ? 0 : form === "labels" && !settings.asksModel ? (find(favourable[0]) ?? 0) : undefined;
  const position = find(positive) ?? named ?? fallback;
  if (position === undefined && form === "labels") {
    const which = pair.map(quote).join(" or ");
    throw faultIn(file, `is the model's positive label ${which}? Say so with ${optionName("positive")}`);
  }
  if (position === undefined) {
    const which = pair.map(quote).join(" or of ");
    throw faultIn(file, `is ${quote(prediction)} the probability of ${which}? Say so with ${optionName("positive")}`);
  }
  if (form === "scores" && named !== undefined && named !== position) {
    const clash = `${quote(prediction)} is named for ${quote(pair[named])}, but the positive label is ${quote(positive)}`;
    throw faultIn(
      file,
      `${clash}; the prediction must be P(positive), and ${optionName("favourable")} picks the label to compare`,
    );
  }
  return position === 0 ? pair : pair.toReversed();
}

/** With scores and no target, only the settings and the column's name can say what the two labels are called. */
function withoutTruth(file: Columns, { prediction, positive }: TableSettings): string[] {
  const name = probabilityName(prediction)?.label ?? positive ?? itemAt(FLAGS, 0);
  const others = [...probabilityColumns(file, [name], prediction).keys(), positive];
  const other = others.find((label) => label !== undefined && fold(label) !== fold(name));
  return conventionalPair([name]) ?? [name, other ?? `not ${name}`];
}
