import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, givesAtLeast, isObject, itemAt, messageOf, quote } from "@decguard/contracts/internal";
import {
  CALIBRATION,
  CONFIDENCE,
  CORRECT,
  COST,
  ExactSum,
  type Group,
  holds,
  LATENCY,
  MISSING,
  restoreScorecard,
  Scorecard,
  type StoredScorecard,
  storeScorecard,
  sumOf,
  WITH_OUTCOME,
} from "@decguard/metrics/internal";
import { addedUp } from "../changes/series.js";
import { type Baseline, segmentKeysOf } from "../drift/baseline.js";
import { couldBeSampled, type LabelledSample, type SampledUnder } from "../outcomes/labelled-sample.js";
import { windowName } from "../records/time.js";
import { scoringOf } from "../settings.js";
import { recordsIn, type Tallies } from "../tallies/log-tally.js";
import { MILLION } from "../tallies/timeline.js";
import { MOST_LISTED } from "./bad-records.js";
import { datasetOf } from "./dataset.js";
import type { Evidence } from "./evidence.js";

/** Throws unless evidence of the right shape agrees with itself. `name` is its file's, for the message. */
export function verifyEvidence({ dataset, outcome_join: join, tallies }: Evidence, name: string): void {
  const at = (field: string) => `${name}: ${field}`;
  const { settings, overall, left_out: leftOut } = tallies;
  verifyBaseline({ ...tallies, segments: undefined }, name, "tallies");
  if (settings.confidence_threshold === null)
    within(at("tallies.overall.counts.covered"), overall.counts.covered, 0, 0);
  verifyGroups(tallies, tallies.segments, settings.segments, at("tallies.segments"));
  verifyGroups(tallies, tallies.windows, settings.window ? [settings.window] : [], at("tallies.windows"));
  verifyAnswers(tallies, at("tallies.segments"));
  verifyTimeline(tallies, at("tallies.timeline"));
  for (const [reason, count] of Object.entries(leftOut)) within(at(`tallies.left_out.${reason}`), count, 0, Infinity);
  same(at("dataset"), dataset, datasetOf(dataset.files, dataset.skipped_files, dataset.unread_files), "its files give");
  same(at("dataset.n_records"), dataset.n_records, recordsIn(tallies), "the tallies give");
  const bad = dataset.bad_records;
  if (bad)
    same(at("dataset.bad_records.first.length"), bad.first.length, Math.min(bad.count, MOST_LISTED), "count gives");
  if (!join) return;
  const sampled = join.sample?.records;
  const known = sampled?.filter(({ correct }) => correct !== undefined).length;
  const mostJoined = known ?? restoreScorecard(overall, scoringOf(settings)).tally(CORRECT).n;
  within(at("outcome_join.n_joined"), join.n_joined, known ?? 0, mostJoined);
  verifySample(join.sample, settings, at("outcome_join.sample"));
  within(at("outcome_join.n_unmatched"), join.n_unmatched ?? 0, 0, join.n_outcomes ?? 0);
}

function verifySample(sample: LabelledSample | undefined, settings: SampledUnder, at: string): void {
  for (const [index, record] of sample?.records.entries() ?? []) {
    if (!couldBeSampled(record, settings)) throw damaged(`${at}.records[${index}]`, "is impossible");
  }
}

/** As `verifyEvidence`, for a baseline that is stored at `field`. */
export function verifyBaseline(
  { settings, selected, overall, timed_out, sample, segments = [] }: Baseline,
  name: string,
  field: string,
): void {
  const at = `${name}: ${field}`;
  const total = verifyScorecard(overall, settings, `${at}.overall`, timed_out).rows;
  same(`${at}.selected.length`, selected.length, settings.decision.labels.length, "the labels give");
  addsUp(`${at}.selected`, selected, total);
  verifySample(sample, { ...settings, segments: segmentKeysOf({ segments }) }, `${at}.sample`);
  for (const [index, { tally }] of segments.entries())
    verifyScorecard(tally, settings, `${at}.segments[${index}].tally`);
  for (const key of segmentKeysOf({ segments })) {
    const sizes = segments.filter((segment) => segment.key === key).map(({ tally }) => tally.counts.total);
    addsUp(`${at}.segments of ${quote(key)}`, sizes, total);
  }
  verifyAnswers({ settings, segments }, `${at}.segments`);
}

