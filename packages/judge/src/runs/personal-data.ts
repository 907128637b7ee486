import type { Finding } from "@decguard/audit/internal";
import type { Verdict } from "../documents/envelope.js";

/** A document holds an audit's own findings, or says what the audit of its source found, or has neither. */
interface Audited extends Verdict {
  findings?: readonly Finding[];
  personal_data?: boolean;
}

/** Whether an audit found personal data in what the document was made from. Views then mask it. */
export function holdsPersonalData({ personal_data, findings = [] }: Audited): boolean {
  return personal_data ?? findings.some(({ flag }) => flag === "PII_LEAKAGE_RISK");
}
