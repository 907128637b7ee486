import { DecGuardError } from "@decguard/contracts";
import {
  calibrationOf,
  fallbacksOf,
  LABELS_KEY,
  type LoadedContract,
  type PolicyTable,
  thresholdField,
} from "@decguard/contracts/internal";
import type { PolicySpec, RouteSpec } from "@decguard/policy";
import { takesEverything } from "@decguard/policy/internal";

export function requirePolicy({ contract }: LoadedContract): PolicyTable {
  if (contract.policy) return contract.policy;
  throw new DecGuardError(
    "contract",
    "the contract has no policy; add one, such as policy: {routes: [{action: accept}]}",
  );
}

interface SpecOptions {
  /** The backend whose answers `policy.routes` take. */
  backend: string;
  policy: PolicyTable;
  withQuestion?: boolean;
}

/** What `createPolicy` needs of a contract. What the contract does not use has no key, so it changes no export. */
export function policySpec(loaded: LoadedContract, { backend, policy, withQuestion }: SpecOptions): PolicySpec {
  const { name, type, labels, threshold, description, descriptions } = loaded.decision;
  const question = { ...(description && { description }), ...(descriptions && { descriptions }) };
  const { routes, after_fallback } = policy;
  const spec = {
    decision: {
      name,
      type,
      [LABELS_KEY[type]]: labels,
      ...thresholdField({ threshold }),
      ...(withQuestion && question),
    },
    evaluation: { probability_tolerance: loaded.contract.evaluation.probability_tolerance },
    ...calibrationFields(loaded, backend, after_fallback ? fallbacksOf(policy) : []),
    policy: {
      routes: withoutIdleCatchAll(routes),
      ...(after_fallback && { after_fallback: withoutIdleCatchAll(after_fallback) }),
    },
  };
  return { policy_version: needsVersion2(spec) ? "2" : "1", ...spec };
}

function calibrationFields({ contract }: LoadedContract, first: string, fallbacks: string[]) {
  const entries = [first, ...fallbacks].flatMap((name) => {
    const calibration = calibrationOf(contract, name);
    return calibration ? [[name, calibration] as const] : [];
  });
  if (entries.length === 0) return {};
  return { ...(first !== "default" && { first_backend: first }), calibration: Object.fromEntries(entries) };
}

/** A runtime of version 1 must refuse a file that it cannot apply in full. Any other file stays fit for it. */
function needsVersion2({ decision, calibration, policy }: PolicySpec): boolean {
  if (decision.threshold !== undefined || calibration || policy?.after_fallback) return true;
  return (policy?.routes ?? []).some(({ when }) => when?.probability_gte !== undefined);
}

/** `confidence_gte: 0` is the real catch-all. Written as one, it routes the same in a runtime of any version. */
function withoutIdleCatchAll(routes: readonly RouteSpec[]): readonly RouteSpec[] {
  const lastUsed = routes.at(-2);
  if (!lastUsed || !takesEverything(lastUsed)) return routes;
  const { when: _, ...catchAll } = lastUsed;
  return [...routes.slice(0, -2), catchAll];
}
