import { itemAt, valueFor } from "@decguard/contracts/internal";
import { areaUnderRoc, ExactRanking, ExactSum, Moments } from "@decguard/metrics/internal";

// Each measure runs from 0 to 1 over the given rows, and is null when a column does not vary there.

type Numbers = readonly (string | number | null)[];
type Rows = readonly number[];

/** Drops the last digits, in which a change of unit would show. */
export const steady = (value: number) => Math.round(value * 1e9) / 1e9;

function momentsOf(rows: Rows, valueAt: (row: number) => number): Moments {
  const moments = new Moments();
  for (const row of rows) moments.add(valueAt(row));
  return moments;
}

export function sumOf<Item>(items: Iterable<Item>, term: (item: Item) => number): number {
  const sum = new ExactSum();
  for (const item of items) sum.add(term(item));
  return sum.value;
}

function rowsByValue(values: readonly unknown[], rows: Rows): number[][] {
  const levels = new Map<unknown, number[]>();
  for (const row of rows) {
    const level = levels.get(values[row]);
    if (level) level.push(row);
    else levels.set(values[row], [row]);
  }
  return [...levels.values()];
}

/** The share of the numbers' variance that lies between categories. `adjusted` takes off what chance alone gives. */
export function etaSquared(
  numbers: Numbers,
  categories: readonly unknown[],
  rows: Rows,
  adjusted = false,
): number | null {
  const { n, mean, variance } = momentsOf(rows, (row) => Number(numbers[row]));
  const levels = rowsByValue(categories, rows);
  if (mean === null || !variance || levels.length < 2 || levels.length === n) return null;
  const between = sumOf(levels, (level) => sumOf(level, (row) => Number(numbers[row]) - mean) ** 2 / level.length);
  const share = between / (variance * (n - 1));
  return steady(adjusted ? Math.max(0, 1 - ((1 - share) * (n - 1)) / (n - levels.length)) : share);
}

/**
 * Cramér's V with Bergsma's correction, without which a column of many rare values looks related to anything.
 * With `toTellApart`, 1 needs `first` to tell every value of `second` apart, and not only the reverse.
 */
export function cramersV(
  first: readonly unknown[],
  second: readonly unknown[],
  rows: Rows,
  toTellApart = false,
): number | null {
  const n = rows.length;
  const levels = rowsByValue(first, rows);
  const sizes = new Map(rowsByValue(second, rows).map((level) => [second[itemAt(level, 0)], level.length]));
  if (levels.length < 2 || sizes.size < 2 || levels.length === n || sizes.size === n) return null;
  const cells = levels.flatMap((level) =>
    rowsByValue(second, level).map(
      (cell) => cell.length ** 2 / (level.length * valueFor(sizes, second[itemAt(cell, 0)])),
    ),
  );
  const phiSquared = sumOf(cells, (term) => term) - 1 - ((levels.length - 1) * (sizes.size - 1)) / (n - 1);
  const freedom = (count: number) => count - 1 - (count - 1) ** 2 / (n - 1);
  const most = toTellApart ? freedom(sizes.size) : Math.min(freedom(levels.length), freedom(sizes.size));
  return steady(Math.sqrt(Math.min(1, Math.max(0, phiSquared) / most)));
}

/** Pearson's r, without its sign. */
export function correlation(first: Numbers, second: Numbers, rows: Rows): number | null {
  const x = momentsOf(rows, (row) => Number(first[row]));
  const y = momentsOf(rows, (row) => Number(second[row]));
  const { mean: xMean, variance: xVariance } = x;
  const { mean: yMean, variance: yVariance } = y;
  if (xMean === null || yMean === null || !xVariance || !yVariance) return null;
  const products = sumOf(rows, (row) => (Number(first[row]) - xMean) * (Number(second[row]) - yMean));
  return steady(Math.abs(products / (rows.length - 1) / Math.sqrt(xVariance) / Math.sqrt(yVariance)));
}

export function aucOf(
  rows: Rows,
  scoreAt: (row: number) => number,
  isPositive: (row: number) => boolean,
): number | null {
  const tally = new ExactRanking();
  for (const row of rows) tally.add(scoreAt(row), isPositive(row));
  return areaUnderRoc(tally.steps())?.value ?? null;
}
