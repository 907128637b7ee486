import { mcnemarP } from "./intervals/binomial.js";
import { pairedRateInterval } from "./intervals/rates.js";
import { numberAt } from "./lists.js";

/** Two models by their positions, and the number of cases that only the one or only the other got right. */
export interface Duel {
  first: number;
  second: number;
  onlyFirst: number;
  onlySecond: number;
}

export interface Standing {
  /** The corrected p-value of the difference from the best. Null for the best itself. */
  pValue: number | null;
  /** How far the model's true accuracy may lie below that of the truly best model, whichever that is. */
  mayBeWorseBy: number;
}

/**
 * How each model stands to the one at `best`, given a duel for every pair on the same `n` cases. The best was picked
 * from these cases, and any pair could have become a comparison with it. So both figures allow for all pairs: the
 * p-values by Holm's method, and the bounds, which hold for all models at once, by Bonferroni's.
 */
export function standingsOf(duels: readonly Duel[], best: number, n: number, confidenceLevel: number) {
  const corrected = holm(duels.map(({ onlyFirst, onlySecond }) => mcnemarP(onlyFirst, onlySecond)));
  const levelOfEach = 1 - (1 - confidenceLevel) / duels.length;

  return (model: number): Standing => {
    let pValue: number | null = null;
    let mayBeWorseBy = 0;
    for (const [position, { first, second, onlyFirst, onlySecond }] of duels.entries()) {
      if (model !== first && model !== second) continue;
      const [rival, behind, ahead] = model === first ? [second, onlySecond, onlyFirst] : [first, onlyFirst, onlySecond];
      if (rival === best) pValue = numberAt(corrected, position);
      const [, rivalsLead = 1] = pairedRateInterval(behind, ahead, n, levelOfEach) ?? [];
      mayBeWorseBy = Math.max(mayBeWorseBy, rivalsLead);
    }
    return { pValue, mayBeWorseBy };
  };
}

/** Holm's corrected p-values, in the order given. */
function holm(pValues: readonly number[]): number[] {
  const rising = pValues.toSorted((a, b) => a - b);
  const scaled = rising.map((p, rank) => Math.min(1, p * (rising.length - rank)));
  return pValues.map((p) => Math.max(...scaled.slice(0, rising.indexOf(p) + 1)));
}
