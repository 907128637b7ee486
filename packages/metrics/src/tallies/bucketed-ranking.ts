import { Batch } from "./batch.js";
import type { Steps } from "./ranking.js";

export interface BucketedRankingState {
  /** How many of the lowest bits of each bucket's number were given up. */
  dropped_bits: number;
  buckets: [bucket: number, negatives: number, positives: number][];
}

const bits = new DataView(new ArrayBuffer(8));
const UPPER_WORD_OF_HALF = 0x3fe00000;
const BATCH = 4096;

/**
 * A number that rises with the probability, and tells apart two that differ by a millionth of their distance from 0 or
 * from 1, whichever is nearer. Confident models put most of their scores there.
 */
function bucketOf(probability: number): number {
  const isLow = probability <= 0.5;
  bits.setFloat64(0, isLow ? Math.abs(probability) : Math.max(0, 1 - probability));
  return isLow ? bits.getInt32(0) : 2 * UPPER_WORD_OF_HALF - bits.getInt32(0);
}

/**
 * A ranking in bounded memory. Whenever there are too many buckets, neighbours are joined in pairs. The result is the
 * finest division that fits, which depends on the set of scores alone, so parts still merge to the same digits.
 */
export class BucketedRanking {
  readonly #mostBuckets: number;
  #droppedBits = 0;
  #buckets = new Map<number, { negatives: number; positives: number }>();
  /** The finest buckets of rows that are not yet counted. A negative row's is stored with its bits flipped. */
  readonly #batch = new Batch(BATCH, (buckets) => this.#countAll(buckets));

  constructor(mostBuckets: number) {
    this.#mostBuckets = mostBuckets;
  }

  static fromJSON(state: BucketedRankingState, mostBuckets: number): BucketedRanking {
    const ranking = new BucketedRanking(mostBuckets);
    ranking.#droppedBits = state.dropped_bits;
    for (const [bucket, negatives, positives] of state.buckets) ranking.#count(bucket, negatives, positives);
    return ranking;
  }

  add(score: number, positive: boolean, weight = 1): void {
    if (weight !== 1) throw new RangeError("buckets are for logs, whose records have no weights");
    const bucket = bucketOf(score);
    this.#batch.add(positive ? bucket : ~bucket);
  }

  merge(other: BucketedRanking): void {
    other.#batch.flush();
    while (this.#droppedBits < other.#droppedBits) this.#dropBit();
    const shift = this.#droppedBits - other.#droppedBits;
    for (const [bucket, { negatives, positives }] of other.#buckets)
      this.#count(bucket >>> shift, negatives, positives);
    this.#fit();
  }

  steps(): Steps {
    const { buckets } = this.toJSON();
    return {
      scores: buckets.map(([bucket]) => bucket),
      negatives: buckets.map(([, negatives]) => negatives),
      positives: buckets.map(([, , positives]) => positives),
    };
  }

  toJSON(): BucketedRankingState {
    this.#batch.flush();
    const ascending = [...this.#buckets].sort(([a], [b]) => a - b);
    return {
      dropped_bits: this.#droppedBits,
      buckets: ascending.map(([bucket, { negatives, positives }]) => [bucket, negatives, positives]),
    };
  }

  #countAll(buckets: readonly number[]): void {
    for (const bucket of buckets) {
      if (bucket >= 0) this.#count(bucket >>> this.#droppedBits, 0, 1);
      else this.#count(~bucket >>> this.#droppedBits, 1, 0);
    }
    this.#fit();
  }

  #count(bucket: number, negatives: number, positives: number): void {
    const known = this.#buckets.get(bucket);
    if (!known) return void this.#buckets.set(bucket, { negatives, positives });
    known.negatives += negatives;
    known.positives += positives;
  }

  #fit(): void {
    while (this.#buckets.size > this.#mostBuckets) this.#dropBit();
  }

  #dropBit(): void {
    const finer = this.#buckets;
    this.#buckets = new Map();
    this.#droppedBits++;
    for (const [bucket, { negatives, positives }] of finer) this.#count(bucket >>> 1, negatives, positives);
  }
}
