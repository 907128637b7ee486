import { auditBeyond } from "@decguard/audit/internal";
import type { Capabilities } from "@decguard/backends";
import { DecGuardError } from "@decguard/contracts";
import {
  below,
  formatIssue,
  gatesBeyond,
  type LoadedContract,
  limitsBeyond,
  type Properties,
  routesBeyond,
  thresholdsBeyond,
} from "@decguard/contracts/internal";
import { applicable, rulesOf } from "@decguard/fuzz/internal";

const BACKEND = "the backend";

/** What a command is going to hold the backend to. */
interface Judged {
  /** The golden gates, the policy and the audit. */
  golden: boolean;
  regression?: boolean;
  properties: Properties;
}

/** Throws with every part of the contract that needs more of an answer than the backend gives. */
export function requireEnoughAnswers(
  { contract, decision, path }: LoadedContract,
  backend: Capabilities,
  judged: Judged,
): void {
  const issues = thresholdsBeyond(decision, judged.golden ? contract.audit : null, backend, BACKEND);
  if (judged.golden) {
    issues.push(...gatesBeyond(contract, "test", backend, BACKEND), ...routesBeyond(contract.policy, backend, BACKEND));
    if (contract.audit) issues.push(...below(["audit"], auditBeyond(contract.audit, backend, BACKEND)));
  }
  if (judged.regression) issues.push(...gatesBeyond(contract, "diff", backend, BACKEND));
  const { toRun } = applicable(rulesOf(judged.properties, contract.fuzz, decision), backend);
  for (const { property, settings } of toRun) {
    issues.push(...below(["properties", property], limitsBeyond(settings, backend, BACKEND)));
  }
  if (issues.length === 0) return;
  const reason = `${path ?? "the contract"} asks for more than this backend's answers hold; take these out, or use another backend`;
  throw new DecGuardError("contract", [reason, ...issues.map(formatIssue)].join("\n  "));
}
