export type { Calibration } from "./calibrate.js";
export { createPolicy, type Policy, type Route } from "./create-policy.js";
export type { Probabilities } from "./distribution.js";
export type { DecisionRecord } from "./record.js";
export type { Action, PolicySpec, RouteCondition, RouteSpec } from "./spec.js";
