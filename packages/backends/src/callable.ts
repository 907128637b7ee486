import type { Input } from "@decguard/contracts";
import { isObject } from "@decguard/contracts/internal";
import type { BackendMetadata } from "./backend.js";
import { DecisionBackend } from "./decision-backend.js";
import type { DecisionRequest, Prediction } from "./request.js";

/** Answers with a whole prediction, or with just its probabilities. */
export type DecideFunction<ModelInput = Input> = (
  request: DecisionRequest<ModelInput>,
) => Prediction | Record<string, number> | PromiseLike<Prediction | Record<string, number>>;

/**
 * A function as a backend. It is for code: a contract cannot name one. `ModelInput` is your word for what the cases
 * hold, and is not checked against them.
 */
export class CallableBackend<ModelInput extends string | object = Input> extends DecisionBackend {
  static override provider = "callable";

  readonly #decide: DecideFunction;
  readonly #modelVersion: string | null;

  constructor(
    decide: DecideFunction<ModelInput>,
    options: { name?: string; model?: string | null; modelVersion?: string | null } = {},
  ) {
    super(options);
    if (typeof decide !== "function") throw new TypeError("CallableBackend takes a function from request to answer");
    this.#decide = decide as DecideFunction<unknown>;
    this.#modelVersion = options.modelVersion ?? null;
  }

  async predict(request: DecisionRequest): Promise<Prediction> {
    const returned = await this.#decide.call(undefined, request);
    return isPrediction(returned) ? returned : { probabilities: returned };
  }

  override metadata(): BackendMetadata {
    return { ...super.metadata(), modelVersion: this.#modelVersion };
  }
}

/** A label may be called `probabilities`, and then it holds a number. */
function isPrediction(returned: Prediction | Record<string, number>): returned is Prediction {
  return isObject(returned) && "probabilities" in returned && typeof returned.probabilities !== "number";
}
