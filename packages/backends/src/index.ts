export type { BackendConfig } from "@decguard/contracts";
export {
  type Backend,
  type BackendContext,
  type BackendMetadata,
  DecisionBackend,
  type HealthStatus,
} from "./backend.js";
export { CallableBackend } from "./callable.js";
export { BackendError, BackendTimeout, BackendUnavailable, InvalidResponse } from "./errors.js";
export type { Capabilities, DecisionRequest, Prediction } from "./request.js";
export type { DecisionResult } from "./result.js";
export { validateSettings } from "./settings.js";
