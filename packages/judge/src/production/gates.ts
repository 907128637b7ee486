import type { Production, ProductionGates } from "@decguard/contracts/internal";
import {
  CALIBRATION,
  CATALOGUE,
  type Estimates,
  type GateKinds,
  holds,
  type Metric,
  type Needs,
  POSITIVE_CALIBRATION,
  WITH_OUTCOME,
} from "@decguard/metrics/internal";
import { counted, figure } from "@decguard/metrics/internal/figures";
import type { Drift, SegmentDrifts, Summary } from "@decguard/production/internal";
import type { Basis, Check } from "../documents/check.js";
import { gateShortfall } from "../gates/answer-shortfall.js";
import { type Standards, weakerBasis } from "../gates/basis.js";
import { checkGates, type GateTable, gateTable, type OwnGate, type Reader } from "../gates/gate-table.js";
import { BASELINE_UNTALLIED, COUNT_BASELINE_AGAIN, LACKING, NO_BASELINE, UNTALLIED } from "../gates/lacking.js";
import { limitCheck } from "../gates/limit-check.js";
import { type Gating, overallChecks, type Segmented, segmentChecks } from "../gates/scorecard-gates.js";
import { segmentDriftChecks } from "./segment-drift.js";
import { stabilityGates } from "./stability.js";

interface Settings {
  labels: readonly string[];
  production: Production;
  standards: Standards;
  /** Records that a time range left out for want of a timestamp. Every gate would have used them. */
  unplaced: number;
  /** Each segment beside its own baseline. Null with no baseline. */
  compared: SegmentDrifts | null;
  /** The checks of `production.on_change`. */
  changeChecks: Check[];
}

export function productionChecks(summary: Summary, drift: Drift | null, settings: Settings): Check[] {
  const { labels, production, standards, unplaced, compared } = settings;
  const gating: Gating = {
    use: "check",
    labels,
    standards,
    readerOf: (estimates) => recordReader(estimates, estimates === summary.overall ? unplaced : 0),
  };
  const overall = { requirement: production.requirements, warning: production.warnings };
  const bySegment = { requirement: production.segment_requirements, warning: production.segment_warnings };
  const segmented: Segmented = {
    keys: production.segments,
    groups: summary.segments,
    minSize: production.min_segment_size,
    unplaced,
    having: ({ metric, subject }) =>
      metric.needs.otherwise ? ` behind ${subject}` : LACKING[metric.needs.rows].record,
  };
  const tableOf = (own: Drift | null) => driftGates(own, own?.today ?? summary.overall, { ...settings, unplaced: 0 });
  const checks = [
    ...overallChecks(summary.overall, overall, gating),
    ...checkGates(driftGates(drift, summary.overall, settings), overall, standards),
    ...segmentChecks(segmented, bySegment, gating),
    ...segmentDriftChecks(segmented, bySegment, { labels, standards, found: compared, tableOf }),
    ...settings.changeChecks,
  ];
  return checks.length > 0 ? checks : [NO_GATE];
}

const NO_GATE: Check = {
  gate: "production",
  level: "warning",
  status: "warn",
  message:
    "no production gate is set, so nothing was checked; check reads production.requirements, and not the contract's top-level requirements",
};

function recordReader(estimates: Estimates, unplaced: number): Reader {
  return ({ metric }, label) => {
    const estimate = estimates.of(metric, label);
    const floor = floorOf(metric, estimates);
    return {
      ...estimate,
      basis: withUnplaced(estimate.basis, estimates.card.rows, unplaced),
      lacking: estimate.tallied ? whyNoValue(metric, estimates) : UNTALLIED,
      advice: (threshold) =>
        floor !== null && estimate.value !== null && holds(estimate.value - floor, "<=", threshold)
          ? `chance alone gives an ECE floor of ${figure(floor)} on ${counted(estimate.basis.n, "record")}`
          : undefined,
    };
  };
}

/** Records with no timestamp are taken to be like the `placed` ones, of which a metric may be about only a share. */
function withUnplaced({ n, of }: Basis, placed: number, unplaced: number): Basis {
  return { n, of: of + (placed === 0 ? unplaced : Math.ceil((unplaced * of) / placed)) };
}

