import { type Check, segmentGatePrefix } from "@decguard/judge/internal";

export const WORST_FIRST: Check["status"][] = ["fail", "warn", "skipped", "pass"];

/** Returns the function that gives the worst status among a segment's own checks. One with none passes. */
export function segmentStatuses(checks: readonly Check[]) {
  const byPrefix = new Map<string, Check["status"]>();
  for (const status of WORST_FIRST.toReversed()) {
    for (const { gate } of checks.filter((check) => check.status === status)) {
      // A segment's value and a label may both hold `].`, so the prefix could end at any of them.
      for (const { index } of gate.matchAll(/\]\./g)) byPrefix.set(gate.slice(0, index + 2), status);
    }
  }
  return (segment: { key: string; value: string }) => byPrefix.get(segmentGatePrefix(segment)) ?? "pass";
}
