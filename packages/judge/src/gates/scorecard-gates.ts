import {
  CATALOGUE,
  type CatalogueGate,
  type Estimate,
  type Estimates,
  type Group,
  gatesIn,
  holds,
  type Level,
  sumOf,
} from "@decguard/metrics/internal";
import { counted, figure, range } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { restingOn, type Standards } from "./basis.js";
import { checkGates, type GateTable, gateTable, metricGate, type OwnGate, type Reader } from "./gate-table.js";
import type { Limit } from "./limit.js";
import { limitCheck } from "./limit-check.js";
import { type Coverage, tooSmallChecks, ungatedChecks, whyUnchecked } from "./segment-coverage.js";

// Limits on the value of a metric, overall and by segment. `test` and `check` differ only in their words.

type Levels = Record<Level, Readonly<Record<string, unknown>>>;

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

export interface Segmented {
  keys: readonly string[];
  groups: readonly Group<Estimates>[];
  /** A group with fewer rows behind a metric is not gated on it. */
  minSize: number;
  /** Rows that could not be put into any group. */
  unplaced?: number;
  /** What a row needs for a gate's metric, to follow the noun: ` with an outcome`. */
  having(gate: CatalogueGate): string;
  /** Why no group can have the metric, if the answers say too little for it. */
  shortfallOf?(gate: CatalogueGate): string | undefined;
}

export const segmentGatePrefix = ({ key, value }: { key: string; value: string }) => `segment[${key}=${value}].`;

/** The entry for the segment that a gate is about, in a map by `segmentGatePrefix`. Values and labels may hold "].". */
export function ofSegment<Entry>(byPrefix: ReadonlyMap<string, Entry>, gate: string): Entry | undefined {
  const prefixes = [...gate.matchAll(/\]\./g)].map(({ index }) => gate.slice(0, index + "].".length));
  return prefixes.map((prefix) => byPrefix.get(prefix)).findLast((entry) => entry !== undefined);
}

/** A check for each gate and each group that is large enough. */
export function segmentChecks(segmented: Segmented, levels: Levels, gating: Gating): Check[] {
  const table: GateTable = gatesIn(gating.use).map((gate) => [
    gate.gate,
    (limit, label) => {
      if (segmented.keys.length > 0) {
        return segmented.keys.flatMap((key) => checksOfKey(key, { gate, limit, label }, segmented, gating));
      }
      const reading = { metric: gate.subject, value: null, lacking: "no segment key is set", basis: { n: 0, of: 0 } };
      return limitCheck({ ...limit, gate: `segment[*].${limit.gate}` }, reading);
    },
  ]);
  const gated = segmented.groups.filter(({ tally }) => tally.of(CATALOGUE.accuracy).basis.n >= segmented.minSize);
  return [
    ...checkGates(table, levels, gating.standards),
    ...gated.flatMap((group) => hiddenMiscalibration(group.tally, levels, gating.standards, segmentGatePrefix(group))),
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
  const { minSize, unplaced } = segmented;
  const { noun } = gating.standards;
  const under = (prefix: string) => ({ ...limit, gate: prefix + limit.gate });
  const groups = segmented.groups
    .filter((group) => group.key === key)
    .map((group) => {
      const isGated = (position?: number) => isLargeEnough(group.tally.of(gate.metric, position), minSize);
      const check = metricGate(gate, gating.labels, gating.readerOf(group.tally), isGated);
      const checks = [check(under(segmentGatePrefix(group)), label)].flat();
      return { value: group.value, size: group.tally.rows, gated: checks.length > 0, checks, tally: group.tally };
    });

  const coverage: Coverage = { key, groups, unplaced, needed: counted(minSize, noun) + segmented.having(gate) };
  const lacking = segmented.shortfallOf?.(gate) ?? whyUnchecked(coverage, noun);
  if (lacking) {
    const basis = { n: 0, of: sumOf(groups.map(({ size }) => size)) };
    return [limitCheck(under(`segment[${key}].`), { metric: gate.subject, value: null, lacking, basis })];
  }
  const checks = [...groups.flatMap((group) => group.checks), ...ungatedChecks(coverage, limit)];
  if (!gate.metric.perLabel || label !== undefined) return checks;

  // One limit for all labels: a group that is large enough for a common label can be too small for a rare one.
  const gatedGroups = groups.filter(({ gated }) => gated);
  const byLabel = gating.labels.flatMap((name, position) => {
    const ofLabel = gatedGroups.map(({ value, tally }) => {
      const estimate = tally.of(gate.metric, position);
      // A label that is expected and never selected has no precision, and its cases are what went ungated.
      const size = Math.max(estimate.basis.n, tally.of(CATALOGUE.recall, position).basis.n);
      return { value, size, gated: size === 0 || isLargeEnough(estimate, minSize) };
    });
    const needed = `${counted(minSize, noun)} behind ${gate.subject}[${name}]`;
    return tooSmallChecks({ key, groups: ofLabel, needed }, { ...limit, gate: `${limit.gate}[${name}]` });
  });
  return [...checks, ...byLabel];
}

/**
 * A group that was counted without the metric's tally is not small, and must not pass for that. Nor is one that the
 * cases not yet asked could make large enough.
 */
function isLargeEnough({ basis, tallied, forecast }: Estimate, minSize: number): boolean {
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
