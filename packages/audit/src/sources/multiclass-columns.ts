import { itemAt, LIMITS, listOf, nameFinder, optionName, quote } from "@decguard/contracts/internal";
import { isFraction, labelsIn } from "../context/labels.js";
import { type Columns, faultIn, labelColumn, numbersIn } from "./columns.js";
import { probabilitiesIn, probabilityColumns, probabilityName } from "./probability-columns.js";
import { type ClassOutcomes, type TableSettings, targetCells, UNASKED } from "./table-settings.js";

export function multiclassOutcomes(file: Columns, settings: TableSettings): ClassOutcomes {
  const { target, prediction, decision } = settings;
  const known = decision?.labels ?? occurringLabels(file, settings);
  const columns = probabilityColumns(file, known, prediction);
  const labels = [...new Set([...known, ...columns.keys()])];
  const expected = target === undefined ? undefined : labelColumn(file, target, labels);
  const predicted = labelColumn(file, prediction, labels);
  const names = labels.flatMap((label) => columns.get(label) ?? []);
  const occurring = new Set([...(expected ?? []), ...predicted]);
  const lacking = labels.filter((label) => occurring.has(label) && !columns.has(label));
  if (names.length > 0 && lacking.length > 0) {
    const prefix = probabilityName(itemAt(names, 0))?.prefix;
    const wanted = listOf(lacking.map((label) => `${prefix}${label}`));
    throw faultIn(file, `no column ${wanted}; give a probability for every label, or for none`);
  }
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

/** The labels of a table that no decision describes. */
function occurringLabels(file: Columns, settings: TableSettings): string[] {
  const { target, prediction } = settings;
  const truths = labelsIn(targetCells(file, settings));
  const find = nameFinder(truths);
  const answers = numbersIn(file, prediction, { probability: true });
  const strangers = prediction === UNASKED ? [] : answers.filter((answer) => find(answer) === undefined);
  if (strangers.some(isFraction) || (target !== undefined && strangers.length === answers.length)) {
    const why =
      target === undefined ? "the task has labels" : `the target has ${truths.length} labels (${listOf(truths)})`;
    throw faultIn(
      file,
      `${why}, so the prediction ${quote(prediction)} must hold one of them; see ${optionName("task")}`,
    );
  }
  const occurring = labelsIn(targetCells(file, settings), file.column(prediction));
  if (occurring.length > LIMITS.labels) {
    const column = optionName(target === undefined ? "prediction" : "target");
    throw faultIn(file, `${occurring.length} labels are too many; see ${column}`);
  }
  return occurring;
}
