import { quote } from "@decguard/contracts/internal";
import type { Check } from "../documents/check.js";
import { keysWithoutValues } from "../judge/segments.js";
import { type Limit, type Reading, worstCheck } from "./limit-check.js";

interface Group {
  key: string;
  value: string;
  scored: number;
}

/** Holds every segment that is large enough against one limit. */
export function segmentCheck<Segment extends Group>(
  limit: Limit,
  { segments, minSize, metric }: { segments: readonly Segment[]; minSize: number; metric: string },
  read: (segment: Segment) => Pick<Reading, "value" | "interval">,
): Check {
  const lacking = `no segment has ${minSize} or more labelled cases`;
  const readings: Reading[] = segments
    .filter(({ scored }) => scored >= minSize)
    .map((segment) => ({ ...read(segment), metric: `${metric}[${segment.key}=${segment.value}]`, lacking }));
  // A misspelt key puts every case in one group, and that group passing would say nothing about segments.
  for (const key of keysWithoutValues(
    segments.map(({ key }) => key),
    segments,
  )) {
    readings.push({ metric: `${metric}[${key}]`, value: null, lacking: `no case has ${quote(key)}` });
  }
  return worstCheck(limit, readings.length > 0 ? readings : [{ metric, value: null, lacking }]);
}
