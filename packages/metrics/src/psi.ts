import { bootstrapInterval } from "./intervals/bootstrap.js";
import type { Interval } from "./intervals/interval.js";
import { numberAt, sumOf } from "./lists.js";
import type { Spread } from "./tallies/spread.js";
import type { ValueCounts } from "./tallies/value-counts.js";

/** The population stability index of today's values against a baseline's. */
export interface Stability {
  psi: number;
  /** The index that two samples of these sizes from one population give on average. */
  floor: number;
  /** An index that such samples hardly ever exceed. */
  mostByChance: number;
  interval: Interval | null;
  /** There were too many distinct values to keep the bins apart, so the true index may be higher. */
  isLowerBound: boolean;
}

interface Bin {
  now: number;
  past: number;
}

/** One value, or all those in one bucket. */
interface Values extends Bin {
  lowest: number;
  highest: number;
}

/** An empty bin would make the index infinite, so a share counts as at least this, as is the custom. */
const LEAST_SHARE = 1e-4;
const MOST_PSI = -2 * Math.log(LEAST_SHARE);
const DECILES = 10;

const shareOf = (count: number, total: number) => Math.max(LEAST_SHARE, count / total);
const termOf = (a: number, b: number) => (a - b) * Math.log(a / b);

/** Missing values are one bin, each text is one, and numbers are cut at the baseline's deciles. Null with no value. */
export function stabilityOf(now: Spread, past: Spread, confidenceLevel: number): Stability | null {
  const numbers = sideBySide(now.numbers, past.numbers);
  const missing = { now: now.missing, past: past.missing };
  const bins = [missing, ...sideBySide(now.texts, past.texts), ...inDeciles(numbers)].filter(
    (bin) => bin.now + bin.past > 0,
  );
  const counts = [...bins.map((bin) => bin.now), ...bins.map((bin) => bin.past)];
  const statistic = (all: readonly number[]) => psiOf(all.slice(0, bins.length), all.slice(bins.length));
  const psi = statistic(counts);
  if (psi === null) return null;
  const sizes = [now.n, past.n];
  const pooled = bins.map((bin) => (bin.now + bin.past) / sumOf(sizes));
  const effectiveSize = Math.min(...sizes);
  const floor = sumOf(pooled.flatMap((share) => sizes.map((size) => chanceTerm(share, size))));
  return {
    psi,
    floor,
    mostByChance: mostByChance(floor, pooled, effectiveSize),
    // The resampling costs far more than the rest, and an audit needs it only for the few features that have moved.
    get interval() {
      return bootstrapInterval({ counts, statistic, range: [0, MOST_PSI], span: 1, effectiveSize }, confidenceLevel);
    },
    isLowerBound: now.texts.droppedBits + past.texts.droppedBits > 0 || hidesDeciles(numbers),
  };
}

/** Σ (a − b) ln(a ÷ b) over the shares that two lists of counts have in each bin. */
function psiOf(now: readonly number[], past: readonly number[]): number | null {
  const nowTotal = sumOf(now);
  const pastTotal = sumOf(past);
  if (nowTotal === 0 || pastTotal === 0) return null;
  return sumOf(now.map((count, bin) => termOf(shareOf(count, nowTotal), shareOf(numberAt(past, bin), pastTotal))));
}

/** The counts of each value that either side has, in rising order. */
function sideBySide(now: ValueCounts, past: ValueCounts): Values[] {
  const dropped = Math.max(now.droppedBits, past.droppedBits);
  const today = now.coarsened(dropped);
  const before = past.coarsened(dropped);
  const keys = [...new Set([...today.keys(), ...before.keys()])].sort((a, b) => a - b);
  return keys.map((key) => {
    const sides = [today.get(key) ?? [], before.get(key) ?? []].flat();
    return {
      now: today.get(key)?.count ?? 0,
      past: before.get(key)?.count ?? 0,
      lowest: Math.min(...sides.map(({ lowest }) => lowest)),
      highest: Math.max(...sides.map(({ highest }) => highest)),
    };
  });
}

