import { counted, whole } from "@decguard/metrics/internal/figures";
import type { AuditEvidence, AuditReport } from "./documents/audit.js";
import type { Check } from "./documents/check.js";
import { envelope } from "./documents/envelope.js";
import { standardsOf } from "./gates/basis.js";
import { findingChecks } from "./gates/findings.js";

export function judgeAudit(evidence: AuditEvidence): AuditReport {
  const { audit_version, task, task_inferred, labels, dataset, audit, evaluation, findings } = evidence;
  const { reference, model_card, other_outputs, model } = evidence;
  const { checks, incomplete } = findingChecks(findings, evidence, standardsOf(evaluation ?? {}, "row"));
  return {
    audit_version,
    ...envelope(evidence, [...checks, ...agreementCheck(evidence)], { incomplete }),
    task,
    task_inferred,
    labels,
    dataset,
    ...(reference && { reference }),
    ...(model_card && { model_card }),
    ...(other_outputs && { other_outputs }),
    ...(model && { model }),
    audit,
    ...(evaluation && { evaluation }),
    findings,
  };
}

/** If the model and the prediction column differ, the findings are about two models, and no one of them has passed. */
function agreementCheck({ model, audit }: AuditEvidence): Check[] {
  if (!model?.agreement) return [];
  const { compared, differing, first } = model.agreement;
  const check = { gate: "prediction_agreement", level: "warning" } as const;
  const rows = `${counted(compared, "row")} that it was asked`;
  if (differing === 0) {
    return [{ ...check, status: "pass", message: `The model agrees with ${audit.prediction} in all ${rows}.` }];
  }
  const found = `The model differs from ${audit.prediction} in ${whole(differing)} of the ${rows}, such as ${first}`;
  const meaning = "the checks that change rows judge the model, and all others the column";
  return [{ ...check, status: "warn", message: `${found}; ${meaning}.` }];
}
