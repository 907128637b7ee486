import type { CellStatistic, Cells } from "./cell-metrics.js";
import { position } from "./confusion.js";
import { SparseCounts } from "./sparse-counts.js";

/** The confusion matrices of two runs on the same cases. A cell holds the cases that are alike in both. */
export class PairedConfusion {
  readonly #labels: number;
  /** Keyed by the expected, baseline and candidate positions, as three digits in base `labels`. */
  readonly #triples = new SparseCounts();

  constructor(labels: number) {
    if (!Number.isSafeInteger(labels ** 3)) throw new RangeError(`cannot compare runs over ${labels} labels`);
    this.#labels = labels;
  }

  add(expected: number, baseline: number, candidate: number, weight = 1): void {
    const labels = this.#labels;
    const pair = position(expected, labels) * labels + position(baseline, labels);
    this.#triples.add(pair * labels + position(candidate, labels), weight);
  }

  /** What a bootstrap needs for the change in a metric: the cells, their counts, and the change for any counts. */
  changeIn(metric: CellStatistic) {
    const labels = this.#labels;
    const digits = (unit: number) => this.#triples.map((key) => Math.floor(key / unit) % labels);
    const expected = digits(labels * labels);
    const baseline: Cells = { labels, expected, selected: digits(labels) };
    const candidate: Cells = { labels, expected, selected: digits(1) };
    return {
      runs: [baseline, candidate] as const,
      counts: this.#triples.map((_, count) => count),
      statistic(counts: readonly number[]): number | null {
        const before = metric(baseline, counts);
        const after = metric(candidate, counts);
        return before === null || after === null ? null : after - before;
      },
    };
  }
}
