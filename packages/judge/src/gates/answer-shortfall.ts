import { auditBeyond } from "@decguard/audit/internal";
import {
  type Answering,
  answerNeededByGate,
  answerShortfall,
  below,
  formatPath,
  type PolicyTable,
  routesBeyond,
  thresholdsBeyond,
} from "@decguard/contracts/internal";
import type { Needs, Use } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import type { TestEvidence } from "../documents/test-report.js";
import { failure } from "./plain-checks.js";

// A contract that is applied to a stored run can ask for more than its answers say. These tell what is missing.

/** Why a gate has no value, if the answers of one of `sources` are the reason. Its keys are what to call them. */
export function gateShortfall(
  gate: string,
  use: Exclude<Use, "audit">,
  sources: Readonly<Record<string, Answering>>,
): string | undefined {
  const needed = answerNeededByGate(gate, use);
  const [shortfall] = Object.entries(sources).flatMap(([name, source]) => answerShortfall(needed, source, name) ?? []);
  return shortfall && `it ${shortfall}`;
}

export function readsRoutes({ setting }: Needs): boolean {
  return setting === "policy" || setting === "accept_route";
}

/** Why the policy routes none of a backend's answers, if that is so. */
export function policyShortfall(policy: PolicyTable | null, backend: Answering): string | undefined {
  const [beyond] = routesBeyond(policy, backend, "the backend");
  return beyond && `${formatPath(beyond.path)} ${beyond.message}`;
}

/** A run must not pass under a policy that cannot be applied to its model, even if no gate reads the routes. */
export function policyChecks(policy: PolicyTable | null, backend: Answering): Check[] {
  const message = policyShortfall(policy, backend);
  return message ? [failure("policy", message)] : [];
}

/** Nor under a threshold that could not select its labels, or an audit that names a check which had to be skipped. */
export function unmetSettingChecks({ contract, audit, backend, mode }: TestEvidence): Check[] {
  const judgedAudit = mode === "fuzz" ? null : audit;
  const issues = [
    ...thresholdsBeyond(contract, judgedAudit, backend, "the backend"),
    ...below(["audit"], judgedAudit ? auditBeyond(judgedAudit, backend, "the backend") : []),
  ];
  return issues.map(({ path, message }) => failure(formatPath(path), `it ${message}`));
}
