import type { ActionOutcomesState } from "../tallies/action-outcomes.js";
import type { CalibrationState } from "../tallies/calibration.js";
import type { ConfusionState } from "../tallies/confusion.js";
import type { MomentsState } from "../tallies/moments.js";
import type { RankingsState } from "../tallies/rankings.js";
import type { Rate } from "../tallies/rate.js";
import type { SpreadsState } from "../tallies/spread.js";
import type { Scored, Scoring } from "./scored.js";

/** Counts and exact sums. Equal sets of rows give equal tallies, in any order and however they were divided. */
export interface Tally {
  merge(other: Tally): void;
}

/** The shapes in which a part can be stored. A part that takes one of them needs no change to any document. */
export type PartState =
  Rate | MomentsState | CalibrationState | ConfusionState | RankingsState | ActionOutcomesState | SpreadsState;

/** One tally of a scorecard: how it starts, and what a row adds to it. Several metrics can read one part. */
export interface Part<Kept extends Tally = Tally> {
  /** It takes much time or memory, so a log is tallied for it only when a gate asks. */
  costly?: true;
  create(scoring: Scoring): Kept;
  add(tally: Kept, row: Scored, scoring: Scoring): void;
  /** Left out for the parts that every production report has, in places of their own. */
  stored?: {
    name: string;
    save(tally: Kept): PartState;
    /** Undefined when the state has another part's shape. */
    restore(state: PartState): Kept | undefined;
  };
}

/** The tallies of a set of rows. It keeps only the parts that it is given, so nobody pays for what they do not use. */
export class Scorecard {
  /** Every row that was added, whatever it lacked. */
  rows = 0;
  /** Parts have many shapes, so each one's `add` is kept at hand and not looked up for every row. */
  #kept: { part: Part; tally: Tally; add: Part["add"] }[];

  constructor(
    readonly scoring: Scoring,
    parts: Iterable<Part>,
  ) {
    this.#kept = [...new Set(parts)].map((part) => ({ part, tally: part.create(scoring), add: part.add }));
  }

  get parts(): Part[] {
    return this.#kept.map(({ part }) => part);
  }

  add(row: Scored): void {
    this.rows++;
    for (const { add, tally } of this.#kept) add(tally, row, this.scoring);
  }

  /** A part that `other` lacks is dropped, because it would cover only some of the rows. */
  merge(other: Scorecard): void {
    if (other.rows === 0) return;
    this.rows += other.rows;
    this.#kept = this.#kept.filter(({ part }) => other.find(part));
    for (const { part, tally } of this.#kept) tally.merge(other.tally(part));
  }

  /** The part's tally, or undefined if this scorecard does not keep it. */
  find<Kept extends Tally>(part: Part<Kept>): Kept | undefined {
    // Each tally was made by the part beside it, which the type of a mixed list cannot say.
    return this.#kept.find((kept) => kept.part === part)?.tally as Kept | undefined;
  }

  /** The tally of a part that this scorecard is known to keep. */
  tally<Kept extends Tally>(part: Part<Kept>): Kept {
    const tally = this.find(part);
    if (!tally) throw new RangeError("the scorecard was made without this part");
    return tally;
  }

  /** Takes in a tally that was read from a document. */
  restore<Kept extends Tally>(part: Part<Kept>, tally: Kept): void {
    this.#kept = [...this.#kept.filter((kept) => kept.part !== part), { part, tally, add: part.add }];
  }
}
