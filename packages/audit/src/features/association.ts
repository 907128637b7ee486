import { itemAt } from "@decguard/contracts/internal";
import { addAt, areaUnderRoc, ExactRanking, ExactSum } from "@decguard/metrics/internal";
import { exactSum, momentsOf, steady } from "../statistics/exact.js";
import { chiSquaredQuantile } from "../statistics/gamma.js";
import { codesOf, countsOf, type Levels } from "./levels.js";

// Each measure runs from 0 to 1, and is null when a column does not vary.

/** Numbers to hold other columns against. A row that is null is left out. Each measure reads only the listed rows. */
export class AmountColumn {
  readonly #values: readonly (number | null)[];
  readonly #n: number;
  readonly #mean: number | null;
  readonly #variance: number | null;

  constructor(values: readonly (number | null)[]) {
    const { n, mean, variance } = momentsOf(values.filter((value) => value !== null));
    this.#values = values;
    this.#n = n;
    this.#mean = mean;
    this.#variance = variance;
  }

  /** The share of the variance that lies between levels. `adjusted` takes off what chance alone gives. */
  etaSquared(levels: Levels, adjusted = false): number | null {
    const n = this.#n;
    const mean = this.#mean;
    if (mean === null || !this.#variance) return null;
    const listed = levels.map((level) => {
      const rows = level.filter((row) => this.#values[row] !== null);
      return { size: rows.length, excess: exactSum(rows, (row) => Number(this.#values[row]) - mean) };
    });
    const rest = { size: n - exactSum(listed, ({ size }) => size), excess: -exactSum(listed, ({ excess }) => excess) };
    const all = [...listed, rest].filter(({ size }) => size > 0);
    if (all.length < 2 || all.length === n) return null;
    const share = exactSum(all, ({ size, excess }) => excess ** 2 / size) / (this.#variance * (n - 1));
    return steady(adjusted ? Math.max(0, 1 - ((1 - share) * (n - 1)) / (n - all.length)) : share);
  }
}

/** Unrelated columns get this far into the tail of chi-squared about once in 30,000 times. */
const BEYOND_CHANCE = 4;

/** Labels or groups to hold other columns against, as `AmountColumn` is for numbers. */
export class LabelColumn {
  /** How many rows have each label. */
  readonly sizes: readonly number[];
  /** -1 for a row that is left out. */
  readonly #codes: readonly number[];
  readonly #n: number;

  constructor(values: readonly unknown[]) {
    this.#codes = codesOf([null, ...values])
      .slice(1)
      .map((code) => code - 1);
    this.sizes = countsOf(this.#codes.filter((code) => code >= 0));
    this.#n = exactSum(this.sizes, (size) => size);
  }

  /**
   * Cramér's V with Bergsma's correction, without which a column of many rare values looks related to anything.
   * With `toTellApart`, 1 needs the levels to tell every label apart, and not only the reverse.
   */
  cramersV(levels: Levels, toTellApart = false): { value: number; isBeyondChance: boolean } | null {
    const n = this.#n;
    const labels = this.sizes.length;
    const terms = new ExactSum();
    const rest = [...this.sizes];
    let filledLevels = 0;
    const addLevel = (cells: [label: number, count: number][]) => {
      const size = cells.reduce((sum, [, count]) => sum + count, 0);
      if (size === 0) return;
      filledLevels++;
      for (const [label, count] of cells) terms.add(count ** 2 / (size * itemAt(this.sizes, label)));
    };
    for (const level of levels) {
      const cells = new Map<number, number>();
      for (const row of level) {
        const label = itemAt(this.#codes, row);
        if (label >= 0) cells.set(label, (cells.get(label) ?? 0) + 1);
      }
      for (const [label, count] of cells) addAt(rest, label, -count);
      addLevel([...cells]);
    }
    addLevel([...rest.entries()]);
    if (filledLevels < 2 || labels < 2 || filledLevels === n || labels === n) return null;

    const phiSquared = terms.value - 1;
    const degrees = (filledLevels - 1) * (labels - 1);
    const freedom = (count: number) => count - 1 - (count - 1) ** 2 / (n - 1);
    const most = toTellApart ? freedom(labels) : Math.min(freedom(filledLevels), freedom(labels));
    return {
      value: steady(Math.sqrt(Math.min(1, Math.max(0, phiSquared - degrees / (n - 1)) / most))),
      isBeyondChance: n * phiSquared > chiSquaredQuantile(degrees, BEYOND_CHANCE),
    };
  }
}

/** Pearson's r of two lists of one length, without its sign. */
export function correlation(first: readonly number[], second: readonly number[]): number | null {
  const { mean: xMean, variance: xVariance } = momentsOf(first);
  const { mean: yMean, variance: yVariance } = momentsOf(second);
  if (xMean === null || yMean === null || !xVariance || !yVariance) return null;
  const products = exactSum(first.keys(), (row) => (itemAt(first, row) - xMean) * (itemAt(second, row) - yMean));
  return steady(Math.abs(products / (first.length - 1) / Math.sqrt(xVariance) / Math.sqrt(yVariance)));
}

/** The area under the ROC curve of scores, given whether each is that of a positive. */
export function aucOf(scores: readonly number[], isPositive: (index: number) => boolean): number | null {
  const tally = new ExactRanking();
  for (const [index, score] of scores.entries()) tally.add(score, isPositive(index));
  return areaUnderRoc(tally.steps())?.value ?? null;
}
