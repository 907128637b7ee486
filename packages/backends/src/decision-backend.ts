import { type BackendConfig, DecGuardError } from "@decguard/contracts";
import { answerShortfall, itemAt } from "@decguard/contracts/internal";
import { DEFAULT_TOLERANCE } from "@decguard/policy/internal";
import type { Backend, BackendContext, BackendMetadata, HealthStatus } from "./backend.js";
import { describeBackend } from "./describe.js";
import { timed } from "./driver.js";
import { readResult } from "./read-reply.js";
import { keepText } from "./redact.js";
import type { Capabilities, DecisionRequest, PartialPrediction, Prediction } from "./request.js";
import type { DecisionResult } from "./result.js";

/** A model that gives no distribution extends `DecisionBackend<PartialPrediction>`, and sets `capabilities.answers`. */
export abstract class DecisionBackend<Predicted extends Prediction | PartialPrediction = Prediction>
  implements Backend<Predicted>
{
  /** The name that contracts give as `provider`. */
  static provider = "custom";

  /** Builds a backend from a contract. It checks settings only: no network, no credentials, no model loading. */
  static fromConfig(_config: BackendConfig, _context: BackendContext): Backend<Prediction | PartialPrediction> {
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
  abstract predict(request: DecisionRequest): Predicted | Promise<Predicted>;

  /** Times `predict` and validates its answer, for use outside a run. Throws `InvalidResponse` for a bad one. */
  async decide(request: DecisionRequest, { tolerance = DEFAULT_TOLERANCE } = {}): Promise<DecisionResult> {
    const shortfall = answerShortfall("distribution", this.capabilities, "this backend");
    if (shortfall) throw new DecGuardError("usage", `decide ${shortfall}; call predict`);
    const shown = [...request.decision.labels];
    // A request that was written by hand may have no positions.
    const positions = shown.map((_, index) => request.decision.positions?.[index] ?? index);
    const labels = [...shown];
    for (const [index, label] of shown.entries()) labels[itemAt(positions, index)] = label;
    const asked = { caseId: request.caseId, decision: { ...request.decision, labels: shown, positions } };
    const reply = await timed(() => this.predict(request));
    return readResult(reply, asked, { labels, tolerance, info: describeBackend(this), scrub: keepText });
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
