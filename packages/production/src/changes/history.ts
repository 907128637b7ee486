import type { Tallies } from "../tallies/log-tally.js";
import { type Findings, findChanges } from "./changes.js";
import { type Gap, gapsIn } from "./gaps.js";
import { seriesOf } from "./series.js";

/** What happened over the time of a log. */
export interface History extends Findings {
  gaps: Gap[];
}

/**
 * It is empty without a window, and for a part, which sees only some of the log. Tallies without a timeline still show
 * the gaps of the whole log.
 */
export function historyOf(tallies: Tallies, { isWeighted, isPart }: { isWeighted: boolean; isPart: boolean }): History {
  const { settings, timeline } = tallies;
  const { window } = settings;
  if (window === null || isPart) return { changes: [], unconfirmed: [], watched: new Map(), gaps: [] };
  const series = timeline ? seriesOf(tallies, timeline) : [];
  return {
    ...findChanges(series, { ...settings, window, watchesAccuracy: !isWeighted }),
    gaps: gapsIn(tallies, window, series),
  };
}
