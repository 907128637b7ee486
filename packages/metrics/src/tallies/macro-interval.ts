import { type Bootstrap, bootstrapInterval } from "../intervals/bootstrap.js";
import type { Interval } from "../intervals/interval.js";
import { sumOf } from "../number-at.js";
import { type Cells, margins } from "./cell-metrics.js";

/** A label that is this many times rarer than the average one still counts as one that the sample should have had. */
const RARITY = 10;

/**
 * The bootstrap interval of a macro F1, or of a change in it between `runs`. The metric weighs a rare label like a
 * common one, which resampling cannot make up for: so it counts as resting on the labels' harmonic mean size, and
 * labels that the sample may have missed by chance may turn out anywhere in the range.
 */
export function macroInterval(runs: readonly Cells[], bootstrap: Bootstrap, confidenceLevel: number): Interval | null {
  const n = sumOf(bootstrap.counts);
  let effectiveSize = n;
  let missed = 0;
  for (const run of runs) {
    const sizes = margins(run, bootstrap.counts)
      .map(({ support, chosen }) => (support + chosen) / 2)
      .filter((size) => size > 0);
    effectiveSize = Math.min(effectiveSize, sizes.length ** 2 / sizes.reduce((sum, size) => sum + 1 / size, 0));
    missed = Math.max(missed, (1 - sizes.length / run.labels) * Math.exp(-n / (RARITY * run.labels)));
  }
  const interval = bootstrapInterval({ ...bootstrap, span: 1, effectiveSize }, confidenceLevel);
  if (!interval) return null;
  const [low, high] = interval;
  const [min, max] = bootstrap.range;
  return [low - missed * (low - min), high + missed * (max - high)];
}
