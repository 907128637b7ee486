import { itemAt } from "@decguard/contracts/internal";
import { wilsonInterval } from "@decguard/metrics/internal";
import type { CheckContext } from "../context/context.js";
import { exactSum, momentsOf } from "../statistics/exact.js";
import { AmountColumn, aucOf, correlation, LabelColumn } from "./association.js";
import { type Levels, levelsBy } from "./levels.js";

/** Below these, some feature fits the target by chance. */
export const FEWEST_ROWS = 10;
export const FEWEST_OF_A_LABEL = 5;

type Truth = Pick<CheckContext, "task" | "labels" | "expected">;

const root = (square: number | null) => square && Math.sqrt(square);

/** The truth, and the power of other columns to predict it: 2·AUC − 1, r, η or Cramér's V, each from 0 to 1. */
export class Target {
  readonly task: Truth["task"];
  readonly values: readonly (string | number | null)[];
  /** How many rows have a target. */
  readonly n: number;
  /**
   * The size of a balanced sample that says as much about a power. With rare positives, or a few large amounts, it is
   * far below `n`.
   */
  readonly evidence: number;
  /** How many coin tosses it would take to guess every row's target. */
  readonly bits: number;
  readonly #positive: string | undefined;
  readonly #column: AmountColumn | LabelColumn;

  constructor({ task, labels, expected = [] }: Truth) {
    const known = expected.filter((value) => value !== null);
    const n = known.length;
    this.task = task;
    this.values = expected;
    this.n = n;
    this.#positive = labels[0];
    if (task === "regression") {
      this.#column = new AmountColumn(expected.map((value) => (value === null ? null : Number(value))));
      this.evidence = Math.min(n, rowsBehindVariance(known.map(Number)));
      this.bits = this.evidence;
    } else {
      this.#column = new LabelColumn(expected);
      const { sizes } = this.#column;
      this.evidence = Math.min(n, 2 * (n - sizes.reduce((most, size) => Math.max(most, size), 0)));
      this.bits = exactSum(sizes, (size) => size * Math.log2(n / size));
    }
  }

  /** Whether the rows with these targets are enough to measure a power on. */
  isEnough(targets = this.values.filter((value) => value !== null)): boolean {
    if (this.task === "regression" || targets.length < FEWEST_ROWS) return targets.length >= FEWEST_ROWS;
    return levelsBy(targets).filter((level) => level.length >= FEWEST_OF_A_LABEL).length >= 2;
  }

  powerOfLevels(levels: Levels): number | null {
    const column = this.#column;
    if (column instanceof AmountColumn) return root(column.etaSquared(levels, true));
    return column.cramersV(levels, true)?.value ?? null;
  }

  /** `amounts` has one entry for each of `rows`. Default: for every row. One that is not finite is left out. */
  powerOfAmounts(amounts: readonly number[], rows?: readonly number[]): number | null {
    const numbers: number[] = [];
    const targets: (string | number)[] = [];
    amounts.forEach((amount, index) => {
      const target = itemAt(this.values, rows ? itemAt(rows, index) : index);
      if (target === null || !Number.isFinite(amount)) return;
      numbers.push(amount);
      targets.push(target);
    });
    if (targets.length < this.n && (targets.length * 2 < this.n || !this.isEnough(targets))) return null;
    if (this.task === "regression") return correlation(numbers, targets.map(Number));
    if (this.task === "multiclass") return root(new AmountColumn(numbers).etaSquared(levelsBy(targets), true));
    const auc = aucOf(numbers, (index) => targets[index] === this.#positive);
    return auc === null ? null : Math.abs(2 * auc - 1);
  }

  /** The lower end of a power's interval: Wilson's, for the share (1 + power) / 2 that it gets right. */
  leastPower(power: number, confidenceLevel: number): number {
    const right = (this.evidence * (1 + Math.min(1, power))) / 2;
    const [low = 0] = wilsonInterval(right, this.evidence, confidenceLevel) ?? [];
    return Math.max(0, 2 * low - 1);
  }
}

/** How many normal values would give a variance as sure as these do: 3 (Σd²)² / Σd⁴. */
function rowsBehindVariance(values: readonly number[]): number {
  const { mean, variance } = momentsOf(values);
  if (mean === null || !variance) return 0;
  return (3 * (values.length - 1) ** 2) / exactSum(values, (value) => ((value - mean) ** 2 / variance) ** 2);
}
