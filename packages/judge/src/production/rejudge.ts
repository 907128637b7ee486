import type { LoadedContract } from "@decguard/contracts/internal";
import { requireCountedUnder, requireReadUnder } from "@decguard/production/internal";
import { judgedBy } from "../documents/envelope.js";
import type { ProductionEvidence, ProductionReport } from "../documents/production.js";
import type { Part, RejudgeContext } from "../rejudging.js";
import { judgeProduction, productionSettings } from "./judge.js";

export function rejudgeProduction(
  { evidence, name }: Part<ProductionReport>,
  loaded: LoadedContract,
  { stamp }: RejudgeContext,
) {
  return judgeProduction({ ...productionUnder(evidence, loaded, name), decguard_version: stamp.decguard_version });
}

/** The same tallies under another contract's gates. */
export function productionUnder(
  evidence: ProductionEvidence,
  loaded: LoadedContract,
  name: string,
): ProductionEvidence {
  requireCountedUnder(evidence.tallies.settings, { ...loaded.contract, decision: loaded.decision }, name);
  requireReadUnder(evidence, loaded.contract.production, name);
  return { ...evidence, ...productionSettings(loaded), contract: judgedBy(evidence.contract, loaded) };
}
