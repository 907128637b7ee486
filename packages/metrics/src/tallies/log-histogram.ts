import type { OpenInterval } from "../intervals/interval.js";
import { percentile, percentileInterval, type Ranked } from "../percentiles.js";
import { Batch } from "./batch.js";
import { SparseCounts } from "./sparse-counts.js";

/** A bucket is a double rounded to 7 of the 20 fraction bits in its upper word, which moves it by at most 2^-8. */
const DROPPED_BITS = 13;
const RELATIVE_ERROR = 2 ** -8;
const BATCH = 2048;

const bits = new DataView(new ArrayBuffer(8));

export interface LogHistogramState {
  min: number | null;
  max: number | null;
  buckets: [bucket: number, count: number][];
}

/** Percentiles within 0.4% of values that are never negative, in 128 buckets for each power of two that occurs. */
export class LogHistogram {
  readonly #counted = new SparseCounts();
  readonly #batch = new Batch(BATCH, (buckets) => {
    for (const bucket of buckets) this.#counted.add(bucket);
  });
  #n = 0;
  #min = Infinity;
  #max = -Infinity;

  static fromJSON(state: LogHistogramState): LogHistogram {
    const histogram = new LogHistogram();
    histogram.#min = state.min ?? Infinity;
    histogram.#max = state.max ?? -Infinity;
    for (const [bucket, count] of state.buckets) {
      histogram.#buckets.add(bucket, count);
      histogram.#n += count;
    }
    return histogram;
  }

  add(value: number): void {
    if (!(value >= 0 && value < Infinity)) throw new RangeError(`${value} is not a finite number of 0 or more`);
    const size = Math.abs(value); // -0 has its sign bit set
    bits.setFloat64(0, size);
    this.#batch.add((bits.getInt32(0) + (1 << (DROPPED_BITS - 1))) >>> DROPPED_BITS);
    this.#n++;
    if (size < this.#min) this.#min = size;
    if (size > this.#max) this.#max = size;
  }

  merge(other: LogHistogram): void {
    this.#buckets.merge(other.#buckets);
    this.#n += other.#n;
    this.#min = Math.min(this.#min, other.#min);
    this.#max = Math.max(this.#max, other.#max);
  }

  get n(): number {
    return this.#n;
  }

  /** Exact. */
  get max(): number | null {
    return this.#n === 0 ? null : this.#max;
  }

  percentile(fraction: number): number | null {
    return percentile(this.#ranked(), fraction);
  }

  /** As `percentileInterval`, widened by the rounding to buckets. */
  percentileInterval(fraction: number, confidenceLevel: number): OpenInterval | null {
    const interval = percentileInterval(this.#ranked(), fraction, confidenceLevel);
    if (!interval) return null;
    const [low, high] = interval;
    return [low * (1 - RELATIVE_ERROR), high === null ? null : high * (1 + RELATIVE_ERROR)];
  }

  toJSON(): LogHistogramState {
    return {
      min: this.#n === 0 ? null : this.#min,
      max: this.max,
      buckets: this.#buckets.map((bucket, count) => [bucket, count]),
    };
  }

  get #buckets(): SparseCounts {
    this.#batch.flush();
    return this.#counted;
  }

  #ranked(): Ranked {
    let seen = 0;
    const steps = this.#buckets.map((bucket, count) => {
      seen += count;
      return { value: Math.min(this.#max, Math.max(this.#min, valueOfBucket(bucket))), end: seen };
    });
    return { length: this.#n, at: (rank) => steps.find(({ end }) => rank < end)?.value };
  }
}

function valueOfBucket(bucket: number): number {
  bits.setInt32(0, bucket << DROPPED_BITS);
  bits.setInt32(4, 0);
  return bits.getFloat64(0);
}
