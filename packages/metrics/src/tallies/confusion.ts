import { numberAt } from "../lists.js";
import { type Cells, type Margin, margins } from "./cell-metrics.js";
import { SparseCounts } from "./sparse-counts.js";

export interface ConfusionCell {
  expected: number;
  selected: number;
  count: number;
}

export interface ConfusionState {
  labels: number;
  cells: ConfusionCell[];
  /** The answers to rows with no right label, by the label that they selected. */
  unlabeled: [selected: number, count: number][];
}

/** A confusion matrix over label positions that stores only its non-zero cells. */
export class ConfusionTally {
  readonly labels: number;
  readonly #counts = new SparseCounts();
  /** The answers to rows with no right label, by the label that they selected. */
  readonly unlabelled = new SparseCounts();
  #n = 0;
  /** Kept until the next change, because every metric reads them. */
  #table: (Cells & { counts: number[] }) | undefined;
  #margins: Margin[] | undefined;

  constructor(labels: number) {
    this.labels = labels;
  }

  static fromJSON(state: ConfusionState): ConfusionTally {
    const tally = new ConfusionTally(state.labels);
    for (const { selected, expected, count } of state.cells) tally.add(selected, expected, count);
    for (const [selected, count] of state.unlabeled) tally.unlabelled.add(position(selected, state.labels), count);
    return tally;
  }

  add(selected: number, expected: number, count = 1): void {
    this.#counts.add(position(expected, this.labels) * this.labels + position(selected, this.labels), count);
    this.#n += count;
    this.#table = undefined;
    this.#margins = undefined;
  }

  merge(other: ConfusionTally): void {
    if (other.labels !== this.labels) {
      throw new RangeError(`cannot merge tallies over ${this.labels} and ${other.labels} labels`);
    }
    for (const { selected, expected, count } of other.cells()) this.add(selected, expected, count);
    this.unlabelled.merge(other.unlabelled);
  }

  get n(): number {
    return this.#n;
  }

  /** The non-zero cells as columns, by expected and then selected position. */
  get table(): Cells & { counts: number[] } {
    const { labels } = this;
    this.#table ??= {
      labels,
      expected: this.#counts.map((key) => Math.floor(key / labels)),
      selected: this.#counts.map((key) => key % labels),
      counts: this.#counts.map((_, count) => count),
    };
    return this.#table;
  }

  /** The same cells as rows. */
  cells(): ConfusionCell[] {
    const { expected, selected, counts } = this.table;
    return counts.map((count, cell) => ({
      expected: numberAt(expected, cell),
      selected: numberAt(selected, cell),
      count,
    }));
  }

  margin(label: number | undefined): Margin {
    this.#margins ??= margins(this.table, this.table.counts);
    const margin = label === undefined ? undefined : this.#margins[label];
    if (!margin) throw new RangeError(`${label} is not the position of one of ${this.labels} labels`);
    return margin;
  }

  toJSON(): ConfusionState {
    return {
      labels: this.labels,
      cells: this.cells(),
      unlabeled: this.unlabelled.map((selected, count) => [selected, count]),
    };
  }
}

/** Refuses the -1 of a failed `indexOf` and the like, which would be counted in another label's cell. */
export function position(label: number, labels: number): number {
  if (Number.isInteger(label) && label >= 0 && label < labels) return label;
  throw new RangeError(`${label} is not the position of one of ${labels} labels`);
}
