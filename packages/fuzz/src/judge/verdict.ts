import type { ModelAnswer } from "@decguard/backends/internal";
import { byPosition, itemAt } from "@decguard/contracts/internal";
import { holds, tvDistance } from "@decguard/metrics/internal";
import { selectLabel } from "@decguard/policy/internal";
import type { Repeats, Verdict } from "../schema/pair.js";
import type { Step } from "../schema/step.js";
import { claimsOf, type Reason } from "./claims.js";
import { compare, sidesOf } from "./compare.js";
import { confirms, freshSides } from "./confirm.js";
import { comparePartial } from "./partial-sides.js";
import { limitsOf, type Rule } from "./rule.js";

export interface Evidence {
  steps: readonly Step[];
  original: ModelAnswer | undefined;
  changed: ModelAnswer | undefined;
  repeats?: Repeats | undefined;
}

export function noVerdict(): Verdict {
  return { comparison: null, violations: [], unconfirmed: [], flip: false, failed: false, flaky: false };
}

/** `pairs` is how many the property evaluated. It matters only with repeats. */
export function verdictOf(rule: Rule, { steps, original, changed, repeats }: Evidence, pairs = 1): Verdict {
  if (!original || !changed) return noVerdict();
  const sides = sidesOf(rule, original, changed);
  const comparison = sides.partial ? null : compare(rule, steps, sides);
  if (!rule.settings.enabled) return { ...noVerdict(), comparison };

  const measured = comparison ?? comparePartial(rule, steps, sides);
  const fresh = freshSides(rule, repeats);
  // Answers that never vary leave nothing to explain, also when a flip rests on a tie.
  const steady = fresh.every(
    ({ before, after }) => !tvDistance(before, sides.before) && !tvDistance(after, sides.after),
  );
  const stands = (reason: Reason) =>
    steady || claimsOf(rule, steps, sides, reason).every((claim) => confirms(claim, fresh, pairs));

  const violations: Verdict["violations"] = [];
  const unconfirmed: Reason[] = [];
  for (const { limit, measure, threshold } of limitsOf(rule.settings)) {
    const value = measured[measure];
    // The property's summary then has no violation rate, and its gate fails.
    if (value === undefined && sides.partial) continue;
    if (value === undefined) throw new RangeError(`${rule.property} has ${limit}, but does not measure ${measure}`);
    if (holds(value, "<=", threshold)) continue;
    if (stands(limit)) violations.push({ limit, value, threshold });
    else unconfirmed.push(limit);
  }
  const flip = measured.flipped && stands("max_flip_rate");
  const flipsCount = rule.settings.max_flip_rate !== undefined;
  if (flipsCount && measured.flipped && !flip) unconfirmed.push("max_flip_rate");
  const failed = violations.length > 0 || (flipsCount && flip);
  return { comparison, violations, unconfirmed, flip, failed, flaky: !failed && unconfirmed.length > 0 };
}

/** How much less sure the model may be of a shortened input. */
const CONFIDENCE_LOSS = 0.1;

/** Whether a shortened input is still the same case to the model. */
export function keepsAnswer({ labels, threshold }: Rule, full: ModelAnswer, shortened: ModelAnswer): boolean {
  if (!("probabilities" in full && "probabilities" in shortened)) {
    const isAsSure = full.confidence === null || holds(shortened.confidence, ">=", full.confidence - CONFIDENCE_LOSS);
    return shortened.selected === full.selected && isAsSure;
  }
  const was = byPosition(full.probabilities, labels);
  const is = byPosition(shortened.probabilities, labels);
  const selected = selectLabel(was, threshold);
  return (
    selectLabel(is, threshold) === selected &&
    holds(itemAt(is, selected), ">=", itemAt(was, selected) - CONFIDENCE_LOSS)
  );
}
