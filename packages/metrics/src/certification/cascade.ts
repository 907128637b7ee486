import { binomialCdf } from "../intervals/binomial.js";
import { numberAt } from "../lists.js";
import type { Outcome } from "../tallies/calibration.js";
import { type Cut, candidateCuts } from "./search.js";

/** One model's answer to each case, or undefined where it gave none. An answer without a confidence has 0. */
export type Outcomes = readonly (Outcome | undefined)[];

/**
 * What two thresholds do on these cases. The first model's answer is accepted from `first_threshold` up. Any other
 * answer of it is sent on, and the second model's is accepted from `second_threshold` up. A case that the first model
 * did not answer takes no route, so it is neither accepted nor sent on.
 */
export interface CascadePoint {
  first_threshold: number;
  second_threshold: number;
  accepted: number;
  errors: number;
  sent_on: number;
}

/** The shares of its answers that the first model keeps, one for each branch of the search. */
const KEPT_SHARES = [0.07, 0.17, 0.3, 0.45, 0.65, 0.85];
/** Testing starts this far along a branch, on a log scale of the accepted answers, and once more at its end. */
const STARTS = [0, 0.2, 0.4, 0.65];
/** A cascade gives up at most this share of the cases, if it then asks the second model less often. */
const COVERAGE_TO_TRADE = 0.01;

/** A case that the first model answered. */
interface Case {
  first: Outcome;
  second: Outcome | undefined;
}

/** A point, and the risk that is added to the sequence when it gets there. */
interface Step {
  point: CascadePoint;
  newRisk: number;
}

/**
 * The certified pair of thresholds that asks the second model least often, among those that accept about the most.
 * The chance that any certified pair is truly wrong more often than `maxError` is at most `risk`.
 *
 * The pairs that are tested form a comb. Each branch fixes the first threshold and lowers the second. All branches end
 * on the spine, where the second model is always accepted and the first threshold is lowered to save calls. The comb is
 * laid out from the confidences alone, before any look at which answers were right.
 */
export function certifyCascade(first: Outcomes, second: Outcomes, maxError: number, risk: number): CascadePoint | null {
  const cases = first
    .flatMap((outcome, position) => (outcome ? { first: outcome, second: second[position] } : []))
    .sort((a, b) => b.first.confidence - a.first.confidence);
  // The last cut keeps every answer, which is the first model alone.
  const firstCuts = candidateCuts(cases.map((answered) => answered.first)).slice(0, -1);
  if (firstCuts.length === 0) return null;
  const roots = new Set(KEPT_SHARES.map((share) => nearestCut(firstCuts, share * cases.length)));
  const branchRisk = risk / roots.size;
  const startRisk = branchRisk / (STARTS.length + 1);

  const certified: CascadePoint[] = [];
  const spine = spineOf(firstCuts, cases).map(({ cut, point }): Step => {
    if (!roots.has(cut)) return { point, newRisk: 0 };
    const branch = branchOf(cut, cases);
    if (branch.length === 0) return { point, newRisk: branchRisk };
    const starts = STARTS.map((way) => nearestCut(branch, cut.accepted * (point.accepted / cut.accepted) ** way));
    const steps = branch.map((onBranch) => ({
      point: onBranch,
      newRisk: startRisk * starts.filter((start) => start === onBranch).length,
    }));
    const { passed, riskLeft } = testInOrder(fromFirstTestable(steps, maxError), maxError);
    certified.push(...passed);
    return { point, newRisk: riskLeft + startRisk };
  });
  certified.push(...testInOrder(spine, maxError).passed);

  const most = Math.max(...certified.map(({ accepted }) => accepted));
  const [chosen = null] = certified
    .filter(({ accepted }) => accepted >= most - COVERAGE_TO_TRADE * first.length)
    .sort((a, b) => a.sent_on - b.sent_on || b.accepted - a.accepted);
  return chosen;
}

/**
 * Exact binomial tests in a fixed order. A point that passes hands its risk to the next, and one that fails loses it.
 * So until a bad point is certified, each part of the risk is spent on at most one bad point: the first that it meets.
 */
function testInOrder(steps: readonly Step[], maxError: number) {
  const passed: CascadePoint[] = [];
  let risk = 0;
  for (const { point, newRisk } of steps) {
    risk += newRisk;
    if (risk === 0) continue;
    if (binomialCdf(point.errors, point.accepted, maxError) <= risk) passed.push(point);
    else risk = 0;
  }
  return { passed, riskLeft: risk };
}

/** Passes over the leading points with too few answers to pass even without an error. The next one gets their risk. */
function fromFirstTestable(steps: readonly Step[], maxError: number): Step[] {
  let risk = 0;
  for (const [position, { point, newRisk }] of steps.entries()) {
    risk += newRisk;
    const canPass = risk > 0 && binomialCdf(0, point.accepted, maxError) <= risk;
    if (canPass || position === steps.length - 1) return [{ point, newRisk: risk }, ...steps.slice(position + 1)];
  }
  return [];
}

/** Each cut of the first model, with every answer of the second accepted. `cases` go by falling first confidence. */
function spineOf(firstCuts: readonly Cut[], cases: readonly Case[]) {
  const answeredFrom = countsFrom(cases, ({ second }) => second !== undefined);
  const wrongFrom = countsFrom(cases, ({ second }) => second?.correct === false);
  return firstCuts.map((cut) => {
    const rest = {
      threshold: 0,
      accepted: numberAt(answeredFrom, cut.accepted),
      errors: numberAt(wrongFrom, cut.accepted),
    };
    return { cut, point: joined(cut, rest, cases.length) };
  });
}

/** One cut of the first model, with each cut of the second short of accepting every answer. */
function branchOf(cut: Cut, cases: readonly Case[]): CascadePoint[] {
  const answers = cases.slice(cut.accepted).flatMap(({ second }) => second ?? []);
  return candidateCuts(answers)
    .slice(0, -1)
    .map((secondCut) => joined(cut, secondCut, cases.length));
}

function joined(first: Cut, second: Cut, answeredByFirst: number): CascadePoint {
  return {
    first_threshold: first.threshold,
    second_threshold: second.threshold,
    accepted: first.accepted + second.accepted,
    errors: first.errors + second.errors,
    sent_on: answeredByFirst - first.accepted,
  };
}

/** For each position, how many of the cases from there to the end are counted. */
function countsFrom(cases: readonly Case[], isCounted: (answered: Case) => boolean): number[] {
  let count = 0;
  return cases
    .toReversed()
    .map((answered) => {
      if (isCounted(answered)) count++;
      return count;
    })
    .reverse();
}

function nearestCut<Found extends { accepted: number }>(cuts: readonly Found[], accepted: number): Found {
  const distance = (cut: Found) => Math.abs(cut.accepted - accepted);
  return cuts.reduce((nearest, cut) => (distance(cut) < distance(nearest) ? cut : nearest));
}
