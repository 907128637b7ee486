import { binomialCdf, binomialUpperBound } from "../intervals/binomial.js";
import { bisect } from "../intervals/bisect.js";
import { SLACK } from "../limit.js";
import { countBelow, numberAt } from "../lists.js";
import { lowestCertifiable, type Refusal } from "./refusal.js";
import { faultlessCasesNeeded, requireShares } from "./search.js";
import { type ChosenPoint, chosenPoint, type Search } from "./threshold.js";

/** The curve has about this many points, beside the chosen one. */
const POINTS = 200;

/** One label's probability in the answers to labelled cases. */
export interface RecallCases {
  /** For the answered cases that are of the label. */
  own: readonly number[];
  /** For the answered cases that are of another label. */
  others: readonly number[];
  /** How many of the label's cases got no answer. No cut catches them. */
  unanswered: number;
}

export interface RecallOptions {
  /** The highest share of the label's cases that may be missed: 1 − the recall that is wanted. */
  maxMissed: number;
  confidenceLevel: number;
}

/**
 * The highest cut on a label's probability that misses at most `maxMissed` of its cases. In each point `accepted`
 * counts the answers at or above the cut, and `errors` the label's cases that are not among them.
 *
 * A higher cut can only miss more, so one exact binomial test with the whole risk is enough. If it allows k misses, the
 * cut is the label's (k + 1)th lowest probability, and that is too high only when at most k cases fell at or below the
 * highest cut that is truly good. More than `maxMissed` of all cases lie there, ties or not, so that is as rare as the
 * test says.
 */
export function certifyRecall(cases: RecallCases, { maxMissed, confidenceLevel }: RecallOptions): Search & ChosenPoint {
  requireShares({ maxMissed, confidenceLevel });
  const risk = 1 - confidenceLevel;
  const { unanswered } = cases;
  const own = Float64Array.from(cases.own).sort();
  const all = Float64Array.from([...cases.own, ...cases.others]).sort();
  const n = own.length + unanswered;
  const allows = (missed: number, target = maxMissed) => binomialCdf(missed, n, target) <= risk;

  // A position among the label's ascending probabilities is how many answered cases a cut there misses, but for ties.
  const positions = [...own.keys()];
  const highest = positions.findLast((position) => allows(unanswered + position));
  const step = Math.ceil(own.length / POINTS);
  const cutAt = (position: number) => Math.min(numberAt(own, position), 1);
  const cuts = positions.filter((position) => position % step === 0 || position === highest).map(cutAt);
  const curve = [...new Set(cuts)].reverse().map((threshold) => {
    const accepted = all.length - countBelow(all, threshold - SLACK);
    const errors = unanswered + countBelow(own, threshold - SLACK);
    const certified = highest !== undefined && threshold <= cutAt(highest);
    const error_upper_bound = binomialUpperBound(errors, n, risk);
    return { threshold, coverage: accepted / all.length, accepted, errors, error_upper_bound, certified };
  });

  const chosen = curve.find((point) => point.certified);
  // A looser target is worth offering only if its cut can leave an answer out.
  const lowestAnswer = cases.others.length > 0 ? numberAt(all, 0) : 0;
  const firstUseful = own.findIndex((probability) => Math.min(probability, 1) - SLACK > lowestAnswer);
  const isWorthOffering = (target: number) => firstUseful >= 0 && allows(unanswered + firstUseful, target);
  return {
    ...chosenPoint(chosen),
    reason: chosen ? null : explainRefusal(n === 0 ? 0 : unanswered / n, maxMissed, risk),
    certifiable_target: chosen ? null : lowestCertifiable(maxMissed, isWorthOffering),
    curve,
  };
}

/** The lowest cut catches every answered case, so only too few cases or too few answers can be in the way. */
function explainRefusal(unansweredRate: number, maxMissed: number, risk: number): Refusal {
  if (unansweredRate >= maxMissed - SLACK) return { kind: "too_often_wrong", lowest_error_rate: unansweredRate };
  if (unansweredRate === 0) return { kind: "too_few_cases", cases_needed: faultlessCasesNeeded(maxMissed, risk) };
  const needed = bisect((n) => binomialCdf(unansweredRate * n, n, maxMissed) <= risk, 0, 1e9);
  return { kind: "too_few_cases", cases_needed: Math.ceil(needed) };
}
