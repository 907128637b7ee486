import type { ExactSumState } from "../exact-sum.js";
import type { OpenInterval } from "../intervals/interval.js";
import { percentile, percentileInterval } from "../percentiles.js";
import { LogHistogram, type LogHistogramState } from "./log-histogram.js";
import { Total } from "./total.js";

export interface AmountsState {
  sum: ExactSumState;
  histogram: LogHistogramState;
}

/** The mean and the percentiles of values that are never negative, such as latencies. */
export class Amounts {
  #total = new Total();
  #ranks: LogHistogram | EveryValue;

  constructor({ histograms }: { histograms: boolean }) {
    this.#ranks = histograms ? new LogHistogram() : new EveryValue();
  }

  static fromJSON(state: AmountsState): Amounts {
    const amounts = new Amounts({ histograms: true });
    const histogram = LogHistogram.fromJSON(state.histogram);
    amounts.#ranks = histogram;
    amounts.#total = new Total(histogram.n, state.sum);
    return amounts;
  }

  add(value: number): void {
    this.#total.add(value);
    this.#ranks.add(value);
  }

  merge(other: Amounts): void {
    const ours = this.#ranks;
    const theirs = other.#ranks;
    if (ours instanceof LogHistogram && theirs instanceof LogHistogram) ours.merge(theirs);
    else if (theirs instanceof EveryValue) for (const value of theirs.values) ours.add(value);
    else throw new RangeError("a histogram cannot give back its values");
    this.#total.merge(other.#total);
  }

  get n(): number {
    return this.#total.n;
  }

  get mean(): number | null {
    return this.#total.mean;
  }

  get max(): number | null {
    return this.#ranks.max;
  }

  percentile(fraction: number): number | null {
    return this.#ranks.percentile(fraction);
  }

  percentileInterval(fraction: number, confidenceLevel: number): OpenInterval | null {
    return this.#ranks.percentileInterval(fraction, confidenceLevel);
  }

  toJSON(): AmountsState {
    if (this.#ranks instanceof EveryValue) throw new RangeError("only a histogram can be stored");
    return { sum: this.#total.toJSON(), histogram: this.#ranks.toJSON() };
  }
}

/** Exact percentiles, at the cost of memory that grows with the rows. */
class EveryValue {
  readonly values: number[] = [];
  #sorted: Float64Array | undefined;

  add(value: number): void {
    this.values.push(value);
    this.#sorted = undefined;
  }

  get max(): number | null {
    return this.percentile(1);
  }

  percentile(fraction: number): number | null {
    return percentile(this.#ranked(), fraction);
  }

  percentileInterval(fraction: number, confidenceLevel: number): OpenInterval | null {
    return percentileInterval(this.#ranked(), fraction, confidenceLevel);
  }

  #ranked(): Float64Array {
    this.#sorted ??= Float64Array.from(this.values).sort();
    return this.#sorted;
  }
}
