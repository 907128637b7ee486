import {
  type Answering,
  type Evaluation,
  type PolicyTable,
  routesBeyond,
  type SegmentGates,
} from "@decguard/contracts/internal";
import {
  Breakdown,
  CATALOGUE,
  CORRECT,
  calibrationFigures,
  Estimates,
  type Group,
  gatesIn,
  LATENCY,
  latencyFigures,
  metricsIn,
  metricValue,
  partsFor,
  ratio,
  Scorecard,
  sumOf,
} from "@decguard/metrics/internal";
import type { ContractInfo } from "../documents/envelope.js";
import type { TestMetrics } from "../documents/test-metrics.js";
import type { CaseResult } from "../documents/test-report.js";
import { labelFigures } from "../runs/label-figures.js";
import { caseScorer, scoringOfRun } from "../runs/scored-cases.js";
import { Segments, segmentSizes } from "../runs/segments.js";

export interface MeasureSettings {
  contract: ContractInfo;
  evaluation: Evaluation;
  backend: Answering;
  policy: PolicyTable | null;
  segment_requirements: SegmentGates;
  segment_warnings: SegmentGates;
}

/** A golden run, measured. Gates read the estimates, and the report stores `metrics`. */
export interface Measured {
  overall: Estimates;
  segments: Group<Estimates>[];
  metrics: TestMetrics;
}

const { accuracy, ece, positive_ece } = CATALOGUE;

/** Nothing here depends on the order of `results`. */
export function measure(results: readonly CaseResult[], settings: MeasureSettings): Measured {
  const { contract, evaluation } = settings;
  const { policy, scoring, score } = scoringOf(settings);
  const card = new Scorecard(scoring, partsFor(metricsIn("test"), scoring));
  const segmentParts = partsFor([accuracy, ece, positive_ece, ...gatedBySegment(settings)], scoring);
  const bySegment = new Segments(
    segmentSizes(results, evaluation.segment_by),
    () => new Scorecard(scoring, segmentParts),
  );
  const byRoute = new Breakdown({ key: "route", create: () => new Scorecard(scoring, [CORRECT]) });
  for (const result of results) {
    const row = score(result);
    card.add(row);
    for (const segment of bySegment.talliesOf(result)) segment.add(row);
    if (row.route !== undefined) byRoute.tally(String(row.route)).add(row);
  }

  const read = (tallied: Scorecard) => new Estimates(tallied, evaluation.confidence_level);
  const overall = read(card);
  const segments = bySegment.groups().map((group) => ({ ...group, tally: read(group.tally) }));
  const { intervals, ...stored } = overall.stored("test");
  const counts = countCases(results);
  const metrics: TestMetrics = {
    ...stored,
    counts: { ...counts, ...stored.counts },
    classification: { ...stored.classification, ...labelFigures(card, contract.labels) },
    calibration: { ...stored.calibration, ...calibrationFigures(card) },
    latency: latencyFigures(card.tally(LATENCY)),
    segments: segments.map(segmentFigures),
    routes: (policy?.routes ?? []).map(({ action }, route) => {
      const taken = byRoute.tally(String(route));
      const { events: correct, n: scored } = taken.tally(CORRECT);
      const share = ratio(taken.rows, counts.decided);
      return { route, action, count: taken.rows, scored, correct, share, accuracy: ratio(correct, scored) };
    }),
    intervals,
  };
  return { overall, segments, metrics };
}

/** How a run's cases become rows. A policy that asks for more than the backend gives routes none of them. */
export function scoringOf({ contract, evaluation, backend, policy: declared }: MeasureSettings) {
  const policy = routesBeyond(declared, backend, "it").length === 0 ? declared : null;
  return { policy, scoring: scoringOfRun(contract, evaluation), score: caseScorer(contract.labels, policy) };
}

function gatedBySegment({ segment_requirements, segment_warnings }: MeasureSettings) {
  const limits = { ...segment_requirements, ...segment_warnings };
  return gatesIn("test").flatMap(({ gate, metric }) => (gate in limits ? metric : []));
}

export function countCases(results: readonly CaseResult[]) {
  const kinds = new Map<string, number>();
  for (const { error } of results) if (error) kinds.set(error.kind, (kinds.get(error.kind) ?? 0) + 1);
  const errored = sumOf([...kinds.values()]);
  return {
    total: results.length,
    decided: results.length - errored,
    errored,
    labeled: results.filter(({ expected }) => expected !== null).length,
    errors_by_kind: Object.fromEntries([...kinds].sort()),
  };
}

function segmentFigures({ tally, ...group }: Group<Estimates>): TestMetrics["segments"][number] {
  const right = tally.of(accuracy);
  return {
    ...group,
    size: tally.card.rows,
    scored: right.basis.n,
    accuracy: right.value,
    interval: right.interval,
    ece: metricValue(ece, tally.card),
  };
}
