import { mcnemarP } from "../intervals/binomial.js";
import { around, type Interval } from "../intervals/interval.js";
import { zCritical } from "../intervals/quantiles.js";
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

  add(happened: boolean | undefined, weight = 1): void {
    if (happened === undefined) return;
    this.n += weight;
    if (happened) this.events += weight;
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
  /** Those in which it happened in both. */
  #kept = 0;
  /** Each run's own rate. It rests on more cases where, say, only one of the runs accepted an answer. */
  readonly #before = new RateTally();
  readonly #after = new RateTally();

  add(before: boolean | undefined, after: boolean | undefined, weight = 1): void {
    this.#before.add(before, weight);
    this.#after.add(after, weight);
    if (before === undefined || after === undefined) return;
    this.n += weight;
    if (before && after) this.#kept += weight;
    if (after && !before) this.gained += weight;
    if (before && !after) this.lost += weight;
  }

  /** Exact and two-sided. Null when there is no case. */
  get mcnemarP(): number | null {
    return this.n === 0 ? null : mcnemarP(this.lost, this.gained);
  }

  interval(confidenceLevel: number): Interval | null {
    const before = this.#before;
    const after = this.#after;
    if (before.n === 0 || after.n === 0) return null;
    if (before.n === this.n && after.n === this.n) {
      return pairedRateInterval(this.gained, this.lost, this.n, confidenceLevel);
    }
    const p = before.events / before.n;
    const q = after.events / after.n;
    // Only the cases that both rates rest on make them move together.
    const together = this.#kept - q * (this.#kept + this.lost) - p * (this.#kept + this.gained) + p * q * this.n;
    // As in Bonett and Price's interval, two more cases keep a rate of 0 or 1 from looking certain.
    const varianceOf = (rate: number, n: number) => (rate * (1 - rate)) / n + 2 / (n + 2) ** 2;
    const variance = varianceOf(p, before.n) + varianceOf(q, after.n) - (2 * together) / (before.n * after.n);
    const reach = zCritical(confidenceLevel) * Math.sqrt(variance);
    return around(q - p, reach, reach, [-1, 1]);
  }
}