function floorOf(metric: Metric, { outcomeCard: card }: Estimates): number | null {
  const part = [CALIBRATION, POSITIVE_CALIBRATION].find((calibration) => calibration === metric.measure.part);
  return (part && card.find(part)?.eceFloor) ?? null;
}

function whyNoValue({ needs }: Metric, estimates: Estimates): string {
  const hasNoAction = needs.setting === "accept_route" && estimates.of(CATALOGUE.abstain_rate).basis.n === 0;
  if (hasNoAction) return "there is no record with an action";
  if (needs.otherwise && hasOutcomes(needs.rows, estimates)) return needs.otherwise;
  return `there is no record${LACKING[needs.rows].record}`;
}

/** Whether a metric needs outcomes, and some record has one of that kind. */
function hasOutcomes(needed: Needs["rows"], estimates: Estimates): boolean {
  if (needed === "truth") return estimates.outcomeCard.tally(WITH_OUTCOME).events > 0;
  return needed === "correctness" && estimates.of(CATALOGUE.accuracy).basis.n > 0;
}

type ShiftGate = Exclude<keyof ProductionGates, keyof GateKinds<"check"> | keyof GateKinds<"drift">>;

function driftGates(
  drift: Drift | null,
  today: Estimates,
  { labels, standards, unplaced, production }: Settings,
): GateTable {
  const { rows } = today.card;
  const noBaseline = { value: null, lacking: NO_BASELINE, basis: { n: 0, of: rows } };
  const shortfallOf = (gate: string) => drift && gateShortfall(gate, "drift", { "the baseline": drift.pastAnswers });
  const read: Reader = (gate, label) => {
    if (!drift) return noBaseline;
    const { metric } = gate;
    const now = recordReader(today, unplaced)(gate, label);
    const lacking = now.value === null ? now.lacking : whyNoBaselineValue(metric, drift, label);
    const basis = weakerBasis(now.basis, drift.past.of(metric, label).basis, standards);
    return { ...drift.worsening(metric, label), lacking: shortfallOf(gate.gate) ?? lacking, basis };
  };
  const shiftGate = (metric: keyof Drift["shifts"], after: string): OwnGate => ({
    after,
    check(limit) {
      if (!drift) return limitCheck(limit, { metric, ...noBaseline });
      // The estimate takes the baseline's outcomes, and the distances only its answers.
      const everyRecord = { n: drift.past.card.rows, of: drift.past.card.rows };
      const past = metric === "estimated_accuracy" ? drift.past.of(CATALOGUE.ece).basis : everyRecord;
      const basis = weakerBasis({ n: rows, of: rows + unplaced }, past, standards);
      const lacking = shortfallOf(limit.gate) ?? "it takes records with outcomes";
      return limitCheck(limit, { metric, ...drift.shifts[metric], lacking, basis });
    },
  });
  const pastRows = drift?.past.card.rows ?? 0;
  const bothSides = drift
    ? weakerBasis({ n: rows, of: rows + unplaced }, { n: pastRows, of: pastRows }, standards)
    : noBaseline.basis;
  const own: Record<ShiftGate, OwnGate> = {
    max_confidence_tv_distance: shiftGate("confidence_tv_distance", "max_cost_per_call_increase"),
    max_label_tv_distance: shiftGate("label_tv_distance", "max_confidence_tv_distance"),
    min_estimated_accuracy: shiftGate("estimated_accuracy", "max_label_tv_distance"),
    ...stabilityGates(drift?.stabilities, production.features ?? [], bothSides),
  };
  return gateTable("drift", labels, read, own);
}

function whyNoBaselineValue(metric: Metric, drift: Drift, label: number | undefined): string {
  if (!drift.isComparable(metric))
    return `the baseline was counted under another confidence_threshold; ${COUNT_BASELINE_AGAIN}`;
  if (!drift.past.of(metric, label).tallied) return BASELINE_UNTALLIED;
  return `in the baseline, ${whyNoValue(metric, drift.past)}`;
}
