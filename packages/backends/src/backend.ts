import type { BackendConfig, Decision } from "@decguard/contracts";
import { DEFAULT_TOLERANCE } from "@decguard/policy/internal";
import { describeBackend } from "./describe.js";
import { timed } from "./driver.js";
import { readReply } from "./read-reply.js";
import { keepText } from "./redact.js";
import type { Capabilities, DecisionRequest, Prediction } from "./request.js";
import type { DecisionResult } from "./result.js";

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
export interface Backend {
  readonly name?: string;
  readonly model?: string | null;
  readonly capabilities?: Partial<Capabilities>;
  predict(request: DecisionRequest): Prediction | PromiseLike<Prediction>;
  metadata?(): BackendMetadata;
  healthcheck?(): HealthStatus | PromiseLike<HealthStatus>;
  close?(): unknown;
}

export abstract class DecisionBackend implements Backend {
  /** The name that contracts give as `provider`. */
  static provider = "custom";

  /** Builds a backend from a contract. It checks settings only: no network, no credentials, no model loading. */
  static fromConfig(_config: BackendConfig, _context: BackendContext): Backend {
    throw new TypeError("a backend that contracts can name must define static fromConfig(config, context)");
  }

  readonly name: string;
  readonly model: string | null;
  capabilities: Capabilities = { seesLabels: true, seesInput: true };

  constructor({ name = "default", model = null }: { name?: string; model?: string | null } = {}) {
    this.name = name;
    this.model = model;
  }

  /** Up to `max_concurrency` calls are in flight at once. */
  abstract predict(request: DecisionRequest): Prediction | Promise<Prediction>;

  /** Times `predict` and validates its answer, for use outside a run. Throws `InvalidResponse` for a bad one. */
  async decide(request: DecisionRequest, { tolerance = DEFAULT_TOLERANCE } = {}): Promise<DecisionResult> {
    const shown = [...request.decision.labels];
    const positions = [...(request.decision.positions ?? shown.keys())];
    const labels = [...shown];
    for (const [index, label] of shown.entries()) labels[positions[index] ?? index] = label;
    const asked = { caseId: request.caseId, decision: { ...request.decision, labels: shown, positions } };
    const reply = await timed(() => this.predict(request));
    return readReply(reply, asked, { labels, tolerance, info: describeBackend(this), scrub: keepText });
  }

  metadata(): BackendMetadata {
    const provider = "provider" in this.constructor ? String(this.constructor.provider) : DecisionBackend.provider;
    return { name: this.name, provider, model: this.model, modelVersion: null, details: {} };
  }

  /** Runs once before the first case, so it is the place to load a model. */
  async healthcheck(): Promise<HealthStatus> {
    return { status: "unknown" };
  }

  /** Always called, also after a failure. */
  async close(): Promise<void> {}
}
