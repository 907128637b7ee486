import type { Measure } from "../measures/measure.js";
import type { Part, Scorecard } from "../scorecard/scorecard.js";
import type { Scoring } from "../scorecard/scored.js";

/** Where a metric can be gated: `drift` is `check` against a baseline, and the others are the commands. */
export type Use = "test" | "diff" | "check" | "drift" | "audit";

/** What a metric takes. A gate that lacks it is refused if the contract shows that, and otherwise fails and says so. */
export interface Needs {
  /** What a row must have to count. */
  rows: "nothing" | "answer" | "correctness" | "truth" | "action" | "fallback" | "latency" | "cost";
  /** How much of an answer it takes. Left out when the selected label is enough. */
  answer?: "confidence" | "distribution";
  /** What the contract must set. A log says its own actions, so it needs no policy. */
  setting?: "confidence_threshold" | "policy" | "accept_route";
  /** The one type of decision that it is for. */
  type?: Scoring["type"];
  /** Says why there is no value, for a metric that can lack one although there are such rows. */
  otherwise?: string;
}

/** One entry of the catalogue. Gates, their schemas, their rows in the manual and the views all come from it. */
export interface Entry {
  /** What a sentence calls it for a reader who knows no statistics, such as `the share of right answers`. */
  inWords: string;
  /** A sentence for someone who does not know the metric. */
  meaning: string;
  better: "higher" | "lower";
  /** The values that a limit on it can take. */
  range: readonly [lowest: number, highest: number];
  needs: Needs;
  measure: Measure;
  /** It has a value for each label, and a limit on it is one number for all of them or a map by label. */
  perLabel?: true;
  /** A document holds its value at `metrics.<section>.<name>`. */
  section: "classification" | "calibration" | "selective" | "routing" | "cost";
  /** The views of these list it only where a check does, as it would say little beside the others. */
  quietIn?: readonly Use[];

  // The rest is for released names and places that do not fit the pattern.

  /** For two entries that share a name: that name, and the words with which a check says which of them is meant. */
  twin?: { name: string; which: string };
  /** Its name in `check`. Gates take either name, in every command. */
  nameInLogs?: string;
  /** The name of its change, which gates take beside the regular one. */
  changeName?: string;
  /** Its place under `metrics` in a test or a production report. */
  path?: { test?: string; check?: string };
  /** Where it has no meaning, or where its twin has the name. */
  notIn?: readonly Use[];
}

/** An entry with its name filled in. */
export interface Metric extends Entry {
  name: string;
}

export function appliesTo({ needs }: Metric, { type }: Pick<Scoring, "type">): boolean {
  return needs.type === undefined || needs.type === type;
}

export function restsOnOutcomes({ needs }: Metric): boolean {
  return needs.rows === "correctness" || needs.rows === "truth";
}

/** The parts that a scorecard must keep to give these metrics. */
export function partsFor(metrics: readonly Metric[], scoring: Pick<Scoring, "type">): Part[] {
  return metrics
    .filter((metric) => appliesTo(metric, scoring))
    .flatMap(({ measure }) => (measure.alsoReads ? [measure.part, measure.alsoReads] : measure.part));
}

/** The value alone, which spares the work of an interval. */
export function metricValue(metric: Metric, card: Scorecard, label?: number): number | null {
  const tally = appliesTo(metric, card.scoring) && card.find(metric.measure.part);
  return tally ? metric.measure.value(tally, label) : null;
}

/** How many rows a metric rests on, of those that it would if none lacked a label, an answer or a field. */
export function metricBasis(metric: Metric, card: Scorecard, label?: number): { n: number; of: number } {
  const { measure } = metric;
  const tally = appliesTo(metric, card.scoring) && card.find(measure.part);
  if (!tally) return { n: 0, of: card.rows };
  return { n: measure.rows(tally, label), of: measure.possibleRows?.(tally, card, label) ?? card.rows };
}
