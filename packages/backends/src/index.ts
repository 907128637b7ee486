export type { AnswerForm, BackendConfig, Decision, DecisionType, Input } from "@decguard/contracts";
export type { Backend, BackendContext, BackendMetadata, HealthStatus } from "./backend.js";
export { CallableBackend, type DecideFunction, type PartialDecideFunction } from "./callable.js";
export { DecisionBackend } from "./decision-backend.js";
export { BackendError, BackendTimeout, BackendUnavailable, InvalidResponse } from "./errors.js";
export type { Capabilities, DecisionRequest, PartialPrediction, Prediction, ShownDecision } from "./request.js";
export type { CallError, DecisionResult, PartialAnswer } from "./result.js";
export { type StandardSchema, type StandardSchemaResult, validateSettings } from "./settings.js";
