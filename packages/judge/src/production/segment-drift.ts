import { quote, valueFor } from "@decguard/contracts/internal";
import { CATALOGUE, type Estimates, gatesIn, type Level, type Metric, sumOf } from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import type { Drift, SegmentDrifts } from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import type { Standards } from "../gates/basis.js";
import { checkGates, type GateCheck, type GateTable } from "../gates/gate-table.js";
import type { Limit } from "../gates/limit.js";
import { limitCheck } from "../gates/limit-check.js";
import { type Segmented, segmentGatePrefix } from "../gates/scorecard-gates.js";
import { ungatedChecks, whyUnchecked } from "../gates/segment-coverage.js";

interface Comparing {
  labels: readonly string[];
  standards: Standards;
  /** Null with no baseline. */
  found: SegmentDrifts | null;
  /** The drift gates, which every segment takes as the whole log does. */
  tableOf(drift: Drift | null): GateTable;
}

/** A check for each drift gate and each segment that is large enough, both today and in the baseline. */
export function segmentDriftChecks(
  { keys, groups, minSize, unplaced }: Segmented,
  levels: Record<Level, Readonly<Record<string, unknown>>>,
  { labels, standards, found, tableOf }: Comparing,
): Check[] {
  function isGated({ today, past }: Drift, metric: Metric | undefined, label?: number): boolean {
    const sizeOf = (side: Estimates) => {
      if (!metric) return side.rows;
      const { basis, tallied } = side.of(metric, label);
      // A group that was counted without the metric's tally is not small, and must not pass for that.
      return tallied ? basis.n : Infinity;
    };
    return Math.min(sizeOf(today), sizeOf(past)) >= minSize;
  }

  /** One check for each label that is gated, or one for a gate that is not by label. */
  function checksOf(drift: Drift, gate: string, limit: Limit, only: string | undefined): Check[] {
    const metric = gatesIn("drift").find((known) => known.gate === gate)?.metric;
    const check = valueFor(new Map(tableOf(drift)), gate);
    if (gate === "min_estimated_accuracy" && drift.past.of(CATALOGUE.accuracy).basis.n < minSize) return [];
    if (!metric?.perLabel) return isGated(drift, metric) ? [check(limit)].flat() : [];
    const gated = labels.filter((label, position) => (only ?? label) === label && isGated(drift, metric, position));
    if (only === undefined && gated.length === labels.length) return [check(limit)].flat();
    const named = (label: string) => (only === undefined ? { ...limit, gate: `${limit.gate}[${label}]` } : limit);
    return gated.flatMap((label) => check(named(label), label));
  }

  function checksOfKey(key: string, gate: string, limit: Limit, label: string | undefined): Check[] {
    const own = groups
      .filter((group) => group.key === key)
      .map((group) => {
        const drift = found?.drifts.get(group.tally);
        const named = { ...limit, gate: segmentGatePrefix(group) + limit.gate };
        const checks = drift ? checksOf(drift, gate, named, label) : [];
        return { value: group.value, size: group.tally.rows, gated: checks.length > 0, checks };
      });
    const needed = `${counted(minSize, "record")} behind the gate, both today and in the baseline`;
    const coverage = { key, groups: own, unplaced, needed };
    let lacking = whyUnchecked(coverage, standards.noun);
    if (!found) lacking = "there is no baseline; pass --baseline";
    else if (found.unknownKeys.includes(key)) lacking = `the baseline has no segments by ${quote(key)}`;
    if (lacking) return [unchecked(key, limit, lacking, sumOf(own.map(({ size }) => size)))];
    return [...own.flatMap(({ checks }) => checks), ...ungatedChecks(coverage, limit)];
  }

  const table = tableOf(null).map(([gate]): [string, GateCheck] => [
    gate,
    (limit, label) =>
      keys.length === 0
        ? unchecked("*", limit, "no segment key is set", 0)
        : keys.flatMap((key) => checksOfKey(key, gate, limit, label)),
  ]);
  return checkGates(table, levels, standards);
}

function unchecked(key: string, limit: Limit, lacking: string, of: number): Check {
  const reading = { metric: limit.gate.replace(/^(?:max|min)_/, ""), value: null, lacking, basis: { n: 0, of } };
  return limitCheck({ ...limit, gate: `segment[${key}].${limit.gate}` }, reading);
}
