import { binomialCdf } from "../intervals/binomial.js";
import { SLACK } from "../limit.js";
import { type Cut, faultlessCasesNeeded, testCuts } from "./search.js";

// What to tell someone whose target could not be certified. It is advice, and no guarantee rests on it.

export type Refusal =
  /** Some threshold looks good enough, and `cases_needed` cases with the same rates of error would prove it. */
  | { kind: "too_few_cases"; cases_needed: number }
  /** Even the best threshold that can be told from luck misses the target, or is too near it ever to be proved. */
  | { kind: "too_often_wrong"; lowest_error_rate: number };

/** A cut that does better than all answers together is taken for luck if chance would give that more often than this. */
const LUCK = 0.05;
/** The advice stops at this many times the cases at hand, or those that a faultless model needs if that is more. */
const MOST_GROWTH = 100;

const rateOf = ({ errors, accepted }: Cut) => errors / accepted;

export function explainRefusal(cuts: readonly Cut[], maxError: number, risk: number): Refusal {
  const all = cuts.at(-1);
  const fewest = faultlessCasesNeeded(maxError, risk);
  // With so few cases that all starts of the search coincide, their shares add up to the whole risk.
  if (!all || all.errors === 0) return { kind: "too_few_cases", cases_needed: fewest };

  const telling = cuts.filter((cut) => cut === all || isMoreThanLuck(cut, all, maxError));
  const promising = new Set(telling.filter((cut) => rateOf(cut) < maxError - SLACK).map((cut) => cut.threshold));
  const mostCopies = promising.size === 0 ? 0 : MOST_GROWTH * Math.max(1, fewest / all.accepted);
  // The search itself is run on copies of the cases, since where it starts decides much of what it can certify.
  for (let copies = 2; copies <= mostCopies; copies = Math.ceil(copies * 1.05)) {
    const copied = cuts.map((cut) => ({ ...cut, accepted: cut.accepted * copies, errors: cut.errors * copies }));
    if (testCuts(copied, maxError, risk).some(({ certified, threshold }) => certified && promising.has(threshold))) {
      return { kind: "too_few_cases", cases_needed: all.accepted * copies };
    }
  }
  return { kind: "too_often_wrong", lowest_error_rate: Math.min(...telling.map(rateOf)) };
}

/** Any model has a run of right answers somewhere near the top, and more cases would only show that it was luck. */
function isMoreThanLuck({ accepted, errors }: Cut, all: Cut, maxError: number): boolean {
  // Unless a cut holds a good part of the cases, a model that just meets the target should have two errors in it.
  const isLargeEnough = accepted >= Math.min(all.accepted / 4, 2 / maxError);
  return isLargeEnough && binomialCdf(errors, accepted, rateOf(all)) <= LUCK;
}

/** The lowest target of two significant digits, above `refused`, that `certifies`. Null if there is none. */
export function lowestCertifiable(refused: number, certifies: (maxError: number) => boolean): number | null {
  for (let exponent = Math.floor(Math.log10(refused)) - 1; exponent < -1; exponent++) {
    for (let digits = 10; digits < 100; digits++) {
      const target = Number(`${digits}e${exponent}`);
      if (target > refused && certifies(target)) return target;
    }
  }
  return null;
}
