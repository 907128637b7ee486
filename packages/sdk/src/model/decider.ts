import type { Runner } from "@decguard/backends/internal";
import { DecGuardError, type Input } from "@decguard/contracts";
import { givesAtLeast } from "@decguard/contracts/internal";
import { usageError } from "../option-schema.js";

/** Lets a check ask the model, through the same runner and within the same budget. Checks are promised a distribution. */
export function decider(runner: Runner, { maxCalls = Infinity }: { maxCalls?: number }) {
  if (!givesAtLeast(runner.capabilities, "distribution")) return undefined;
  let started: number | undefined;
  return async (input: Input) => {
    const question = { caseId: "audit", input, variant: true };
    // The standard checks have made their calls by the time that the first of these is made.
    started ??= runner.counts.asked;
    if (!runner.store.inCache(question)) started++;
    // The report stores this message as the check's finding, so it is the same from code and from the command line.
    if (started > maxCalls) throw usageError(`--max-calls ${maxCalls} is used up`);
    const { result, error } = await runner.ask(question);
    if (error) throw new DecGuardError("backend", `${error.kind}: ${error.message}`);
    if (!result) throw new TypeError("a backend that gives distributions gave a partial answer");
    return result;
  };
}
