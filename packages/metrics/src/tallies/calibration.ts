import { ExactSum, type ExactSumState } from "../exact-sum.js";
import { eceInterval } from "../intervals/ece.js";
import type { Interval } from "../intervals/interval.js";
import { ratio } from "../intervals/rates.js";
import { SLACK } from "../limit.js";

/** How sure one answer was, and whether it was right. */
export interface Outcome {
  confidence: number;
  correct: boolean;
}

export interface CalibrationState {
  bins: number;
  /** The bins that hold a case, ascending. */
  filled: { bin: number; count: number; correct: number; confidence: ExactSumState; variance: ExactSumState }[];
  squared_gaps: ExactSumState;
}

export interface ReliabilityBin {
  lower: number;
  upper: number;
  count: number;
  mean_confidence: number | null;
  accuracy: number | null;
}

interface Bin {
  bin: number;
  count: number;
  correct: number;
  confidence: ExactSum;
  /** Σ c(1 − c): the variance of `correct` if the model is calibrated. */
  variance: ExactSum;
}

/** Which of the bins `(i/bins, (i+1)/bins]` holds a confidence. 0 is in the first, and anything above 1 in the last. */
export function binOf(confidence: number, bins: number): number {
  // Without the slack 0.07 would land above its edge, as 0.07 * 100 is 7.000000000000001.
  return Math.min(bins - 1, Math.max(0, Math.ceil((confidence - SLACK) * bins) - 1));
}

/** How well the selected label's confidence matches the chance of being right. */
export class CalibrationTally {
  readonly bins: number;
  /** Made on first use: a log has many small segments, and most of their bins stay empty. */
  readonly #bins: (Bin | undefined)[];
  /** Σ (correct − confidence)². */
  #squaredGaps = new ExactSum();
  #n = 0;

  constructor(bins: number) {
    this.bins = bins;
    this.#bins = new Array<undefined>(bins).fill(undefined);
  }

  static fromJSON(state: CalibrationState): CalibrationTally {
    const tally = new CalibrationTally(state.bins);
    tally.#squaredGaps = ExactSum.fromJSON(state.squared_gaps);
    for (const { confidence, variance, ...counts } of state.filled) {
      tally.#absorb({ ...counts, confidence: ExactSum.fromJSON(confidence), variance: ExactSum.fromJSON(variance) });
    }
    return tally;
  }

  add(confidence: number, correct: boolean, weight = 1): void {
    const capped = Math.min(confidence, 1);
    const hit = correct ? 1 : 0;
    const bin = this.#bin(binOf(capped, this.bins));
    bin.count += weight;
    bin.correct += weight * hit;
    bin.confidence.add(weight * capped);
    bin.variance.add(weight * weight * (capped * (1 - capped)));
    this.#squaredGaps.add(weight * weight * ((hit - capped) * (hit - capped)));
    this.#n += weight;
  }

  merge(other: CalibrationTally): void {
    if (other.bins !== this.bins) throw new RangeError(`cannot merge tallies of ${this.bins} and ${other.bins} bins`);
    for (const bin of other.#filled()) this.#absorb(bin);
    this.#squaredGaps.merge(other.#squaredGaps);
  }

  get n(): number {
    return this.#n;
  }

  get correct(): number {
    return this.#total((bin) => bin.correct);
  }

  /** Expected calibration error: the gap between accuracy and mean confidence in a bin, averaged over cases. */
  get ece(): number | null {
    const gaps = this.#total((bin) => Math.abs(bin.correct - bin.confidence.value));
    return ratio(gaps, this.#n);
  }

  /** The ECE that chance alone gives a perfectly calibrated model on these cases. */
  get eceFloor(): number | null {
    const gaps = this.#total((bin) => Math.sqrt((2 / Math.PI) * bin.variance.value));
    return ratio(gaps, this.#n);
  }

  /** Every bin, also the empty ones. */
  reliability(): ReliabilityBin[] {
    return this.#bins.map((bin, index) => ({
      lower: index / this.bins,
      upper: (index + 1) / this.bins,
      count: bin?.count ?? 0,
      mean_confidence: bin ? bin.confidence.dividedBy(bin.count) : null,
      accuracy: bin ? bin.correct / bin.count : null,
    }));
  }

  interval(confidenceLevel: number): Interval | null {
    const { n, ece } = this;
    if (ece === null) return null;
    const bins = this.#filled()
      .filter(({ count }) => count > 0)
      .map((bin) => ({ ...bin, confidence: bin.confidence.value, variance: bin.variance.value }));
    return eceInterval({ n, ece, bins, squaredGaps: this.#squaredGaps.value }, confidenceLevel);
  }

  toJSON(): CalibrationState {
    return {
      bins: this.bins,
      filled: this.#filled().map((bin) => ({
        ...bin,
        confidence: bin.confidence.toJSON(),
        variance: bin.variance.toJSON(),
      })),
      squared_gaps: this.#squaredGaps.toJSON(),
    };
  }

  #bin(index: number): Bin {
    return this.#bins[index] ?? this.#open(index);
  }

  #open(index: number): Bin {
    if (!(index in this.#bins)) throw new RangeError(`${index} is not the position of one of ${this.bins} bins`);
    const bin = { bin: index, count: 0, correct: 0, confidence: new ExactSum(), variance: new ExactSum() };
    this.#bins[index] = bin;
    return bin;
  }

  #absorb(other: Bin): void {
    if (!(other.count > 0 && other.correct >= 0 && other.correct <= other.count)) {
      throw new RangeError(`bin ${other.bin} cannot have ${other.correct} correct of ${other.count} cases`);
    }
    const bin = this.#bin(other.bin);
    this.#n += other.count;
    bin.count += other.count;
    bin.correct += other.correct;
    bin.confidence.merge(other.confidence);
    bin.variance.merge(other.variance);
  }

  #filled(): Bin[] {
    return this.#bins.filter((bin) => bin !== undefined);
  }

  #total(value: (bin: Bin) => number): number {
    return this.#filled().reduce((sum, bin) => sum + value(bin), 0);
  }
}
