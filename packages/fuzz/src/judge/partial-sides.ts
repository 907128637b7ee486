import type { ModelAnswer } from "@decguard/backends/internal";
import { itemAt } from "@decguard/contracts/internal";
import { propertyOf } from "../properties/table.js";
import type { PairComparison } from "../schema/pair.js";
import type { Step } from "../schema/step.js";
import { isFlip } from "./flip.js";
import type { Rule } from "./rule.js";

/**
 * Two partial answers as numbers that repeats can average. Each side has a vote for every label, 1 for the selected
 * one and 0 for the others, and then the confidence if there is one. Votes are no probabilities, so no distance is
 * taken between them.
 */
export interface PartialSides {
  before: readonly number[];
  after: readonly number[];
  partial: true;
}

export function partialSidesOf({ property, labels }: Rule, original: ModelAnswer, changed: ModelAnswer): PartialSides {
  const votes = ({ selected }: ModelAnswer) => labels.map((label) => Number(label === selected));
  const confidence = (answer: ModelAnswer) => (answer.confidence === null ? [] : [answer.confidence]);
  const aligned = propertyOf(property).align?.(votes(changed)) ?? votes(changed);
  return {
    before: [...votes(original), ...confidence(original)],
    after: [...aligned, ...confidence(changed)],
    partial: true,
  };
}

type Side = PartialSides["before"];
type Both = Pick<PartialSides, "before" | "after">;

/** The votes come first, so the first 1 is a vote even when the confidence is 1 too. */
export const selectedIn = (side: Side) => side.indexOf(1);

/** What can be measured without distributions. */
export function comparePartial(
  rule: Rule,
  steps: readonly Step[],
  { before, after }: Both,
): Partial<PairComparison> & Pick<PairComparison, "flipped"> {
  const { labels } = rule;
  const flipped = isFlip(rule, steps, selectedIn(before), selectedIn(after));
  if (before.length === labels.length) return { flipped };
  return { flipped, confidence_delta: Math.abs(itemAt(after, labels.length) - itemAt(before, labels.length)) };
}

/** The weights under which a side says by how many votes the new label leads the old one. */
export function voteLead({ before, after }: Both): number[] {
  return after.map((_, position) => Number(position === selectedIn(after)) - Number(position === selectedIn(before)));
}

/** The weights under which after − before is the size of the change in confidence. */
export function confidenceMove({ before, after }: Both): number[] {
  const last = after.length - 1;
  return after.map((_, position) => (position === last ? Math.sign(itemAt(after, last) - itemAt(before, last)) : 0));
}
