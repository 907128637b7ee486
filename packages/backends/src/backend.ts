import type { Decision } from "@decguard/contracts";
import type { Capabilities, DecisionRequest, PartialPrediction, Prediction } from "./request.js";

/** What a report says about a model. */
export interface BackendMetadata {
  name?: string;
  provider?: string;
  model?: string | null;
  modelVersion?: string | null;
  /** JSON. Values under secret-looking keys are redacted. */
  details?: Record<string, unknown>;
}

export interface HealthStatus {
  status: "ok" | "unhealthy" | "unknown";
  detail?: string;
}

export interface BackendContext {
  /** The backend's name in the contract: "default" for `backend`. */
  name: string;
  decision: Decision;
  /** The folder that paths in the contract are relative to. */
  baseDir: string;
}

/** Anything that can be asked. Only `predict` is needed; `DecisionBackend` documents the rest. */
export interface Backend<Predicted extends Prediction | PartialPrediction = Prediction> {
  readonly name?: string;
  readonly model?: string | null;
  readonly capabilities?: Partial<Capabilities>;
  predict(request: DecisionRequest): Predicted | PromiseLike<Predicted>;
  metadata?(): BackendMetadata;
  healthcheck?(): HealthStatus | PromiseLike<HealthStatus>;
  close?(): unknown;
}

/** A backend with answers of any form. */
export type AnyBackend = Backend<Prediction | PartialPrediction>;
