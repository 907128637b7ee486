import type { Production, ProductionGates } from "@decguard/contracts/internal";
import {
  CALIBRATION,
  CATALOGUE,
  type Estimates,
  type GateKinds,
  holds,
  type Metric,
  type OnUncertain,
  POSITIVE_CALIBRATION,
} from "@decguard/metrics/internal";
import type { Drift, Summary } from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import { counted, figure } from "../figures.js";
import { checkGates, type GateTable, gateTable, type OwnGate, type Reader } from "./gate-table.js";
import { LACKING } from "./lacking.js";
import { limitCheck } from "./limit-check.js";
import { type Gating, overallChecks, type Segmented, segmentChecks } from "./scorecard-gates.js";

interface Settings {
  labels: readonly string[];
  production: Production;
  onUncertain: OnUncertain;
}

export function productionChecks(summary: Summary, drift: Drift | null, settings: Settings): Check[] {
  const { labels, production, onUncertain } = settings;
  const gating: Gating = { use: "check", labels, onUncertain, readerOf: recordReader };
  const overall = { requirement: production.requirements, warning: production.warnings };
  const bySegment = { requirement: production.segment_requirements, warning: production.segment_warnings };
  const segmented: Segmented = {
    keys: production.segments,
    groups: summary.segments,
    minSize: production.min_segment_size,
    noun: "record",
    having: ({ metric }) => LACKING[metric.needs.rows].record,
  };
  return [
    ...overallChecks(summary.overall, overall, gating),
    ...checkGates(driftGates(drift, labels), overall, onUncertain),
    ...segmentChecks(segmented, bySegment, gating),
  ];
}

function recordReader(estimates: Estimates): Reader {
  return ({ metric }, label) => {
    const estimate = estimates.of(metric, label);
    const floor = floorOf(metric, estimates);
    return {
      ...estimate,
      lacking: estimate.tallied
        ? whyNoValue(metric, estimates, "there is no record")
        : "some records were counted without the tally that it needs; check them again with this gate in the contract",
      advice: (threshold) =>
        floor !== null && estimate.value !== null && holds(estimate.value - floor, "<=", threshold)
          ? `chance alone gives an ECE floor of ${figure(floor)} on ${counted(estimate.rows, "record")}`
          : undefined,
    };
  };
}

function floorOf(metric: Metric, { card }: Estimates): number | null {
  const part = [CALIBRATION, POSITIVE_CALIBRATION].find((calibration) => calibration === metric.measure.part);
  return (part && card.find(part)?.eceFloor) ?? null;
}

/** `none` opens the sentence which says that no record has what the metric needs. */
function whyNoValue({ needs }: Metric, estimates: Estimates, none: string): string {
  const hasRecords =
    needs.rows !== "truth" && needs.rows !== "correctness" ? false : recordsWith(needs.rows, estimates) > 0;
  if (needs.setting === "accept_route" && estimates.of(CATALOGUE.abstain_rate).rows === 0)
    return `${none} with an action`;
  return hasRecords && needs.otherwise ? needs.otherwise : `${none}${LACKING[needs.rows].record}`;
}

function recordsWith(known: "truth" | "correctness", estimates: Estimates): number {
  const counting = known === "truth" ? [CATALOGUE.brier, CATALOGUE.macro_f1] : [CATALOGUE.accuracy];
  return Math.max(...counting.map((metric) => estimates.of(metric).rows));
}

type ShiftGate = Exclude<keyof ProductionGates, keyof GateKinds<"check"> | keyof GateKinds<"drift">>;

const NO_BASELINE = { value: null, lacking: "there is no baseline; pass --baseline" };

function driftGates(drift: Drift | null, labels: readonly string[]): GateTable {
  const read: Reader = (gate, label) => {
    if (!drift) return NO_BASELINE;
    const { metric } = gate;
    const today = recordReader(drift.today)(gate, label);
    const lacking = today.value === null ? today.lacking : whyNoBaselineValue(metric, drift, label);
    return { ...drift.worsening(metric, label), lacking };
  };
  const shiftGate = (metric: keyof Drift["shifts"], after: string): OwnGate => ({
    after,
    check: (limit) =>
      limitCheck(limit, {
        metric,
        ...(drift ? { ...drift.shifts[metric], lacking: "it takes records with outcomes" } : NO_BASELINE),
      }),
  });
  const own: Record<ShiftGate, OwnGate> = {
    max_confidence_tv_distance: shiftGate("confidence_tv_distance", "max_cost_per_call_increase"),
    max_label_tv_distance: shiftGate("label_tv_distance", "max_confidence_tv_distance"),
    min_estimated_accuracy: shiftGate("estimated_accuracy", "max_label_tv_distance"),
  };
  return gateTable("drift", labels, read, own);
}

function whyNoBaselineValue(metric: Metric, drift: Drift, label: number | undefined): string {
  const advice = "give its records as the baseline, or check them again with this contract";
  if (!drift.isComparable(metric)) return `the baseline was counted under another confidence_threshold; ${advice}`;
  if (!drift.past.of(metric, label).tallied)
    return `the baseline was counted without the tally that it needs; ${advice}`;
  return `in the baseline, ${whyNoValue(metric, drift.past, "there is no record")}`;
}
