import { meanBounds } from "../intervals/full-run.js";
import type { Interval } from "../intervals/interval.js";
import { boundedMeanInterval } from "../intervals/mean.js";
import type { Scored } from "../scorecard/scored.js";
import { Moments } from "../tallies/moments.js";
import type { Measure } from "./measure.js";

/** A score of one answer's whole distribution, given the right label. */
type Score = (distribution: readonly number[], truth: number) => number;

/** The mean of a score within `range`. `name` is the one that its tally is stored under. */
export function meanOf(name: string, score: Score, range: Interval): Measure<Moments> {
  const scoreOf = ({ distribution, truth }: Scored) =>
    distribution === undefined || truth === undefined ? undefined : score(distribution, truth);
  return {
    part: {
      create: () => new Moments(),
      add(tally, row) {
        const value = scoreOf(row);
        if (value !== undefined) tally.add(value, row.weight);
      },
      stored: {
        name,
        save: (tally) => tally.toJSON(),
        restore: (state) => ("sum_of_squares" in state ? Moments.fromJSON(state) : undefined),
      },
    },
    value: ({ mean }) => mean,
    rows: ({ n }) => n,
    interval: (tally, level) => boundedMeanInterval(tally, level, range),
    perRow: { value: scoreOf, range: () => range },
    fullRun: { value: ({ mean, n }, draw) => (mean === null ? range : meanBounds(mean, n, range, draw)) },
    paired() {
      const changes = new Moments();
      const width = range[1] - range[0];
      return {
        add(before, after) {
          const was = scoreOf(before);
          const is = scoreOf(after);
          if (was !== undefined && is !== undefined) changes.add(is - was, after.weight);
        },
        interval: (level) => boundedMeanInterval(changes, level, [-width, width]),
      };
    },
  };
}
