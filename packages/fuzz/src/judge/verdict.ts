import { distributionOf, hasDistribution, type ModelAnswer } from "@decguard/backends/internal";
import { itemAt } from "@decguard/contracts/internal";
import { holds } from "@decguard/metrics/internal";
import { selectLabel } from "@decguard/policy/internal";
import type { Repeats, Verdict } from "../schema/pair.js";
import type { Step } from "../schema/step.js";
import { type Reason, reasonsOf } from "./claims.js";
import { compare, sidesOf } from "./compare.js";
import { freshSides } from "./confirm.js";
import { putDownToNoise } from "./excuse.js";
import { comparePartial } from "./partial-sides.js";
import { limitsOf, type Rule } from "./rule.js";

export interface Evidence {
  steps: readonly Step[];
  original: ModelAnswer | undefined;
  changed: ModelAnswer | undefined;
}

export function noVerdict(): Verdict {
  return { comparison: null, violations: [], unconfirmed: [], flip: false, failed: false, flaky: false };
}

/** The verdict on one answer to each side. `verdictsOf` weighs repeats too. */
export function verdictOf(rule: Rule, { steps, original, changed }: Evidence): Verdict {
  if (!original || !changed) return noVerdict();
  const sides = sidesOf(rule, original, changed);
  const comparison = sides.partial ? null : compare(rule, steps, sides);
  if (!rule.settings.enabled) return { ...noVerdict(), comparison };

  const measured = comparison ?? comparePartial(rule, steps, sides);
  const violations: Verdict["violations"] = [];
  for (const { limit, measure, threshold } of limitsOf(rule.settings)) {
    const value = measured[measure];
    // The property's summary then has no violation rate, and its gate fails.
    if (value === undefined && sides.partial) continue;
    if (value === undefined) throw new RangeError(`${rule.property} has ${limit}, but does not measure ${measure}`);
    if (!holds(value, "<=", threshold)) violations.push({ limit, value, threshold });
  }
  return concluded(rule, { comparison, violations, unconfirmed: [], flip: measured.flipped });
}

function concluded(rule: Rule, found: Omit<Verdict, "failed" | "flaky">): Verdict {
  const failed = found.violations.length > 0 || (found.flip && rule.settings.max_flip_rate !== undefined);
  return { ...found, failed, flaky: !failed && found.unconfirmed.length > 0 };
}

export interface RepeatedEvidence extends Evidence {
  caseId: string;
  repeats?: Repeats | undefined;
}

/**
 * The verdicts on pairs of one property, less what their repeats do not bear out. They are judged together, because
 * each pair's repeats also show how noisy the model is. `evaluated` is how many pairs the property has in all.
 */
export function verdictsOf(rule: Rule, pairs: readonly RepeatedEvidence[], evaluated: number): Verdict[] {
  const verdicts = pairs.map((pair) => verdictOf(rule, pair));
  const repeated = pairs.flatMap(({ caseId, steps, original, changed, repeats }, index) => {
    const fresh = freshSides(rule, repeats);
    if (!original || !changed || fresh.length === 0) return [];
    const reasons = reasonsOf(rule).filter((reason) => breaks(itemAt(verdicts, index), reason));
    return { index, caseId, steps, reasons, first: sidesOf(rule, original, changed), fresh };
  });
  for (const { pair, reason } of putDownToNoise(rule, repeated, evaluated)) {
    verdicts[pair.index] = without(rule, itemAt(verdicts, pair.index), reason);
  }
  return verdicts;
}

export function breaks({ flip, violations }: Verdict, reason: Reason): boolean {
  return reason === "max_flip_rate" ? flip : violations.some(({ limit }) => limit === reason);
}

function without(rule: Rule, { comparison, violations, unconfirmed, flip }: Verdict, reason: Reason): Verdict {
  const isLimited = rule.settings.max_flip_rate !== undefined || reason !== "max_flip_rate";
  return concluded(rule, {
    comparison,
    violations: violations.filter(({ limit }) => limit !== reason),
    unconfirmed: isLimited ? [...unconfirmed, reason] : unconfirmed,
    flip: flip && reason !== "max_flip_rate",
  });
}

/** How much less sure the model may be of a shortened input. */
const CONFIDENCE_LOSS = 0.1;

/** Whether a shortened input is still the same case to the model. */
export function keepsAnswer({ labels, threshold }: Rule, full: ModelAnswer, shortened: ModelAnswer): boolean {
  if (!(hasDistribution(full) && hasDistribution(shortened))) {
    const isAsSure = full.confidence === null || holds(shortened.confidence, ">=", full.confidence - CONFIDENCE_LOSS);
    return shortened.selected === full.selected && isAsSure;
  }
  const was = distributionOf(full, labels);
  const is = distributionOf(shortened, labels);
  const selected = selectLabel(was, threshold);
  return (
    selectLabel(is, threshold) === selected &&
    holds(itemAt(is, selected), ">=", itemAt(was, selected) - CONFIDENCE_LOSS)
  );
}
