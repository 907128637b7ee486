import { listOf } from "@decguard/contracts/internal";
import { counted } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { type DiffEvidence, leftOutOf } from "../documents/diff.js";
import { isBroken, warning } from "../gates/plain-checks.js";
import { regressionChecks } from "./gates.js";

const limitOf = ({ gate, level }: Check) => `${level} ${gate}`;

/**
 * Warns when the gates hold only because cases were left out. It is no failure, since an edited case may simply be
 * harder, but it must not be a PASS. `checks` are those of the cases that were compared.
 */
export function leftOutChecks(diff: DiffEvidence, checks: readonly Check[]): Check[] {
  if (!diff.with_left_out) return [];
  const known = new Set(checks.filter(isBroken).map(limitOf));
  const hidden = regressionChecks({ ...diff, ...diff.with_left_out }).filter(
    (check) => isBroken(check) && check.value !== null && !known.has(limitOf(check)),
  );
  if (hidden.length === 0) return [];
  const findings = listOf(
    hidden.map(({ message }) => message),
    3,
  );
  const message = `with the ${counted(leftOutOf(diff.counts), "left-out case")} put back, ${findings}; test the baseline's model on the candidate's cases`;
  return [warning("left_out", message)];
}
