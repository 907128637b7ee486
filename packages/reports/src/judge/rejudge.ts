import { type Finding, isStandard } from "@decguard/audit/internal";
import { canonicalJson, defaultAuditThreshold, type LoadedContract } from "@decguard/contracts/internal";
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
 * A finding holds a verdict under the limits and the threshold that it was made with, so under others the checks run
 * again on the stored answers. The findings of checks that cannot run again, such as those given in code, stand.
 */
async function findingsUnder(report: TestReport, loaded: LoadedContract, context: RejudgeContext) {
  const { findings } = report;
  const { audit } = loaded.contract;
  if (!findings) return undefined;
  const isCutElsewhere =
    loaded.decision.threshold !== report.contract.threshold ||
    (audit && report.audit && audit.threshold !== report.audit.threshold);
  const carryOver = (kept: Finding[]) => (isCutElsewhere ? kept.map(fromOtherThreshold) : kept);
  if (!audit) return carryOver(findings);
  const isUnchanged = !isCutElsewhere && auditInputs(loaded.contract) === auditInputs(report);
  // A test by 0.1.0 stored an audit's own threshold without applying it, so its findings may not be that threshold's.
  if (isUnchanged && audit.threshold === defaultAuditThreshold(loaded.decision, audit.positive)) return findings;

  // A plugin that asks the model can only skip here. That wipes out no risk, nor a pass under the same settings.
  const lasting = findings.filter(({ flag }) => flag !== "NOT_APPLICABLE" && (isUnchanged || flag !== "OK"));
  const lacksModel = ({ check, flag }: Finding) =>
    flag === "NOT_APPLICABLE" && !isStandard(check) && lasting.some((found) => found.check === check);
  const fresh = (await context.audit(loaded, audit, report.results)).filter((finding) => !lacksModel(finding));
  const stands = (name: string) => !fresh.some(({ check }) => check === name) && audit.checks[name]?.enabled !== false;
  return [...fresh, ...carryOver(findings.filter(({ check }) => stands(check)))];
}

const OTHER_THRESHOLD = " (found under another threshold; test again to be sure)";

/** A risk stays a risk, but a pass is no longer known to be one. */
function fromOtherThreshold(finding: Finding): Finding {
  const { flag, detail } = finding;
  if (flag === "NOT_APPLICABLE" || detail.endsWith(OTHER_THRESHOLD)) return finding;
  return { ...finding, flag: flag === "OK" ? "UNCERTAIN" : flag, detail: detail + OTHER_THRESHOLD };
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
