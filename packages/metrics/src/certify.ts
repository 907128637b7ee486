import { binomialCdf, binomialUpperBound } from "./intervals/binomial.js";
import { bisect } from "./intervals/bisect.js";
import { SLACK } from "./limit.js";
import { numberAt } from "./number-at.js";
import type { Outcome } from "./tallies/calibration.js";

/** The search has this many starting points, each with an equal share of the risk. */
const STARTS = 4;
/** Neighbouring candidates differ by this share of all cases or of the accepted ones, whichever is fewer. */
const STEP = { ofAll: 0.005, ofAccepted: 0.05 };

export interface CertifyOptions {
  /** The target: the highest share of accepted answers that may be wrong. */
  maxError: number;
  confidenceLevel: number;
}

/** What accepting every answer with a confidence of at least `threshold` does on these cases. */
export interface CurvePoint {
  threshold: number;
  coverage: number;
  accepted: number;
  errors: number;
  /** The exact binomial bound, at the share of the risk that the search had for this point. */
  error_upper_bound: number;
  certified: boolean;
}

export type Refusal =
  /** Some threshold looks good enough, and about `cases_needed` cases in all would prove it. */
  | { kind: "too_few_cases"; cases_needed: number }
  /** Even the best threshold that accepts a fair number of cases misses the target. */
  | { kind: "too_often_wrong"; lowest_error_rate: number };

export type Certification = {
  /** By descending threshold; about 400 points for a million cases. */
  curve: CurvePoint[];
} & (
  | (Omit<CurvePoint, "certified"> & { reason: null })
  | { threshold: null; coverage: 0; accepted: 0; errors: 0; error_upper_bound: null; reason: Refusal }
);

type Cut = Pick<CurvePoint, "threshold" | "accepted" | "errors">;

/**
 * The lowest threshold whose accepted answers are wrong at most `maxError` of the time, by Learn then Test
 * (Angelopoulos et al. 2021). From each start, thresholds are tested downwards with exact binomial bounds until one
 * fails. A sequence can go wrong only at the first bad threshold that it meets, so it spends its share of the risk
 * once, also where error does not fall with confidence. Starts that meet on one threshold pool their shares. This
 * holds only while the candidates and starts are chosen without looking at which answers were right.
 */
export function certifyThreshold(cases: readonly Outcome[], options: CertifyOptions): Certification {
  const { maxError, confidenceLevel } = options;
  for (const [name, value] of Object.entries({ maxError, confidenceLevel })) {
    if (!(value > 0 && value < 1)) throw new RangeError(`${name} is ${value}; it must lie between 0 and 1`);
  }
  const n = cases.length;
  const share = (1 - confidenceLevel) / STARTS;
  // From the fewest cases that one share could certify up to all of them, evenly on a log scale.
  const fewest = Math.min(n, casesToCertify(0, maxError, share));
  const starts = Array.from({ length: STARTS }, (_, i) => Math.round(fewest * (n / fewest) ** (i / (STARTS - 1))));

  let shares = 0;
  let previous = 0;
  const curve = candidates(cases).map(({ threshold, accepted, errors }) => {
    shares = Math.max(shares, starts.filter((start) => previous < start && start <= accepted).length);
    previous = accepted;
    const bound = binomialUpperBound(errors, accepted, Math.max(1, shares) * share);
    const certified = shares > 0 && bound <= maxError;
    if (!certified) shares = 0;
    return { threshold, coverage: accepted / n, accepted, errors, error_upper_bound: bound, certified };
  });

  const lowest = curve.findLast((point) => point.certified);
  if (lowest) {
    const { certified: _, ...point } = lowest;
    return { ...point, reason: null, curve };
  }
  const reason = refusal(curve, n, options);
  return { threshold: null, coverage: 0, accepted: 0, errors: 0, error_upper_bound: null, reason, curve };
}

/** Observed confidences, descending. A cut never parts values that a route, with its slack, takes for equal. */
function candidates(cases: readonly Outcome[]): Cut[] {
  const descending = (some: readonly Outcome[]) =>
    Float64Array.from(some.map(({ confidence }) => Math.min(confidence, 1)))
      .sort()
      .reverse();
  const all = descending(cases);
  const wrong = descending(cases.filter(({ correct }) => !correct));
  const cuts: Cut[] = [];
  let errors = 0;
  let due = 1;
  all.forEach((threshold, index) => {
    const accepted = index + 1;
    if (accepted < due || (accepted < all.length && numberAt(all, accepted) >= threshold - SLACK)) return;
    while (errors < wrong.length && numberAt(wrong, errors) >= threshold) errors++;
    cuts.push({ threshold, accepted, errors });
    due = Math.min(all.length, accepted + Math.min(all.length * STEP.ofAll, accepted * STEP.ofAccepted));
  });
  return cuts;
}

function refusal(curve: readonly CurvePoint[], n: number, { maxError, confidenceLevel }: CertifyOptions): Refusal {
  const risk = 1 - confidenceLevel;
  // With so few cases that all starts coincide, their shares add up to the whole risk.
  if (curve.every(({ errors }) => errors === 0)) {
    return { kind: "too_few_cases", cases_needed: casesToCertify(0, maxError, risk) };
  }
  // A handful of right answers at the very top is luck that any model has.
  const fair = Math.min(n / 4, casesToCertify(0, maxError, risk / STARTS));
  const points = curve
    .filter(({ accepted }) => accepted >= fair)
    .map(({ errors, accepted, coverage }) => ({ rate: errors / accepted, coverage }));
  const needs = points
    .filter(({ rate }) => rate < maxError - SLACK)
    .map(({ rate, coverage }) => casesToCertify(rate, maxError, risk / STARTS) / coverage);
  if (needs.length === 0) return { kind: "too_often_wrong", lowest_error_rate: Math.min(...points.map((p) => p.rate)) };
  // The best point can look provable already and lie where the search had no risk left, so always ask for more.
  return { kind: "too_few_cases", cases_needed: Math.ceil(Math.max(Math.min(...needs), 1.25 * n)) };
}

/** How many accepted cases, wrong at `rate`, bring the upper bound down to the target. At most a billion. */
function casesToCertify(rate: number, maxError: number, risk: number): number {
  return Math.ceil(bisect((n) => binomialCdf(rate * n, n, maxError) <= risk, 0, 1e9));
}
