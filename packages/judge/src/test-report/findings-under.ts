import { entryOf, type Finding, isStandardAmong, NOT_RUN, withBlocking } from "@decguard/audit/internal";
import {
  type AuditSettings,
  canonicalJson,
  defaultAuditThreshold,
  forBackend,
  type LoadedContract,
  selectionFields,
  settingsFor,
} from "@decguard/contracts/internal";
import type { FirstAudit, TestEvidence } from "../documents/test-report.js";
import { originOf } from "../origin/record.js";
import type { RejudgeContext } from "../rejudging.js";
import { backendInContract } from "../runs/backend-name.js";
import { selectsAlike, underSelection } from "../runs/under-selection.js";

/**
 * A finding holds a verdict under the settings that it was made with, so under others the checks run again on the
 * stored answers. What cannot be found again is carried over, always from the run's first audit.
 */
export async function findingsUnder(
  stored: TestEvidence,
  given: LoadedContract,
  context: RejudgeContext,
): Promise<Pick<TestEvidence, "findings" | "first_audit">> {
  if (!stored.findings) return {};
  const loaded = forBackend(given, backendInContract(stored));
  const first = stored.first_audit ?? firstAuditOf(stored, stored.findings);
  const { audit } = loaded.contract;
  const isCutElsewhere =
    !selectsAlike(loaded.decision, first) || Boolean(audit && first.audit && audit.threshold !== first.audit.threshold);
  const changed = loaded.decision.calibration || first.calibration ? "threshold or calibration" : "threshold";
  const recut = (findings: Finding[]) =>
    isCutElsewhere ? findings.map((finding) => inDoubt(finding, `another ${changed}`)) : findings;
  const found = (findings: Finding[]) => {
    const isAsRun = loaded.hash === stored.contract.hash && canonicalJson(findings) === canonicalJson(first.findings);
    return { findings, first_audit: isAsRun ? undefined : first };
  };
  if (!audit) return found(recut(first.findings));

  const hasSameFiles = sameFiles(stored, loaded);
  const isUnchanged = !isCutElsewhere && hasSameFiles && auditInputs(loaded.contract) === auditInputs(first);
  // A test by 0.1.0 stored an audit's own threshold and weight without applying them, so its findings may lack both.
  const usesNeither =
    audit.weight === undefined && audit.threshold === defaultAuditThreshold(loaded.decision, audit.positive);
  if (isUnchanged && usesNeither) return found(first.findings);

  const fresh = await context.audit(loaded, audit, underSelection(stored, loaded.decision).results);
  const names = new Set([...fresh, ...first.findings].map(({ check }) => check));
  return found(
    [...names].flatMap((name) => {
      const { enabled, blocking } = entryOf(audit, name);
      const again = fresh.filter(({ check }) => check === name);
      const earlier = first.findings.filter(({ check }) => check === name);
      const isStandard = isStandardAmong(name, names);
      if (!enabled || earlier.length === 0 || isDerived(again, earlier, isStandard)) return again;
      const kept = earlier.map((finding) => withBlocking(finding, blocking));
      const isAskedAlike = hasSameFiles && (!first.audit || asksAlike(name, first.audit, audit));
      // A standard check has no new finding only if the contract does not select it, and so asks nothing of it.
      return isAskedAlike || (isStandard && again.length === 0) ? recut(kept) : underOtherSettings(kept, again);
    }),
  );
}

function firstAuditOf({ contract, audit, evaluation, policy }: TestEvidence, findings: Finding[]): FirstAudit {
  return { findings, ...selectionFields(contract), audit, evaluation, policy };
}

/** Whether a check's new findings take the place of its earlier ones. A plugin that skips wipes nothing out. */
function isDerived(again: Finding[], earlier: Finding[], isStandard: boolean): boolean {
  if (again.length === 0 || again.some(({ flag }) => flag === NOT_RUN)) return false;
  const skips = ({ flag }: Finding) => flag === "NOT_APPLICABLE";
  return isStandard || !again.every(skips) || earlier.every(skips);
}

/** Whether a check is given the same context and settings. Taking a `blocking` away hides what the check itself says. */
function asksAlike(name: string, before: AuditSettings, now: AuditSettings): boolean {
  const given = (audit: AuditSettings) =>
    canonicalJson([settingsFor("context", "audit", audit), entryOf(audit, name).own]);
  const losesBlocking = entryOf(before, name).blocking !== undefined && entryOf(now, name).blocking === undefined;
  return given(before) === given(now) && !losesBlocking;
}

/** A risk is kept. A check that asks the model also fails as not run, unless its risk fails it already. */
function underOtherSettings(kept: Finding[], again: Finding[]): Finding[] {
  const doubted = (findings: Finding[]) => findings.map((finding) => inDoubt(finding, "other settings"));
  if (!again.some(({ flag }) => flag === NOT_RUN)) return doubted(kept);
  const risks = kept.filter(({ flag }) => !["OK", "NOT_APPLICABLE", "UNCERTAIN", NOT_RUN].includes(flag));
  return [...doubted(risks), ...(risks.some(({ blocking }) => blocking) ? [] : again)];
}

/** A risk stays a risk, but a pass is not known to be one. */
function inDoubt(finding: Finding, under: string): Finding {
  const { flag, detail } = finding;
  if (flag === "NOT_APPLICABLE" || flag === NOT_RUN) return finding;
  return {
    ...finding,
    flag: flag === "OK" ? "UNCERTAIN" : flag,
    detail: `${detail} (found under ${under}; test again to be sure)`,
  };
}

/** Whether the reference and the model card are those of the run, as far as can be told. */
function sameFiles({ origin }: TestEvidence, loaded: LoadedContract): boolean {
  const { files } = originOf(loaded, { backend: undefined, dataset: "code", seed: false, paraphraser: false });
  return Object.entries(files).every(([setting, digest]) => (origin?.files[setting] ?? digest) === digest);
}

/** Every setting that a standard check reads. */
function auditInputs({
  audit,
  evaluation,
  policy,
}: Pick<FirstAudit, "evaluation"> & Partial<Pick<FirstAudit, "audit" | "policy">>): string {
  const { calibration_bins, confidence_level, confidence_threshold } = evaluation;
  return canonicalJson([
    { ...audit, require: [], accepted: [] },
    calibration_bins,
    confidence_level,
    confidence_threshold ?? null,
    policy ?? null,
  ]);
}
