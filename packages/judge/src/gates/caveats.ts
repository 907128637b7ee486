import { DecGuardError } from "@decguard/contracts";
import { listOf, quote, UNEQUAL_WEIGHTS } from "@decguard/contracts/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import type { Caveats, Provenance } from "../documents/test-report.js";
import { warning } from "./plain-checks.js";

/**
 * Warns of a run's answers, in its own report and in each document that is made from them. `side` is the run's part in
 * a document that has two.
 */
export function answerCaveatChecks({ mixed = {}, missing_labels }: Caveats, side?: "baseline" | "candidate"): Check[] {
  const gateOf = (name: string) => (side ? `${side}.${name}` : name);
  const checks = Object.entries(mixed).map(([field, names = []]) => {
    const served = `${names.length} ${field.replace("_", " ")}s, ${listOf(names.map(quote), 5)}`;
    const answers = side ? `the ${side}'s answers` : "the answers";
    return warning(gateOf(field), `${answers} came from ${served}, so the verdict is about none of them; test again`);
  });
  if (!missing_labels) return checks;
  const share = `${whole(missing_labels.n)} of ${side ? `the ${side}'s ` : ""}${counted(missing_labels.of, "answer")}`;
  const finding = `${share} had labels missing, as the server gave fewer candidates than there are labels`;
  const effect = "those count as 0, which overstates confidence";
  return [...checks, warning(gateOf("missing_labels"), `${finding}; ${effect}; check top_logprobs, top_k and top_p`)];
}

/** Warns when one of `checks` gates a latency from which resuming has taken the slowest attempts. */
export function replacedTimeoutChecks(
  { replaced_timeouts = 0 }: Pick<Provenance, "replaced_timeouts">,
  checks: readonly Check[],
): Check[] {
  if (replaced_timeouts === 0 || !checks.some(({ gate }) => gate.includes("max_latency_"))) return [];
  const cases = counted(replaced_timeouts, "case");
  const message = `latency leaves out the attempts at ${cases} that timed out before the run was resumed; test again without --resume`;
  return [warning("replaced_timeouts", message)];
}

/** Every guarantee counts each case once, so it says nothing of a sample in which some were likelier to be drawn. */
export function requireFairSample({ unequal_weights }: Caveats, title: string): void {
  if (!unequal_weights) return;
  const advice = "draw them with decguard sample --uniform";
  throw new DecGuardError("report", `${title} gives no guarantee: ${UNEQUAL_WEIGHTS}; ${advice}`);
}
