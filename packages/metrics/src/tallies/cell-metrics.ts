import { ratio } from "../intervals/rates.js";
import { addAt, numberAt, sumOf } from "../lists.js";

/**
 * The non-zero cells of a confusion matrix, as columns. Metrics take the counts apart from the cells, so that a
 * bootstrap can pass resampled ones.
 */
export interface Cells {
  labels: number;
  expected: readonly number[];
  selected: readonly number[];
}

/** A metric of a confusion matrix, for one count in each cell. Null where it is undefined. */
export type CellStatistic = (cells: Cells, counts: readonly number[]) => number | null;

/** Of one label: the cases that expect it, those that select it, and those that do both. */
export interface Margin {
  support: number;
  chosen: number;
  hits: number;
}

/** By position. */
export function margins(cells: Cells, counts: readonly number[]): Margin[] {
  const support = new Float64Array(cells.labels);
  const chosen = new Float64Array(cells.labels);
  const hits = new Float64Array(cells.labels);
  for (let cell = 0; cell < counts.length; cell++) {
    const count = numberAt(counts, cell);
    const expected = numberAt(cells.expected, cell);
    const selected = numberAt(cells.selected, cell);
    addAt(support, expected, count);
    addAt(chosen, selected, count);
    if (expected === selected) addAt(hits, expected, count);
  }
  return Array.from(support, (n, label) => ({
    support: n,
    chosen: numberAt(chosen, label),
    hits: numberAt(hits, label),
  }));
}

/** Null for a label that is neither expected nor selected. */
export function f1Of({ support, chosen, hits }: Margin): number | null {
  return ratio(2 * hits, support + chosen);
}

/** The mean F1 of the labels that are expected or selected at least once. */
export const macroF1: CellStatistic = (cells, counts) => meanOverLabels(margins(cells, counts).map(f1Of));

/** The mean recall of the labels that are expected at least once. */
export const meanRecall: CellStatistic = (cells, counts) =>
  meanOverLabels(margins(cells, counts).map(({ hits, support }) => ratio(hits, support)));

function meanOverLabels(scores: readonly (number | null)[]): number | null {
  const known = scores.filter((score) => score !== null);
  return ratio(sumOf(known), known.length);
}

/** The mean over cases of a value that depends on the cell. NaN with no cases. */
export function cellMean(
  cells: Cells,
  counts: readonly number[],
  value: (expected: number, selected: number) => number,
): number {
  let sum = 0;
  let n = 0;
  for (let cell = 0; cell < counts.length; cell++) {
    const count = numberAt(counts, cell);
    sum += count * value(numberAt(cells.expected, cell), numberAt(cells.selected, cell));
    n += count;
  }
  return sum / n;
}

/** The mean squared distance in levels if answers were paired with cases at random. */
export function chanceDisagreement(cells: Cells, counts: readonly number[]): number {
  const meanExpected = cellMean(cells, counts, (expected) => expected);
  const meanSelected = cellMean(cells, counts, (_, selected) => selected);
  const variances = cellMean(cells, counts, (e, s) => (e - meanExpected) ** 2 + (s - meanSelected) ** 2);
  return variances + (meanExpected - meanSelected) ** 2;
}

/** Cohen's kappa with squared weights. Null when chance could not disagree, because only one level occurs. */
export function quadraticKappa(cells: Cells, counts: readonly number[]): number | null {
  const chance = chanceDisagreement(cells, counts);
  return chance > 0 ? 1 - cellMean(cells, counts, (expected, selected) => (expected - selected) ** 2) / chance : null;
}
