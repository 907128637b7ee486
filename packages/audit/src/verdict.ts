import type { Finding } from "./finding.js";
import { NOT_RUN } from "./without-model.js";

export type FindingStatus = "pass" | "warn" | "fail" | "skipped";

export function judgeFinding({ check, flag, blocking }: Finding, require: readonly string[]): FindingStatus {
  if (flag === "OK") return "pass";
  if (flag === "NOT_APPLICABLE") return require.includes(check) ? "fail" : "skipped";
  if (flag === "UNCERTAIN") return "warn";
  if (flag === NOT_RUN && require.includes(check)) return "fail";
  return blocking || flag === "CHECK_ERROR" ? "fail" : "warn";
}

export interface AuditVerdict {
  status: "pass" | "warn" | "fail";
  /** 1 when the model failed a check, and 2 when the audit is `incomplete`. */
  exitCode: 0 | 1 | 2;
  /** Findings by status. */
  counts: Record<FindingStatus, number>;
  /** Required checks that have no finding. Each fails the audit. */
  missing: string[];
  /** Why the audit cannot vouch for the model: a check broke, or nothing was checked. */
  incomplete: string | null;
}

export function judgeFindings(findings: readonly Finding[], require: readonly string[]): AuditVerdict {
  const counts = { pass: 0, warn: 0, fail: 0, skipped: 0 };
  for (const finding of findings) counts[judgeFinding(finding, require)]++;
  const missing = require.filter((name) => !findings.some(({ check }) => check === name));
  const incomplete = whyIncomplete(findings);
  const evidence = { counts, missing, incomplete };
  if (incomplete !== null) return { status: "fail", exitCode: 2, ...evidence };
  if (counts.fail + missing.length > 0) return { status: "fail", exitCode: 1, ...evidence };
  return { status: counts.warn > 0 ? "warn" : "pass", exitCode: 0, ...evidence };
}

function whyIncomplete(findings: readonly Finding[]): string | null {
  const broken = findings.filter(({ flag }) => flag === "CHECK_ERROR").map(({ check }) => check);
  if (broken.length > 0) return `${[...new Set(broken)].join(", ")} could not be run`;
  if (findings.length === 0) return "nothing was checked: no check was selected";
  const allSkipped = findings.every(({ flag }) => flag === "NOT_APPLICABLE");
  return allSkipped ? "nothing was checked: every check was skipped" : null;
}
