// A table with no `selected` is judged by the label that its probabilities select. If the application answered
// otherwise and logged that under a name of its own, every figure would describe answers that nobody was given.

import { type Cells, fold, nameFinder } from "@decguard/contracts/internal/reading";

const USUAL_NAMES = ["y_pred", "pred", "prediction", "predicted", "predicted_label", "predicted_class"];

/** The key under which a row carries it. No field of a log can have this key. */
export const UNNAMED_ANSWER = Symbol("unnamed answer");

export interface UnnamedAnswer {
  column: string;
  /** The position of the label that the cell names. */
  label: number;
}

/** The names that such a column usually has, without those that the contract reads as something else or ignores. */
export function unnamedAnswerColumns(taken: readonly string[]): string[] {
  const folded = new Set(taken.map(fold));
  return USUAL_NAMES.filter((name) => !folded.has(name));
}

/** Reads those of the columns that the table has. A cell that names no label, such as a score, says nothing. */
export function unnamedAnswerReader<Row>(
  cells: Cells<Row>,
  columns: readonly string[],
  labels: readonly string[],
): ((row: Row) => UnnamedAnswer[]) | undefined {
  const readers = columns.filter((column) => cells.has(column)).map((column) => ({ column, read: cells.text(column) }));
  if (readers.length === 0) return undefined;
  const find = nameFinder(labels);
  return (row) =>
    readers.flatMap(({ column, read }) => {
      const label = find(read(row));
      return label === undefined ? [] : { column, label };
    });
}
