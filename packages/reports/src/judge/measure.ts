import { type Evaluation, itemAt, type PolicyTable } from "@decguard/contracts/internal";
import {
  Breakdown,
  CALIBRATION,
  CATALOGUE,
  CONFUSION,
  CORRECT,
  Estimates,
  f1Of,
  type Group,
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
import { caseScorer, scoringOfRun } from "./scored-cases.js";
import { Segments } from "./segments.js";

interface Settings {
  contract: ContractInfo;
  evaluation: Evaluation;
  policy: PolicyTable | null;
}

/** A golden run, measured. Gates read the estimates, and the report stores `metrics`. */
export interface Measured {
  overall: Estimates;
  segments: Group<Estimates>[];
  metrics: TestMetrics;
}

const { accuracy, ece, precision, recall } = CATALOGUE;

/** Nothing here depends on the order of `results`. */
export function measure(results: readonly CaseResult[], { contract, evaluation, policy }: Settings): Measured {
  const scoring = scoringOfRun(contract, evaluation);
  const score = caseScorer(contract.labels, policy);
  const card = new Scorecard(scoring, partsFor(metricsIn("test"), scoring));
  const bySegment = new Segments(
    evaluation.segment_by,
    () => new Scorecard(scoring, partsFor([accuracy, ece], scoring)),
  );
  const byRoute = new Breakdown({ key: "route", create: () => new Scorecard(scoring, [CORRECT]) });
  for (const result of results) {
    const row = score(result);
    card.add(row);
    for (const segment of bySegment.talliesOf(result.metadata)) segment.add(row);
    if (row.route !== undefined) byRoute.tally(String(row.route)).add(row);
  }

  const read = (tallied: Scorecard) => new Estimates(tallied, evaluation.confidence_level);
  const overall = read(card);
  const segments = bySegment.groups().map((group) => ({ ...group, tally: read(group.tally) }));
  const { intervals, ...stored } = overall.stored("test");
  const counts = countCases(results);
  const calibration = card.tally(CALIBRATION);
  const metrics: TestMetrics = {
    ...stored,
    counts: { ...counts, ...stored.counts },
    classification: { ...stored.classification, ...labelFigures(overall, contract.labels) },
    calibration: { ...stored.calibration, ece_floor: calibration.eceFloor, reliability: calibration.reliability() },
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

function countCases(results: readonly CaseResult[]) {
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

function labelFigures({ card }: Estimates, labels: readonly string[]) {
  const confusion = card.tally(CONFUSION);
  const scores = labels.map((label, position) => {
    const margin = confusion.margin(position);
    const figures = {
      precision: metricValue(precision, card, position),
      recall: metricValue(recall, card, position),
      f1: f1Of(margin),
      support: margin.support,
    };
    return [label, figures] as const;
  });
  return {
    per_label: Object.fromEntries(scores),
    confusion: confusion.cells().map(({ expected, selected, count }) => ({
      expected: itemAt(labels, expected),
      selected: itemAt(labels, selected),
      count,
    })),
  };
}

function segmentFigures({ key, value, tally }: Group<Estimates>): TestMetrics["segments"][number] {
  const right = tally.of(accuracy);
  return {
    key,
    value,
    size: tally.card.rows,
    scored: right.rows,
    accuracy: right.value,
    interval: right.interval,
    ece: metricValue(ece, tally.card),
  };
}
