import { type Answer, answerOf, type ModelAnswer, Runner } from "@decguard/backends/internal";
import { type LoadedContract, optionName } from "@decguard/contracts/internal";
import { noteEmptyProperties } from "../contract.js";
import type { ContractSource } from "../define-contract.js";
import { noteLowConfidence } from "../low-confidence.js";
import { openModel } from "../model.js";
import { jsonOutput } from "../output.js";
import { ProgressMeter } from "../progress.js";
import { noteUnfilledVariables } from "../unfilled-variables.js";
import { checkTestOptions, noteIdleOptions, type TestOptions } from "./test-options.js";

interface Session {
  /** With `maxConcurrency` applied. */
  loaded: LoadedContract;
  runner: Runner;
  meter: ProgressMeter;
  journalPath: string | undefined;
  /** Every answer that arrives after those of the cases, once each. */
  extras: ModelAnswer[];
}

/** Opens the contract and its model for one run, and closes the model whatever happens. */
export async function withSession<T>(
  source: ContractSource,
  options: TestOptions,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const { mode = "test", maxConcurrency, resume = false, signal, onNotice } = options;
  const uses = { paraphraser: mode !== "test", audit: mode === "fuzz" ? undefined : (options.checks ?? []) };
  const { loaded, backend } = await openModel(source, options, uses);
  const { contract, decision } = loaded;
  const evaluation = { ...contract.evaluation, max_concurrency: maxConcurrency ?? contract.evaluation.max_concurrency };
  const output = jsonOutput(options);
  const journal = output === undefined ? undefined : { path: `${output}.journal`, resume };

  const meter = new ProgressMeter(options);
  const extras: ModelAnswer[] = [];
  let answered = false;
  function onAnswer(ended: Answer): void {
    const answer = answerOf(ended);
    answered ||= answer !== undefined;
    if (answer && meter.phase !== "cases") extras.push(answer);
    meter.step();
  }

  const runner = new Runner(backend, {
    decision,
    evaluation,
    signal,
    journal,
    askOnce: mode !== "test",
    onAnswer,
    onNotice,
  });
  try {
    checkTestOptions(options);
    noteIdleOptions(options);
    noteLowConfidence(loaded, onNotice);
    noteUnfilledVariables(loaded, onNotice);
    if (mode !== "test") noteEmptyProperties(loaded, onNotice);
    return await use({
      loaded: { ...loaded, contract: { ...contract, evaluation } },
      runner,
      meter,
      journalPath: journal?.path,
      extras,
    });
  } catch (error) {
    if (journal && answered)
      onNotice?.(`the answers so far are in ${journal.path}; add ${optionName("resume")} to go on`);
    throw error;
  } finally {
    await runner.close();
  }
}
