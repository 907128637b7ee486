export type { BackendConfig, Decision, DecisionType, Input } from "@decguard/contracts";
export type { Backend, BackendContext, BackendMetadata, HealthStatus } from "./backend.js";
export { CallableBackend, type DecideFunction } from "./callable.js";
export { DecisionBackend } from "./decision-backend.js";
export { BackendError, BackendTimeout, BackendUnavailable, InvalidResponse } from "./errors.js";
export type { Capabilities, DecisionRequest, Prediction, ShownDecision } from "./request.js";
export type { CallError, DecisionResult } from "./result.js";
export { type StandardSchema, type StandardSchemaResult, validateSettings } from "./settings.js";
