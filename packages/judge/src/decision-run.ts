import { distributionOf } from "@decguard/backends/internal";
import { Labels } from "@decguard/contracts/internal";
import { routeMatcher } from "@decguard/policy/internal";
import type { RunEvidence, RunReport } from "./documents/decision-run.js";
import { envelope } from "./documents/envelope.js";

/** Routes one answer. Every action is a success: the policy did its job. */
export function judgeRun(evidence: RunEvidence): RunReport {
  const { run_version, contract, probability_tolerance, policy, result } = evidence;
  const { labels } = contract;
  const match = routeMatcher(policy.routes, labels);
  const route = match(distributionOf(result, labels), new Labels(labels).positionOf(result.selected));
  const taken = policy.routes[route];
  if (!taken) throw new RangeError("policy.routes has no route that catches the rest");
  const { action, backend = null } = taken;
  return {
    run_version,
    ...envelope(evidence, []),
    action,
    route,
    backend,
    result,
    contract,
    probability_tolerance,
    policy,
  };
}
