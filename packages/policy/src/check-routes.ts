import { isObject, quote } from "./distribution.js";
import { ACTIONS, type RouteCondition, type RouteSpec } from "./spec.js";

export interface RouteProblem {
  /** Below `routes`. */
  path: (string | number)[];
  message: string;
}

/** Everything that is wrong with a routing table. Contracts and `createPolicy` are held to the same rules. */
export function checkRoutes(
  routes: readonly RouteSpec[],
  labels: readonly string[],
  threshold?: number,
): RouteProblem[] {
  if (routes.length === 0) return [{ path: [], message: "needs a route" }];
  const problems: RouteProblem[] = [];
  const known = new Set(labels);
  const isReachable = reachability(labels, threshold === undefined ? 0 : -Infinity);
  for (const [index, route] of routes.entries()) {
    const refuse = (message: string, ...path: string[]) => problems.push({ path: [index, ...path], message });
    const { when, action, backend, ...unknown } = { ...route };
    const last = index === routes.length - 1;
    for (const key in unknown) refuse("unknown field", key);
    if (!ACTIONS.some((name) => name === action)) refuse(`must be one of ${ACTIONS.join(", ")}`, "action");
    if (action === "fallback" && !(backend && typeof backend === "string")) refuse("a fallback needs a backend");
    if (action !== "fallback" && backend != null) refuse("only a fallback takes a backend", "backend");
    if (last && when != null) refuse("the last route catches the rest, so it takes no when", "when");
    if (!last && when == null) refuse("only the last route may have no when");

    const faults = when == null ? [] : checkCondition(when, known);
    for (const [key, message] of faults) refuse(message, "when", ...key);
    if (faults.length > 0 || (!last && when == null)) continue;
    // The Python DecGuard wants its catch-all even after a route that takes everything.
    if (!isReachable(when ?? {}) && !(last && takesEverything(routes[index - 1])))
      refuse("unreachable: earlier routes take every answer that it would");
  }
  return problems;
}

export function takesEverything(route: RouteSpec | undefined): boolean {
  return route?.when?.confidence_gte === 0 && Object.keys(route.when).length === 1;
}

function checkCondition(when: RouteCondition, labels: ReadonlySet<string>): [path: string[], message: string][] {
  const entries = isObject(when) ? Object.entries(when).filter(([, value]) => value !== undefined) : [];
  if (entries.length === 0) return [[[], "needs confidence_gte, selected_in or margin_gte"]];
  return entries.flatMap(([key, value]): [string[], string][] => {
    if (key === "selected_in") {
      if (!Array.isArray(value) || value.length === 0) return [[[key], "must list labels"]];
      return value.filter((label) => !labels.has(label)).map((label) => [[key], `${quote(label)} is not a label`]);
    }
    if (key !== "confidence_gte" && key !== "margin_gte") return [[[key], "unknown field"]];
    return typeof value === "number" && value >= 0 && value <= 1 ? [] : [[[key], "must be a number from 0 to 1"]];
  });
}

/** Just above the largest sum that any tolerance lets through. */
const HIGHEST_SUM = 1.101;

type Limits = { confidence: number; margin: number };

/**
 * Returns a function that is given each route's condition in turn. It answers false only when, for every label that
 * the route allows, some earlier route asks for no more than this one implies. `leastMargin` is what every answer has:
 * 0 when the likeliest label is selected.
 */
function reachability(labels: readonly string[], leastMargin: number): (when: RouteCondition) => boolean {
  const forAll: Limits[] = [];
  const forLabel = new Map(labels.map((label): [string, Limits[]] => [label, []]));
  return ({ confidence_gte: confidence = 0, margin_gte: margin = leastMargin, selected_in }) => {
    // The selected label's probability is at least its lead, and its rival has at most what it leaves over.
    const [top, lead] = [Math.max(confidence, margin), Math.max(margin, 2 * confidence - HIGHEST_SUM)];
    const asksNoMore = (earlier: Limits) => earlier.confidence <= top && earlier.margin <= lead;
    const allowed = [...new Set(selected_in)];
    const isTaken = (label: string) => forLabel.get(label)?.some(asksNoMore);
    if (forAll.some(asksNoMore) || (selected_in ? allowed : labels).every(isTaken)) return false;
    for (const list of selected_in ? allowed.map((label) => forLabel.get(label)) : [forAll]) {
      list?.push({ confidence, margin });
    }
    return true;
  };
}
