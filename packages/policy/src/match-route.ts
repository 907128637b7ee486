import { SLACK } from "./distribution.js";
import type { RouteSpec } from "./spec.js";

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
      ({ confidence, margin, allowed }) =>
        own >= confidence && own - rival >= margin && (!allowed || allowed.has(labels[selected])),
    );
  };
}
