import { itemAt } from "@decguard/contracts/internal";
import { type Interval, tCritical } from "@decguard/metrics/internal";
import type { CheckContext } from "../context/context.js";
import { levelOfEachPair } from "./gap.js";
import { weightedMoments } from "./weights.js";

/** Something that each row has a value of under two models. */
export interface PairedValues {
  before(row: number): number;
  after(row: number): number;
  /** Whether every value is 0 or 1. */
  isRate: boolean;
}

/** One group's mean under both models. A reach is the square of half an interval's width, so reaches add as variances. */
interface PairedMean {
  before: number;
  after: number;
  reach: { before: number; after: number; change: number };
}

/** A higher and a lower group. */
type Pair = readonly [PairedMean, PairedMean];

export interface GapGrowth {
  /** The highest group's mean less the lowest's, under each model. */
  before: number;
  after: number;
  /** Of `after` less `before`. */
  interval: Interval;
}

/**
 * How the gap between two or more groups has changed. A gap is the largest difference of any pair of groups. So it has
 * grown by at least as much as the new widest pair exceeds every old pair, and by at most as much as any new pair
 * exceeds its old self or the old widest. `level` has Bonferroni's correction for the pairs put on it here.
 */
export function gapGrowth(
  context: CheckContext,
  groups: readonly (readonly number[])[],
  values: PairedValues,
  level: number,
): GapGrowth {
  const levelOfPair = levelOfEachPair(groups.length, 1, level);
  const means = groups.map((rows) => pairedMean(context, rows, values, levelOfPair));
  const widest = (side: "before" | "after"): Pair => {
    const descending = means.toSorted((a, b) => b[side] - a[side]);
    return [itemAt(descending, 0), itemAt(descending, means.length - 1)];
  };
  const oldWidest = widest("before");
  const newWidest = widest("after");
  let low = Infinity;
  let high = -Infinity;
  for (const higher of means) {
    for (const lower of means) {
      if (higher === lower) continue;
      const pair: Pair = [higher, lower];
      low = Math.min(low, excess(newWidest, pair)[0]);
      high = Math.max(high, Math.min(excess(pair, pair)[1], excess(pair, oldWidest)[1]));
    }
  }
  const before = oldWidest[0].before - oldWidest[1].before;
  const after = newWidest[0].after - newWidest[1].after;
  return { before, after, interval: [low, high] };
}

/** The interval of one pair's difference under the new model, less another's under the old. */
function excess(now: Pair, then: Pair): Interval {
  const signIn = ([higher, lower]: Pair, group: PairedMean) => Number(group === higher) - Number(group === lower);
  let squares = 0;
  for (const group of new Set([...now, ...then])) {
    const { before, after, change } = group.reach;
    const newSign = signIn(now, group);
    const oldSign = signIn(then, group);
    // A group on both sides has the same rows twice, and so two means that move together.
    const twiceCovariance = before + after - change;
    squares += newSign ** 2 * after + oldSign ** 2 * before - newSign * oldSign * twiceCovariance;
  }
  const value = now[0].after - now[1].after - (then[0].before - then[1].before);
  const reach = Math.sqrt(Math.max(0, squares));
  return [value - reach, value + reach];
}

function pairedMean(context: CheckContext, rows: readonly number[], values: PairedValues, level: number): PairedMean {
  function measured(valueAt: (row: number) => number) {
    const { n, mean, variance } = weightedMoments(context, rows, valueAt);
    if (mean === null) throw new RangeError("a group with no row has no mean");
    // As in Bonett and Price's interval, two more rows keep a rate of 0 or 1 from looking certain.
    const unseen = values.isRate ? 2 / (n + 2) ** 2 : 0;
    return { mean, reach: tCritical(level, Math.max(1, n - 1)) ** 2 * ((variance ?? 0) / n + unseen) };
  }
  const before = measured(values.before);
  const after = measured(values.after);
  const change = measured((row) => values.after(row) - values.before(row));
  return {
    before: before.mean,
    after: after.mean,
    reach: { before: before.reach, after: after.reach, change: change.reach },
  };
}
