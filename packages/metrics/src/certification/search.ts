import { binomialCdf } from "../intervals/binomial.js";
import { SLACK } from "../limit.js";
import { numberAt } from "../lists.js";
import type { Outcome } from "../tallies/calibration.js";

/** The search has this many starting points, each with an equal share of the risk. */
const STARTS = 4;
/** Neighbouring candidates differ by this share of all cases or of the accepted ones, whichever is fewer. */
const STEP = { ofAll: 0.005, ofAccepted: 0.05 };

/** What accepting every answer with a confidence of at least `threshold` does on these cases. */
export interface Cut {
  threshold: number;
  accepted: number;
  errors: number;
}

export interface TestedCut extends Cut {
  /** The share of the risk that the search had for this cut, or would have had if it had started there. */
  risk: number;
  certified: boolean;
}

export function requireShares(shares: Record<string, number>): void {
  for (const [name, value] of Object.entries(shares)) {
    if (!(value > 0 && value < 1)) throw new RangeError(`${name} is ${value}; it must lie between 0 and 1`);
  }
}

/** Observed confidences, descending. A cut never parts values that a route, with its slack, takes for equal. */
export function candidateCuts(cases: readonly Outcome[]): Cut[] {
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

/**
 * Learn then Test (Angelopoulos et al. 2021). From each start, cuts are tested in order with exact binomial tests until
 * one fails. A sequence can go wrong only at the first bad cut that it meets, so it spends its share of the risk once,
 * also where error does not fall with confidence. Starts that meet on one cut pool their shares. So the chance that any
 * certified cut is bad is at most `risk`, as long as the cuts were chosen without looking at which answers were right.
 *
 * With `carryOn`, a sequence that reaches the next start adds its share to that one's. Each share is still spent on one
 * bad cut at most, and a search that was given little risk gets much further.
 */
export function testCuts(cuts: readonly Cut[], maxError: number, risk: number, { carryOn = false } = {}): TestedCut[] {
  const n = cuts.at(-1)?.accepted ?? 0;
  const share = risk / STARTS;
  // From the fewest cases that one share could certify up to all of them, evenly on a log scale.
  const fewest = Math.min(n, faultlessCasesNeeded(maxError, share));
  const starts = Array.from({ length: STARTS }, (_, i) => Math.round(fewest * (n / fewest) ** (i / (STARTS - 1))));

  let shares = 0;
  let previous = 0;
  return cuts.map((cut) => {
    const startingHere = starts.filter((start) => previous < start && start <= cut.accepted).length;
    shares = carryOn ? shares + startingHere : Math.max(shares, startingHere);
    previous = cut.accepted;
    const spent = Math.max(1, shares) * share;
    const certified = shares > 0 && binomialCdf(cut.errors, cut.accepted, maxError) <= spent;
    if (!certified) shares = 0;
    return { ...cut, risk: spent, certified };
  });
}

/** Fewer cases than this certify nothing, even if every one of them is right. */
export function faultlessCasesNeeded(maxError: number, risk: number): number {
  return Math.ceil(Math.log(risk) / Math.log1p(-maxError));
}
