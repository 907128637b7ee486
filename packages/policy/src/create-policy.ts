import { checkRoutes } from "./check-routes.js";
import { DEFAULT_TOLERANCE, type Probabilities, quote, readDistribution, selectLabel } from "./distribution.js";
import { routeMatcher } from "./match-route.js";
import type { DecisionRecord } from "./record.js";
import type { Action, PolicySpec } from "./spec.js";

/** What to do with one answer. `route` is the position of the route that matched, from 0. */
export type Route<Label extends string = string> = { selected: Label; confidence: number; route: number } & (
  | { action: Exclude<Action, "fallback"> }
  | { action: "fallback"; backend: string }
);

export interface Policy<Label extends string = string> {
  /** Throws on anything but a distribution over exactly the decision's labels. */
  route(probabilities: Probabilities<Label>): Route<Label>;
  /** Routes the answer and returns its line for `decguard check`, stamped with the time. `fields` win. */
  record(probabilities: Probabilities<Label>, fields?: Partial<DecisionRecord<Label>>): DecisionRecord<Label>;
}

/** Throws on a table that a contract would refuse. */
export function createPolicy<const Label extends string>(spec: PolicySpec<Label>): Policy<Label> {
  const { decision, policy, evaluation, policy_version = "1" } = spec;
  const tolerance = evaluation?.probability_tolerance ?? DEFAULT_TOLERANCE;
  if (policy_version !== "1" && policy_version !== "2")
    refuse(`policy_version ${quote(policy_version)} needs a newer @decguard/policy`);
  if (!decision || !Array.isArray(policy?.routes)) refuse("needs decision and policy.routes");
  if (!(typeof tolerance === "number" && tolerance > 0 && tolerance <= 0.1))
    refuse("probability_tolerance must be above 0, up to 0.1");
  const labels = labelsOf(decision);
  const threshold = thresholdOf(decision, labels);
  const problems = checkRoutes(policy.routes, labels, threshold);
  if (problems.length > 0) refuse(problems.map((p) => `${["routes", ...p.path].join(".")}: ${p.message}`).join("; "));

  const match = routeMatcher(policy.routes, labels);
  const targets = policy.routes.map(({ action, backend }) => ({ action, backend }));

  function route(probabilities: Probabilities<Label>): Route<Label> {
    const distribution = readDistribution(probabilities, labels, tolerance);
    if (typeof distribution === "string") throw new RangeError(`${decision.name}: ${distribution}`);
    const position = selectLabel(distribution, threshold);
    const route = match(distribution, position);
    const { action, backend } = targets[route] ?? {};
    const selected = labels[position];
    const confidence = distribution[position];
    // checkRoutes has shown that some route always matches, and that just the fallbacks have a backend.
    return (
      backend ? { action, selected, confidence, route, backend } : { action, selected, confidence, route }
    ) as Route<Label>;
  }

  return {
    route,
    record(probabilities, fields = {}) {
      const routed = route(probabilities);
      const selected = fields.selected ?? routed.selected;
      // `fallback` says what happened. Where it contradicts the route, the route was not taken.
      const planned = fields.fallback === false && routed.action === "fallback" ? undefined : routed.action;
      const action = fields.action ?? (fields.fallback ? "fallback" : planned);
      return {
        ...fields,
        decision: fields.decision ?? decision.name,
        timestamp: fields.timestamp ?? new Date().toISOString(),
        probabilities: { ...probabilities },
        selected,
        confidence: fields.confidence ?? probabilities[selected],
        action,
      };
    },
  };
}

function labelsOf({ type, options, levels, labels }: PolicySpec["decision"]): string[] {
  const named = options ?? levels ?? labels ?? (type === "noul" ? ["yes", "no"] : []);
  const distinct = [...new Set(Array.isArray(named) ? named : [])].filter((label) => typeof label === "string");
  if (distinct.length < 2 || distinct.length !== named.length)
    refuse("decision needs two or more distinct labels, as text");
  return distinct;
}

function thresholdOf({ type, threshold }: PolicySpec["decision"], labels: readonly string[]): number | undefined {
  if (threshold == null) return undefined;
  if (type !== "noul" || labels.length !== 2) refuse("only a noul decision takes a threshold");
  if (!(typeof threshold === "number" && threshold >= 0 && threshold <= 1)) refuse("threshold must be from 0 to 1");
  return threshold;
}

function refuse(problem: string): never {
  throw new TypeError(`invalid policy: ${problem}`);
}
