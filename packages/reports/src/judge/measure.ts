import type { Evaluation, PolicyTable } from "@decguard/contracts/internal";
import { byPosition } from "@decguard/contracts/internal";
import {
  CalibrationTally,
  DecisionTally,
  holds,
  Moments,
  percentile,
  percentileInterval,
  ratio,
  wilsonInterval,
} from "@decguard/metrics/internal";
import { routeMatcher } from "@decguard/policy/internal";
import type { ContractInfo } from "../documents/envelope.js";
import type { TestMetrics } from "../documents/test-metrics.js";
import type { CaseResult } from "../documents/test-report.js";
import { segmentsOf } from "./segments.js";

interface Settings {
  contract: ContractInfo;
  evaluation: Evaluation;
  policy: PolicyTable | null;
}

/** Every metric of a golden run. Nothing here depends on the order of `results`. */
export function measure(results: readonly CaseResult[], settings: Settings): TestMetrics {
  const { contract, evaluation } = settings;
  const level = evaluation.confidence_level;
  const tally = tallyDecisions(results, contract, evaluation.calibration_bins);
  const { classification, calibration } = tally.summary();
  const nameOf = (position: number) => contract.labels[position] ?? "";
  const latencies = sortedLatencies(results);
  const selective = selectiveRates(results, evaluation);

  const intervals = {
    ...tally.intervals(level),
    ...selective.intervals,
    latency_p95_ms: percentileInterval(latencies, 0.95, level),
  };
  return {
    counts: countCases(results),
    classification: {
      ...classification,
      per_label: Object.fromEntries(classification.per_label.map((scores, position) => [nameOf(position), scores])),
      confusion: classification.confusion.map(({ expected, selected, count }) => ({
        expected: nameOf(expected),
        selected: nameOf(selected),
        count,
      })),
    },
    calibration,
    selective: selective.rates,
    latency: latencyFigures(latencies),
    segments: measureSegments(results, evaluation),
    routes: measureRoutes(results, settings),
    intervals: Object.fromEntries(Object.entries(intervals).flatMap(([name, ends]) => (ends ? [[name, ends]] : []))),
  };
}

export function tallyDecisions(results: readonly CaseResult[], { labels, type }: ContractInfo, bins: number) {
  const tally = new DecisionTally({ labels: labels.length, type, bins });
  const positionOf = positionsIn(labels);
  for (const { result, expected } of results) {
    if (!result || expected === null) continue;
    tally.add(byPosition(result.probabilities, labels), positionOf(result.selected), positionOf(expected));
  }
  return tally;
}

export function positionsIn(labels: readonly string[]): (label: string) => number {
  const positions = new Map(labels.map((label, position) => [label, position]));
  return (label) => positions.get(label) ?? -1;
}

export function sortedLatencies(results: readonly CaseResult[]): Float64Array {
  return Float64Array.from(results.flatMap(({ result }) => result?.latency_ms ?? [])).sort();
}

export function countCases(results: readonly CaseResult[]): TestMetrics["counts"] {
  const kinds = new Map<string, number>();
  let [errored, labeled] = [0, 0];
  for (const { error, expected } of results) {
    if (expected !== null) labeled++;
    if (!error) continue;
    errored++;
    kinds.set(error.kind, (kinds.get(error.kind) ?? 0) + 1);
  }
  const total = results.length;
  const errors_by_kind = Object.fromEntries([...kinds].sort());
  return { total, decided: total - errored, errored, labeled, error_rate: ratio(errored, total), errors_by_kind };
}

function selectiveRates(results: readonly CaseResult[], { confidence_threshold, confidence_level }: Evaluation) {
  let [decided, covered, scored, correct] = [0, 0, 0, 0];
  for (const { result, expected } of results) {
    if (!result || confidence_threshold === undefined) continue;
    decided++;
    if (!holds(result.confidence, ">=", confidence_threshold)) continue;
    covered++;
    if (expected !== null) scored++;
    if (expected === result.selected) correct++;
  }
  const each = <T>(of: (events: number, n: number) => T) => ({
    coverage: of(covered, decided),
    abstention_rate: of(decided - covered, decided),
    selective_accuracy: of(correct, scored),
  });
  return { rates: each(ratio), intervals: each((events, n) => wilsonInterval(events, n, confidence_level)) };
}

function latencyFigures(sorted: Float64Array): TestMetrics["latency"] {
  const moments = new Moments();
  for (const latency of sorted) moments.add(latency);
  const at = (fraction: number) => percentile(sorted, fraction);
  return { mean: moments.mean, p50: at(0.5), p90: at(0.9), p95: at(0.95), p99: at(0.99), max: at(1) };
}

function measureSegments(results: readonly CaseResult[], evaluation: Evaluation): TestMetrics["segments"] {
  return segmentsOf(results, evaluation.segment_by).map(({ key, value, rows }) => {
    const tally = new CalibrationTally(evaluation.calibration_bins);
    for (const { result, expected } of rows) {
      if (result && expected !== null) tally.add(result.confidence, result.selected === expected);
    }
    const { n, correct, ece } = tally;
    const interval = wilsonInterval(correct, n, evaluation.confidence_level);
    return { key, value, size: rows.length, scored: n, accuracy: ratio(correct, n), interval, ece };
  });
}

function measureRoutes(results: readonly CaseResult[], { contract: { labels }, policy }: Settings) {
  if (!policy) return [];
  const match = routeMatcher(policy.routes, labels);
  const positionOf = positionsIn(labels);
  const routes = policy.routes.map(({ action }, route) => ({ route, action, count: 0, scored: 0, correct: 0 }));
  for (const { result, expected } of results) {
    const taken = result && routes[match(byPosition(result.probabilities, labels), positionOf(result.selected))];
    if (!taken) continue;
    taken.count++;
    if (expected !== null) taken.scored++;
    if (expected === result.selected) taken.correct++;
  }
  const decided = routes.reduce((sum, { count }) => sum + count, 0);
  return routes.map((r) => ({ ...r, share: ratio(r.count, decided), accuracy: ratio(r.correct, r.scored) }));
}
