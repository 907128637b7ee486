import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, isObject, messageOf, quote } from "@decguard/contracts/internal";
import { holds } from "@decguard/metrics/internal";
import type { Baseline } from "./baseline.js";
import { datasetOf, type Evidence } from "./evidence.js";
import { meanOf } from "./metrics.js";
import { type Group, recordsIn, type Tallies } from "./tallies/log-tally.js";
import { RecordTally, type RecordTallyState, sumOf } from "./tallies/record-tally.js";

/** Throws unless evidence of the right shape agrees with itself. `name` is its file's, for the message. */
export function verifyEvidence({ dataset, outcome_join: join, tallies }: Evidence, name: string): void {
  const at = (field: string) => `${name}: ${field}`;
  const { settings, overall, left_out: leftOut } = tallies;
  verifyBaseline(tallies, name, "tallies");
  if (settings.confidence_threshold === null)
    within(at("tallies.overall.counts.covered"), overall.counts.covered, 0, 0);
  verifyGroups(tallies, tallies.segments, settings.segments, at("tallies.segments"));
  verifyGroups(tallies, tallies.windows, settings.window ? [settings.window] : [], at("tallies.windows"));
  for (const [reason, count] of Object.entries(leftOut)) within(at(`tallies.left_out.${reason}`), count, 0, Infinity);
  same(at("dataset"), dataset, datasetOf(dataset.files, dataset.skipped_files), "its files give");
  same(at("dataset.n_records"), dataset.n_records, recordsIn(tallies), "the tallies give");
  if (!join) return;
  within(at("outcome_join.n_joined"), join.n_joined, 0, sumOf(overall.calibration.filled.map((bin) => bin.count)));
  within(at("outcome_join.n_unmatched"), join.n_unmatched ?? 0, 0, join.n_outcomes ?? 0);
}

/** As `verifyEvidence`, for a baseline that is stored at `field`. */
export function verifyBaseline({ settings, selected, overall }: Baseline, name: string, field: string): void {
  const at = `${name}: ${field}`;
  const { total } = verifyTally(overall, settings.calibration_bins, `${at}.overall`).counts;
  same(`${at}.selected.length`, selected.length, settings.decision.labels.length, "the labels give");
  addsUp(`${at}.selected`, selected, total);
}

function verifyGroups({ settings, overall }: Tallies, groups: Group[], keys: string[], at: string): void {
  const sums = new Map(keys.map((key) => [key, { sum: new RecordTally(settings), values: new Set<string>() }]));
  for (const [index, { key, value, tally }] of groups.entries()) {
    const found = sums.get(key);
    if (!found) throw damaged(`${at}[${index}].key`, `is ${quote(key)}, which the settings do not have`);
    if (found.values.has(value)) throw damaged(`${at}[${index}].value`, `repeats ${quote(value)}`);
    found.values.add(value);
    found.sum.merge(verifyTally(tally, settings.calibration_bins, `${at}[${index}].tally`));
  }
  for (const [key, { sum }] of sums) {
    same(`${at} of ${quote(key)}, added up: tally`, sum.toJSON(), overall, "tallies.overall has");
  }
}

function verifyTally(state: RecordTallyState, bins: number, at: string): RecordTally {
  same(`${at}.calibration.bins`, state.calibration.bins, bins, "the settings have");
  let tally: RecordTally;
  try {
    tally = RecordTally.fromJSON(state);
  } catch (error) {
    throw damaged(at, `cannot be read: ${messageOf(error)}`);
  }
  same(at, state, tally.toJSON(), "counting gives");

  const { counts, calibration, brier, nll, confidences, latencies } = tally;
  const bounds: [keyof typeof counts, number][] = [
    ["total", Infinity],
    ["covered", counts.total],
    ["with_cost", counts.total],
    ["with_fallback", counts.total],
    ["fell_back", counts.with_fallback],
    ["with_action", counts.with_fallback],
    ["abstained", counts.with_action],
    ["human_review", Math.min(counts.with_action, counts.with_fallback - counts.fell_back) - counts.abstained],
  ];
  for (const [count, most] of bounds) within(`${at}.counts.${count}`, counts[count], 0, most);
  addsUp(`${at}.confidence.bins`, tally.bins, counts.total);
  addsUp(
    `${at}.confidence.histogram`,
    state.confidence.histogram.buckets.map(([, count]) => count),
    counts.total,
  );
  for (const [bin, { count, lower, upper, mean_confidence: mean }] of calibration.reliability().entries()) {
    within(`${at}.calibration, bin ${bin}: count`, count, 0, tally.bins[bin] ?? 0);
    // A confidence within the slack of an edge belongs below it, and the edge itself is rounded.
    if (mean !== null) within(`${at}.calibration, bin ${bin}: mean confidence`, mean, lower, upper + 1e-9);
  }
  within(`${at}.brier.n`, brier.n, 0, calibration.n);
  same(`${at}.nll.n`, nll.n, brier.n, "brier.n is");
  within(`${at}.latency_ms.histogram: count`, latencies.n, 0, counts.total);
  const means: [string, typeof tally.cost, number, number | null][] = [
    ["confidence.sum", tally.confidenceSum, counts.total, confidences.max],
    ["latency_ms.sum", tally.latencySum, latencies.n, latencies.max],
    ["cost", tally.cost, counts.with_cost, Infinity],
  ];
  for (const [field, sum, n, most] of means) {
    within(`${at}.${field}: mean`, n === 0 ? sum.value : (meanOf(sum, n) ?? NaN), 0, n === 0 ? 0 : (most ?? 0));
  }
  return tally;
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
