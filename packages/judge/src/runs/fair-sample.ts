import { DecGuardError } from "@decguard/contracts";
import { UNEQUAL_WEIGHTS } from "@decguard/contracts/internal";
import type { Provenance } from "../documents/test-report.js";

/** Every guarantee counts each case once, so it says nothing of a sample in which some were likelier to be drawn. */
export function requireFairSample({ unequal_weights }: Provenance, title: string): void {
  if (!unequal_weights) return;
  const advice = "draw them with decguard sample --uniform";
  throw new DecGuardError("report", `${title} gives no guarantee: ${UNEQUAL_WEIGHTS}; ${advice}`);
}
