import type { Input } from "@decguard/contracts";
import { messageOf, quote, repeatedKey } from "@decguard/contracts/internal";
import { contractInfo, judgeRun } from "@decguard/judge/internal";
import type { RunReport } from "@decguard/reports";
import type { ContractSource } from "../contract/define-contract.js";
import { requirePolicy } from "../contract/policy-spec.js";
import { filesOf } from "../contract/read-contract.js";
import { checkOutputs, save, stamp } from "../files/output.js";
import { askOne, openGuarded } from "../guard.js";
import type { ModelOptions } from "../model/open-model.js";
import { CODE_OPTIONS } from "../model/own-code.js";
import { anyValue, checkOptions, type OptionSchema, usageError } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";

export interface DecisionOptions extends DocumentOptions, ModelOptions {
  /** The id that the backend is given. Default a random one. */
  caseId?: string;
  /** Whether the backend's health is checked first. Default true. */
  checkHealth?: boolean;
}

const DECISION_OPTIONS: OptionSchema<DecisionOptions> = {
  backend: anyValue,
  caseId: anyValue,
  checkHealth: anyValue,
  ...CODE_OPTIONS,
  ...DOCUMENT_OPTIONS,
};

/** `decguard run`: one decision through the policy. An application that makes many wants `DecGuard`. */
export async function runDecision(
  source: ContractSource,
  input: Input,
  options: DecisionOptions = {},
): Promise<RunReport> {
  checkOptions(options, DECISION_OPTIONS);
  const { loaded, runner } = await openGuarded(source, { ...options, checkHealth: options.checkHealth ?? true });
  try {
    await checkOutputs(options, filesOf(loaded));
    const report = judgeRun({
      run_version: "1",
      ...stamp(options),
      contract: contractInfo(loaded),
      probability_tolerance: loaded.contract.evaluation.probability_tolerance,
      policy: requirePolicy(loaded),
      result: await askOne(runner, input, options.caseId),
    });
    return await save(report, options);
  } finally {
    await runner.close();
  }
}

/** For `--input-json`. `runDecision` refuses a value that is no input. */
export function parseInput(text: string): Input {
  let input: Input;
  try {
    input = JSON.parse(text);
  } catch (error) {
    throw usageError(`--input-json: the input is not valid JSON (${messageOf(error)})`);
  }
  const key = repeatedKey(text, input);
  if (key !== undefined) throw usageError(`--input-json: the key ${quote(key)} is repeated; keep one of them`);
  return input;
}
