import { mcnemarP } from "../intervals/binomial.js";
import type { Interval } from "../intervals/interval.js";
import { pairedRateInterval } from "../intervals/rates.js";

/** `events` out of `n`. */
export interface Rate {
  events: number;
  n: number;
}

/** How often something happened, among the rows that say whether it did. */
export class RateTally implements Rate {
  events = 0;
  n = 0;

  static fromJSON(state: Rate): RateTally {
    const tally = new RateTally();
    tally.events = state.events;
    tally.n = state.n;
    return tally;
  }

  add(happened: boolean | undefined): void {
    if (happened === undefined) return;
    this.n++;
    if (happened) this.events++;
  }

  merge(other: RateTally): void {
    this.events += other.events;
    this.n += other.n;
  }

  toJSON(): Rate {
    return { events: this.events, n: this.n };
  }
}

/** Whether something happened in each of two runs, for the same cases. */
export class PairedRate {
  /** The cases for which both runs say. */
  n = 0;
  /** Those in which it happened only in the second run. */
  gained = 0;
  /** Those in which it happened only in the first. */
  lost = 0;

  add(before: boolean | undefined, after: boolean | undefined): void {
    if (before === undefined || after === undefined) return;
    this.n++;
    if (after && !before) this.gained++;
    if (before && !after) this.lost++;
  }

  /** Exact and two-sided. Null when there is no case. */
  get mcnemarP(): number | null {
    return this.n === 0 ? null : mcnemarP(this.lost, this.gained);
  }

  interval(confidenceLevel: number): Interval | null {
    return pairedRateInterval(this.gained, this.lost, this.n, confidenceLevel);
  }
}
