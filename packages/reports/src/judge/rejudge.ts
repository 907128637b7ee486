import { canonicalJson, type LoadedContract } from "@decguard/contracts/internal";
import type { DiffReport } from "../documents/diff.js";
import type { ProductionReport } from "../documents/production.js";
import type { TestReport } from "../documents/test-report.js";
import type { Part, RejudgeContext } from "../kind.js";
import { diffUnder, judgeDiff } from "./diff.js";
import { judgeProduction, productionUnder } from "./production.js";
import { judgeTest, testUnder } from "./test.js";

// A document that is judged by another contract keeps the time of its run, and names the release that judged it.

export async function rejudgeTest({ evidence }: Part<TestReport>, loaded: LoadedContract, context: RejudgeContext) {
  return judgeTest({
    ...testUnder(evidence, loaded),
    findings: await findingsUnder(evidence, loaded, context),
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

/**
 * A finding holds a verdict under the limits that it was made with, so under other limits the checks run again on the
 * stored answers. The findings of checks that cannot run again, such as those given in code, stand.
 */
async function findingsUnder(report: TestReport, loaded: LoadedContract, context: RejudgeContext) {
  const { findings } = report;
  const { audit } = loaded.contract;
  if (!audit || !findings || auditInputs(loaded.contract) === auditInputs(report)) return findings;
  const fresh = await context.audit(loaded, audit, report.results);
  const stands = (name: string) => !fresh.some(({ check }) => check === name) && audit.checks[name]?.enabled !== false;
  return [...fresh, ...findings.filter(({ check }) => stands(check))];
}

/** Every setting that a standard check reads. */
function auditInputs({
  audit,
  evaluation,
  policy,
}: Pick<LoadedContract["contract"], "evaluation"> & Partial<Pick<TestReport, "audit" | "policy">>): string {
  const { calibration_bins, confidence_level, confidence_threshold } = evaluation;
  return canonicalJson([
    { ...audit, require: [] },
    calibration_bins,
    confidence_level,
    confidence_threshold ?? null,
    policy ?? null,
  ]);
}
