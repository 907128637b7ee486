import { itemAt } from "@decguard/contracts/internal";
import { groupBy, studentTail, sumOf } from "@decguard/metrics/internal";
import type { Contrast } from "./contrast.js";
import { levelOf, type Point, phaseOf, totalsByPhase } from "./points.js";

/** How far a series strays from its stretches' levels and its rhythm. Real days differ by more than their records explain. */
export interface Scatter {
  /** The windows that are taken together: the hours of one day stray together. */
  block: number;
  /** The variance over that of independent records. At least 1. */
  inflation: number;
  /** The same excess, as a variance of each block's level over the variance of a record. */
  wobble: number;
  degreesOfFreedom: number;
}

const FITTING_ROUNDS = 12;
const MOST_DEGREES = 1e5;
const FEWEST_PEERS = 5;

/** One for each size of block that leaves something to estimate it from. */
export function scattersOf(stretches: readonly Point[][], period: number, blocks: readonly number[]): Scatter[] {
  const residuals = residualsOf(withoutTransitions(stretches), period);
  return blocks.flatMap((block) => {
    const groups = inBlocks(residuals, block, (point) => point.window);
    const phases = new Set(residuals.map((point) => Math.floor(phaseOf(point, period) / block))).size;
    const free = groups.length - phases - (stretches.length - 1);
    if (free < 1) return [];
    const levels = groups.map(levelOf);
    const observed = sumOf(levels.map(({ n, mean }) => n * mean ** 2)) / free;
    const expected = sumOf(
      groups.map((group, at) => sumOf(group.map(({ squares }) => squares)) / itemAt(levels, at).n),
    );
    const inflation = Math.max(1, observed / (expected / groups.length));
    const wobble = ((inflation - 1) * groups.length) / sumOf(levels.map(({ n }) => n));
    // Only the excess is estimated, so the less there is of it, the surer the sum is (Satterthwaite).
    const degreesOfFreedom = Math.min(MOST_DEGREES, free * (inflation / (inflation - 1)) ** 2);
    return [{ block, inflation, wobble, degreesOfFreedom }];
  });
}

/** The scatter, with the median wobble of `others` if that is larger and there are enough of them to tell. */
export function noCalmerThan(others: readonly Scatter[], scatter: Scatter): Scatter {
  const wobbles = others.filter(({ block }) => block === scatter.block).map(({ wobble }) => wobble);
  if (wobbles.length < FEWEST_PEERS) return scatter;
  const median = itemAt(
    wobbles.sort((a, b) => a - b),
    (wobbles.length - 1) >> 1,
  );
  return { ...scatter, wobble: Math.max(scatter.wobble, median) };
}

/** How often a series with this scatter and no shift gives a contrast of `z`, in either direction. */
export function chanceOf(z: number, { weights }: Contrast, scatter: Scatter): number {
  const blocks = inBlocks(weights, scatter.block, ({ point }) => point.window);
  const ofBlocks = sumOf(blocks.map((block) => sumOf(block.map(({ weight }) => weight)) ** 2));
  const ofRecords = sumOf(weights.map(({ point, weight }) => weight ** 2 / point.n));
  const inflation = Math.max(scatter.inflation, 1 + (scatter.wobble * ofBlocks) / ofRecords);
  return 2 * studentTail(z / Math.sqrt(inflation), scatter.degreesOfFreedom);
}

function inBlocks<Item>(items: readonly Item[], block: number, windowOf: (item: Item) => number): Item[][] {
  return [...groupBy(items, (item) => Math.floor(windowOf(item) / block)).values()];
}

/** A shift seldom comes at midnight. The window that it falls in lies between the two levels, and is no scatter. */
function withoutTransitions(stretches: readonly Point[][]): Point[][] {
  const transitions = new Set<Point>();
  for (const [index, after] of stretches.slice(1).entries()) {
    const before = itemAt(stretches, index);
    const from = levelOf(before).mean;
    const to = levelOf(after).mean;
    const progress = ({ n, sum }: Point) => (sum / n - from) / (to - from);
    const last = itemAt(before, before.length - 1);
    const first = itemAt(after, 0);
    if (Math.max(progress(last), 1 - progress(first)) < 0.1) continue;
    transitions.add(progress(last) > 1 - progress(first) ? last : first);
  }
  return stretches
    .map((points) => points.filter((point) => !transitions.has(point)))
    .filter(({ length }) => length > 0);
}

/** The points, less a level for each stretch and one for each phase. `squares` holds what independent records would give. */
function residualsOf(stretches: readonly Point[][], period: number): Point[] {
  const fitted = stretches.map((points) => {
    const { variance } = levelOf(points);
    return points.map(({ window, n, sum }) => ({ window, n, sum, squares: n * variance }));
  });
  const all = fitted.flat();
  for (let round = 0; round < FITTING_ROUNDS; round++) {
    for (const points of fitted) {
      const { mean } = levelOf(points);
      for (const point of points) point.sum -= point.n * mean;
    }
    const { n, sum } = totalsByPhase(all, period);
    for (const point of all) {
      const phase = phaseOf(point, period);
      point.sum -= (point.n * itemAt(sum, phase)) / itemAt(n, phase);
    }
  }
  return all;
}
