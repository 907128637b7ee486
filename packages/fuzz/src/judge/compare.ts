import { distributionOf, hasDistribution, type ModelAnswer } from "@decguard/backends/internal";
import { itemAt } from "@decguard/contracts/internal";
import { jsDivergence, maxAbsDelta, tvDistance } from "@decguard/metrics/internal";
import { selectLabel } from "@decguard/policy/internal";
import { propertyOf } from "../properties/table.js";
import type { PairComparison } from "../schema/pair.js";
import type { Step } from "../schema/step.js";
import { isFlip } from "./flip.js";
import { partialSidesOf, selectedIn } from "./partial-sides.js";
import type { Rule } from "./rule.js";

/** The two distributions of a pair, by position and in the same terms. */
export interface Sides {
  before: readonly number[];
  after: readonly number[];
  /** Set when they are the votes of `PartialSides` instead. */
  partial?: true;
}

export function sidesOf(rule: Rule, original: ModelAnswer, changed: ModelAnswer): Sides {
  if (!(hasDistribution(original) && hasDistribution(changed))) return partialSidesOf(rule, original, changed);
  const { property, labels } = rule;
  const after = distributionOf(changed, labels);
  return { before: distributionOf(original, labels), after: propertyOf(property).align?.(after) ?? after };
}

/** The positions of the labels that the two sides select. */
export function selectionsOf({ threshold }: Rule, { before, after, partial }: Sides): { was: number; is: number } {
  if (partial) return { was: selectedIn(before), is: selectedIn(after) };
  return { was: selectLabel(before, threshold), is: selectLabel(after, threshold) };
}

export function watchOf({ property, labels, settings }: Rule, steps: readonly Step[]) {
  return propertyOf(property).watch?.(steps, labels, settings);
}

export function dot(weights: readonly number[], distribution: readonly number[]): number {
  return weights.reduce((sum, weight, position) => sum + weight * itemAt(distribution, position), 0);
}

export function compare(rule: Rule, steps: readonly Step[], { before, after }: Sides): PairComparison {
  const was = selectLabel(before, rule.threshold);
  const is = selectLabel(after, rule.threshold);
  const comparison: PairComparison = {
    tv_distance: tvDistance(before, after),
    js_divergence: jsDivergence(before, after),
    max_abs_delta: maxAbsDelta(before, after),
    confidence_delta: Math.abs(itemAt(after, is) - itemAt(before, was)),
    flipped: isFlip(rule, steps, was, is),
  };
  const watch = watchOf(rule, steps);
  if (watch) comparison[watch.measure] = dot(watch.weights, after) - dot(watch.weights, before);
  return comparison;
}
