import { SLACK } from "./distribution.js";
import type { RouteCondition, RouteSpec } from "./spec.js";

/** A label, and the least probability that a route asks of it. */
export type Floor = [label: string, least: number];

/** What a checked condition has under `probability_gte`. */
export function floorsOf(when: RouteCondition | undefined): Floor[] {
  return Object.entries(when?.probability_gte ?? {}).map(([label, least = 0]) => [label, least]);
}

/** Compiles a checked table to a function from a distribution and its selected position to the first matching route. */
export function routeMatcher(
  routes: readonly RouteSpec[],
  labels: readonly string[],
): (distribution: readonly number[], selected: number) => number {
  const conditions = routes.map(({ when }) => ({
    confidence: (when?.confidence_gte ?? 0) - SLACK,
    // A threshold can select the less likely label, whose margin is below 0.
    margin: (when?.margin_gte ?? -Infinity) - SLACK,
    allowed: when?.selected_in && new Set<unknown>(when.selected_in),
    floors: floorsOf(when).map(([label, least]) => [labels.indexOf(label), least - SLACK] as const),
  }));
  return (distribution, selected) => {
    let own = 0;
    let rival = 0;
    let index = 0;
    for (const p of distribution) {
      if (index++ === selected) own = p;
      else if (p > rival) rival = p;
    }
    return conditions.findIndex(
      ({ confidence, margin, allowed, floors }) =>
        own >= confidence &&
        own - rival >= margin &&
        (!allowed || allowed.has(labels[selected])) &&
        floors.every(([position, least]) => Number(distribution[position]) >= least),
    );
  };
}
