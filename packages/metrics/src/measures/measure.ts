import type { Draw } from "../intervals/full-run.js";
import type { Interval, OpenInterval } from "../intervals/interval.js";
import type { Part, Scorecard, Tally } from "../scorecard/scorecard.js";
import type { Scored, Scoring } from "../scorecard/scored.js";

/** How a metric is computed. `label` is given to the metrics that have a value for each label, and to no others. */
export interface Measure<Kept extends Tally = Tally> {
  part: Part<Kept>;
  /** Null when the rows do not give it. */
  value(tally: Kept, label?: number): number | null;
  /** How many rows the value rests on. */
  rows(tally: Kept, label?: number): number;
  /** How many it would rest on if no row lacked a label, an answer or a field. Default all the scorecard's. */
  possibleRows?(tally: Kept, card: Scorecard, label?: number): number;
  /** Another part that `possibleRows` reads. */
  alsoReads?: Part;
  /** Left out for what is decided as counted. */
  interval?(tally: Kept, confidenceLevel: number, label?: number): OpenInterval | null;
  /** Set when the value is a mean over rows. A weighted sample then gets an interval from each row's own weight. */
  perRow?: PerRow;
  /** Starts the tally behind the interval of a change between two runs. */
  paired?(scoring: Scoring): Paired;
  /** Left out when a part of the rows gives no valid bound. A gate on the metric then needs every row. */
  fullRun?: FullRun<Kept>;
}

export interface PerRow {
  /** Undefined leaves the row out of the mean. */
  value(row: Scored, scoring: Scoring, label?: number): number | undefined;
  range(scoring: Scoring): Interval;
}

/** What a tally of some rows, drawn at random, says of all of them. It is asked only of a tally that has a value. */
export interface FullRun<Kept extends Tally = Tally> {
  /** Bounds on the value, which miss it with at most the draw's risk. */
  value(tally: Kept, draw: Draw, label?: number): Interval;
  /** Bounds on both ends of the confidence interval, from the same counts and so at no further risk. */
  interval?(tally: Kept, draw: Draw, confidenceLevel: number, label?: number): Interval;
  /** For a count, which is judged on the rows asked. Its bounds are certain and take no risk. */
  counted?: true;
}

/** Sees each case that two runs both answered, and gives the interval of candidate − baseline. A case has one weight. */
export interface Paired {
  add(before: Scored, after: Scored): void;
  interval(confidenceLevel: number, label?: number): Interval | null;
}
