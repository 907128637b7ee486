import {
  CATALOGUE,
  type CatalogueGate,
  type Estimate,
  type Estimates,
  gatesIn,
  holds,
} from "@decguard/metrics/internal";
import { counted, figure, range } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { restingOn, type Standards } from "./basis.js";
import { checksBySegment, type Grouped, type SegmentGate, segmentGatePrefix } from "./by-segment.js";
import {
  checkGates,
  type GateTable,
  gateTable,
  type Levels,
  metricGate,
  type OwnGate,
  type Reader,
} from "./gate-table.js";

// Limits on the value of a metric, overall and by segment. `test` and `check` differ only in their words.

export interface Gating {
  use: "test" | "check";
  labels: readonly string[];
  standards: Standards;
  /** Finds the metrics of one scorecard, and says why one is lacking. */
  readerOf(estimates: Estimates): Reader;
}

export function overallChecks(
  estimates: Estimates,
  levels: Levels,
  { use, labels, standards, readerOf }: Gating,
  own?: Record<string, OwnGate>,
): Check[] {
  const checks = checkGates(gateTable(use, labels, readerOf(estimates), own), levels, standards);
  return [...checks, ...hiddenMiscalibration(estimates, levels, standards)];
}

export interface Segmented extends Grouped {
  /** A group with fewer rows behind a metric is not gated on it. */
  minSize: number;
  /** What a row needs for a gate's metric, to follow the noun: ` with an outcome`. */
  having(gate: CatalogueGate): string;
  /** Why no group can have the metric, if the answers say too little for it. */
  shortfallOf?(gate: CatalogueGate): string | undefined;
}

/** A check for each gate and each group that is large enough. */
export function segmentChecks(segmented: Segmented, levels: Levels, gating: Gating): Check[] {
  const table: GateTable = gatesIn(gating.use).map((gate) => [
    gate.gate,
    (limit, label) => checksBySegment(segmentGate(gate, label, segmented, gating), limit, segmented),
  ]);
  const gated = segmented.groups.filter(({ tally }) => tally.of(CATALOGUE.accuracy).basis.n >= segmented.minSize);
  return [
    ...checkGates(table, levels, gating.standards),
    ...gated.flatMap((group) => hiddenMiscalibration(group.tally, levels, gating.standards, segmentGatePrefix(group))),
  ];
}

/** With `only`, the limit is for that label alone. */
function segmentGate(gate: CatalogueGate, only: string | undefined, segmented: Segmented, gating: Gating): SegmentGate {
  const { metric, subject } = gate;
  const { labels, standards, readerOf } = gating;
  const isGated = (tally: Estimates, label?: number) => isLargeEnough(tally.of(metric, label), segmented.minSize);
  const enough = counted(segmented.minSize, standards.noun);
  return {
    subject,
    needed: enough + segmented.having(gate),
    shortfall: () => segmented.shortfallOf?.(gate),
    check: (tally, limit) => metricGate(gate, labels, readerOf(tally), (label) => isGated(tally, label))(limit, only),
    ...(metric.perLabel &&
      only === undefined && {
        byLabel: { metric, labels, isGated, needed: (label) => `${enough} behind ${subject}[${label}]` },
      }),
  };
}

/**
 * A group that was counted without the metric's tally is not small, and must not pass for that. Nor is one that the
 * cases not yet asked could make large enough.
 */
export function isLargeEnough({ basis, tallied, forecast }: Estimate, minSize: number): boolean {
  return forecast ? forecast.total >= minSize : basis.n >= minSize || !tallied;
}

/**
 * In a yes/no decision, scores that are too high on both sides of one half cancel in the ECE of the selected label. So
 * a limit on that ECE is no comfort when the ECE of P(positive) is surely past it.
 */
function hiddenMiscalibration(
  estimates: Estimates,
  { requirement, warning }: Levels,
  standards: Standards,
  prefix = "",
): Check[] {
  const limits = [requirement.max_ece, warning.max_ece].filter((limit) => typeof limit === "number");
  if (limits.length === 0 || "max_positive_ece" in { ...requirement, ...warning }) return [];
  const { value, interval, basis } = estimates.of(CATALOGUE.positive_ece);
  if (!interval) return [];
  const ece = estimates.of(CATALOGUE.ece).value;
  const misleading = limits.filter((limit) => holds(ece, "<=", limit) && !holds(interval[0], "<=", limit));
  if (misleading.length === 0) return [];
  const threshold = Math.max(...misleading);
  const message =
    `max_ece holds, but P(positive) is off by ${figure(value)} (${range(interval)}), which is above ${threshold}: ` +
    "errors on the two sides of 0.5 cancel in ece; set max_positive_ece";
  const reading = { metric: "positive_ece", comparison: "<=", threshold, value, interval, uncertain: false } as const;
  return [
    restingOn(
      basis,
      { gate: `${prefix}max_positive_ece`, level: "warning", status: "warn", message, ...reading },
      standards,
    ),
  ];
}
