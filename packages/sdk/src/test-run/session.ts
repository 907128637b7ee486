import {
  type Answer,
  type AnswerSource,
  commandScrubber,
  type Question,
  Runner,
  scriptsOf,
} from "@decguard/backends/internal";
import { callerWords, commandLine, type LoadedContract, listOf, optionName } from "@decguard/contracts/internal";
import { shellWord } from "@decguard/views/internal/inert";
import type { ContractSource } from "../contract/define-contract.js";
import { noteLowConfidence } from "../contract/low-confidence.js";
import { noteEmptyProperties } from "../contract/read-contract.js";
import { noteUnfilledVariables } from "../contract/unfilled-variables.js";
import { jsonOutput } from "../files/output.js";
import { journalOf } from "../files/output-lock.js";
import { openModel } from "../model/open-model.js";
import { ProgressMeter } from "../progress.js";
import { checkTestOptions, noteIdleOptions, type TestOptions } from "./options.js";
import { Spending } from "./spending.js";

interface Session {
  /** With `maxConcurrency` applied. */
  loaded: LoadedContract;
  runner: Runner;
  meter: ProgressMeter;
  spending: Spending;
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
  const journal = output === undefined ? undefined : { path: journalOf(output), resume };
  const { cache: folder, cacheKey: key, spotCheck } = options;
  const cache = folder === undefined ? undefined : { folder, key };

  const meter = new ProgressMeter(options);
  const spending = new Spending();
  function onAnswer(ended: Answer, source: AnswerSource, { variant, repeat }: Question): void {
    const isOfCase = source !== "probe" && !variant && !repeat;
    spending.note(ended, source, isOfCase);
    if (source !== "probe" && isOfCase === (meter.phase === "cases")) meter.step();
  }

  const runner = new Runner(backend, {
    decision,
    evaluation,
    signal,
    journal,
    cache,
    spotCheck,
    maxCalls: options.maxCalls,
    maxCost: options.maxCost,
    askOnce: mode !== "test",
    onAnswer,
    onNotice,
  });
  try {
    // Checked only here, so that a backend instance is closed after a bad option too.
    checkTestOptions(options);
    noteIdleOptions(options);
    if (resume) noteResumedCode(options);
    noteLowConfidence(loaded, onNotice);
    noteUnfilledVariables(loaded, onNotice);
    if (mode !== "test") noteEmptyProperties(loaded, onNotice);
    return await use({
      loaded: { ...loaded, contract: { ...contract, evaluation } },
      runner,
      meter,
      spending,
    });
  } catch (error) {
    if (spending.paid.length > 0 && runner.store.isTrusted) onNotice?.(whereAnswersAre(runner, journal?.path));
    throw error;
  } finally {
    await runner.close();
  }
}

/** For a run that stops after it has paid for answers. */
function whereAnswersAre({ store }: Runner, journalPath: string | undefined): string {
  if (journalPath !== undefined) {
    const advice = callerWords({
      code: "add `resume` to go on",
      commandLine: `add --resume to go on:\n  ${resuming()}`,
    });
    return `the answers so far are in ${journalPath}; ${advice}`;
  }
  if (store.cache) return "the answers so far are in the cache, so the same run goes on from them";
  const output = callerWords({ code: "a JSON `output`", commandLine: "-o FILE.json" });
  return `the answers so far are not kept; with ${output}, a run that stops can be resumed`;
}

/** The command that is running, with `--resume`. A `--command` may hold a secret that the shell has filled in. */
function resuming(): string {
  const words = commandLine().filter((word) => word !== "--resume");
  const shown = words.map((word, index) => {
    const isCommand = words[index - 1] === "--command" || word.startsWith("--command=");
    return shellWord(isCommand ? commandScrubber(word)(word) : word);
  });
  return ["decguard", ...shown, "--resume"].join(" ");
}

/** Answers on record are trusted as far as the code is seen to be the same, so the user is told how far that is. */
function noteResumedCode({ module, command, onNotice }: TestOptions): void {
  const compared = command === undefined ? module && `the text of ${module}` : comparedOf(command);
  if (!compared) return;
  const unseen = "other code, weights and the environment are not compared, so start afresh if one has changed";
  onNotice?.(`${optionName("resume")} compares ${compared}; ${unseen}`);
}

function comparedOf(command: string): string {
  const paths = scriptsOf(command).map(({ path }) => path);
  if (paths.length === 0) return "only the command's words, as no script was found in them";
  return `the command and the text of ${listOf(paths)}`;
}
