import { DecGuardError } from "@decguard/contracts";
import { optionName } from "@decguard/contracts/internal";
import { mergeEvidence, otherReadingRule } from "@decguard/production/internal";
import { judgingContract } from "../documents/envelope.js";
import type { ProductionReport } from "../documents/production.js";
import type { MergeContext, Parts } from "../rejudging.js";
import { judgeProduction } from "./judge.js";
import { productionUnder } from "./rejudge.js";

/** The report that one check of all the parts' records would have given. */
export async function mergePartials(parts: Parts<ProductionReport>, context: MergeContext): Promise<ProductionReport> {
  const { loaded, stamp } = context;
  const [first] = parts;
  for (const { name, evidence } of parts) {
    const other = otherReadingRule(evidence.production, first.evidence.production);
    if (other === undefined) continue;
    const advice = "count every part with the same contract";
    throw new DecGuardError("report", `${name} was counted under ${other} as ${first.name} was; ${advice}`);
  }
  const { hash } = judgingContract(first.evidence.contract);
  const foreign = parts.find(({ evidence }) => judgingContract(evidence.contract).hash !== hash);
  if (foreign && !loaded) {
    throw new DecGuardError(
      "report",
      `${foreign.name} and ${first.name} are from different contracts; choose one with ${optionName("contract")}`,
    );
  }
  const sum = { ...first.evidence, ...mergeEvidence(parts), ...stamp, partial: false };
  const evidence = loaded ? productionUnder(sum, loaded, first.name) : sum;
  const baseline = await context.readBaseline({ ...evidence, decision: evidence.contract });
  return judgeProduction({ ...evidence, baseline });
}
