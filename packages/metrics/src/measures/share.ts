import { type Split, shareBounds, splitBounds } from "../intervals/full-run.js";
import { wilsonInterval } from "../intervals/rates.js";
import type { Tally } from "../scorecard/scorecard.js";
import type { FullRun } from "./measure.js";

/** What some rows say of the full run, for a share of hits whose interval is Wilson's. */
export function fullRunOfShare<Kept extends Tally>(splitOf: (tally: Kept, label?: number) => Split): FullRun<Kept> {
  return {
    value: (tally, draw, label) => shareBounds(splitOf(tally, label), draw),
    interval(tally, draw, level, label) {
      // Both ends of Wilson's interval rise with each hit and fall with each miss.
      const intervalOf = ({ hits, misses }: Split) => wilsonInterval(hits, hits + misses, level) ?? [0, 1];
      const [lowest, highest] = splitBounds(splitOf(tally, label), draw);
      return [intervalOf(lowest)[0], intervalOf(highest)[1]];
    },
  };
}
