import { sumOf } from "../lists.js";
import { around, type Interval } from "./interval.js";
import { normalExcess, tailOf, zCritical } from "./quantiles.js";
import { wilsonInterval } from "./rates.js";
import { reachWithin } from "./reach.js";

/** A gap of this many standard deviations is not noise. */
const CLEAR_GAP = 3;

/** A bin that holds a case. All its figures are sums over its cases. */
export interface BinTotals {
  count: number;
  correct: number;
  confidence: number;
  /** The variance of `correct` if the model is calibrated. */
  variance: number;
}

export interface EceSample {
  n: number;
  ece: number;
  bins: readonly BinTotals[];
  /** Σ (correct − confidence)² over the cases. */
  squaredGaps: number;
}

/**
 * ECE is the mean of ±(correct − confidence), signed as each bin's gap is. Noise flips those signs and so only ever
 * adds to it, which the two ends of the interval have to treat differently.
 */
export function eceInterval(sample: EceSample, confidenceLevel: number): Interval {
  const below = sample.ece - lowestEce(sample, confidenceLevel);
  return around(sample.ece, below, reachAbove(sample, confidenceLevel), [0, 1]);
}

/**
 * The higher of two bounds. One takes off the most that noise can have added. The other rests on the gap over all cases,
 * which ECE is never below and noise does not inflate. It is the tight one when a model errs to one side.
 */
function lowestEce(sample: EceSample, confidenceLevel: number): number {
  const { n, ece, bins } = sample;
  const tail = tailOf(confidenceLevel);
  const lowest = (mean: number, risk: number) =>
    mean - reachWithin(1 + mean, { n, variance: varianceAbout(mean, sample) }, risk);
  const unclear = bins.filter((bin) => Math.abs(gapOf(bin)) < CLEAR_GAP * Math.sqrt(bin.variance));
  const mostNoise = sumOf(unclear.map((bin) => noiseIn(0, bin))) / n;
  const overallGap = Math.abs(sumOf(bins.map(gapOf))) / n;
  // A calibrated model can seem to err to either side, so each side gets half of the risk.
  const errsToOneSide = lowest(overallGap, tail / 2) > 0;
  return Math.max(lowest(ece, tail) - mostNoise, errsToOneSide ? lowest(overallGap, tail) : 0);
}

/**
 * Each bin's gap can grow as far as Wilson's interval of its accuracy allows, and these reaches add as squares. The
 * noise that the estimate would hold even with gaps so large is taken off again.
 */
function reachAbove(sample: EceSample, confidenceLevel: number): number {
  const { n, ece } = sample;
  const z = zCritical(confidenceLevel);
  const bins = sample.bins.map((bin) => ({ ...bin, growth: growthOf(bin, confidenceLevel) }));
  const variance = n * varianceAbout(ece, sample);
  // The rest of the variance comes from which bins the cases fell in.
  const withinBins = sumOf(bins.map(({ count, correct }) => correct * (1 - correct / count)));
  const betweenBins = Math.max(0, variance - withinBins);
  // The kind of case that the sample missed may belong to a bin that is empty.
  const unseen = ((n * z * z) / (n + z * z)) * (1 - ece);
  const squares = bins.map(({ growth }) => growth ** 2);
  const beyondBins = Math.max(0, unseen ** 2 - Math.max(...squares));
  // Wilson's reach is short on a bin's thin side, but a sum over many such bins is normal.
  const reach = Math.sqrt(Math.max(sumOf(squares) + z * z * betweenBins + beyondBins, z * z * variance));
  if (reach === 0) return 0;
  const leastNoise = sumOf(bins.map((bin) => noiseIn(Math.abs(gapOf(bin)) + bin.growth ** 2 / reach, bin)));
  return Math.max(reach - leastNoise, unseen) / n;
}

function gapOf({ correct, confidence }: BinTotals): number {
  return correct - confidence;
}

/** How much larger than it was seen a bin's gap can be, to either side. */
function growthOf(bin: BinTotals, confidenceLevel: number): number {
  const [low, high] = wilsonInterval(bin.correct, bin.count, confidenceLevel) ?? [0, 1];
  return Math.max(high * bin.count - bin.confidence, bin.confidence - low * bin.count) - Math.abs(gapOf(bin));
}

/** What noise adds on average to the size of a bin's gap, if its true size is `gap`. */
function noiseIn(gap: number, { variance }: BinTotals): number {
  const deviation = Math.sqrt(variance);
  return deviation === 0 ? 0 : 2 * deviation * normalExcess(gap / deviation);
}

/** The variance of one case's gap, signed so as to have this mean. Squares do not see the sign. */
function varianceAbout(mean: number, { n, squaredGaps }: EceSample): number {
  return Math.max(0, squaredGaps / n - mean * mean);
}
