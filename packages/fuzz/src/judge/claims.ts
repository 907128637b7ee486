import { selectLabel } from "@decguard/policy/internal";
import type { LimitName } from "../schema/pair.js";
import type { Step } from "../schema/step.js";
import { dot, type Sides, watchOf } from "./compare.js";
import { limitsOf, type Rule } from "./rule.js";

/** Why a pair fails. */
export type Reason = LimitName | "max_flip_rate";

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

const moved = (weights: readonly number[]): Sides => ({ before: weights.map((weight) => -weight), after: weights });
const only = (like: readonly number[], at: number, weight: number) => like.map((_, i) => (i === at ? weight : 0));
const changes = ({ before, after }: Sides) => after.map((p, position) => p - (before[position] ?? 0));

function shareOfMixture(own: readonly number[], other: readonly number[]): number[] {
  return own.map((p, position) => Math.log2((2 * (p + FLOOR)) / (p + (other[position] ?? 0) + 2 * FLOOR)) / 2);
}

const WEIGHTS: Record<LimitName, (sides: Sides, watched: readonly number[]) => Sides> = {
  max_tv_distance: (sides) => moved(changes(sides).map((change) => Math.sign(change) / 2)),
  max_js_divergence: ({ before, after }) => ({
    before: shareOfMixture(before, after),
    after: shareOfMixture(after, before),
  }),
  max_abs_delta(sides) {
    const all = changes(sides);
    const largest = selectLabel(all.map(Math.abs));
    return moved(only(all, largest, Math.sign(all[largest] ?? 0)));
  },
  max_confidence_delta({ before, after }) {
    const [was, is] = [selectLabel(before), selectLabel(after)];
    const sign = Math.sign((after[is] ?? 0) - (before[was] ?? 0));
    return { before: only(before, was, -sign), after: only(after, is, sign) };
  },
  max_level_decrease: (_sides, watched) => moved(watched),
  max_target_gain: (_sides, watched) => moved(watched),
};

/** What must all be true for the pair to fail for this reason. */
export function claimsOf(rule: Rule, steps: readonly Step[], sides: Sides, reason: Reason): Claim[] {
  if (reason !== "max_flip_rate") {
    const threshold = limitsOf(rule.settings).find(({ limit }) => limit === reason)?.threshold ?? 0;
    return [{ ...WEIGHTS[reason](sides, watchOf(rule, steps)?.weights ?? []), threshold }];
  }
  // A flip is two claims: the old label led the new one before, and the new one leads after.
  const [was, is] = [selectLabel(sides.before), selectLabel(sides.after)];
  const lead = moved(sides.after.map((_, position) => Number(position === is) - Number(position === was)));
  return [
    { before: lead.before, after: [], threshold: 0 },
    { before: [], after: lead.after, threshold: 0 },
  ];
}

/** By how much these answers bear the claim out. */
export function excess(claim: Claim, { before, after }: Sides): number {
  return dot(claim.before, before) + dot(claim.after, after) - claim.threshold;
}
