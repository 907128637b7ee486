import { randomUUID } from "node:crypto";
import type { DecisionResult } from "@decguard/backends";
import { Runner } from "@decguard/backends/internal";
import { DecGuardError, type Input } from "@decguard/contracts";
import { answerShortfall, isInput, type LoadedContract } from "@decguard/contracts/internal";
import { type Action, createPolicy, type Policy } from "@decguard/policy";
import type { ContractSource } from "./contract/define-contract.js";
import { policySpec, requirePolicy } from "./contract/policy-spec.js";
import { declaredName, type ModelOptions, openModel } from "./model/open-model.js";
import { CODE_OPTIONS, namesCode } from "./model/own-code.js";
import { anyValue, checkSharedOptions, type OptionSchema, usageError } from "./option-schema.js";

// Node 20 has this symbol. Declaring it keeps these types valid in a project whose `lib` lacks `esnext.disposable`.
declare global {
  interface SymbolConstructor {
    readonly asyncDispose: unique symbol;
  }
}

export interface GuardOptions extends ModelOptions {
  /** Whether to check the backend's health before the first decision. Default false. */
  checkHealth?: boolean;
  /** Once it aborts, every decision rejects. Default none. */
  signal?: AbortSignal;
}

const GUARD_OPTIONS: OptionSchema<GuardOptions> = {
  baseDir: anyValue,
  backend: anyValue,
  checkHealth: anyValue,
  signal: anyValue,
  ...CODE_OPTIONS,
};

/** An answer, and what the policy says to do with it. */
export type RoutedDecision<Label extends string = string> = {
  /** The position of the route that matched, from 0. */
  route: number;
  result: Omit<DecisionResult, "selected" | "probabilities" | "calibrated_probabilities"> & {
    selected: Label;
    /** As the model gave them, which is how `route` and `record` of a policy take them. */
    probabilities: Record<Label, number>;
    /** Set when the backend has a calibration. `selected` and `confidence` then follow these. */
    calibrated_probabilities?: Record<Label, number>;
  };
} & (
  | { action: Exclude<Action, "fallback">; fallbackBackend?: undefined }
  /** The application asks that backend. DecGuard never does. */
  | { action: "fallback"; fallbackBackend: string }
);

/** Asks a contract's model and routes each answer by its policy, within the contract's concurrency and rate. */
export class DecGuard<Label extends string = string> {
  readonly #runner: Runner;
  readonly #policy: Policy;

  private constructor(runner: Runner, policy: Policy) {
    this.#runner = runner;
    this.#policy = policy;
  }

  /** With a contract from `defineContract`, each answer has its labels as literal types. */
  static async fromContract<Label extends string = string>(
    source: ContractSource<Label>,
    options: GuardOptions = {},
  ): Promise<DecGuard<Label>> {
    // Programs hand it the options of other functions, in which `workers` means something else.
    const own = namesCode(options) ? options : { ...options, workers: undefined };
    checkSharedOptions(own, GUARD_OPTIONS);
    const { runner, policy } = await openGuarded(source, own);
    return new DecGuard(runner, policy);
  }

  /**
   * Rejects when the model gives no valid answer; the error's `cause` is then a `CallError`. It refuses, with no call,
   * a backend whose `answers` is `label` or `confidence`.
   */
  async decide(
    input: Input,
    options: {
      /** The id that the backend is given. Default a random one. */
      caseId?: string;
    } = {},
  ): Promise<RoutedDecision<Label>> {
    checkSharedOptions(options, { caseId: anyValue });
    // The runner accepts only a distribution over exactly the contract's labels.
    const result = (await askOne(this.#runner, input, options.caseId)) as RoutedDecision<Label>["result"];
    // A policy takes raw probabilities, and calibrates them itself.
    const routed = this.#policy.route(result.probabilities);
    const { route } = routed;
    if (routed.action === "fallback") return { action: routed.action, route, result, fallbackBackend: routed.backend };
    return { action: routed.action, route, result };
  }

  close(): Promise<void> {
    return this.#runner.close();
  }

  /** Closes the guard at the end of the block that holds it with `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

export async function openGuarded(
  source: ContractSource,
  options: GuardOptions,
): Promise<{ loaded: LoadedContract; runner: Runner; policy: Policy }> {
  const { loaded, backend } = await openModel(source, options);
  const { decision, contract } = loaded;
  // An application outlives an outage, so a run of failures must not stop it.
  const runner = new Runner(backend, {
    decision,
    evaluation: contract.evaluation,
    signal: options.signal,
    earlyStop: false,
  });
  try {
    const name = declaredName(options);
    const policy = createPolicy(policySpec(loaded, { backend: name, policy: requirePolicy(loaded) }));
    if (options.checkHealth) await runner.checkHealth();
    return { loaded, runner, policy };
  } catch (error) {
    await runner.close();
    throw error;
  }
}

export async function askOne(runner: Runner, input: Input, caseId: string = randomUUID()): Promise<DecisionResult> {
  if (!isInput(input)) throw usageError("the input must be text or an object");
  const shortfall = answerShortfall("distribution", runner.capabilities, "the backend");
  if (shortfall) throw new DecGuardError("backend", `routing a decision at run time ${shortfall}`);
  const { result, error } = await runner.ask({ caseId, input });
  if (result) return result;
  if (!error) throw new TypeError("a backend that gives distributions gave a partial answer");
  throw new DecGuardError("backend", `the model gave no answer (${error.kind}): ${error.message}`, { cause: error });
}
