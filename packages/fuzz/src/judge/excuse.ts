import { binomialTail, SLACK, tvDistance } from "@decguard/metrics/internal";
import type { Step } from "../schema/step.js";
import { claimsOf, excess, type Reason, reasonsOf } from "./claims.js";
import { type Sides, selectionsOf } from "./compare.js";
import { confirms, type Estimate, estimate } from "./confirm.js";
import { isFlip } from "./flip.js";
import type { Rule } from "./rule.js";

/** A pair whose first answers failed, with its repeats. All pairs of a run have equally many. */
export interface Accused {
  caseId: string;
  steps: readonly Step[];
  /** What the first answers broke. */
  reasons: readonly Reason[];
  first: Sides;
  fresh: readonly Sides[];
}

/** What a pair's repeats say of one reason to fail. */
interface Hearing<Pair extends Accused = Accused> {
  pair: Pair;
  /** One for each claim. */
  estimates: Estimate[];
  /** Every repeat failed as the first answers did. */
  unanimous: boolean;
  /** How far the first answers were past the limit. */
  size: number;
}

/**
 * The failures that noise alone may have caused. A pair has three ways to stand, for each of its reasons:
 *
 * 1. Its own repeats prove it, which takes many of them or little noise.
 * 2. Every repeat fails, and by more than the noise that the repeats of all the pairs show.
 * 3. Every repeat fails, and that is so for more of the remaining pairs than chance explains.
 *
 * That every repeat fails is not enough by itself: a coin toss flips on both of two repeats once in 16 times.
 */
export function putDownToNoise<Pair extends Accused>(
  rule: Rule,
  accused: readonly Pair[],
  evaluated: number,
): { pair: Pair; reason: Reason }[] {
  const defective = new Set<Pair>();
  const doubts = reasonsOf(rule).map((reason) => {
    const hearings = accused.filter(({ reasons }) => reasons.includes(reason)).map((pair) => hear(rule, reason, pair));
    const clearsSharedNoise = sharedNoiseTest(hearings);
    const doubtful: Hearing<Pair>[] = [];
    for (const hearing of hearings) {
      if (provesItself(hearing, reason, evaluated) || clearsSharedNoise(hearing)) defective.add(hearing.pair);
      else doubtful.push(hearing);
    }
    return { reason, doubtful };
  });

  return doubts.flatMap(({ reason, doubtful }) => {
    // Pairs with a proven defect tend to break the other limits too, which says nothing against the rest.
    const groups = [true, false].map((proven) => doubtful.filter(({ pair }) => defective.has(pair) === proven));
    return groups
      .flatMap((group) => (agreeBeyondChance(group, reason) ? group.filter(({ unanimous }) => !unanimous) : group))
      .map(({ pair }) => ({ pair, reason }));
  });
}

function hear<Pair extends Accused>(rule: Rule, reason: Reason, pair: Pair): Hearing<Pair> {
  const { steps, first, fresh } = pair;
  const claims = claimsOf(rule, steps, first, reason);
  const margin = (sides: Sides) => Math.min(...claims.map((claim) => excess(claim, sides)));
  return {
    pair,
    estimates: claims.map((claim) => estimate(claim, fresh)),
    unanimous: reason === "max_flip_rate" ? alwaysFlips(rule, pair) : fresh.every((sides) => margin(sides) > SLACK),
    size: margin(first),
  };
}

/** One side must keep its label. A model that picks among many labels at random differs nearly every time. */
function alwaysFlips(rule: Rule, { steps, first, fresh }: Accused): boolean {
  const atFirst = selectionsOf(rule, first);
  const later = fresh.map((sides) => selectionsOf(rule, sides));
  const oneSideHolds = later.every(({ was }) => was === atFirst.was) || later.every(({ is }) => is === atFirst.is);
  return oneSideHolds && later.every(({ was, is }) => isFlip(rule, steps, was, is));
}

function provesItself({ pair, estimates, unanimous }: Hearing, reason: Reason, evaluated: number): boolean {
  const { first, fresh } = pair;
  // A few votes that agree have no spread, however noisy the model is, so an interval would prove anything.
  if (first.partial && reason === "max_flip_rate" && unanimous) return false;
  // Answers that never vary leave nothing to explain, also when a flip rests on a tie.
  const steady = fresh.every(
    ({ before, after }) => !tvDistance(before, first.before) && !tvDistance(after, first.after),
  );
  return steady || estimates.every((found) => confirms(found, fresh.length, evaluated));
}

const deviationOf = ({ estimates }: Hearing) => Math.max(...estimates.map(({ deviation }) => deviation));

/** Two repeats say next to nothing about the noise, but two of each of fifty pairs do. */
function sharedNoiseTest(hearings: readonly Hearing[]): (hearing: Hearing) => boolean {
  const noisy = hearings.filter((hearing) => deviationOf(hearing) > 0);
  if (noisy.length === 0) return () => false;
  const shared = Math.sqrt(noisy.reduce((sum, hearing) => sum + deviationOf(hearing) ** 2, 0) / noisy.length);
  // The pairs of one case have the repeats of its original in common, so they count once.
  const cases = new Set(noisy.map(({ pair }) => pair.caseId)).size;
  return ({ pair, estimates, unanimous }) => {
    const repeats = pair.fresh.length;
    const freedom = cases * (repeats - 1);
    const clears = ({ excess, deviation }: Estimate) =>
      confirms({ excess, deviation: Math.max(deviation, shared), freedom }, repeats, hearings.length);
    return unanimous && estimates.every(clears);
  };
}

/** The chance that noise alone makes so many pairs unanimous. */
const COINCIDENCE = 0.01;

function agreeBeyondChance(hearings: readonly Hearing[], reason: Reason): boolean {
  const dissenting = hearings.find(({ unanimous }) => !unanimous);
  // With no repeat that passed, nothing suggests that noise reaches the limit.
  if (!dissenting) return true;
  // Each case is one independent trial. Its worst pair stands for it, which the repeats had no part in choosing.
  const worstLast = hearings.toSorted((a, b) => a.size - b.size);
  const trials = [...new Map(worstLast.map(({ pair, unanimous }) => [pair.caseId, unanimous])).values()];
  // Noise moves an answer the way that it first went half of the time at most, and a flip needs that of both sides.
  const byChance = (reason === "max_flip_rate" ? 1 / 4 : 1 / 2) ** dissenting.pair.fresh.length;
  return binomialTail(trials.filter(Boolean).length, trials.length, byChance) <= COINCIDENCE;
}
