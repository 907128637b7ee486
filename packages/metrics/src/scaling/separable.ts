import { numberAt } from "../lists.js";
import type { Logits } from "./fit.js";

/**
 * Whether some scaling puts no wrong label ahead of a right one, though it may leave ties. Making that scaling sharper
 * then never costs any likelihood, so no temperature is best, and a fit ends wherever its search gave up.
 */
export function isSeparable(cases: readonly Logits[], hasBias: boolean): boolean {
  if (!hasBias) return cases.every(({ logits, truth }) => numberAt(logits, truth) >= Math.max(...logits));

  // A bias can put the cut between two labels at any log-odds.
  let lowestOfFirst = Infinity;
  let highestOfSecond = -Infinity;
  for (const { logits, truth } of cases) {
    const logOdds = numberAt(logits, 0) - numberAt(logits, 1);
    if (truth === 0) lowestOfFirst = Math.min(lowestOfFirst, logOdds);
    else highestOfSecond = Math.max(highestOfSecond, logOdds);
  }
  return lowestOfFirst >= highestOfSecond;
}
