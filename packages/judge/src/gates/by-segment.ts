import { CATALOGUE, type Estimates, type Group, type Metric, sumOf } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import type { Limit } from "./limit.js";
import { limitCheck } from "./limit-check.js";
import { type Coverage, tooSmallChecks, ungatedChecks, whyUnchecked } from "./segment-coverage.js";

export interface Grouped {
  keys: readonly string[];
  groups: readonly Group<Estimates>[];
  /** Rows that could not be put into any group. */
  unplaced?: number;
}

/** A gate, as it is held against each segment. */
export interface SegmentGate {
  /** What it limits. */
  subject: string;
  /** What a group needs to be gated, such as `5 records with an outcome`. */
  needed: string;
  /** Why no group of this key can have a value, whatever its size. */
  shortfall(key: string): string | undefined;
  /** It gives no check for a group that is too small. */
  check(group: Estimates, limit: Limit): Check | Check[];
  /** Set when one limit is for every label. */
  byLabel?: ByLabel;
}

interface ByLabel {
  metric: Metric;
  labels: readonly string[];
  isGated(group: Estimates, position: number): boolean;
  needed(label: string): string;
}

export const segmentGatePrefix = ({ key, value }: { key: string; value: string }) => `segment[${key}=${value}].`;

/** The entry for the segment that a gate is about, in a map by `segmentGatePrefix`. Values and labels may hold "].". */
export function ofSegment<Entry>(byPrefix: ReadonlyMap<string, Entry>, gate: string): Entry | undefined {
  const prefixes = [...gate.matchAll(/\]\./g)].map(({ index }) => gate.slice(0, index + "].".length));
  return prefixes.map((prefix) => byPrefix.get(prefix)).findLast((entry) => entry !== undefined);
}

/** The checks of each group that is large enough, and those that say what was left out. */
export function checksBySegment(gate: SegmentGate, limit: Limit, grouped: Grouped): Check[] {
  if (grouped.keys.length === 0) return [unchecked(gate, limit, "*", "no segment key is set", 0)];
  // Each key is checked on its own, so that one which was never gated cannot hide behind another that holds.
  return grouped.keys.flatMap((key) => checksOfKey(gate, limit, key, grouped));
}

function checksOfKey(gate: SegmentGate, limit: Limit, key: string, { groups: all, unplaced }: Grouped): Check[] {
  const groups = all
    .filter((group) => group.key === key)
    .map((group) => {
      const checks = [gate.check(group.tally, { ...limit, gate: segmentGatePrefix(group) + limit.gate })].flat();
      return { ...group, size: group.tally.rows, gated: checks.length > 0, checks };
    });
  const coverage: Coverage = { key, groups, unplaced, needed: gate.needed };
  const lacking = gate.shortfall(key) ?? whyUnchecked(coverage, limit.standards.noun);
  if (lacking) return [unchecked(gate, limit, key, lacking, sumOf(groups.map(({ size }) => size)))];
  const gated = groups.filter((group) => group.gated);
  return [
    ...groups.flatMap(({ checks }) => checks),
    ...ungatedChecks(coverage, limit),
    ...(gate.byLabel ? rareLabelChecks(gate.byLabel, limit, key, gated) : []),
  ];
}

/** A group that is large enough for a common label can be too small for a rare one. */
function rareLabelChecks(byLabel: ByLabel, limit: Limit, key: string, gated: readonly Group<Estimates>[]): Check[] {
  return byLabel.labels.flatMap((label, position) => {
    const groups = gated.map(({ value, tally }) => {
      // A label that is expected and never selected has no precision, and its cases are what went ungated.
      const size = Math.max(tally.of(byLabel.metric, position).basis.n, tally.of(CATALOGUE.recall, position).basis.n);
      return { value, size, gated: size === 0 || byLabel.isGated(tally, position) };
    });
    return tooSmallChecks(
      { key, groups, needed: byLabel.needed(label) },
      { ...limit, gate: `${limit.gate}[${label}]` },
    );
  });
}

function unchecked({ subject }: SegmentGate, limit: Limit, key: string, lacking: string, of: number): Check {
  const reading = { metric: subject, value: null, lacking, basis: { n: 0, of } };
  return limitCheck({ ...limit, gate: `segment[${key}].${limit.gate}` }, reading);
}
