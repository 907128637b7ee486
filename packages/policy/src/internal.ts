// Unstable: for DecGuard's own packages, which pin each other exactly.
export { calibrate, PROBABILITY_FLOOR } from "./calibrate.js";
export { checkRoutes, takesEverything } from "./check-routes.js";
export {
  complementOf,
  DEFAULT_TOLERANCE,
  readDistribution,
  SUM_SLACK,
  selectLabel,
} from "./distribution.js";
export { routeMatcher } from "./match-route.js";
export { ACTIONS } from "./spec.js";
export { isObject, quote } from "./values.js";
