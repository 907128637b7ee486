/**
 * The non-zero cells of a confusion matrix, as columns. Metrics take the counts apart from the cells, so that a
 * bootstrap can pass resampled ones.
 */
export interface Cells {
  labels: number;
  expected: readonly number[];
  selected: readonly number[];
}

/** For each label: the cases that expect it, that select it, and that do both. */
export function margins(cells: Cells, counts: readonly number[]) {
  const support = new Float64Array(cells.labels);
  const chosen = new Float64Array(cells.labels);
  const hits = new Float64Array(cells.labels);
  for (let cell = 0; cell < counts.length; cell++) {
    const count = counts[cell] ?? 0;
    const expected = cells.expected[cell] ?? 0;
    const selected = cells.selected[cell] ?? 0;
    support[expected] = (support[expected] ?? 0) + count;
    chosen[selected] = (chosen[selected] ?? 0) + count;
    if (expected === selected) hits[expected] = (hits[expected] ?? 0) + count;
  }
  return Array.from(support, (n, label) => ({ support: n, chosen: chosen[label] ?? 0, hits: hits[label] ?? 0 }));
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
    const count = counts[cell] ?? 0;
    sum += count * value(cells.expected[cell] ?? 0, cells.selected[cell] ?? 0);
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
