import { itemAt } from "@decguard/contracts/internal";
import { addAt, sumOf } from "@decguard/metrics/internal";
import { steady } from "../statistics/exact.js";
import { binsOf, codesOf, countsOf, jointCodes, levelsBy } from "./levels.js";
import type { Target } from "./target.js";

/** One feature on a sample of rows. */
export interface Sampled {
  /** NaN where a row has none. Undefined for a feature that is no number or date. */
  amounts: number[] | undefined;
  /** Each row's category, or its bin. */
  codes: number[];
}

/** One way to put two features together. It splits the rows into cells, and may also give each an amount. */
export interface Combination {
  how: string;
  cells: number[];
  amounts?: number[];
}

const FOLDS = 5;
const ROWS_IN_A_CELL = 10;
const MOST_BINS = 32;

/** The fold of each row. Each label's rows are dealt out in turn, so that every fold has its share of a rare one. */
export function foldsOf({ task, values }: Target): number[] {
  const labels = task === "regression" ? values.map(() => 0) : codesOf(values);
  const dealt = countsOf(labels).fill(0);
  return labels.map((label) => {
    addAt(dealt, label, 1);
    return itemAt(dealt, label) % FOLDS;
  });
}

/** Amounts in as many bins as leave a grid of two features enough rows in a cell. One edge is at the median. */
export function gridCodes(amounts: readonly number[]): number[] {
  const bins = 2 ** Math.floor(Math.log2(Math.sqrt(amounts.length / ROWS_IN_A_CELL)));
  return codesOf(binsOf(amounts, Math.max(2, bins)));
}

const FORMULAS: Record<string, (a: number, b: number) => number> = {
  "their difference": (a, b) => a - b,
  "which is larger": (a, b) => Math.sign(a - b),
  "their ratio": (a, b) => a / b,
  "their product": (a, b) => a * b,
};

/** The formulas, the ratio's inverse, a weighted sum and the grid. */
export const MOST_COMBINATIONS = Object.keys(FORMULAS).length + 3;

export function combinationsOf(first: Sampled, second: Sampled, target: Target, folds: number[]): Combination[] {
  const grid = { how: "a table of their values", cells: jointCodes(first.codes, second.codes) };
  const { amounts: a } = first;
  const { amounts: b } = second;
  if (!a || !b) return [grid];
  const bins = Math.max(2, Math.min(MOST_BINS, Math.floor(a.length / ROWS_IN_A_CELL)));
  const binned = (how: string, amounts: number[]) => ({ how, amounts, cells: codesOf(binsOf(amounts, bins)) });
  const formulas = Object.entries(FORMULAS).map(([how, formula]) =>
    binned(
      how,
      a.map((amount, row) => formula(amount, itemAt(b, row))),
    ),
  );
  // A label follows the order of a ratio whichever way up it is, but an amount is in line with only one.
  const inverse = () => b.map((amount, row) => amount / itemAt(a, row));
  return [
    ...formulas,
    ...(target.task === "regression" ? [binned("their ratio", inverse())] : []),
    binned("a weighted sum", weightedSums(a, b, target, folds)),
    grid,
  ];
}

/** The target as numbers: the amounts, or whether each row has the first row's label. */
const numbersOf = ({ task, values }: Target) =>
  values.map((value) => (task === "regression" ? Number(value) : Number(value === values[0])));

/** Each row's prediction by least squares on the other folds. */
function weightedSums(a: number[], b: number[], target: Target, folds: number[]): number[] {
  const y = numbersOf(target);
  const filled = [...a.keys()].filter((row) => !Number.isNaN(itemAt(a, row) + itemAt(b, row)));
  const fits = Array.from({ length: FOLDS }, (_, fold) => {
    const rows = filled.filter((row) => folds[row] !== fold);
    const meanOf = (list: number[]) => rows.reduce((sum, row) => sum + itemAt(list, row), 0) / rows.length;
    const means = { a: meanOf(a), b: meanOf(b), y: meanOf(y) };
    const sums = { aa: 0, ab: 0, bb: 0, ay: 0, by: 0 };
    for (const row of rows) {
      const fromA = itemAt(a, row) - means.a;
      const fromB = itemAt(b, row) - means.b;
      const fromY = itemAt(y, row) - means.y;
      sums.aa += fromA * fromA;
      sums.ab += fromA * fromB;
      sums.bb += fromB * fromB;
      sums.ay += fromA * fromY;
      sums.by += fromB * fromY;
    }
    const determinant = sums.aa * sums.bb - sums.ab ** 2;
    const slopeA = (sums.ay * sums.bb - sums.by * sums.ab) / determinant;
    const slopeB = (sums.by * sums.aa - sums.ay * sums.ab) / determinant;
    return (row: number) => means.y + slopeA * (itemAt(a, row) - means.a) + slopeB * (itemAt(b, row) - means.b);
  });
  return folds.map((fold, row) => itemAt(fits, fold)(row));
}

/** A quick measure on the rows that the cells were made from, to pick the combinations that are worth measuring. */
export function promiseOf({ cells, amounts }: Combination, target: Target): number {
  const inLine = amounts && target.task === "regression" ? target.powerOfAmounts(amounts) : null;
  return Math.max(inLine ?? 0, target.powerOfLevels(levelsBy(cells)) ?? 0);
}

/** The power of predicting each row from the rows of its cell in the other folds, or from its amount if that is more. */
export function outOfFoldPower({ cells, amounts }: Combination, target: Target, folds: number[]): number {
  const byCell =
    target.task === "multiclass"
      ? target.powerOfLevels(levelsBy(fromOtherFolds(cells, folds, (rows) => commonest(rows, target))))
      : target.powerOfAmounts(cellMeans(cells, folds, numbersOf(target)));
  return steady(Math.max(byCell ?? 0, (amounts && target.powerOfAmounts(amounts)) ?? 0));
}

/** A cell with no row in the other folds predicts the overall mean. */
function cellMeans(cells: number[], folds: number[], y: number[]): number[] {
  const overall = sumOf(y) / y.length;
  return fromOtherFolds(cells, folds, (rows) =>
    rows.length === 0 ? overall : sumOf(rows.map((row) => itemAt(y, row))) / rows.length,
  );
}

function commonest(rows: number[], { values }: Target) {
  const labels = rows.map((row) => values[row]);
  const [largest] = levelsBy(labels, rows).sort((a, b) => b.length - a.length);
  return largest && values[itemAt(largest, 0)];
}

function fromOtherFolds<Answer>(cells: number[], folds: number[], answerOf: (rows: number[]) => Answer): Answer[] {
  const answers = new Array<Answer>(cells.length);
  for (const rows of levelsBy(cells)) {
    for (let fold = 0; fold < FOLDS; fold++) {
      const answer = answerOf(rows.filter((row) => folds[row] !== fold));
      for (const row of rows) if (folds[row] === fold) answers[row] = answer;
    }
  }
  return answers;
}
