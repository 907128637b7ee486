import { type Calibration, calibrate } from "./calibrate.js";
import { checkRoutes } from "./check-routes.js";
import { DEFAULT_TOLERANCE, type Probabilities, readDistribution, selectLabel } from "./distribution.js";
import { routeMatcher } from "./match-route.js";
import type { DecisionRecord } from "./record.js";
import type { Action, PolicySpec, RouteSpec } from "./spec.js";
import { quote } from "./values.js";

/** What to do with one answer. `route` is the position of the route that matched, from 0. */
export type Route<Label extends string = string> = { selected: Label; confidence: number; route: number } & (
  | { action: Exclude<Action, "fallback"> }
  | { action: "fallback"; backend: string }
);

/** Routes one model's answers. Both functions take its raw probabilities, and apply its calibration themselves. */
export interface Policy<Label extends string = string> {
  /** Throws on anything but a distribution over exactly the decision's labels. */
  route(probabilities: Probabilities<Label>): Route<Label>;
  /** Routes the answer and returns its line for `decguard check`, stamped with the time. `fields` win. */
  record(probabilities: Probabilities<Label>, fields?: Partial<DecisionRecord<Label>>): DecisionRecord<Label>;
  /** With `policy.after_fallback`: the same for the fallback's answer. Its record replaces that of the first answer. */
  afterFallback?: Policy<Label>;
}

/** Throws on a table that a contract would refuse. */
export function createPolicy<const Label extends string>(
  spec: PolicySpec<Label> & { readonly policy: { readonly after_fallback: readonly RouteSpec[] } },
): Required<Policy<Label>>;
export function createPolicy<const Label extends string>(spec: PolicySpec<Label>): Policy<Label>;
export function createPolicy(spec: PolicySpec): Policy {
  const { decision, policy, evaluation, policy_version = "1", first_backend = "default" } = spec;
  const tolerance = evaluation?.probability_tolerance ?? DEFAULT_TOLERANCE;
  if (policy_version !== "1" && policy_version !== "2")
    refuse(`policy_version ${quote(policy_version)} needs a newer @decguard/policy`);
  if (!decision || !Array.isArray(policy?.routes)) refuse("needs decision and policy.routes");
  if (!(typeof tolerance === "number" && tolerance > 0 && tolerance <= 0.1))
    refuse("probability_tolerance must be above 0, up to 0.1");
  const labels = labelsOf(decision);
  const threshold = thresholdOf(decision, labels);
  const calibrations = new Map(Object.entries(spec.calibration ?? {}));

  function stage(routes: readonly RouteSpec[], calibration?: Calibration, isAfterFallback?: true): Policy {
    if (calibration && !(calibration.temperature > 0 && typeof (calibration.bias ?? 0) === "number"))
      refuse("temperature must be above 0, bias a number");
    const problems = checkRoutes(routes, labels, threshold, isAfterFallback);
    const key = isAfterFallback ? "after_fallback" : "routes";
    if (problems.length > 0) refuse(problems.map((p) => `${[key, ...p.path].join(".")}: ${p.message}`).join("; "));
    const match = routeMatcher(routes, labels);
    const targets = routes.map((route) => ({ ...route }));

    function read(probabilities: Probabilities): number[] {
      const raw = readDistribution(probabilities, labels, tolerance);
      if (typeof raw === "string") throw new RangeError(`${decision.name}: ${raw}`);
      return calibration ? calibrate(raw, calibration) : raw;
    }

    function routeOf(distribution: readonly number[]): Route {
      const position = selectLabel(distribution, threshold);
      const route = match(distribution, position);
      const { action, backend } = targets[route] ?? {};
      // checkRoutes has shown that some route always matches, and that just the fallbacks have a backend.
      return {
        action,
        selected: labels[position],
        confidence: distribution[position],
        route,
        ...(backend && { backend }),
      } as Route;
    }

    return {
      route: (raw) => routeOf(read(raw)),
      record(raw, fields = {}) {
        const distribution = read(raw);
        const probabilities = Object.fromEntries(distribution.map((p, position) => [labels[position], p]));
        const routed = routeOf(distribution);
        const selected = fields.selected ?? routed.selected;
        // `fallback` says what happened. Where it contradicts the route, the route was not taken.
        const planned = fields.fallback === false && routed.action === "fallback" ? undefined : routed.action;
        const action = fields.action ?? (fields.fallback && !isAfterFallback ? "fallback" : planned);
        return {
          ...fields,
          decision: fields.decision ?? decision.name,
          timestamp: fields.timestamp ?? new Date().toISOString(),
          probabilities,
          selected,
          confidence: fields.confidence ?? probabilities[selected],
          action,
          ...(isAfterFallback && { fallback: true }),
        };
      },
    };
  }

  const first = stage(policy.routes, calibrations.get(first_backend));
  if (policy.after_fallback) {
    const used = policy.routes.flatMap(({ backend }) => (backend ? [calibrations.get(backend)] : []));
    if (new Set(used).size !== 1) refuse("after_fallback needs one backend");
    first.afterFallback = stage(policy.after_fallback, used[0], true);
  }
  return first;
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
