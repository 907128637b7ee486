import { type Part, Scorecard, type Scoring, sumOf } from "@decguard/metrics/internal";

/** Past this, most combinations are rare, and a tally of their own would cost more than it saves. */
const MOST_CELLS = 256;
/** A costly part can take a megabyte in each cell. */
const MOST_COSTLY_CELLS = 32;
/** Merging a cell into its groups costs about what counting this many records in it saves. */
const RECORDS_TO_PAY_OFF = 500;

export interface Combination {
  /** A record's value for each segment key. */
  segments: readonly (string | undefined)[];
  /** The name of its window, where records are divided by that too. */
  window: string | undefined;
}

interface Branch {
  next: Map<string | undefined, Branch>;
  tally: Scorecard | undefined;
}

/**
 * Tallies for the first combinations of segment values that occur. A record is then added to one cell, and not to a
 * group for each key. Sums are exact, so it makes no difference which records go this way.
 */
export class Combinations {
  readonly #create: () => Scorecard;
  readonly #most: number;
  #root: Branch = { next: new Map(), tally: undefined };
  #cells: [Combination, Scorecard][] = [];

  constructor(scoring: Scoring, parts: readonly Part[]) {
    this.#create = () => new Scorecard(scoring, parts);
    this.#most = parts.some(({ costly }) => costly) ? MOST_COSTLY_CELLS : MOST_CELLS;
  }

  /** The combination's tally, or undefined when there is no room for another. */
  find({ segments, window }: Combination): Scorecard | undefined {
    let branch = window === undefined ? this.#root : this.#branchOf(this.#root, window);
    for (const value of segments) branch &&= this.#branchOf(branch, value);
    if (!branch) return undefined;
    if (!branch.tally) {
      branch.tally = this.#create();
      this.#cells.push([{ segments, window }, branch.tally]);
    }
    return branch.tally;
  }

  /** Whether room is running out, and the cells hold enough records to pay for merging them. */
  get areWorthEmptying(): boolean {
    const { length } = this.#cells;
    return length > this.#most / 2 && sumOf(this.#cells.map(([, cell]) => cell.rows)) >= RECORDS_TO_PAY_OFF * length;
  }

  /** Hands over all cells and starts afresh. */
  empty(): [Combination, Scorecard][] {
    const cells = this.#cells;
    this.#root = { next: new Map(), tally: undefined };
    this.#cells = [];
    return cells;
  }

  #branchOf({ next }: Branch, value: string | undefined): Branch | undefined {
    const known = next.get(value);
    if (known || this.#cells.length === this.#most) return known;
    const branch = { next: new Map(), tally: undefined };
    next.set(value, branch);
    return branch;
  }
}
