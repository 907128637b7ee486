import type { Backend, PartialPrediction, Prediction } from "@decguard/backends";
import { type AnyBackend, createBackend, type Driver } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import {
  backendsOf,
  didYouMean,
  forBackend,
  type LoadedContract,
  listOf,
  optionName,
  quote,
} from "@decguard/contracts/internal";
import type { ContractSource } from "../contract/define-contract.js";
import { readContract, type Uses } from "../contract/read-contract.js";
import { usageError } from "../option-schema.js";
import type { ContractOptions } from "../options.js";
import { type CodeOptions, checkCodeOptions, namesCode, openCode } from "./own-code.js";

export interface ModelOptions extends ContractOptions, CodeOptions {
  /** The name of a declared backend, or an instance, which is closed afterwards. Default `default`. */
  backend?: string | Backend<Prediction | PartialPrediction>;
}

/** Loads a contract with the backend to ask, whose calibration its decision has. The `Runner` that is given the backend closes it. */
export async function openModel(
  source: ContractSource,
  options: ModelOptions,
  uses: Uses = {},
): Promise<{ loaded: LoadedContract; backend: AnyBackend | Driver }> {
  const { backend: choice = "default" } = options;
  try {
    checkCodeOptions(options);
    const loaded = forBackend(await readContract(source, options, uses), declaredName(options));
    if (typeof choice !== "string") return { loaded, backend: choice };
    const code = await openCode(loaded, options, options.backend && choice);
    return { loaded, backend: code ?? (await declaredBackend(loaded, choice)) };
  } catch (error) {
    if (typeof choice === "string") {
      if (namesCode(options)) throw error;
      // The first reading left a plugin's settings unchecked, to build the plugin only once. This one throws with the
      // plugin's complaints listed beside the contract's other problems.
      await readContract(source, options, { ...uses, backend: (name) => name === choice });
    } else {
      // A failure to close must not hide the error that led here.
      await Promise.resolve()
        .then(() => choice.close?.())
        .catch(() => {});
    }
    throw error;
  }
}

/** What the contract calls the model that the options choose. One that it does not declare stands in for "default". */
export function declaredName({ backend }: ModelOptions): string {
  return typeof backend === "string" ? backend : "default";
}

function declaredBackend({ contract, decision, baseDir }: LoadedContract, name: string): Promise<Driver> {
  const declared = backendsOf(contract);
  const config = declared.get(name);
  if (config)
    return createBackend(config, { name, decision, baseDir, tolerance: contract.evaluation.probability_tolerance });
  const names = [...declared.keys()];
  if (names.length === 0) {
    const code = `name your own code with ${optionName("module")} or ${optionName("command")}`;
    const advice = `add one, such as backend: {provider: mock}, or ${code}`;
    throw new DecGuardError("contract", `the contract declares no backend; ${advice}`);
  }
  throw noSuchBackend(name, names);
}

export function noSuchBackend(name: string, declared: string[]): DecGuardError {
  const others = declared.length > 0 ? `, only ${listOf(declared)}` : "";
  const hint = didYouMean(name, declared) || `; choose one with ${optionName("backend")}`;
  return usageError(`the contract has no backend ${quote(name)}${others}${hint}`);
}
