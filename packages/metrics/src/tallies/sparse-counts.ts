/** Counts by numeric key, read back in the order of the keys so that nothing depends on the order of the rows. */
export class SparseCounts {
  readonly #counts = new Map<number, number>();

  add(key: number, count = 1): void {
    if (count !== 0) this.#counts.set(key, this.get(key) + count);
  }

  get(key: number): number {
    return this.#counts.get(key) ?? 0;
  }

  merge(other: SparseCounts): void {
    for (const [key, count] of other.#counts) this.add(key, count);
  }

  /** Each key that has a count, ascending. */
  map<Row>(row: (key: number, count: number) => Row): Row[] {
    return Array.from(Float64Array.from(this.#counts.keys()).sort(), (key) => row(key, this.get(key)));
  }
}
