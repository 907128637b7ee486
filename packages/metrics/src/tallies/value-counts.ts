import { sumOf } from "../lists.js";

export interface ValueCountsState {
  /** How many of the lowest bits of each value were given up. */
  dropped_bits: number;
  /** In rising order. A bucket that holds several distinct values has its lowest first and its highest last. */
  values: ([value: number, count: number] | [lowest: number, count: number, highest: number])[];
}

/** The values that agree in their leading bits. */
export interface Bucket {
  lowest: number;
  highest: number;
  count: number;
}

/** A float has 52 bits of fraction. With none of them, fewer than `MOST_BUCKETS` keys are left. */
export const MOST_DROPPED_BITS = 52;
const MOST_BUCKETS = 5000;

const bits = new DataView(new ArrayBuffer(8));

/** Rounds toward 0, which keeps the order of values. */
function withoutBits(value: number, dropped: number): number {
  bits.setFloat64(0, value);
  bits.setInt32(4, dropped < 32 ? bits.getInt32(4) & (-1 << dropped) : 0);
  if (dropped > 32) bits.setInt32(0, bits.getInt32(0) & (-1 << (dropped - 32)));
  return bits.getFloat64(0);
}

/** Probabilities crowd just below 1, so there it is the distance from 1 that is rounded. */
function keyOf(value: number, dropped: number): number {
  if (dropped === 0) return value;
  return value > 0.5 && value < 1 ? 1 - withoutBits(1 - value, dropped) : withoutBits(value, dropped);
}

function put(buckets: Map<number, Bucket>, dropped: number, { lowest, highest, count }: Bucket): void {
  const key = keyOf(lowest, dropped);
  const bucket = buckets.get(key);
  if (!bucket) {
    buckets.set(key, { lowest, highest, count });
    return;
  }
  bucket.lowest = Math.min(bucket.lowest, lowest);
  bucket.highest = Math.max(bucket.highest, highest);
  bucket.count += count;
}

/**
 * How often each finite number occurs, in bounded memory. Whenever there are too many, all give up their lowest bit.
 * The result is the finest that fits, which depends on the set of values alone, so parts merge to the same digits.
 */
export class ValueCounts {
  #droppedBits = 0;
  #buckets = new Map<number, Bucket>();

  static fromJSON(state: ValueCountsState): ValueCounts {
    const counts = new ValueCounts();
    counts.#droppedBits = state.dropped_bits;
    for (const [lowest, count, highest = lowest] of state.values) counts.#put({ lowest, highest, count });
    return counts;
  }

  get droppedBits(): number {
    return this.#droppedBits;
  }

  get n(): number {
    return sumOf([...this.#buckets.values()].map(({ count }) => count));
  }

  add(value: number): void {
    // Adding 0 turns -0, which JSON cannot store, into 0.
    this.#put({ lowest: value + 0, highest: value + 0, count: 1 });
  }

  merge(other: ValueCounts): void {
    if (this.#droppedBits < other.#droppedBits) this.#drop(other.#droppedBits);
    for (const bucket of other.#buckets.values()) this.#put(bucket);
  }

  /** The buckets by their keys, with at least as many bits given up as the tally itself has. */
  coarsened(dropped: number): Map<number, Bucket> {
    const coarser = new Map<number, Bucket>();
    for (const bucket of this.#buckets.values()) put(coarser, dropped, bucket);
    return coarser;
  }

  toJSON(): ValueCountsState {
    const rising = [...this.#buckets.values()].sort((a, b) => a.lowest - b.lowest);
    return {
      dropped_bits: this.#droppedBits,
      values: rising.map(({ lowest, highest, count }) =>
        lowest === highest ? [lowest, count] : [lowest, count, highest],
      ),
    };
  }

  #put(bucket: Bucket): void {
    put(this.#buckets, this.#droppedBits, bucket);
    while (this.#buckets.size > MOST_BUCKETS) this.#drop(this.#droppedBits + 1);
  }

  #drop(dropped: number): void {
    this.#buckets = this.coarsened(dropped);
    this.#droppedBits = dropped;
  }
}
