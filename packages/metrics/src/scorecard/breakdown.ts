/** The group of the rows that have no value. */
export const MISSING = "<missing>";

export interface Group<Kept> {
  /** What the rows were divided by, such as a metadata key. */
  key: string;
  value: string;
  tally: Kept;
  /** Set when the group joins values that differ only in how they are written. */
  spellings?: string[];
}

export interface BreakdownOptions<Kept> {
  key: string;
  /** What is kept for each group: mostly a scorecard. */
  create(): Kept;
  /** Refuses a key with more values than this. */
  limit?: { groups: number; error(): Error };
}

/** One way to divide rows into groups, with a tally for each: segments, windows, routes or protected groups. */
export class Breakdown<Kept> {
  readonly #options: BreakdownOptions<Kept>;
  readonly #tallies = new Map<string, Kept>();

  constructor(options: BreakdownOptions<Kept>) {
    this.#options = options;
  }

  get key(): string {
    return this.#options.key;
  }

  /** The tally of the group with this value. A new value opens a group. */
  tally(value = MISSING): Kept {
    const known = this.#tallies.get(value);
    if (known !== undefined) return known;
    const { create, limit } = this.#options;
    if (this.#tallies.size === limit?.groups) throw limit.error();
    const tally = create();
    this.#tallies.set(value, tally);
    return tally;
  }

  /** Sorted by value with `<missing>` last, so that the order of the rows does not show. */
  groups(spellingsByValue?: ReadonlyMap<string, string[]>): Group<Kept>[] {
    const { key } = this;
    const values = [...this.#tallies.keys()].sort();
    values.sort((a, b) => Number(a === MISSING) - Number(b === MISSING));
    return values.map((value) => {
      const spellings = spellingsByValue?.get(value);
      return { key, value, tally: this.tally(value), ...(spellings && { spellings }) };
    });
  }
}
