import { type Floor, floorsOf } from "./match-route.js";
import { ACTIONS, type RouteCondition, type RouteSpec } from "./spec.js";
import { isObject, quote } from "./values.js";

export interface RouteProblem {
  /** Below the list of routes. */
  path: (string | number)[];
  message: string;
}

/** Everything that is wrong with a routing table. Contracts and `createPolicy` are held to the same rules. */
export function checkRoutes(
  routes: readonly RouteSpec[],
  labels: readonly string[],
  threshold?: number,
  isAfterFallback?: boolean,
): RouteProblem[] {
  if (routes.length === 0) return [{ path: [], message: "needs a route" }];
  const problems: RouteProblem[] = [];
  const known = new Set(labels);
  const actions = ACTIONS.filter((action) => !(isAfterFallback && action === "fallback"));
  const isReachable = reachability(labels, threshold === undefined ? 0 : -Infinity);
  for (const [index, route] of routes.entries()) {
    const refuse = (message: string, ...path: string[]) => problems.push({ path: [index, ...path], message });
    const { when, action, backend, ...unknown } = { ...route };
    const last = index === routes.length - 1;
    for (const key in unknown) refuse("unknown field", key);
    if (!actions.some((name) => name === action)) refuse(`must be one of ${actions.join(", ")}`, "action");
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

type Fault = [path: string[], message: string];

/** Just above the largest sum that any tolerance lets through. */
const HIGHEST_SUM = 1.101;

function checkCondition(when: RouteCondition, labels: ReadonlySet<string>): Fault[] {
  const entries = isObject(when) ? Object.entries(when).filter(([, value]) => value !== undefined) : [];
  if (entries.length === 0) return [[[], "needs confidence_gte, selected_in, margin_gte or probability_gte"]];
  return entries.flatMap(([key, value]): Fault[] => {
    const checkLabels = (names: unknown): Fault[] => {
      if (!Array.isArray(names) || names.length === 0) return [[[key], "must list labels"]];
      return names.filter((label) => !labels.has(label)).map((label) => [[key], `${quote(label)} is not a label`]);
    };
    const checkShare = (share: unknown): Fault[] =>
      typeof share === "number" && share >= 0 && share <= 1 ? [] : [[[key], "must be a number from 0 to 1"]];

    if (key === "selected_in") return checkLabels(value);
    if (key === "confidence_gte" || key === "margin_gte") return checkShare(value);
    if (key !== "probability_gte") return [[[key], "unknown field"]];
    const floors = isObject(value) ? value : {};
    const shares = Object.values(floors);
    const sum = shares.reduce((sum: number, share) => sum + Number(share), 0);
    const faults = [...checkLabels(Object.keys(floors)), ...shares.flatMap(checkShare)];
    return faults.length === 0 && sum > HIGHEST_SUM ? [[[key], "must all hold, but sum to more than 1"]] : faults;
  });
}

type Limits = { confidence: number; margin: number; floors: Floor[] };

/**
 * Returns a function that is given each route's condition in turn. It answers false only when, for every label that
 * the route allows, some earlier route asks for no more than this one implies. `leastMargin` is what every answer has:
 * 0 when the likeliest label is selected.
 */
function reachability(labels: readonly string[], leastMargin: number): (when: RouteCondition) => boolean {
  const earlierFor = new Map(labels.map((label): [string, Limits[]] => [label, []]));
  return (when) => {
    const { confidence_gte: confidence = 0, margin_gte: margin = leastMargin, selected_in: allowed = labels } = when;
    const floors = floorsOf(when);
    const floorFor = new Map(floors);

    function isTaken(selected: string) {
      // The selected label is ahead of every other by its margin, and its rival has at most what it leaves over.
      const implied = floors.map(([label, least]) => (label === selected ? least : least + margin));
      const own = Math.max(confidence, margin, ...implied);
      const lead = Math.max(margin, 2 * own - HIGHEST_SUM);
      const isImplied = ([label, least]: Floor) => least <= (label === selected ? own : (floorFor.get(label) ?? 0));
      return earlierFor
        .get(selected)
        ?.some((earlier) => earlier.confidence <= own && earlier.margin <= lead && earlier.floors.every(isImplied));
    }

    if (allowed.every(isTaken)) return false;
    for (const label of allowed) earlierFor.get(label)?.push({ confidence, margin, floors });
    return true;
  };
}