const pastCount = (values: readonly Values[]) => sumOf(values.map(({ past }) => past));

/** Whether unequal values that fill two of the baseline's deciles have ended up in one bucket. */
function hidesDeciles(values: readonly Values[]): boolean {
  const total = pastCount(values);
  return values.some(({ past, lowest, highest }) => lowest < highest && past > 0 && past * DECILES >= 2 * total);
}

/** The baseline's nine deciles. Each is interpolated between the two nearest values, as NumPy and R do by default. */
function decilesOf(values: readonly Values[]): number[] {
  const last = pastCount(values) - 1;
  if (last < 0) return [];
  function valueAt(rank: number): number {
    let below = 0;
    for (const { past, lowest } of values) {
      below += past;
      if (below > rank) return lowest;
    }
    throw new RangeError(`the baseline has no value of rank ${rank}`);
  }
  return Array.from({ length: DECILES - 1 }, (_, index) => {
    const rank = (last * (index + 1)) / DECILES;
    const lower = valueAt(Math.floor(rank));
    return lower + (rank % 1) * (valueAt(Math.ceil(rank)) - lower);
  });
}

/**
 * The repeated values that are bins of their own. Where one value takes up several deciles, or there are fewer values
 * than deciles, a move from it to a lower value would otherwise go unseen.
 */
function tiesAmong(values: readonly Values[]): number[] {
  const inBaseline = values.filter(({ past }) => past > 0);
  const fewestRows = pastCount(values) / (inBaseline.length <= DECILES ? DECILES : 4);
  return inBaseline.filter(({ past }) => past > 1 && past >= fewestRows).map(({ lowest }) => lowest);
}

/** Joins values into bins that each end with one of the baseline's deciles. */
function inDeciles(values: readonly Values[]): Bin[] {
  const ties = tiesAmong(values);
  const upperEdges = [...decilesOf(values), ...ties];
  const bins = new Map<number, Bin>();
  for (const { now, past, lowest } of values) {
    const place = upperEdges.filter((edge) => lowest > edge).length + ties.filter((tie) => lowest >= tie).length;
    const bin = bins.get(place) ?? { now: 0, past: 0 };
    bins.set(place, { now: bin.now + now, past: bin.past + past });
  }
  return [...bins.values()];
}

const NEGLIGIBLE_CHANCE = 1e-4;

/**
 * By chance the index is spread like χ², whose 99.9th percentile is about 2 + 9 ÷ df times its mean, or less. In a
 * small sample a bin may also be empty, which adds far more.
 */
function mostByChance(floor: number, shares: readonly number[], smallerSize: number): number {
  const mayBeEmpty = shares.filter((share) => (1 - share) ** smallerSize > NEGLIGIBLE_CHANCE);
  const emptyBin = termOf(Math.max(LEAST_SHARE, ...mayBeEmpty), LEAST_SHARE);
  return floor * (2 + 9 / Math.max(1, shares.length - 1)) + emptyBin;
}

/** From this many expected rows on, a bin is as good as never empty. */
const MANY_EXPECTED = 30;

/** What one side adds to a bin's term by chance: the covariance of its share and that share's logarithm. */
function chanceTerm(share: number, size: number): number {
  if (share > 0.5 || (share * size >= MANY_EXPECTED && share > LEAST_SHARE)) return (1 - share) / size;
  if (share * size >= MANY_EXPECTED) return 0;
  let chance = (1 - share) ** size;
  let meanShare = 0;
  let meanLog = 0;
  let meanProduct = 0;
  for (let count = 0; count <= Math.min(size, 4 * MANY_EXPECTED); count++) {
    const seen = shareOf(count, size);
    meanShare += chance * seen;
    meanLog += chance * Math.log(seen);
    meanProduct += chance * seen * Math.log(seen);
    chance *= ((size - count) / (count + 1)) * (share / (1 - share));
  }
  return Math.max(0, meanProduct - meanShare * meanLog);
}
