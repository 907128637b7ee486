import { quote, valueFor } from "@decguard/contracts/internal";
import { CATALOGUE, type Estimates, gatesIn } from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import type { Drift, SegmentDrifts } from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import type { Standards } from "../gates/basis.js";
import { checksBySegment, type SegmentGate } from "../gates/by-segment.js";
import { checkGates, type GateTable, type Levels } from "../gates/gate-table.js";
import { NO_BASELINE } from "../gates/lacking.js";
import type { Limit } from "../gates/limit.js";
import { isLargeEnough, type Segmented } from "../gates/scorecard-gates.js";

interface Comparing {
  labels: readonly string[];
  standards: Standards;
  /** Null with no baseline. */
  found: SegmentDrifts | null;
  /** The drift gates, which every segment takes as the whole log does. */
  tableOf(drift: Drift | null): GateTable;
}

/** A check for each drift gate and each segment that is large enough, both today and in the baseline. */
export function segmentDriftChecks(segmented: Segmented, levels: Levels, comparing: Comparing): Check[] {
  const table: GateTable = comparing
    .tableOf(null)
    .map(([gate]) => [
      gate,
      (limit, only) => checksBySegment(driftGate(gate, only, segmented.minSize, comparing), limit, segmented),
    ]);
  return checkGates(table, levels, comparing.standards);
}

/** With `only`, the limit is for that label alone. */
function driftGate(gate: string, only: string | undefined, minSize: number, comparing: Comparing): SegmentGate {
  const { labels, found, tableOf } = comparing;
  const metric = gatesIn("drift").find((known) => known.gate === gate)?.metric;
  const subject = gate.replace(/^(?:max|min)_/, "");
  const needed = (what: string) => `${counted(minSize, "record")} behind ${what}, both today and in the baseline`;

  function isGated(group: Estimates, label?: number): boolean {
    const drift = found?.drifts.get(group);
    if (!drift) return false;
    if (gate === "min_estimated_accuracy" && drift.past.of(CATALOGUE.accuracy).basis.n < minSize) return false;
    return [drift.today, drift.past].every((side) =>
      metric ? isLargeEnough(side.of(metric, label), minSize) : side.rows >= minSize,
    );
  }

  /** One check for each label that is gated, or one for them all. */
  function check(group: Estimates, limit: Limit): Check | Check[] {
    const drift = found?.drifts.get(group);
    if (!drift) return [];
    const checkOf = valueFor(new Map(tableOf(drift)), gate);
    if (!metric?.perLabel) return isGated(group) ? checkOf(limit) : [];
    const gated = labels.filter((label, position) => (only ?? label) === label && isGated(group, position));
    if (only === undefined && gated.length === labels.length) return checkOf(limit);
    const named = (label: string) => (only === undefined ? { ...limit, gate: `${limit.gate}[${label}]` } : limit);
    return gated.flatMap((label) => checkOf(named(label), label));
  }

  function shortfall(key: string): string | undefined {
    if (!found) return NO_BASELINE;
    return found.unknownKeys.includes(key) ? `the baseline has no segments by ${quote(key)}` : undefined;
  }

  return {
    subject: only === undefined ? subject : `${subject}[${only}]`,
    needed: needed("the gate"),
    shortfall,
    check,
    ...(metric?.perLabel &&
      only === undefined && {
        byLabel: { metric, labels, isGated, needed: (label) => needed(`${subject}[${label}]`) },
      }),
  };
}
