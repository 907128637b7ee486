import type { AnswerForm, Input } from "@decguard/contracts";
import { answersUnlessDefault, givesAtLeast, isObject } from "@decguard/contracts/internal";
import type { BackendMetadata } from "./backend.js";
import { DecisionBackend } from "./decision-backend.js";
import { type DecisionRequest, isRegression, type PartialPrediction, type Prediction } from "./request.js";

/** Answers with a whole prediction, or with just its probabilities. */
export type DecideFunction<ModelInput = Input> = (
  request: DecisionRequest<ModelInput>,
) => Prediction | Record<string, number> | PromiseLike<Prediction | Record<string, number>>;

/** For a model that gives no distribution: answers with a whole prediction, or with just its label. */
export type PartialDecideFunction<ModelInput = Input> = (
  request: DecisionRequest<ModelInput>,
) => PartialPrediction | string | PromiseLike<PartialPrediction | string>;

/**
 * A function as a backend. It is for code: a contract cannot name one. `ModelInput` is your word for what the cases
 * hold, and is not checked against them.
 */
export class CallableBackend<
  ModelInput extends string | object = Input,
  Form extends AnswerForm = "distribution",
> extends DecisionBackend<Form extends "distribution" ? Prediction : PartialPrediction> {
  static override provider = "callable";

  readonly #decide: (request: DecisionRequest) => unknown;
  readonly #modelVersion: string | null;

  constructor(
    decide: Form extends "distribution" ? DecideFunction<ModelInput> : PartialDecideFunction<ModelInput>,
    options: { name?: string; model?: string | null; modelVersion?: string | null; answers?: Form } = {},
  ) {
    super(options);
    if (typeof decide !== "function") throw new TypeError("CallableBackend takes a function from request to answer");
    this.#decide = decide as (request: DecisionRequest<unknown>) => unknown;
    this.capabilities = { ...this.capabilities, ...answersUnlessDefault(options) };
    this.#modelVersion = options.modelVersion ?? null;
  }

  async predict(request: DecisionRequest): Promise<Form extends "distribution" ? Prediction : PartialPrediction> {
    const returned = await this.#decide.call(undefined, request);
    const asLabelled = givesAtLeast(this.capabilities, "distribution") ? asPrediction : asPartial;
    const prediction = isRegression(request.decision) ? asValue(returned) : asLabelled(returned);
    // The function's type promises this form, and the runner holds each answer to it.
    return prediction as Form extends "distribution" ? Prediction : PartialPrediction;
  }

  override metadata(): BackendMetadata {
    return { ...super.metadata(), modelVersion: this.#modelVersion };
  }
}

function asPrediction(returned: unknown): unknown {
  if (typeof returned === "string") return { selected: returned };
  // A label may be called `probabilities` or `selected`, and then it holds a number.
  const isWhole =
    isObject(returned) &&
    (("probabilities" in returned && typeof returned.probabilities !== "number") ||
      typeof returned.selected === "string");
  return isWhole ? returned : { probabilities: returned };
}

function asValue(returned: unknown): unknown {
  return isObject(returned) ? returned : { value: returned };
}

function asPartial(returned: unknown): unknown {
  return isObject(returned) ? returned : { selected: returned };
}
