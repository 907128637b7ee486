import { givesAtLeast, type Production } from "@decguard/contracts/internal";
import { MISSING, sumOf } from "@decguard/metrics/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import {
  type Change,
  FEWEST_VALUES,
  type History,
  PACES,
  recordsAfterOutcomes,
  type Tallies,
} from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import { segmentGatePrefix } from "../gates/by-segment.js";
import { biasOf } from "./outcome-doubts.js";

/** With more of the records unwatched, "no change" says too little. */
const MOST_UNWATCHED = 0.1;
const MOST_CHECKS = 100;

export const placeName = ({ key, value }: Pick<Change, "key" | "value">) =>
  key === null ? "overall" : `${key}=${value}`;

export const whatChanged = ({ metric, label }: Pick<Change, "metric" | "label">) =>
  label === undefined ? metric : `share of answer ${label}`;

/** `locale=it: accuracy 0.90 → 0.59 since 2026-04-07` */
export function describeChange(change: Change): string {
  const { since, until, before, after } = change;
  const when = until === null ? `since ${since}` : `since ${since}, until ${until}`;
  return `${placeName(change)}: ${whatChanged(change)} ${before.toFixed(2)} → ${after.toFixed(2)} ${when}`;
}

/** Something that the search for changes could not see. */
interface BlindSpot {
  /** Whether it saw nothing at all, missed much, or missed what the log was never meant to show. */
  extent: "all" | "much" | "little";
  message: string;
}

export function blindSpotsOf(tallies: Tallies, history: History, isWeighted: boolean): BlindSpot[] {
  const { settings, timeline, overall } = tallies;
  const { window } = settings;
  const nothing = (why: string): BlindSpot[] => [{ extent: "all", message: `changes were not looked for: ${why}` }];
  if (window === null) return nothing("production.window is not set");
  if (!timeline) return nothing("some records were counted without the tally that it needs; check them again");
  const enough = (noun: string) => `${FEWEST_VALUES} ${noun} over ${counted(PACES[window].fewest, window)}`;
  const series = [...history.watched].map(([{ key, value, cells }, metrics]) => ({
    key,
    value,
    metrics,
    records: sumOf(cells.map(([, records]) => records)),
    outcomes: sumOf(cells.map(([, , withCorrectness]) => withCorrectness)),
    afterOutcomes: metrics.includes("accuracy") ? recordsAfterOutcomes(cells, window) : 0,
  }));
  const [log, ...segments] = series;
  if (!log || log.metrics.length === 0) return nothing(`it takes ${enough("records with a timestamp")}`);

  const spots: BlindSpot[] = [];
  const total = overall.counts.total + tallies.left_out.no_timestamp;
  function missed(records: number, what: string): void {
    const extent = records > MOST_UNWATCHED * total ? "much" : "little";
    if (records > 0) spots.push({ extent, message: `${whole(records)} of ${counted(total, "record")} ${what}` });
  }
  missed(total - log.records, "have no timestamp, and are not watched");
  const watchesAccuracy = log.metrics.includes("accuracy");
  if (!watchesAccuracy) {
    const why = isWeighted ? "the outcomes are a weighted sample" : `it takes ${enough("outcomes")}`;
    const rest = givesAtLeast(settings, "confidence")
      ? "confidence and the mix of answers are"
      : "the mix of answers is";
    const extent = log.outcomes > 0 && !isWeighted ? "much" : "little";
    spots.push({ extent, message: `accuracy is not watched, as ${why}; ${rest}` });
  }
  missed(log.afterOutcomes, "came after the last outcome, and are not watched for accuracy");
  const bias = watchesAccuracy && biasOf(tallies, "the outcomes");
  if (bias)
    spots.push({ extent: "much", message: `accuracy is watched on the labelled records, but ${bias.headline}` });
  for (const key of settings.segments) {
    const own = segments.filter((segment) => segment.key === key);
    const unwatched = own.filter(({ metrics }) => !metrics.includes(watchesAccuracy ? "accuracy" : "answer_share"));
    const lack = watchesAccuracy
      ? `for accuracy, which takes ${enough("outcomes")}`
      : `which takes ${enough("records")}`;
    missed(sumOf(unwatched.map(({ records }) => records)), `are in segments of ${key} that are not watched ${lack}`);
    const stopped = own.filter(({ afterOutcomes }) => afterOutcomes > 0 && log.afterOutcomes === 0);
    missed(
      sumOf(stopped.map(({ afterOutcomes }) => afterOutcomes)),
      `came after the last outcome in their segment of ${key}, and are not watched for accuracy`,
    );
    if (own.every(({ value }) => value === MISSING))
      missed(log.records, `lack ${key}, so none of its segments is watched`);
  }
  for (const change of history.unconfirmed) {
    spots.push({
      extent: "little",
      message: `not confirmed, as outcomes have yet to arrive: ${describeChange(change)}`,
    });
  }
  return spots;
}

/** The checks of `production.on_change`. */
export function changeChecks(onChange: Production["on_change"], changes: Change[], spots: BlindSpot[]): Check[] {
  if (onChange === "note") return [];
  const gate = "on_change";
  const level = onChange === "fail" ? "requirement" : "warning";
  const broken = changes.slice(0, MOST_CHECKS).map((change): Check => {
    const { key, value } = change;
    const prefix = key === null || value === null ? "" : segmentGatePrefix({ key, value });
    return { gate: prefix + gate, level, status: onChange, message: describeChange(change) };
  });
  const unseen = spots.map(({ extent, message }): Check => {
    if (extent === "all") return { gate, level, status: onChange, message };
    return { gate: `${gate}.unwatched`, level: "warning", status: extent === "much" ? "warn" : "skipped", message };
  });
  const isSteady = changes.length === 0 && spots.every(({ extent }) => extent !== "all");
  const steady: Check = { gate, level, status: "pass", message: "no lasting change was found" };
  return [...(isSteady ? [steady] : broken), ...unseen];
}
