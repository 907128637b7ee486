import { bootstrapInterval } from "../intervals/bootstrap.js";
import type { Interval } from "../intervals/interval.js";
import { boundedMeanInterval } from "../intervals/mean.js";
import { ratio, wilsonInterval } from "../intervals/rates.js";
import { type Cells, cellMean, chanceDisagreement, margins, quadraticKappa } from "./cell-metrics.js";
import { macroF1, macroF1Interval } from "./macro-f1.js";
import { SparseCounts } from "./sparse-counts.js";

export interface ConfusionCell {
  expected: number;
  selected: number;
  count: number;
}

export interface ConfusionState {
  labels: number;
  cells: ConfusionCell[];
}

export interface LabelMetrics {
  /** Null for a label that was never selected. */
  precision: number | null;
  /** Null for a label that was never expected. */
  recall: number | null;
  /** Null for a label that was neither. */
  f1: number | null;
  support: number;
}

export interface LabelIntervals {
  precision: Interval | null;
  recall: Interval | null;
}

/** A confusion matrix over label positions that stores only its non-zero cells. */
export class ConfusionTally {
  readonly labels: number;
  readonly #counts = new SparseCounts();
  #n = 0;
  #correct = 0;
  /** The cells in order, kept until the next change because every metric reads them. */
  #table: [cells: Cells, counts: number[]] | undefined;

  constructor(labels: number) {
    this.labels = labels;
  }

  static fromJSON(state: ConfusionState): ConfusionTally {
    const tally = new ConfusionTally(state.labels);
    for (const { selected, expected, count } of state.cells) tally.add(selected, expected, count);
    return tally;
  }

  add(selected: number, expected: number, count = 1): void {
    this.#counts.add(position(expected, this.labels) * this.labels + position(selected, this.labels), count);
    this.#n += count;
    if (selected === expected) this.#correct += count;
    this.#table = undefined;
  }

  merge(other: ConfusionTally): void {
    if (other.labels !== this.labels) {
      throw new RangeError(`cannot merge tallies over ${this.labels} and ${other.labels} labels`);
    }
    for (const { selected, expected, count } of other.cells()) this.add(selected, expected, count);
  }

  get n(): number {
    return this.#n;
  }

  get correct(): number {
    return this.#correct;
  }

  get accuracy(): number | null {
    return ratio(this.#correct, this.#n);
  }

  /** The mean recall of the labels that are expected at least once. */
  get balancedAccuracy(): number | null {
    const recalls = this.perLabel().flatMap(({ recall }) => recall ?? []);
    const sum = recalls.reduce((total, recall) => total + recall, 0);
    return ratio(sum, recalls.length);
  }

  get macroF1(): number | null {
    return macroF1(...this.#read());
  }

  get ordinalMae(): number | null {
    return this.#n === 0 ? null : cellMean(...this.#read(), (expected, selected) => Math.abs(expected - selected));
  }

  get quadraticKappa(): number | null {
    return quadraticKappa(...this.#read());
  }

  /** By position. */
  perLabel(): LabelMetrics[] {
    return margins(...this.#read()).map(({ support, chosen, hits }) => ({
      precision: ratio(hits, chosen),
      recall: ratio(hits, support),
      f1: ratio(2 * hits, support + chosen),
      support,
    }));
  }

  /** The non-zero cells, by expected and then selected position. */
  cells(): ConfusionCell[] {
    const [{ expected, selected }, counts] = this.#read();
    return counts.map((count, cell) => ({ expected: expected[cell] ?? 0, selected: selected[cell] ?? 0, count }));
  }

  accuracyInterval(confidenceLevel: number): Interval | null {
    return wilsonInterval(this.#correct, this.#n, confidenceLevel);
  }

  /** By position. */
  perLabelIntervals(confidenceLevel: number): LabelIntervals[] {
    return margins(...this.#read()).map(({ support, chosen, hits }) => ({
      precision: wilsonInterval(hits, chosen, confidenceLevel),
      recall: wilsonInterval(hits, support, confidenceLevel),
    }));
  }

  macroF1Interval(confidenceLevel: number): Interval | null {
    const [cells, counts] = this.#read();
    const statistic = (resampled: readonly number[]) => macroF1(cells, resampled);
    return macroF1Interval([cells], { counts, statistic, range: [0, 1] }, confidenceLevel);
  }

  ordinalMaeInterval(confidenceLevel: number): Interval | null {
    const { n, ordinalMae: mean } = this;
    if (mean === null) return null;
    const scatter = n * cellMean(...this.#read(), (expected, selected) => (Math.abs(expected - selected) - mean) ** 2);
    return boundedMeanInterval({ n, mean, variance: ratio(scatter, n - 1) }, confidenceLevel, [0, this.labels - 1]);
  }

  quadraticKappaInterval(confidenceLevel: number): Interval | null {
    const [cells, counts] = this.#read();
    const statistic = (resampled: readonly number[]) => quadraticKappa(cells, resampled);
    // Two even levels disagree by ½. With less than that, most cases share a level and kappa rests on the few others.
    const effectiveSize = this.#n * Math.min(1, 2 * chanceDisagreement(cells, counts));
    return bootstrapInterval({ counts, statistic, range: [-1, 1], effectiveSize }, confidenceLevel);
  }

  toJSON(): ConfusionState {
    return { labels: this.labels, cells: this.cells() };
  }

  #read(): [cells: Cells, counts: number[]] {
    if (!this.#table) {
      const { labels } = this;
      const keys = this.#counts.map((key) => key);
      const expected = keys.map((key) => Math.floor(key / labels));
      const selected = keys.map((key) => key % labels);
      this.#table = [{ labels, expected, selected }, keys.map((key) => this.#counts.get(key))];
    }
    return this.#table;
  }
}

/** Refuses the -1 of a failed `indexOf` and the like, which would be counted in another label's cell. */
export function position(label: number, labels: number): number {
  if (Number.isInteger(label) && label >= 0 && label < labels) return label;
  throw new RangeError(`${label} is not the position of one of ${labels} labels`);
}
