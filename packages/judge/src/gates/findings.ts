import { type Finding, judgeFinding, judgeFindings } from "@decguard/audit/internal";
import type { AuditSettings } from "@decguard/contracts/internal";
import { basisSchema, type Check } from "../documents/check.js";
import { underAccepted, unusedAcceptances } from "./accepted.js";
import { restingOn, type Standards } from "./basis.js";
import { failure } from "./plain-checks.js";

/** What a document says of how its findings are judged. */
interface Audited {
  audit?: Pick<AuditSettings, "require" | "accepted"> | null | undefined;
  created_at: string;
}

/** A check for each finding and each required check without one. `incomplete` means exit code 2. */
export function findingChecks(findings: readonly Finding[], { audit, created_at }: Audited, standards: Standards) {
  const { require = [], accepted = [] } = audit ?? {};
  const { missing, incomplete } = judgeFindings(findings, require);
  const checks = findings.map((finding): Check => {
    const { check, flag, detail, blocking } = finding;
    const status = judgeFinding(finding, require);
    const message = flag === "NOT_APPLICABLE" && status === "fail" ? `required, but skipped: ${detail}` : detail;
    const judged: Check = {
      gate: check,
      level: blocking || status === "fail" ? "requirement" : "warning",
      status,
      message,
      ...(flag === "UNCERTAIN" && { uncertain: true }),
    };
    const { data: basis } = basisSchema.safeParse(finding.metadata.basis);
    const reviewed = underAccepted(judged, finding, accepted, created_at);
    return basis ? restingOn(basis, reviewed, standards) : reviewed;
  });
  checks.push(...unusedAcceptances(accepted, findings));
  checks.push(...missing.map((name) => failure(name, "required, but it did not run")));
  if (incomplete !== null && !findings.some(({ flag }) => flag === "CHECK_ERROR"))
    checks.push(failure("audit", incomplete));
  return { checks, incomplete: incomplete !== null };
}
