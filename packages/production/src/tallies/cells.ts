import type { Scorecard } from "@decguard/metrics/internal";

/** Past this, most combinations are rare, and a tally of their own would cost more than it saves. */
const MOST_CELLS = 256;

/** A record's value for each segment key. */
export type Combination = readonly (string | undefined)[];

interface Branch {
  next: Map<string | undefined, Branch>;
  tally?: Scorecard;
}

/**
 * Tallies for the first combinations of segment values that occur. A record is then added to one cell, and not to a
 * group for each key. Sums are exact, so it makes no difference which records go this way.
 */
export class Cells {
  readonly #create: () => Scorecard;
  #root: Branch = { next: new Map() };
  #cells: [Combination, Scorecard][] = [];

  constructor(create: () => Scorecard) {
    this.#create = create;
  }

  /** The combination's tally, or undefined when there is no room for another. */
  find(combination: Combination): Scorecard | undefined {
    let branch = this.#root;
    for (const value of combination) {
      let next = branch.next.get(value);
      if (!next) {
        if (this.#cells.length === MOST_CELLS) return undefined;
        next = { next: new Map() };
        branch.next.set(value, next);
      }
      branch = next;
    }
    if (!branch.tally) {
      branch.tally = this.#create();
      this.#cells.push([combination, branch.tally]);
    }
    return branch.tally;
  }

  /** Hands over all cells and starts afresh. */
  empty(): [Combination, Scorecard][] {
    const cells = this.#cells;
    this.#root = { next: new Map() };
    this.#cells = [];
    return cells;
  }
}
