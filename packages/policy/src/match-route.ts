import type { RouteSpec } from "./spec.js";

/** A value this close to its limit holds: `1 - 0.07` is not 0.93. */
const SLACK = 1e-12;

/** Compiles a checked table to a function from a distribution and its selected position to the first matching route. */
export function routeMatcher(
  routes: readonly RouteSpec[],
  labels: readonly string[],
): (distribution: readonly number[], selected: number) => number {
  const conditions = routes.map(({ when }) => ({
    confidence: (when?.confidence_gte ?? 0) - SLACK,
    margin: (when?.margin_gte ?? 0) - SLACK,
    allowed: when?.selected_in && new Set<unknown>(when.selected_in),
  }));
  return (distribution, selected) => {
    let top = 0;
    let runnerUp = 0;
    let index = 0;
    for (const p of distribution) {
      if (index++ === selected) top = p;
      else if (p > runnerUp) runnerUp = p;
    }
    return conditions.findIndex(
      ({ confidence, margin, allowed }) =>
        top >= confidence && top - runnerUp >= margin && (!allowed || allowed.has(labels[selected])),
    );
  };
}
