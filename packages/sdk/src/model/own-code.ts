import { commandDriver, type Driver, moduleDriver, OWN_CODE } from "@decguard/backends/internal";
import type { AnswerForm } from "@decguard/contracts";
import {
  ANSWER_FORMS,
  backendsOf,
  type Evaluation,
  forModel,
  type JudgedDecision,
  type LoadedContract,
  optionName,
  quote,
} from "@decguard/contracts/internal";
import { checkOptions, type OptionSchema, someText, usageError, wholeNumber } from "../option-schema.js";
import type { DocumentOptions } from "../options.js";

/** Your own code as the model, in place of a backend of the contract. */
export interface CodeOptions {
  /**
   * `FILE[#export]`, from the working folder: a JavaScript or TypeScript module that exports a function as
   * `CallableBackend` takes, or a backend. Default none.
   */
  module?: string;
  /** A shell command that reads one request a line and writes one reply a line, as JSON. Default none. */
  command?: string;
  /** Threads for `module` or processes for `command`, 1 to 256. Default this thread, or one process. */
  workers?: number;
  /** How much `module` or `command` says in an answer. Default `distribution`. */
  answers?: AnswerForm;
}

export const CODE_OPTIONS: OptionSchema<CodeOptions> = {
  module: someText,
  command: someText,
  workers: wholeNumber(1, 256),
  answers(answers, name) {
    if (answers === undefined || ANSWER_FORMS.includes(answers)) return;
    throw usageError(`${name} takes label, confidence or distribution, not ${quote(answers)}`);
  },
};

export function namesCode({ module, command }: CodeOptions): boolean {
  return module !== undefined || command !== undefined;
}

/** The names of the options that have a value. */
function given(options: object): string[] {
  return Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : optionName(name)));
}

export function requireOneModel(choices: object): void {
  const models = given(choices);
  if (models.length > 1) throw usageError(`${models.join(" and ")} each name the model to ask; give one of them`);
}

/** Checks each option, and that they name one model. Whether a backend's name may go with code is up to the contract. */
export function checkCodeOptions({ module, command, workers, answers, backend }: CodeOptions & { backend?: unknown }) {
  checkOptions<CodeOptions>({ module, command, workers, answers }, CODE_OPTIONS);
  requireOneModel({ module, command, backend: typeof backend === "string" ? undefined : backend });
  const [idle] = namesCode({ module, command }) ? [] : given({ workers, answers });
  if (idle) {
    const code = `${optionName("module")} or ${optionName("command")}`;
    throw usageError(`${idle} goes with ${code}; a contract's backend has a setting of that name`);
  }
}

type OpenOptions = CodeOptions & Pick<DocumentOptions, "signal" | "onNotice"> & { maxConcurrency?: number };

/** The driver for the code that the options name, if they name any. It goes by `name`, if that is given. */
export async function openCode(
  loaded: LoadedContract,
  options: OpenOptions,
  name: string | undefined,
): Promise<Driver | undefined> {
  if (name === undefined || !namesCode(options)) return codeDriver(loaded, options);
  if (backendsOf(loaded.contract).get(name)?.provider !== OWN_CODE) {
    const both = given({ module: options.module, command: options.command, backend: name }).join(" and ");
    const declaring = `declare ${quote(name)} under backends as { provider: ${OWN_CODE} }`;
    throw usageError(`${both} each name the model to ask; give one of them, or ${declaring}`);
  }
  const driver = await codeDriver(loaded, options);
  return driver && { ...driver, describe: () => ({ ...driver.describe(), name }) };
}

export async function codeDriver(
  { decision, contract }: { decision: JudgedDecision; contract: { evaluation: Evaluation } },
  options: OpenOptions,
): Promise<Driver | undefined> {
  const { module, command, workers, answers, signal, onNotice } = options;
  const { maxConcurrency = contract.evaluation.max_concurrency } = options;
  if (workers !== undefined && workers > maxConcurrency) {
    onNotice?.(`only ${maxConcurrency} of the ${workers} workers are used at once; raise evaluation.max_concurrency`);
  }
  const context = { decision: forModel(decision), workers, answers, signal, onNotice };
  if (module !== undefined) return moduleDriver(module, context);
  return command === undefined ? undefined : commandDriver(command, context);
}
