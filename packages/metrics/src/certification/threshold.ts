import { binomialUpperBound } from "../intervals/binomial.js";
import type { Outcome } from "../tallies/calibration.js";
import { explainRefusal, lowestCertifiable, type Refusal } from "./refusal.js";
import { type Cut, candidateCuts, faultlessCasesNeeded, requireShares, testCuts } from "./search.js";

export interface CertifyOptions {
  /** The target: the highest share of accepted answers that may be wrong. */
  maxError: number;
  confidenceLevel: number;
}

export interface CurvePoint extends Cut {
  coverage: number;
  /** The exact binomial bound, at the share of the risk that the search had for this point. */
  error_upper_bound: number;
  certified: boolean;
}

/** What a search found. */
export interface Search {
  /** By descending threshold; about 400 points for a million cases. */
  curve: CurvePoint[];
  /** Why no point is certified. */
  reason: Refusal | null;
  /** With a refusal: a looser target that the same cases do certify, if there is one. */
  certifiable_target: number | null;
}

export type ChosenPoint =
  Omit<CurvePoint, "certified"> | { threshold: null; coverage: 0; accepted: 0; errors: 0; error_upper_bound: null };

/** A certified point as a result gives it, or the figures of accepting nothing. */
export function chosenPoint(point: CurvePoint | undefined): ChosenPoint {
  if (!point) return { threshold: null, coverage: 0, accepted: 0, errors: 0, error_upper_bound: null };
  const { certified: _, ...figures } = point;
  return figures;
}

/** The lowest threshold whose accepted answers are wrong at most `maxError` of the time. */
export function certifyThreshold(cases: readonly Outcome[], options: CertifyOptions): Search & ChosenPoint {
  const { maxError, confidenceLevel } = options;
  requireShares({ maxError, confidenceLevel });
  const risk = 1 - confidenceLevel;
  return certify(cases, maxError, { forTarget: () => risk, withMoreCases: risk });
}

/**
 * A threshold for each group of answers, such as those that select one label, which all keep the target at once. The
 * risk is divided evenly among the largest groups, as many as have enough answers to be certified with their part.
 * That choice looks only at the groups' sizes, and given those each group is a fair sample of its own kind.
 */
export function certifyEachGroup(
  groups: readonly (readonly Outcome[])[],
  { maxError, confidenceLevel }: CertifyOptions,
): (Search & ChosenPoint)[] {
  requireShares({ maxError, confidenceLevel });
  const risk = 1 - confidenceLevel;
  const largestFirst = groups.toSorted((a, b) => b.length - a.length);
  const sharing = (target: number) =>
    largestFirst.findLastIndex((group, rank) => group.length >= faultlessCasesNeeded(target, risk / (rank + 1))) + 1;
  const answered = groups.filter((group) => group.length > 0).length;

  return groups.map((group) => {
    const rank = largestFirst.indexOf(group);
    // A group that is left out is searched as if it were one more. It is too small for that, so it spends no risk.
    const forTarget = (target: number) => {
      const parts = sharing(target);
      return risk / (rank < parts ? parts : parts + 1);
    };
    return certify(group, maxError, { forTarget, withMoreCases: risk / (answered + Number(group.length === 0)) });
  });
}

/** The chance of a wrong certificate that one search may spend. */
interface Risk {
  forTarget(maxError: number): number;
  /** What it would be left with in a much larger dataset. */
  withMoreCases: number;
}

function certify(cases: readonly Outcome[], maxError: number, risk: Risk): Search & ChosenPoint {
  const cuts = candidateCuts(cases);
  const search = (target: number) => testCuts(cuts, target, risk.forTarget(target));
  const curve = search(maxError).map(({ threshold, accepted, errors, risk: spent, certified }) => ({
    threshold,
    coverage: accepted / cases.length,
    accepted,
    errors,
    error_upper_bound: binomialUpperBound(errors, accepted, spent),
    certified,
  }));
  const lowest = curve.findLast((point) => point.certified);
  const certifies = (target: number) => search(target).some((cut) => cut.certified);
  return {
    ...chosenPoint(lowest),
    reason: lowest ? null : explainRefusal(cuts, maxError, risk.withMoreCases),
    certifiable_target: lowest || cases.length === 0 ? null : lowestCertifiable(maxError, certifies),
    curve,
  };
}
