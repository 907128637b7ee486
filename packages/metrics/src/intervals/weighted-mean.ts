import { sumOf } from "../lists.js";
import { around, type Interval } from "./interval.js";
import { zCritical } from "./quantiles.js";

export interface WeightedValue {
  value: number;
  weight: number;
}

export interface WeightedSample {
  /** At least one. */
  values: readonly WeightedValue[];
  /** No value can lie outside it. */
  range: Interval;
  /** Whether the weights were fitted to the known size of what the values stand for. */
  isFitted: boolean;
}

/** Kish's effective size: so many rows of equal weight would say as much, if weights and values were unrelated. */
export function effectiveSize(weights: readonly number[]): number {
  return sumOf(weights) ** 2 / sumOf(weights.map((weight) => weight * weight));
}

/**
 * A weighted mean, and a score interval that is Wilson's for a rate with equal weights.
 *
 * The spread comes from each row's own weight, so errors among light rows cost little. Each end then supposes that a
 * share of all rows, the heavy ones too, lies unseen at that end of the range, and takes the spread that this would
 * give. So a sample that met no confident error still allows for some.
 */
export function weightedMean(sample: WeightedSample, confidenceLevel: number): { value: number; interval: Interval } {
  const { values, range, isFitted } = sample;
  const [lowest, highest] = range;
  const squared = values.map(({ value, weight }) => ({ value, weight: weight * weight }));
  const mean = Math.min(highest, Math.max(lowest, meanOf(values)));
  // Fitted weights take out what chance did to the number of heavy rows. The spread that is left is about their mean.
  const centre = isFitted ? meanOf(squared) : mean;
  const variance = meanOf(squared.map(({ value, weight }) => ({ value: (value - centre) ** 2, weight })));
  const scale = zCritical(confidenceLevel) ** 2 / effectiveSize(values.map(({ weight }) => weight));

  /** Solves (share × room)² = scale × (1 − share) × (variance + share × gap²) for the unseen share. */
  function reachToward(end: number): number {
    const room = Math.abs(end - mean);
    if (room === 0) return 0;
    const gap = end - centre;
    const a = room * room + scale * gap * gap;
    const b = scale * (variance - gap * gap);
    const share = (Math.sqrt(b * b + 4 * a * scale * variance) - b) / (2 * a);
    return share * room;
  }
  return { value: mean, interval: around(mean, reachToward(lowest), reachToward(highest), range) };
}

function meanOf(values: readonly WeightedValue[]): number {
  return sumOf(values.map(({ value, weight }) => weight * value)) / sumOf(values.map(({ weight }) => weight));
}
