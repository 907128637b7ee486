import { SLACK, tCritical } from "@decguard/metrics/internal";
import { repeatedAnswers } from "../answers.js";
import type { Repeats } from "../schema/pair.js";
import type { Claim } from "./claims.js";
import { dot, type Sides, sidesOf } from "./compare.js";
import type { Rule } from "./rule.js";

/** The chance that noise alone confirms any of a property's pairs. */
const FALSE_ALARM_RATE = 0.05;

/** The repeats as pairs of distributions. None when they are incomplete: too few would excuse a real defect. */
export function freshSides(rule: Rule, repeats: Repeats | undefined): Sides[] {
  if (!repeats || repeats.error) return [];
  const originals = repeatedAnswers(repeats, "original");
  const changes = repeatedAnswers(repeats, "changed");
  if (originals.length < 2) return [];
  return originals.flatMap((original, nth) => {
    const changed = changes[nth];
    return changed ? sidesOf(rule, original, changed) : [];
  });
}

function meanAndVariance(values: readonly number[]): [mean: number, variance: number] {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return [mean, values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1)];
}

/** The claim's mean excess over the repeats, the deviation of one repeat, and Welch's degrees of freedom. */
export function estimate(claim: Claim, fresh: readonly Sides[]) {
  const [meanBefore, varianceBefore] = meanAndVariance(fresh.map(({ before }) => dot(claim.before, before)));
  const [meanAfter, varianceAfter] = meanAndVariance(fresh.map(({ after }) => dot(claim.after, after)));
  const variance = varianceBefore + varianceAfter;
  const share = variance > 0 ? varianceBefore / variance : 1;
  const freedom = (fresh.length - 1) / (share ** 2 + (1 - share) ** 2);
  return { excess: meanBefore + meanAfter - claim.threshold, deviation: Math.sqrt(variance), freedom };
}

export type Estimate = ReturnType<typeof estimate>;

/** Whether the whole t interval lies above the threshold, with Bonferroni's correction for `pairs` such tests. */
export function confirms({ excess, deviation, freedom }: Estimate, repeats: number, pairs: number): boolean {
  return excess - (criticalValue(pairs, Math.floor(10 * freedom) / 10) * deviation) / Math.sqrt(repeats) > SLACK;
}

/** A quantile takes a search, and a run asks for the same few again and again. */
const criticalValues = new Map<string, number>();

function criticalValue(pairs: number, freedom: number): number {
  const key = `${pairs} ${freedom}`;
  const found = criticalValues.get(key) ?? tCritical(1 - FALSE_ALARM_RATE / Math.max(1, pairs), freedom);
  criticalValues.set(key, found);
  return found;
}
