import { type Production, type ProductionGates, quote } from "@decguard/contracts/internal";
import {
  CALIBRATION,
  CATALOGUE,
  type Estimates,
  type GateKinds,
  gatesIn,
  holds,
  type OnUncertain,
} from "@decguard/metrics/internal";
import type { Drift, Summary } from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import { counted, figure } from "../figures.js";
import { keysWithoutValues } from "../judge/segments.js";
import { checkGates, type GateTable, gateTable, metricGate, type OwnGate, type Reader } from "./gate-table.js";
import { LACKING } from "./lacking.js";
import { limitCheck } from "./limit-check.js";

interface Settings {
  labels: readonly string[];
  production: Production;
  onUncertain: OnUncertain;
}

export const segmentGatePrefix = ({ key, value }: { key: string; value: string }) => `segment[${key}=${value}].`;

export function productionChecks(summary: Summary, drift: Drift | null, settings: Settings): Check[] {
  const { labels, production, onUncertain } = settings;
  const overall = { requirement: production.requirements, warning: production.warnings };
  const bySegment = { requirement: production.segment_requirements, warning: production.segment_warnings };
  const gatesSegments = Object.keys({ ...bySegment.requirement, ...bySegment.warning }).length > 0;
  // A misspelt key puts every record in one group, and that group passing would say nothing about segments.
  const emptyKeys = gatesSegments ? keysWithoutValues(production.segments, summary.segments) : [];
  return [
    ...emptyKeys.map(
      (key): Check => ({
        gate: `segment[${key}]`,
        level: "warning",
        status: "warn",
        message: `no record has ${quote(key)}`,
      }),
    ),
    ...checkGates(gateTable("check", labels, recordReader(summary.overall)), overall, onUncertain),
    ...checkGates(driftGates(drift, labels), overall, onUncertain),
    ...checkGates(segmentGates(summary, settings), bySegment, onUncertain),
  ];
}

function recordReader(estimates: Estimates): Reader {
  return ({ metric }, label) => {
    const estimate = estimates.of(metric, label);
    const floor = metric === CATALOGUE.ece ? estimates.card.tally(CALIBRATION).eceFloor : null;
    return {
      ...estimate,
      lacking: `there is no record${LACKING[metric.needs.rows].record}`,
      advice: (threshold) =>
        floor !== null && estimate.value !== null && holds(estimate.value - floor, "<=", threshold)
          ? `chance alone gives an ECE floor of ${figure(floor)} on ${counted(estimate.rows, "record")}`
          : undefined,
    };
  };
}

type ShiftGate = Exclude<keyof ProductionGates, keyof GateKinds<"check"> | keyof GateKinds<"drift">>;

function driftGates(drift: Drift | null, labels: readonly string[]): GateTable {
  const lacking = drift ? "it takes records with outcomes" : "there is no baseline; pass --baseline";
  const read: Reader = ({ metric }, label) => ({ value: null, ...drift?.worsening(metric, label), lacking });
  const shiftGate = (metric: keyof Drift["shifts"], after: string): OwnGate => ({
    after,
    check: (limit) => limitCheck(limit, { metric, value: null, ...drift?.shifts[metric], lacking }),
  });
  const own: Record<ShiftGate, OwnGate> = {
    max_confidence_tv_distance: shiftGate("confidence_tv_distance", "max_ece_increase"),
    max_label_tv_distance: shiftGate("label_tv_distance", "max_confidence_tv_distance"),
    min_estimated_accuracy: shiftGate("estimated_accuracy", "max_label_tv_distance"),
  };
  return gateTable("drift", labels, read, own);
}

/** Each gate gives a check for every group that has enough records behind its metric. */
function segmentGates({ segments }: Summary, { labels, production }: Settings): GateTable {
  const minSize = production.min_segment_size;
  return gatesIn("check").map((gate) => [
    gate.gate,
    (limit, label) => {
      const { metric, subject } = gate;
      const under = (prefix: string) => ({ ...limit, gate: prefix + limit.gate });
      const gated = segments.filter(
        ({ tally }) => tally.of(metric.perLabel ? CATALOGUE.macro_f1 : metric).rows >= minSize,
      );
      const lacking = `no group has ${counted(minSize, "record")}${LACKING[metric.needs.rows].record}`;
      if (gated.length === 0) return limitCheck(under("segment[*]."), { metric: subject, value: null, lacking });
      return gated.flatMap((group) =>
        metricGate(gate, labels, recordReader(group.tally))(under(segmentGatePrefix(group)), label),
      );
    },
  ]);
}
