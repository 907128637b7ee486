import { isObject, quote } from "./distribution.js";
import { ACTIONS, type RouteCondition, type RouteSpec } from "./spec.js";

export interface RouteProblem {
  /** Below `routes`. */
  path: (string | number)[];
  message: string;
}

/** Everything that is wrong with a routing table. Contracts and `createPolicy` are held to the same rules. */
export function checkRoutes(routes: readonly RouteSpec[], labels: readonly string[]): RouteProblem[] {
  if (routes.length === 0) return [{ path: [], message: "needs a route" }];
  const problems: RouteProblem[] = [];
  const earlier: RouteCondition[] = [];
  routes.forEach(({ when, action, backend, ...unknown }, index) => {
    const refuse = (message: string, ...path: string[]) => problems.push({ path: [index, ...path], message });
    const last = index === routes.length - 1;
    for (const key in unknown) refuse("unknown field", key);
    if (!ACTIONS.some((known) => known === action)) refuse(`must be one of ${ACTIONS.join(", ")}`, "action");
    if (action === "fallback" && !backend) refuse("a fallback needs a backend");
    if (action !== "fallback" && backend !== undefined) refuse("only a fallback takes a backend", "backend");
    if (last && when) refuse("the last route catches the rest, so it takes no when", "when");
    if (!last && !when) refuse("only the last route may have no when");

    const faults = when ? checkCondition(when, labels) : [];
    for (const [key, message] of faults) refuse(message, "when", ...key);
    if (faults.length > 0 || (!when && !last)) return;
    if (isCovered(when ?? {}, earlier, labels)) refuse("unreachable: earlier routes take every answer that it would");
    earlier.push(when ?? {});
  });
  return problems;
}

function checkCondition(when: RouteCondition, labels: readonly string[]): [path: string[], message: string][] {
  const entries = isObject(when) ? Object.entries(when).filter(([, value]) => value !== undefined) : [];
  if (entries.length === 0) return [[[], "needs confidence_gte, selected_in or margin_gte"]];
  return entries.flatMap(([key, value]): [string[], string][] => {
    if (key === "selected_in") {
      if (!Array.isArray(value) || value.length === 0) return [[[key], "must list labels"]];
      return value.filter((label) => !labels.includes(label)).map((label) => [[key], `${quote(label)} is not a label`]);
    }
    if (key !== "confidence_gte" && key !== "margin_gte") return [[[key], "unknown field"]];
    return typeof value === "number" && value >= 0 && value <= 1 ? [] : [[[key], "must be a number from 0 to 1"]];
  });
}

/** Whether, for each label that `when` allows, some earlier route asks for no more than `when` does. */
function isCovered(when: RouteCondition, earlier: RouteCondition[], labels: readonly string[]): boolean {
  const margin = when.margin_gte ?? 0;
  const confidence = Math.max(when.confidence_gte ?? 0, margin);
  return (when.selected_in ?? labels).every((label) =>
    earlier.some(
      (other) =>
        (other.selected_in?.includes(label) ?? true) &&
        (other.confidence_gte ?? 0) <= confidence &&
        (other.margin_gte ?? 0) <= margin,
    ),
  );
}
