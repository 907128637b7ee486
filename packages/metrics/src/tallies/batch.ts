/**
 * Holds buckets back, and has them counted many at a time. A log has more tables of buckets than fit in the processor's
 * cache, so counting in batches is up to twice as fast.
 */
export class Batch {
  /** Is written over and never shortened, so that it need not grow again. */
  readonly #buckets: number[] = [];
  #waiting = 0;

  constructor(
    readonly size: number,
    readonly count: (buckets: readonly number[]) => void,
  ) {}

  add(bucket: number): void {
    this.#buckets[this.#waiting++] = bucket;
    if (this.#waiting === this.size) this.flush();
  }

  flush(): void {
    this.count(this.#waiting === this.size ? this.#buckets : this.#buckets.slice(0, this.#waiting));
    this.#waiting = 0;
  }
}
