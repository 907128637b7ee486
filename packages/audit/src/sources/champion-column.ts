import { nameFinder } from "@decguard/contracts/internal";
import { orFault } from "../context/champion.js";
import type { GateInput } from "../context/context.js";
import { isBlank, labelsIn } from "../context/labels.js";
import { filledRows } from "../context/origin.js";
import type { Columns } from "./columns.js";
import { probabilityName } from "./probability-columns.js";
import { outcomesOfTask, type TableOutcomes } from "./table-outcomes.js";
import { type TableSettings, targetCells } from "./table-settings.js";

/** The champion's column and, if that is one label's probability such as `proba_good`, those of its other labels. */
export function championColumns(file: Columns, settings: TableSettings): string[] {
  const { champion, prediction } = settings;
  if (champion === undefined) return [];
  const own = probabilityName(champion);
  if (!own || own.prefix === probabilityName(prediction)?.prefix) return [champion];
  const findLabel = nameFinder(labelsIn(targetCells(file, settings), file.column(prediction)));
  const isOwn = (name: string) => {
    const parts = probabilityName(name);
    return parts?.prefix === own.prefix && findLabel(parts.label) !== undefined;
  };
  return isOwn(champion) ? file.names.filter(isOwn) : [champion];
}

/** Reads the champion's column as a prediction, under the task, the labels and the threshold of the challenger. */
export function readChampion(
  file: Columns,
  settings: TableSettings,
  challenger: Pick<TableOutcomes, "task" | "labels">,
): GateInput["champion"] {
  const { champion } = settings;
  if (champion === undefined) return undefined;
  const { task, labels = [] } = challenger;
  // It sees no other column, and so none of the challenger's probabilities.
  const alone = { ...file, names: [champion] };
  return orFault(file, () => {
    const cells = file.column(champion).map((cell) => (isBlank(cell) ? null : cell));
    filledRows(file, cells, `${champion}: no prediction`);
    const { predicted, probabilities, scores } = outcomesOfTask(task, alone, {
      ...settings,
      prediction: champion,
      target: undefined,
      positive: labels[0],
      decision: { type: task === "binary" ? "noul" : "choice", labels },
    });
    return { predicted, probabilities, scores };
  });
}
