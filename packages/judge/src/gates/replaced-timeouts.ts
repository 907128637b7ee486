import { counted } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import type { Provenance } from "../documents/test-report.js";

/** Warns when one of `checks` gates a latency from which resuming has taken the slowest attempts. */
export function replacedTimeoutChecks(
  { replaced_timeouts = 0 }: Pick<Provenance, "replaced_timeouts">,
  checks: readonly Check[],
): Check[] {
  if (replaced_timeouts === 0 || !checks.some(({ gate }) => gate.includes("max_latency_"))) return [];
  const cases = counted(replaced_timeouts, "case");
  const message = `latency leaves out the attempts at ${cases} that timed out before the run was resumed; test again without --resume`;
  return [{ gate: "replaced_timeouts", level: "warning", status: "warn", message }];
}
