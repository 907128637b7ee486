export type { Capabilities, DecisionRequest, Prediction } from "./request.js";
export type { DecisionResult } from "./result.js";
