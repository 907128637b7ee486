import { isObject } from "@decguard/contracts/internal";
import { type BackendMetadata, DecisionBackend } from "./backend.js";
import type { DecisionRequest, Prediction } from "./request.js";

type Returned = Prediction | Prediction["probabilities"];

/** A function as a backend. It is for code: a contract cannot name one. */
export class CallableBackend extends DecisionBackend {
  static override provider = "callable";

  readonly #decide: (request: DecisionRequest) => Returned | PromiseLike<Returned>;
  readonly #modelVersion: string | null;

  constructor(
    decide: (request: DecisionRequest) => Returned | PromiseLike<Returned>,
    options: { name?: string; model?: string | null; modelVersion?: string | null } = {},
  ) {
    super(options);
    if (typeof decide !== "function") throw new TypeError("CallableBackend takes a function from request to answer");
    this.#decide = decide;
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
function isPrediction(returned: Returned): returned is Prediction {
  return isObject(returned) && "probabilities" in returned && typeof returned.probabilities !== "number";
}
