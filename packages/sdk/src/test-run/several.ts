import { DecGuardError } from "@decguard/contracts";
import { isDecGuardError, itemAt, messageOf, optionName } from "@decguard/contracts/internal";
import { checkWritable, formatOf, type RunOutcome, renderTogether, writeWhole } from "@decguard/reports/internal";
import { filesOf, readContract } from "../contract/read-contract.js";
import { jsonOutput, NotSavedError } from "../files/output.js";
import { type Lock, withOutputLocks } from "../files/output-lock.js";
import { usageError } from "../option-schema.js";
import type { TestOptions } from "./options.js";
import { type FinishedRun, prepareTest, runLeavingJournal } from "./run.js";

/** One contract with one backend. Its options name the files that are its own. */
export interface Combination {
  contract: string;
  /** What tells it from the others in a view. */
  title: string;
  options: TestOptions;
}

export interface TestPlan {
  combinations: Combination[];
  /** Each Markdown or JUnit file that several runs go into, with those runs. */
  shared: Map<string, Combination[]>;
}

/** Each contract with each backend. It throws if two of them would write the same report. */
export async function planEach(
  contracts: readonly string[],
  backends: readonly string[],
  options: TestOptions,
): Promise<TestPlan> {
  const choices = backends.length > 0 ? [...new Set(backends)] : [undefined];
  const combinations: Combination[] = [];
  const inputs: string[] = [];
  const isSeveral = contracts.length > 1 || choices.length > 1;
  const namesDecision = [options.output ?? [], options.saveFailures ?? [], options.saveCases ?? []]
    .flat()
    .some((path) => path.includes("{name}"));
  for (const contract of new Set(contracts)) {
    // A single run with plain outputs reads its contract itself, and then reports every problem at once.
    const loaded = isSeveral || namesDecision ? await readContract(contract, options) : undefined;
    inputs.push(...filesOf(loaded));
    const name = loaded?.decision.name ?? contract;
    for (const backend of choices) {
      const fill = (path: string) => path.replaceAll("{name}", name).replaceAll("{backend}", backend ?? "default");
      const title = [contracts.length > 1 ? contract : name, backend].filter(Boolean).join(" with ");
      const output = [options.output ?? []].flat().map(fill);
      const saveFailures = options.saveFailures && fill(options.saveFailures);
      const saveCases = options.saveCases && fill(options.saveCases);
      combinations.push({ contract, title, options: { ...options, backend, output, saveFailures, saveCases } });
    }
  }

  const writers = new Map<string, Combination[]>();
  for (const combination of combinations) {
    const { output = [], saveFailures = [], saveCases = [] } = combination.options;
    for (const path of new Set([output, saveFailures, saveCases].flat()))
      writers.set(path, [...(writers.get(path) ?? []), combination]);
  }
  const shared = new Map([...writers].filter(([, runs]) => runs.length > 1));
  for (const [path, runs] of shared) requireShareable(path, runs);
  // One run's output must not replace another's input, which that run alone cannot know.
  if (combinations.length > 1) await checkWritable([...writers.keys()], inputs);
  for (const { options: own } of combinations)
    own.output = [own.output ?? []].flat().filter((path) => !shared.has(path));
  return { combinations, shared };
}

function requireShareable(path: string, runs: readonly Combination[]): void {
  const ofOneRun = (["saveFailures", "saveCases"] as const).find((key) =>
    runs.some(({ options }) => options[key] === path),
  );
  if (!ofOneRun && formatForSeveral(path)) return;
  const both = `${itemAt(runs, 0).title} and ${itemAt(runs, 1).title} would both write ${path}`;
  const option = optionName(ofOneRun ?? "output");
  const advice = `put {name} and {backend} in ${option}, and give each contract a decision.name of its own`;
  throw usageError(`${both}; ${advice}`);
}

function formatForSeveral(path: string) {
  const format = formatOf(path);
  return format === "markdown" || format === "junit" ? format : undefined;
}

/** How a caller follows the work, and stops it. */
export type Watch = Pick<TestOptions, "signal" | "onProgress" | "onNotice">;
type OnOutcome = (outcome: RunOutcome) => Promise<void>;

/**
 * Runs every combination, once all have been found sound. One that cannot be evaluated does not stop the others, and
 * has its place in the shared files. `onOutcome` is called as each ends.
 *
 * A run reads its contract and its cases anew when its turn comes. That is cheap beside the model's calls, and spares
 * keeping every dataset in memory and every model open from the start.
 */
export async function runEach(plan: TestPlan, watch: Watch, onOutcome: OnOutcome): Promise<RunOutcome[]> {
  for (const combination of plan.combinations) await validate(combination, optionsOf(combination, watch));
  return withOutputLocks((lock) => {
    for (const { options } of plan.combinations) lock(options);
    return runValidated(plan, watch, onOutcome, lock);
  });
}

function optionsOf({ title, options }: Combination, { onNotice, ...watch }: Watch): TestOptions {
  return { ...options, ...watch, onNotice: (message) => onNotice?.(`${title}: ${message}`) };
}

async function runValidated(plan: TestPlan, watch: Watch, onOutcome: OnOutcome, lock: Lock): Promise<RunOutcome[]> {
  const outcomes = new Map<Combination, RunOutcome>();
  const finished: FinishedRun[] = [];
  try {
    for (const combination of plan.combinations) {
      const { outcome, run } = await attempt(combination, optionsOf(combination, watch), lock);
      outcomes.set(combination, outcome);
      if (run) finished.push(run);
      await onOutcome(outcome);
    }
  } finally {
    await writeViews(plan, outcomes);
  }

  // While one run has calls left to make, all keep their journals, or resuming would pay for the others again.
  // An unfinished run's `removeJournal` only says why its journal stays.
  const unfinished = finished.filter(({ runner }) => runner.counts.retryable > 0);
  const isComplete = finished.length === plan.combinations.length && unfinished.length === 0;
  for (const { runner } of isComplete ? finished : unfinished) runner.removeJournal();
  return [...outcomes.values()];
}

async function validate({ contract, title }: Combination, options: TestOptions): Promise<void> {
  try {
    await prepareTest(contract, options);
  } catch (error) {
    if (!isDecGuardError(error) || error.kind === "interrupted") throw error;
    throw new DecGuardError(error.kind, `${title}: ${error.message}\n  no model was asked`, { cause: error });
  }
}

async function attempt(
  { contract, title }: Combination,
  options: TestOptions,
  lock: Lock,
): Promise<{ outcome: RunOutcome; run?: FinishedRun }> {
  try {
    const run = await runLeavingJournal(contract, options, lock);
    return { outcome: { title, document: run.report, path: jsonOutput(options) }, run };
  } catch (error) {
    if (options.signal?.aborted) throw error;
    // A run that could not be saved was still paid for, so its result is shown.
    const document = error instanceof NotSavedError ? error.document : undefined;
    return { outcome: { title, document, error: messageOf(error) } };
  }
}

/** Writes the shared files, and those of runs that gave no report, so that a green one from before does not stay. */
async function writeViews({ combinations, shared }: TestPlan, outcomes: ReadonlyMap<Combination, RunOutcome>) {
  const outcomeOf = (run: Combination) => outcomes.get(run) ?? { title: run.title, error: "interrupted" };
  const files = new Map(shared);
  for (const run of combinations.filter((combination) => !outcomeOf(combination).document)) {
    for (const path of [run.options.output ?? []].flat()) files.set(path, [run]);
  }
  for (const [path, runs] of files) {
    const format = formatForSeveral(path);
    if (format) await writeWhole(path, [renderTogether(runs.map(outcomeOf), format)]);
  }
}
