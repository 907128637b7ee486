import { byPosition } from "@decguard/contracts/internal";
import {
  type Interval,
  jsDivergence,
  Moments,
  PairedTally,
  pairedRateInterval,
  percentile,
  ratio,
  tvDistance,
} from "@decguard/metrics/internal";
import type { DiffEvidence, MetricChange } from "../documents/diff.js";
import type { ContractInfo } from "../documents/envelope.js";
import type { CaseResult } from "../documents/test-report.js";
import type { Match } from "./match-cases.js";
import { countCases, positionsIn, sortedLatencies, tallyDecisions } from "./measure.js";

export function changeOf({ before, after }: Match): DiffEvidence["changes"] {
  const { case_id, input, expected } = after;
  const [was, is] = [before.result?.selected, after.result?.selected];
  if (was === is) return [];
  const flip = was === expected ? "newly_wrong" : is === expected ? "newly_correct" : "flipped";
  const kind = after.error ? "newly_errored" : before.error ? "recovered" : flip;
  const side = ({ result, error }: CaseResult) => ({
    selected: result?.selected ?? null,
    confidence: result?.confidence ?? null,
    error: error ?? null,
  });
  return [{ case_id, kind, input, expected, baseline: side(before), candidate: side(after) }];
}

export function compareAnswers(matches: readonly Match[], { labels, type }: ContractInfo, bins: number) {
  const positionOf = positionsIn(labels);
  const paired = new PairedTally({ labels: labels.length, type, bins });
  const [tv, js, moved, delta] = [new Moments(), new Moments(), new Moments(), new Moments()];
  let largest: number | null = null;
  for (const { before, after } of matches) {
    if (!before.result || !after.result) continue;
    const p = byPosition(before.result.probabilities, labels);
    const q = byPosition(after.result.probabilities, labels);
    const distance = tvDistance(p, q);
    largest = Math.max(largest ?? 0, distance);
    tv.add(distance);
    js.add(jsDivergence(p, q));
    delta.add(after.result.confidence - before.result.confidence);
    moved.add(Math.abs(after.result.confidence - before.result.confidence));
    if (after.expected === null) continue;
    paired.add(
      { distribution: p, selected: positionOf(before.result.selected) },
      { distribution: q, selected: positionOf(after.result.selected) },
      positionOf(after.expected),
    );
  }
  const shift = {
    mean_tv_distance: tv.mean,
    max_tv_distance: largest,
    mean_js_divergence: js.mean,
    mean_confidence_shift: moved.mean,
    mean_confidence_delta: delta.mean,
  };
  return { shift, paired, compared: tv.n };
}

export function compareMetrics(
  matches: readonly Match[],
  contract: ContractInfo,
  bins: number,
  intervals: Partial<Record<string, Interval>>,
): DiffEvidence["metrics"] {
  function metricsOf(side: "before" | "after") {
    const rows = matches.map((match) => match[side]);
    const { classification, calibration } = tallyDecisions(rows, contract, bins).summary();
    const latency_p95_ms = percentile(sortedLatencies(rows), 0.95);
    return { ...classification, ...calibration, error_rate: countCases(rows).error_rate, latency_p95_ms };
  }
  const [before, after] = [metricsOf("before"), metricsOf("after")];
  const of = (name: keyof DiffEvidence["metrics"]) => metricChange(before[name], after[name], intervals[name]);
  return {
    accuracy: of("accuracy"),
    macro_f1: of("macro_f1"),
    ece: of("ece"),
    brier: of("brier"),
    nll: of("nll"),
    error_rate: of("error_rate"),
    latency_p95_ms: of("latency_p95_ms"),
  };
}

export function compareAccuracy(matches: readonly Match[], confidenceLevel: number) {
  const scored = matches.filter(({ before, after }) => before.result && after.result && after.expected !== null);
  const right = ({ result, expected }: CaseResult) => result?.selected === expected;
  const cases = (was: boolean, is: boolean) => scored.filter((m) => right(m.before) === was && right(m.after) === is);
  const [kept, lost, gained] = [cases(true, true).length, cases(true, false).length, cases(false, true).length];
  const n = scored.length;
  const interval = pairedRateInterval(gained, lost, n, confidenceLevel);
  return { scored: n, accuracy: metricChange(ratio(kept + lost, n), ratio(kept + gained, n), interval) };
}

function metricChange(baseline: number | null, candidate: number | null, paired?: Interval | null): MetricChange {
  if (baseline === null || candidate === null) return { baseline, candidate, delta: null, interval: null };
  const delta = candidate - baseline;
  // The interval rests on the cases that both runs decided, and each estimate on all that its own run did.
  return {
    baseline,
    candidate,
    delta,
    interval: paired ? [Math.min(paired[0], delta), Math.max(paired[1], delta)] : null,
  };
}
