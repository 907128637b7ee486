import { type Answer, answerOf } from "@decguard/backends/internal";
import { maxAbsDelta } from "@decguard/metrics/internal";
import type { Step } from "../schema/step.js";
import { dot, selectionsOf, sidesOf, watchOf } from "./compare.js";
import { isFlip } from "./flip.js";
import type { Rule } from "./rule.js";

/** How an answer moved, in terms that a number, a distribution and a bare label all have. */
export interface Move {
  /** A number never flips. */
  flipped: boolean;
  /** How far the number moved, or the probability that moved most. A bare label has a probability of 1. */
  shift: number;
  /** How far it went the way that the property watches for. It is 0 if the property watches nothing. */
  wrongWay: number;
}

/** Both calls must have been answered. */
export function moveOf(rule: Rule, steps: readonly Step[], original: Answer, changed: Answer): Move {
  const { before, after, flipped } = measuresOf(rule, steps, original, changed);
  const weights = watchOf(rule, steps)?.weights ?? [];
  return { flipped, shift: maxAbsDelta(before, after), wrongWay: dot(weights, after) - dot(weights, before) };
}

function measuresOf(rule: Rule, steps: readonly Step[], original: Answer, changed: Answer) {
  if ("value" in original && "value" in changed) {
    return { before: [original.value], after: [changed.value], flipped: false };
  }
  const first = answerOf(original);
  const second = answerOf(changed);
  if (!first || !second) throw new RangeError("a move was measured on a call that failed");
  const sides = sidesOf(rule, first, second);
  const { was, is } = selectionsOf(rule, sides);
  // The side of a partial answer may end in its confidence, which belongs to no one label.
  const ofLabels = (side: readonly number[]) => side.slice(0, rule.labels.length);
  return { before: ofLabels(sides.before), after: ofLabels(sides.after), flipped: isFlip(rule, steps, was, is) };
}
