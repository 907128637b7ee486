import { coinDivergence } from "../distances.js";
import { logBeta } from "./beta.js";
import { bisect } from "./bisect.js";
import type { Interval } from "./interval.js";

// Bounds on what all the rows of a run would give, from some that were drawn at random and without replacement. None is
// an approximation, so each keeps its risk on few rows and at the tiny risks that many looks and gates leave to it.

/** How the rows of a tally were drawn, and how sure a bound must be. */
export interface Draw {
  /** The rows that were drawn, whatever they lack. */
  asked: number;
  /** The rows that there are. */
  total: number;
  /** The highest chance that the full run lies outside the bounds, on either side. */
  risk: number;
}

/** The same draw for one of `count` bounds that must all hold. */
export function sharedAmong(count: number, draw: Draw): Draw {
  return { ...draw, risk: draw.risk / count };
}

/** Exact (hypergeometric) bounds on how many of all the rows are of a kind, when `seen` of those asked are. */
export function countBounds(seen: number, draw: Draw): Interval {
  const { asked, total } = draw;
  if (![seen, asked, total].every(Number.isInteger) || seen < 0 || seen > asked || asked > total) {
    throw new RangeError(`${seen} of ${asked} rows out of ${total} is not a draw`);
  }
  if (asked === 0) return [0, total];
  const oneSide = sharedAmong(2, draw);
  return [total - highestCount(asked - seen, oneSide), highestCount(seen, oneSide)];
}

/** The largest count among all the rows under which so few are seen with more than the risk. */
function highestCount(seen: number, draw: Draw): number {
  const { asked, total, risk } = draw;
  let plausible = Math.floor((seen * total) / asked);
  let tooHigh = total - (asked - seen) + 1;
  while (tooHigh - plausible > 1) {
    const count = Math.floor((plausible + tooHigh) / 2);
    if (chanceOfAtMost(seen, count, draw) > risk) plausible = count;
    else tooHigh = count;
  }
  return plausible;
}

/** The lower tail of the hypergeometric distribution. `seen` is below the mean, so the terms soon fall to nothing. */
function chanceOfAtMost(seen: number, count: number, { asked, total }: Draw): number {
  const others = total - count;
  let term = Math.exp(logChoose(count, seen) + logChoose(others, asked - seen) - logChoose(total, asked));
  let sum = 0;
  for (let k = seen; term > sum * Number.EPSILON; k--) {
    sum += term;
    term *= (k * (others - asked + k)) / ((count - k + 1) * (asked - k + 1));
  }
  return sum;
}

function logChoose(n: number, k: number): number {
  return -Math.log(n + 1) - logBeta(k + 1, n - k + 1);
}

/** Rows of two kinds. A row can also be of neither, as an unlabelled one is neither right nor wrong. */
export interface Split {
  hits: number;
  misses: number;
}

/**
 * The counts with the lowest and with the highest share of hits that the full run may have. Each count is bounded on
 * its own, since how many rows will be of either kind is not known until all are asked.
 */
export function splitBounds({ hits, misses }: Split, draw: Draw): [lowest: Split, highest: Split] {
  const [fewestHits, mostHits] = countBounds(hits, sharedAmong(2, draw));
  const [fewestMisses, mostMisses] = countBounds(misses, sharedAmong(2, draw));
  return [
    { hits: fewestHits, misses: mostMisses },
    { hits: mostHits, misses: fewestMisses },
  ];
}

/** Bounds on the share of hits. F1 is such a share, in which a hit has the weight 2. */
export function shareBounds(split: Split, draw: Draw, hitWeight = 1): Interval {
  const shareOf = ({ hits, misses }: Split) => (hitWeight * hits) / (hitWeight * hits + misses);
  const [lowest, highest] = splitBounds(split, draw);
  return [lowest.hits === 0 ? 0 : shareOf(lowest), highest.misses === 0 ? 1 : shareOf(highest)];
}

/**
 * Bounds on the mean of a value within `range`, from the `n` rows that have it. This is Hoeffding's inequality in its
 * relative-entropy form, which also holds without replacement, however many rows have the value.
 */
export function meanBounds(mean: number, n: number, [min, max]: Interval, { risk }: Draw): Interval {
  const highest = (share: number) => bisect((truth) => n * coinDivergence(share, truth) > Math.log(2 / risk), share, 1);
  const width = max - min;
  const share = Math.min(1, Math.max(0, (mean - min) / width));
  return [max - width * highest(1 - share), min + width * highest(share)];
}
