import { negated } from "../intervals/interval.js";
import { ratio, wilsonInterval } from "../intervals/rates.js";
import type { Scored, Scoring } from "../scorecard/scored.js";
import { PairedRate, RateTally } from "../tallies/rate.js";
import type { Measure, PerRow } from "./measure.js";
import { fullRunOfShare } from "./share.js";

/** Whether something happened in a row. Undefined leaves the row out of the rate. */
type Event = (row: Scored, scoring: Scoring) => boolean | undefined;

export type RateMeasure = Measure<RateTally> & Required<Pick<Measure<RateTally>, "paired" | "perRow">>;

/** A rate is the mean of 1 for each row in which something happened, and 0 for each in which it did not. */
export function perRowOf(happened: (row: Scored, scoring: Scoring, label?: number) => boolean | undefined): PerRow {
  return {
    value(row, scoring, label) {
      const event = happened(row, scoring, label);
      return event === undefined ? undefined : Number(event);
    },
    range: () => [0, 1],
  };
}

/** The share of rows in which something happened. `name` is the one that its tally is stored under. */
export function rateOf(name: string, happened: Event): RateMeasure {
  return {
    part: {
      create: () => new RateTally(),
      add: (tally, row, scoring) => tally.add(happened(row, scoring), row.weight),
      stored: {
        name,
        save: (tally) => tally.toJSON(),
        restore: (state) => ("events" in state ? RateTally.fromJSON(state) : undefined),
      },
    },
    value: ({ events, n }) => ratio(events, n),
    rows: ({ n }) => n,
    interval: ({ events, n }, level) => wilsonInterval(events, n, level),
    perRow: perRowOf(happened),
    fullRun: fullRunOfShare(({ events, n }) => ({ hits: events, misses: n - events })),
    paired(scoring) {
      const pairs = new PairedRate();
      return {
        add: (before, after) => pairs.add(happened(before, scoring), happened(after, scoring), after.weight),
        interval: (level) => pairs.interval(level),
      };
    },
  };
}

/** A rate that is only of the rows in which something else happened, such as the answers that were accepted. */
export function among({ part }: RateMeasure, rate: RateMeasure): RateMeasure {
  return {
    ...rate,
    alsoReads: part,
    possibleRows(tally, card) {
      const condition = card.find(part);
      if (!condition || condition.n === 0) return card.rows;
      // The rows that do not say whether it happened are taken to be like those that do.
      return Math.max(tally.n, Math.ceil((condition.events * card.rows) / condition.n));
    },
  };
}

/** The share of the same rows in which it did not happen. */
export function complementOf({ part, rows, paired, perRow }: RateMeasure): Measure<RateTally> {
  return {
    part,
    value: ({ events, n }) => ratio(n - events, n),
    rows,
    interval: ({ events, n }, level) => wilsonInterval(n - events, n, level),
    perRow: perRowOf((row, scoring) => {
      const value = perRow.value(row, scoring);
      return value === undefined ? undefined : value === 0;
    }),
    fullRun: fullRunOfShare(({ events, n }) => ({ hits: n - events, misses: events })),
    paired(scoring) {
      const pairs = paired(scoring);
      return {
        add: pairs.add,
        interval(level) {
          const interval = pairs.interval(level);
          return interval && negated(interval);
        },
      };
    },
  };
}

/** The same rate with no interval, for what is a count and not an estimate. */
export function asCounted({ part, value, rows }: Measure<RateTally>): Measure<RateTally> {
  return {
    part,
    value,
    rows,
    fullRun: {
      counted: true,
      value({ events, n }, { asked, total }) {
        const unasked = total - asked;
        return [events / (n + unasked), (events + unasked) / (n + unasked)];
      },
    },
  };
}