function verifyAnswers({ settings, segments = [] }: Pick<Baseline, "settings" | "segments">, at: string): void {
  for (const [index, { selected, tally }] of segments.entries()) {
    if (!selected) continue;
    for (const [label] of selected)
      within(`${at}[${index}].selected: a label`, label, 0, settings.decision.labels.length - 1);
    addsUp(
      `${at}[${index}].selected`,
      selected.map(([, count]) => count),
      tally.counts.total,
    );
  }
}

/** The whole log's cells must be its windows, and the cells of each key must add up to them. */
function verifyTimeline({ settings, timeline, windows }: Tallies, at: string): void {
  const { window } = settings;
  if (!timeline) return;
  if (window === null) throw damaged(at, "is there, but the settings have no window");
  const counted = timeline.overall.map(([number, records, n, correct]) => [
    windowName(window, number),
    records,
    n,
    correct,
  ]);
  const ofWindows = windows
    .filter(({ value }) => value !== MISSING)
    .map(({ value, tally }) => {
      const { n, events } = restoreScorecard(tally, scoringOf(settings)).tally(CORRECT);
      return [value, tally.counts.total, n, events];
    });
  same(`${at}.overall`, counted, ofWindows, "tallies.windows has");
  for (const cells of [timeline.overall, ...timeline.segments.map(({ tally }) => tally)]) {
    for (const [, records, withCorrectness, correct, confidence, squaredConfidence, answers] of cells) {
      within(`${at}: a cell's outcomes`, withCorrectness, correct, records);
      within(`${at}: a cell's confidence`, Math.max(confidence, squaredConfidence), 0, 2 * records * MILLION);
      addsUp(
        `${at}: a cell's answers`,
        answers.filter((_, place) => place % 2 === 1),
        records,
      );
    }
  }
  for (const key of new Set([...settings.segments, ...timeline.segments.map((segment) => segment.key)])) {
    const sum = addedUp(timeline.segments.filter((segment) => segment.key === key).map(({ tally }) => tally));
    same(`${at}.segments of ${quote(key)}, added up`, sum, timeline.overall, "the whole log has");
  }
}

type Groups = readonly Group<StoredScorecard>[];

/** The groups of each key must add up to the whole, in every part that they all keep. */
function verifyGroups({ settings, overall }: Tallies, groups: Groups, keys: string[], at: string): void {
  const scoring = scoringOf(settings);
  const whole = restoreScorecard(overall, scoring);
  const sums = new Map(
    keys.map((key) => [key, { sum: new Scorecard(scoring, whole.parts), values: new Set<string>() }]),
  );
  for (const [index, { key, value, tally }] of groups.entries()) {
    const found = sums.get(key);
    if (!found) throw damaged(`${at}[${index}].key`, `is ${quote(key)}, which the settings do not have`);
    if (found.values.has(value)) throw damaged(`${at}[${index}].value`, `repeats ${quote(value)}`);
    found.values.add(value);
    found.sum.merge(verifyScorecard(tally, settings, `${at}[${index}].tally`));
  }
  for (const [key, { sum }] of sums) {
    const shared = new Scorecard(scoring, sum.parts);
    shared.merge(whole);
    same(`${at} of ${quote(key)}, added up: tally`, storeScorecard(sum), storeScorecard(shared), "tallies.overall has");
  }
}

