import type { AuditEvidence, AuditReport } from "../documents/audit.js";
import { envelope } from "../documents/envelope.js";
import { standardsOf } from "../gates/basis.js";
import { findingChecks } from "../gates/findings.js";

export function judgeAudit(evidence: AuditEvidence): AuditReport {
  const { audit_version, task, task_inferred, labels, dataset, audit, evaluation, findings } = evidence;
  const { reference, model_card, other_outputs } = evidence;
  const { checks, incomplete } = findingChecks(findings, evidence, standardsOf(evaluation ?? {}, "row"));
  return {
    audit_version,
    ...envelope(evidence, checks, { incomplete }),
    task,
    task_inferred,
    labels,
    dataset,
    ...(reference && { reference }),
    ...(model_card && { model_card }),
    ...(other_outputs && { other_outputs }),
    audit,
    ...(evaluation && { evaluation }),
    findings,
  };
}
