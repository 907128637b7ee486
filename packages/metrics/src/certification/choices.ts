import { certifyCascade, type Outcomes } from "./cascade.js";
import { candidateCuts, requireShares, testCuts } from "./search.js";
import type { CertifyOptions } from "./threshold.js";

/**
 * Certifies each model alone and each cascade of two, under one guarantee: the chance that any of them misses the
 * target is within the risk, so it holds for whichever is picked afterwards. The models share one half of the risk
 * evenly and the cascades the other, so that the many cascades of a long list do not crowd out the models.
 */
export function certifyChoices(
  models: readonly Outcomes[],
  cascades: readonly (readonly [first: Outcomes, second: Outcomes])[],
  { maxError, confidenceLevel }: CertifyOptions,
) {
  requireShares({ maxError, confidenceLevel });
  const risk = 1 - confidenceLevel;
  const forAllModels = cascades.length > 0 ? risk / 2 : risk;
  const riskOfModel = forAllModels / models.length;
  const riskOfCascade = (risk - forAllModels) / cascades.length;
  return {
    riskOfModel,
    /** The lowest certified cut of each, or null. */
    models: models.map((outcomes) => {
      const cuts = candidateCuts(outcomes.filter((outcome) => outcome !== undefined));
      return testCuts(cuts, maxError, riskOfModel, { carryOn: true }).findLast(({ certified }) => certified) ?? null;
    }),
    cascades: cascades.map(([first, second]) => certifyCascade(first, second, maxError, riskOfCascade)),
  };
}
