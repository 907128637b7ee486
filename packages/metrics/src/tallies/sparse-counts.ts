/** Counts by numeric key, read back in the order of the keys so that nothing depends on the order of the rows. */
export class SparseCounts {
  /** Boxed, so that counting a known key takes one look-up and not two. */
  readonly #counts = new Map<number, { count: number }>();

  /** Of all keys together. */
  total = 0;

  static from(entries: Iterable<readonly [key: number, count: number]>): SparseCounts {
    const counts = new SparseCounts();
    for (const [key, count] of entries) counts.add(key, count);
    return counts;
  }

  add(key: number, count = 1): void {
    this.total += count;
    const known = this.#counts.get(key);
    if (known) known.count += count;
    else if (count !== 0) this.#counts.set(key, { count });
  }

  get(key: number): number {
    return this.#counts.get(key)?.count ?? 0;
  }

  merge(other: SparseCounts): void {
    for (const [key, { count }] of other.#counts) this.add(key, count);
  }

  /** Each key that has a count, ascending. */
  map<Row>(row: (key: number, count: number) => Row): Row[] {
    return Array.from(Float64Array.from(this.#counts.keys()).sort(), (key) => row(key, this.get(key)));
  }
}
