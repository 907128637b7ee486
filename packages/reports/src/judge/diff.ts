import { DecGuardError } from "@decguard/contracts";
import { type LoadedContract, regressionSchema } from "@decguard/contracts/internal";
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
import { byPosition } from "@decguard/policy/internal";
import type { DiffEvidence, DiffReport, MetricChange } from "../documents/diff.js";
import { type ContractInfo, contractInfo, envelope, type Stamp } from "../documents/envelope.js";
import { type CaseResult, provenanceOf, type Run } from "../documents/test-report.js";
import { regressionChecks } from "../gates/regression.js";
import { holdsPersonalData } from "../personal-data.js";
import { type Match, matchCases } from "./match-cases.js";
import { countCases, positionsIn, sortedLatencies, tallyDecisions } from "./measure.js";
import { requireSameDecision } from "./same-decision.js";
import { segmentsOf } from "./segments.js";

export function judgeDiff(evidence: DiffEvidence): DiffReport {
  const { diff_version, baseline, candidate, same_dataset, contract, evaluation, regression, personal_data } = evidence;
  const { counts, shift, metrics, mcnemar_p, segments, changes } = evidence;
  return {
    diff_version,
    ...envelope(evidence, regressionChecks(evidence)),
    ...{ baseline, candidate, same_dataset, contract, evaluation, regression, personal_data },
    ...{ counts, shift, metrics, mcnemar_p, segments, changes },
  };
}

/** Compares two runs case by case. Without a contract, only the implicit gate on errors applies. */
export function diffRuns(
  baseline: Run,
  candidate: Run,
  options: { stamp: Stamp; loaded?: LoadedContract; segmentBy?: readonly string[] },
): DiffReport {
  const { loaded } = options;
  const [old, { contract, results, dataset }] = [baseline.report, candidate.report];
  requireSameDecision(old.contract, contract, "the two reports", { anyOrder: true });
  if (loaded) requireSameDecision(loaded.decision, contract, "the contract and the reports", { anyOrder: true });

  const { calibration_bins, confidence_level, on_uncertain, segment_by } = (loaded?.contract ?? candidate.report)
    .evaluation;
  const gates = loaded?.contract.regression ?? regressionSchema.parse({});
  // The flag adds to the contract's keys: replacing them would take a gated segment out of sight.
  const keys = [...segmentKeys(gates, { segment_by }), ...(options.segmentBy ?? [])];
  const regression = { ...gates, segment_by: [...new Set(keys)] };
  const evaluation = { calibration_bins, confidence_level, on_uncertain };

  const matches = matchCases(old.results, results);
  const changes = matches.flatMap(changeOf);
  const { shift, paired, compared } = compareAnswers(matches, contract, calibration_bins);
  const ofKind = (kind: string) => changes.filter((change) => change.kind === kind).length;
  const flipped = ofKind("flipped") + paired.newlyWrong + paired.newlyCorrect;
  return judgeDiff({
    diff_version: "1",
    ...options.stamp,
    baseline: provenanceOf(baseline),
    candidate: provenanceOf(candidate),
    same_dataset: old.dataset.hash === dataset.hash,
    contract: loaded ? contractInfo(loaded) : null,
    evaluation,
    regression,
    counts: {
      matched: matches.length,
      compared,
      scored: paired.n,
      only_in_baseline: old.results.length - matches.length,
      only_in_candidate: results.length - matches.length,
      relabeled: matches.filter(({ relabeled }) => relabeled).length,
      flipped,
      newly_wrong: paired.newlyWrong,
      newly_correct: paired.newlyCorrect,
      newly_errored: ofKind("newly_errored"),
      recovered: ofKind("recovered"),
      still_errored: matches.filter(({ before, after }) => before.error && after.error).length,
    },
    shift: { answer_flip_rate: ratio(flipped, compared), ...shift },
    metrics: compareMetrics(matches, contract, calibration_bins, paired.intervals(confidence_level)),
    mcnemar_p: paired.mcnemarP,
    segments: segmentsOf(matches, regression.segment_by).map(({ key, value, rows }) => ({
      key,
      value,
      size: rows.length,
      ...compareAccuracy(rows, confidence_level),
    })),
    changes,
    personal_data: holdsPersonalData(old) || holdsPersonalData(candidate.report),
  });
}

function changeOf({ before, after }: Match): DiffEvidence["changes"] {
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

function compareAnswers(matches: readonly Match[], { labels, type }: ContractInfo, bins: number) {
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

function compareMetrics(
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

function compareAccuracy(matches: readonly Match[], confidenceLevel: number) {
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

/** The same comparison under another contract's regression gates, if it would have been measured the same way. */
export function diffUnder(diff: DiffEvidence, loaded: LoadedContract): DiffEvidence {
  const { regression, evaluation } = loaded.contract;
  requireSameDecision(loaded.decision, diff.candidate.contract, "the contract and the diff", { anyOrder: true });
  const measured = diff.regression.segment_by;
  if (
    evaluation.calibration_bins !== diff.evaluation.calibration_bins ||
    evaluation.confidence_level !== diff.evaluation.confidence_level ||
    segmentKeys(regression, evaluation).some((key) => !measured.includes(key))
  ) {
    throw new DecGuardError(
      "report",
      "the diff has other bins, intervals or segments than the contract; run decguard diff again",
    );
  }
  return {
    ...diff,
    contract: contractInfo(loaded),
    evaluation: { ...diff.evaluation, on_uncertain: evaluation.on_uncertain },
    regression: { ...regression, segment_by: measured },
  };
}

function segmentKeys(regression: { segment_by: string[] }, evaluation: { segment_by: string[] }): string[] {
  return regression.segment_by.length > 0 ? regression.segment_by : evaluation.segment_by;
}