function verifyScorecard(stored: StoredScorecard, settings: Baseline["settings"], at: string, timedOut = 0): Scorecard {
  const scoring = scoringOf(settings);
  same(`${at}.calibration.bins`, stored.calibration.bins, scoring.bins, "the settings have");
  let card: Scorecard;
  try {
    card = restoreScorecard(stored, scoring);
  } catch (error) {
    throw damaged(at, `cannot be read: ${messageOf(error)}`);
  }
  same(at, stored, { correct: undefined, with_outcome: undefined, ...storeScorecard(card) }, "counting gives");

  const { counts, brier, nll } = stored;
  const correct = card.tally(CORRECT);
  const withOutcome = card.tally(WITH_OUTCOME).events;
  const hasConfidence = givesAtLeast(settings, "confidence");
  const withConfidence = hasConfidence ? counts.total : 0;
  const bounds: [keyof typeof counts, number][] = [
    ["total", Infinity],
    ["covered", withConfidence],
    ["with_cost", counts.total],
    ["with_fallback", counts.total],
    ["fell_back", counts.with_fallback],
    ["with_action", counts.with_fallback],
    ["abstained", counts.with_action],
    ["human_review", counts.with_action - counts.abstained],
  ];
  for (const [count, most] of bounds) within(`${at}.counts.${count}`, counts[count], 0, most);

  const { bins, amounts: confidences } = card.tally(CONFIDENCE);
  const calibration = card.tally(CALIBRATION);
  const latencies = card.tally(LATENCY);
  const buckets = stored.confidence.histogram.buckets.map(([, count]) => count);
  addsUp(`${at}.confidence.bins`, bins, withConfidence);
  addsUp(`${at}.confidence.histogram`, buckets, withConfidence);
  for (const [bin, { count, lower, upper, mean_confidence: mean }] of calibration.reliability().entries()) {
    within(`${at}.calibration, bin ${bin}: count`, count, 0, itemAt(bins, bin));
    // A confidence within the slack of an edge belongs below it, and the edge itself is rounded.
    if (mean !== null) within(`${at}.calibration, bin ${bin}: mean confidence`, mean, lower, upper + 1e-9);
  }
  within(`${at}.correct.n`, correct.n, 0, counts.total);
  within(`${at}.correct.events`, correct.events, 0, correct.n);
  same(`${at}.calibration: count`, calibration.n, hasConfidence ? correct.n : 0, "the rest gives");
  within(`${at}.${stored.with_outcome === undefined ? "brier.n" : "with_outcome"}`, withOutcome, 0, correct.n);
  same(`${at}.brier.n`, brier.n, givesAtLeast(settings, "distribution") ? withOutcome : 0, "the rest gives");
  same(`${at}.nll.n`, nll.n, brier.n, "brier.n is");
  within(`${at}.latency_ms.histogram: count`, latencies.n, timedOut, counts.total + timedOut);
  verifyMean(`${at}.confidence.sum`, stored.confidence.sum, confidences, confidences.max);
  verifyMean(`${at}.latency_ms.sum`, stored.latency_ms.sum, latencies, latencies.max);
  verifyMean(`${at}.cost`, stored.cost, card.tally(COST), Infinity);
  return card;
}

/** With no value the sum must be 0, and otherwise the mean must lie between 0 and the largest value. */
function verifyMean(
  at: string,
  sum: string,
  { n, mean }: { n: number; mean: number | null },
  max: number | null,
): void {
  if (n === 0 || max === null) within(`${at}: mean`, ExactSum.fromJSON(sum).value, 0, 0);
  else within(`${at}: mean`, mean ?? Number.NaN, 0, max);
}

function within(at: string, value: number, least: number, most: number): void {
  if (holds(value, ">=", least) && holds(value, "<=", most)) return;
  throw damaged(at, `is ${value}, and the rest allows ${least} to ${most}`);
}

function addsUp(at: string, counts: number[], total: number): void {
  for (const count of counts) within(`${at}: a count`, count, 0, total);
  same(`${at}, added up,`, sumOf(counts), total, "counts.total is");
}

/** Throws at the first place where `stored` is not `derived`. */
function same(at: string, stored: unknown, derived: unknown, source: string): void {
  if (stored === derived) return;
  if (Array.isArray(stored) && Array.isArray(derived) && stored.length === derived.length) {
    // Comparing text is quicker than a walk through thousands of buckets.
    if (JSON.stringify(stored) === JSON.stringify(derived)) return;
    for (const [index, item] of stored.entries()) same(`${at}[${index}]`, item, derived[index], source);
  } else if (isObject(stored) && isObject(derived)) {
    for (const key of Object.keys(derived)) same(`${at}.${key}`, stored[key], derived[key], source);
  } else if (canonicalJson(stored) !== canonicalJson(derived)) {
    throw damaged(at, `is ${quote(stored)}, but ${source} ${quote(derived)}`);
  }
}

function damaged(at: string, problem: string): DecGuardError {
  return new DecGuardError("report", `${at} ${problem}; the report was edited or damaged, so check the records again`);
}
