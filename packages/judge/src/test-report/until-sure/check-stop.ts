import type { Issue } from "@decguard/contracts/internal";
import { sumOf } from "@decguard/metrics/internal";
import type { TestEvidence } from "../../documents/test-report.js";
import { looksBefore } from "./schedule.js";

/** What is wrong with the record of an early stop, if anything. The bounds hold only at a look. */
export function checkEarlyStop({ until_sure: stop, results, mode, shard, findings }: TestEvidence): Issue | undefined {
  if (!stop) return undefined;
  const path = ["until_sure"];
  if (mode !== "test" || shard || findings) return { path, message: "is only for a golden run with no shard or audit" };
  if (!looksBefore(stop.of).includes(results.length)) {
    return { path, message: `a run of ${stop.of} cases never stops after ${results.length}` };
  }
  const index = stop.segments.findIndex(({ sizes }) => sumOf(sizes.map(([, size]) => size)) !== stop.of);
  return index < 0 ? undefined : { path: [...path, "segments", index], message: `must add up to ${stop.of} cases` };
}
