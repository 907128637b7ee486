import { fold, nameFinder, quote } from "@decguard/contracts/internal";
import { conventionalPair, isBlank, isMissingMark, labelsIn } from "../context/labels.js";
import { type Columns, withColumn } from "./columns.js";
import { probabilityName } from "./probability-columns.js";
import { type TableSettings, targetCells } from "./table-settings.js";

/** The table with an empty cell wherever the target or the prediction has a mark such as `NA` that is no label. */
export function withoutMissingMarks(
  file: Columns,
  settings: TableSettings,
  onNotice?: (notice: string) => void,
): Columns {
  const { target, prediction } = settings;
  const marks = marksIn(file, settings);
  if (marks.length === 0) return file;
  const find = nameFinder(marks);
  const isMarked = (cell: unknown) => !isBlank(cell) && find(cell) !== undefined;
  const emptied = (name: string) => file.column(name).map((cell) => (isMarked(cell) ? null : cell));
  const rows = targetCells(file, settings).filter(isMarked).length;
  if (rows > 0)
    onNotice?.(
      `${quote(target)} is ${marks.map(quote).join(" or ")} in ${rows} of ${file.lines.length} rows, which count as unlabelled`,
    );
  const answered = withColumn(file, prediction, emptied(prediction));
  return target === undefined ? answered : withColumn(answered, target, emptied(target));
}

/** `NA` may be North America and `None` a severity, so among other words a mark is a label if anything speaks for it. */
function marksIn(file: Columns, settings: TableSettings): string[] {
  const { prediction, decision, positive, favourable = [] } = settings;
  const marksOf = (cells: readonly unknown[]) => labelsIn(cells.filter(isMissingMark));
  const inTarget = marksOf(targetCells(file, settings));
  const inPrediction = marksOf(file.column(prediction));
  const named = [
    ...(decision?.labels ?? []),
    positive,
    ...favourable,
    ...file.names.map((name) => probabilityName(name)?.label),
  ];
  const isNamed = (mark: string) => named.some((label) => label !== undefined && fold(label) === fold(mark));
  const marks = labelsIn(inTarget, inPrediction).filter((mark) => !isNamed(mark));
  if (marks.length === 0) return marks;

  const others = labelsIn(file.column(settings.target ?? prediction)).filter((label) => !isMissingMark(label));
  const areNoWords = conventionalPair(others) !== undefined || others.every((label) => /^[\d\s.,e+-]+$/i.test(label));
  if (areNoWords) return marks;
  const isPredicted = nameFinder(inPrediction);
  return marks.filter((mark) => others.length >= 2 && fold(mark) !== "none" && isPredicted(mark) === undefined);
}
