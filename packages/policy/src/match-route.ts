import type { RouteSpec } from "./spec.js";

/** A value this close to its limit holds: `1 - 0.07` is not 0.93. */
const SLACK = 1e-12;

/** Compiles a checked table to a function from a distribution and its selected position to the first matching route. */
export function routeMatcher(
  routes: readonly RouteSpec[],
  labels: readonly string[],
): (distribution: readonly number[], selected: number) => number {
  const conditions = routes.map(({ when = {} }) => ({
    confidence: (when.confidence_gte ?? 0) - SLACK,
    margin: (when.margin_gte ?? 0) - SLACK,
    allows: labels.map((label) => when.selected_in?.includes(label) ?? true),
  }));
  return (distribution, selected) => {
    const top = distribution[selected] ?? 0;
    let runnerUp = 0;
    for (let index = 0; index < distribution.length; index++) {
      if (index !== selected) runnerUp = Math.max(runnerUp, distribution[index] ?? 0);
    }
    return conditions.findIndex(
      ({ confidence, margin, allows }) => top >= confidence && top - runnerUp >= margin && allows[selected],
    );
  };
}
