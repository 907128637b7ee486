import { itemAt, valueFor } from "@decguard/contracts/internal";
import { selectLabel } from "@decguard/policy/internal";
import type { LimitName } from "../schema/pair.js";
import type { Step } from "../schema/step.js";
import { dot, type Sides, watchOf } from "./compare.js";
import { confidenceMove, voteLead } from "./partial-sides.js";
import { limitsOf, type Rule } from "./rule.js";

/** Why a pair fails. */
export type Reason = LimitName | "max_flip_rate";

export function reasonsOf({ settings }: Rule): Reason[] {
  return [...limitsOf(settings).map(({ limit }) => limit), "max_flip_rate"];
}

/**
 * A broken limit, restated as "this weighted sum of the two distributions is above the threshold".
 *
 * A distance cannot be averaged over repeats: noise only ever adds to it, so a sound model's mean distance is above 0
 * however often it is asked. A weighted sum has no such bias. The first answers fix the weights, so that the sum equals
 * the distance there and is at most the distance elsewhere; the repeats, which had no say in the weights, then test it.
 */
export interface Claim extends Sides {
  threshold: number;
}

/** Keeps the logarithm of a probability that was 0 the first time from swamping the sum. */
const FLOOR = 1e-3;

/** The weights that make a sum of weight × (after − before). */
const weighChange = (weights: readonly number[]): Sides => ({
  before: weights.map((weight) => -weight),
  after: weights,
});
/** As many weights as `like` has, all 0 but the one `at` a position. */
const weighOne = (like: readonly number[], at: number, weight: number) => like.map((_, i) => (i === at ? weight : 0));
const changes = ({ before, after }: Sides) => after.map((p, position) => p - itemAt(before, position));

function shareOfMixture(own: readonly number[], other: readonly number[]): number[] {
  return own.map((p, position) => Math.log2((2 * (p + FLOOR)) / (p + itemAt(other, position) + 2 * FLOOR)) / 2);
}

const WEIGHTS: Record<LimitName, (sides: Sides, watched: readonly number[], rule: Rule) => Sides> = {
  max_tv_distance: (sides) => weighChange(changes(sides).map((change) => Math.sign(change) / 2)),
  max_js_divergence: ({ before, after }) => ({
    before: shareOfMixture(before, after),
    after: shareOfMixture(after, before),
  }),
  max_abs_delta(sides) {
    const all = changes(sides);
    const largest = selectLabel(all.map(Math.abs));
    return weighChange(weighOne(all, largest, Math.sign(itemAt(all, largest))));
  },
  max_confidence_delta({ before, after }, _watched, { threshold }) {
    const was = selectLabel(before, threshold);
    const is = selectLabel(after, threshold);
    const sign = Math.sign(itemAt(after, is) - itemAt(before, was));
    return { before: weighOne(before, was, -sign), after: weighOne(after, is, sign) };
  },
  max_level_decrease: (_sides, watched) => weighChange(watched),
  max_target_gain: (_sides, watched) => weighChange(watched),
};

/** What must all be true for the pair to fail for this reason. */
export function claimsOf(rule: Rule, steps: readonly Step[], sides: Sides, reason: Reason): Claim[] {
  if (reason !== "max_flip_rate") {
    const thresholds = new Map(limitsOf(rule.settings).map(({ limit, threshold }) => [limit, threshold]));
    const threshold = valueFor(thresholds, reason);
    // The change of confidence is the one limit that partial answers can break.
    if (sides.partial) return [{ ...weighChange(confidenceMove(sides)), threshold }];
    return [{ ...WEIGHTS[reason](sides, watchOf(rule, steps)?.weights ?? [], rule), threshold }];
  }
  if (sides.partial) return leadClaims(voteLead(sides));
  const was = selectLabel(sides.before, rule.threshold);
  const is = selectLabel(sides.after, rule.threshold);
  if (rule.threshold !== undefined) {
    // Here a flip is two claims about P(positive): it was on one side of the threshold, and is on the other.
    const direction = was - is;
    return [
      { before: [-direction], after: [], threshold: -direction * rule.threshold },
      { before: [], after: [direction], threshold: direction * rule.threshold },
    ];
  }
  return leadClaims(sides.after.map((_, position) => Number(position === is) - Number(position === was)));
}

/** A flip is two claims: the old label led the new one before, and the new one leads after. */
function leadClaims(newOverOld: readonly number[]): Claim[] {
  const lead = weighChange(newOverOld);
  return [
    { before: lead.before, after: [], threshold: 0 },
    { before: [], after: lead.after, threshold: 0 },
  ];
}

/** By how much these answers bear the claim out. */
export function excess(claim: Claim, { before, after }: Sides): number {
  return dot(claim.before, before) + dot(claim.after, after) - claim.threshold;
}
