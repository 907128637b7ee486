import { quote } from "@decguard/contracts/internal";
import {
  CATALOGUE,
  type CatalogueGate,
  type Estimates,
  type Group,
  gatesIn,
  holds,
  type Level,
  MISSING,
  type OnUncertain,
} from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import { counted, figure, range } from "../figures.js";
import { checkGates, type GateTable, gateTable, metricGate, type OwnGate, type Reader } from "./gate-table.js";
import { type Limit, limitCheck } from "./limit-check.js";

// Limits on the value of a metric, overall and by segment. `test` and `check` differ only in their words.

type Levels = Record<Level, Readonly<Record<string, unknown>>>;

export interface Gating {
  use: "test" | "check";
  labels: readonly string[];
  onUncertain: OnUncertain;
  /** Finds the metrics of one scorecard, and says why one is lacking. */
  readerOf(estimates: Estimates): Reader;
}

export function overallChecks(
  estimates: Estimates,
  levels: Levels,
  { use, labels, onUncertain, readerOf }: Gating,
  own?: Record<string, OwnGate>,
): Check[] {
  const checks = checkGates(gateTable(use, labels, readerOf(estimates), own), levels, onUncertain);
  return [...checks, ...hiddenMiscalibration(estimates, levels, "")];
}

export interface Segmented {
  keys: readonly string[];
  groups: readonly Group<Estimates>[];
  /** A group with fewer rows behind a metric is not gated on it. */
  minSize: number;
  /** What a row is called, such as `record`. */
  noun: string;
  /** What a row needs for a gate's metric, to follow the noun: ` with an outcome`. */
  having(gate: CatalogueGate): string;
}

export const segmentGatePrefix = ({ key, value }: { key: string; value: string }) => `segment[${key}=${value}].`;

/** A check for each gate and each group that is large enough. */
export function segmentChecks(segmented: Segmented, levels: Levels, gating: Gating): Check[] {
  const table: GateTable = gatesIn(gating.use).map((gate) => [
    gate.gate,
    (limit, label) => segmented.keys.flatMap((key) => checksOfKey(key, { gate, limit, label }, segmented, gating)),
  ]);
  const gated = segmented.groups.filter(({ tally }) => tally.of(CATALOGUE.accuracy).rows >= segmented.minSize);
  return [
    ...checkGates(table, levels, gating.onUncertain),
    ...gated.flatMap((group) => hiddenMiscalibration(group.tally, levels, segmentGatePrefix(group))),
  ];
}

interface Question {
  gate: CatalogueGate;
  limit: Limit;
  /** Set when the limit is for this label alone. */
  label: string | undefined;
}

/** Each key is checked on its own, so that one which was never gated cannot hide behind another that holds. */
function checksOfKey(key: string, { gate, limit, label }: Question, segmented: Segmented, gating: Gating): Check[] {
  const { minSize, noun } = segmented;
  const under = (prefix: string) => ({ ...limit, gate: prefix + limit.gate });
  const broken = (lacking: string) => [
    limitCheck(under(`segment[${key}].`), { metric: gate.subject, value: null, lacking }),
  ];
  const groups = segmented.groups.filter((group) => group.key === key);
  // A misspelt key puts every row in one group, and that group passing would say nothing about segments.
  if (groups.every(({ value }) => value === MISSING)) return broken(`no ${noun} has ${quote(key)}`);

  const checks = groups.flatMap((group) => {
    const isGated = (position?: number) => {
      const { rows, tallied } = group.tally.of(gate.metric, position);
      // A group that was counted without the metric's tally is not small, and must not pass for that.
      return rows >= minSize || !tallied;
    };
    const check = metricGate(gate, gating.labels, gating.readerOf(group.tally), isGated);
    return check(under(segmentGatePrefix(group)), label);
  });
  return checks.length > 0 ? checks : broken(`no group has ${counted(minSize, noun)}${segmented.having(gate)}`);
}

/**
 * In a yes/no decision, scores that are too high on both sides of one half cancel in the ECE of the selected label. So
 * a limit on that ECE is no comfort when the ECE of P(positive) is surely past it.
 */
function hiddenMiscalibration(estimates: Estimates, { requirement, warning }: Levels, prefix: string): Check[] {
  const limits = [requirement.max_ece, warning.max_ece].filter((limit) => typeof limit === "number");
  if (limits.length === 0 || "max_positive_ece" in { ...requirement, ...warning }) return [];
  const { value, interval } = estimates.of(CATALOGUE.positive_ece);
  if (!interval) return [];
  const ece = estimates.of(CATALOGUE.ece).value;
  const misleading = limits.filter((limit) => holds(ece, "<=", limit) && !holds(interval[0], "<=", limit));
  if (misleading.length === 0) return [];
  const threshold = Math.max(...misleading);
  const message =
    `max_ece holds, but P(positive) is off by ${figure(value)} (${range(interval)}), which is above ${threshold}: ` +
    "errors on the two sides of 0.5 cancel in ece; set max_positive_ece";
  const reading = { metric: "positive_ece", comparison: "<=", threshold, value, interval, uncertain: false } as const;
  return [{ gate: `${prefix}max_positive_ece`, level: "warning", status: "warn", message, ...reading }];
}
