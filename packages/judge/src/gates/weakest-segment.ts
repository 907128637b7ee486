import { MISSING, sumOf } from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { isPartial, onBasis } from "./basis.js";
import type { Limit, Reading } from "./limit.js";
import { worstCheck } from "./limit-check.js";
import { type Coverage, ungatedChecks, whyUnchecked } from "./segment-coverage.js";

interface Group {
  key: string;
  value: string;
  size: number;
  scored: number;
  /** How many may be scored in the end, if not every case has been asked. */
  mostScored?: number | undefined;
}

interface Gated<Segment> {
  keys: readonly string[];
  segments: readonly Segment[];
  minSize: number;
  metric: string;
}

/** One check for the weakest of the segments that are large enough, and one for each key that left some out. */
export function weakestSegmentChecks<Segment extends Group>(
  limit: Limit,
  { keys, segments, minSize, metric }: Gated<Segment>,
  read: (segment: Segment) => Pick<Reading, "value" | "interval" | "forecast">,
): Check[] {
  const { noun } = limit.standards;
  const isGated = ({ scored, mostScored = scored }: Group) => mostScored >= minSize;
  const readings: Reading[] = [];
  const notes: Check[] = [];
  for (const key of keys) {
    const own = segments.filter((segment) => segment.key === key);
    const groups = own.map((segment) => ({ ...segment, gated: isGated(segment) }));
    const coverage: Coverage = { key, groups, needed: counted(minSize, `labelled ${noun}`) };
    const lacking = whyUnchecked(coverage, noun);
    if (lacking) {
      const basis = { n: 0, of: sumOf(own.map(({ size }) => size)) };
      readings.push({ metric: `${metric}[${key}]`, value: null, lacking, basis });
      continue;
    }
    notes.push(...ungatedChecks(coverage, limit));
    for (const segment of own.filter(isGated)) {
      const basis = { n: segment.scored, of: segment.size };
      readings.push({
        ...read(segment),
        metric: `${metric}[${key}=${segment.value}]`,
        lacking: "it has no answer",
        basis,
      });
    }
  }
  if (readings.length === 0)
    readings.push({ metric, value: null, lacking: "there is no segment key", basis: { n: 0, of: 0 } });
  return [withUnkeyedRows(worstCheck(limit, readings), segments, noun), ...notes];
}

/** Rows without a key are gated as one group, in which a weak segment can drown. A pass says how many there are. */
function withUnkeyedRows(check: Check, segments: readonly Group[], noun: string): Check {
  const unkeyed = segments.find(({ value }) => value === MISSING);
  if (!unkeyed || check.status !== "pass" || (check.basis && isPartial(check.basis))) return check;
  const of = sumOf(segments.filter(({ key }) => key === unkeyed.key).map(({ size }) => size));
  const basis = { n: of - unkeyed.size, of };
  return { ...check, message: `${check.message}; ${unkeyed.key} is known ${onBasis(basis, noun)}`, basis };
}
