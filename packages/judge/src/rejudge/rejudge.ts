import type { LoadedContract } from "@decguard/contracts/internal";
import { diffUnder, judgeDiff } from "../diff/diff-runs.js";
import type { DiffReport } from "../documents/diff.js";
import type { ProductionReport } from "../documents/production.js";
import type { TestReport } from "../documents/test-report.js";
import type { Part, RejudgeContext } from "../parts.js";
import { judgeProduction, productionUnder } from "../production/judge.js";
import { findingsUnder } from "../test-report/findings-under.js";
import { judgeTest } from "../test-report/judge.js";
import { testUnder } from "../test-report/rejudge.js";

// A document that is judged by another contract keeps the time of its run, and names the release that judged it.

export async function rejudgeTest({ evidence }: Part<TestReport>, loaded: LoadedContract, context: RejudgeContext) {
  return judgeTest({
    ...testUnder(evidence, loaded),
    ...(await findingsUnder(evidence, loaded, context)),
    decguard_version: context.stamp.decguard_version,
  });
}

export function rejudgeProduction(
  { evidence, name }: Part<ProductionReport>,
  loaded: LoadedContract,
  { stamp }: RejudgeContext,
) {
  return judgeProduction({ ...productionUnder(evidence, loaded, name), decguard_version: stamp.decguard_version });
}

export function rejudgeDiff({ evidence }: Part<DiffReport>, loaded: LoadedContract, { stamp }: RejudgeContext) {
  return judgeDiff({ ...diffUnder(evidence, loaded), decguard_version: stamp.decguard_version });
}
