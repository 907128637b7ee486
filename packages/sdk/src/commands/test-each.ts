import { DecGuardError } from "@decguard/contracts";
import { isDecGuardError, itemAt, messageOf, optionName } from "@decguard/contracts/internal";
import type { TestReport } from "@decguard/reports";
import { checkWritable, formatOf, type RunOutcome, renderTogether, writeWhole } from "@decguard/reports/internal";
import { filesOf, readContract } from "../contract.js";
import { NotSavedError } from "../output.js";
import { prepareTest, runTest } from "./test.js";
import type { TestOptions } from "./test-options.js";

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
  const namesDecision = [options.output ?? [], options.saveFailures ?? []]
    .flat()
    .some((path) => path.includes("{name}"));
  for (const contract of new Set(contracts)) {
    // A single run with plain outputs reads its contract itself, and then reports every problem at once.
    const loaded = isSeveral || namesDecision ? await readContract(contract, options) : undefined;
    if (loaded) inputs.push(...filesOf(loaded));
    const name = loaded?.decision.name ?? contract;
    for (const backend of choices) {
      const fill = (path: string) => path.replaceAll("{name}", name).replaceAll("{backend}", backend ?? "default");
      const title = [contracts.length > 1 ? contract : name, backend].filter(Boolean).join(" with ");
      const output = [options.output ?? []].flat().map(fill);
      const saveFailures = options.saveFailures && fill(options.saveFailures);
      combinations.push({ contract, title, options: { ...options, backend, output, saveFailures } });
    }
  }

  const writers = new Map<string, Combination[]>();
  for (const combination of combinations) {
    const { output = [], saveFailures = [] } = combination.options;
    for (const path of new Set([output, saveFailures].flat()))
      writers.set(path, [...(writers.get(path) ?? []), combination]);
  }
  const shared = new Map([...writers].filter(([, runs]) => runs.length > 1));
  for (const [path, runs] of shared) {
    if (formatOf(path) === "markdown" || formatOf(path) === "junit") continue;
    const both = `${itemAt(runs, 0).title} and ${itemAt(runs, 1).title} would both write ${path}`;
    const advice = `put {name} and {backend} in ${optionName("output")}, where {name} is the decision's; only .md and .xml can hold several runs`;
    throw new DecGuardError("usage", `${both}; ${advice}`);
  }
  // One run's output must not replace another's input, which that run alone cannot know.
  if (combinations.length > 1) await checkWritable([...writers.keys()], inputs);
  for (const { options: own } of combinations)
    own.output = [own.output ?? []].flat().filter((path) => !shared.has(path));
  return { combinations, shared };
}

/**
 * Runs every combination, once all have been found sound. One that cannot be evaluated does not stop the others, and
 * has its place in the shared files. `onOutcome` is called as each ends.
 */
export async function runEach(
  { combinations, shared }: TestPlan,
  watch: Pick<TestOptions, "signal" | "onProgress" | "onNotice">,
  onOutcome: (outcome: RunOutcome) => Promise<void>,
): Promise<RunOutcome[]> {
  const watched = (combination: Combination) => ({ ...combination, options: { ...combination.options, ...watch } });
  for (const combination of combinations) await validate(watched(combination));
  const outcomes = new Map<Combination, RunOutcome>();
  for (const combination of combinations) {
    const outcome = await outcomeOf(watched(combination));
    outcomes.set(combination, outcome);
    await onOutcome(outcome);
  }
  for (const [path, runs] of shared) {
    const format = formatOf(path) === "junit" ? "junit" : "markdown";
    await writeWhole(path, [
      renderTogether(
        runs.flatMap((run) => outcomes.get(run) ?? []),
        format,
      ),
    ]);
  }
  return [...outcomes.values()];
}

async function validate({ contract, title, options }: Combination): Promise<void> {
  try {
    await prepareTest(contract, options);
  } catch (error) {
    if (!isDecGuardError(error) || error.kind === "interrupted") throw error;
    throw new DecGuardError(error.kind, `${title}: ${error.message}\n  no model was asked`, { cause: error });
  }
}

async function outcomeOf({ contract, title, options }: Combination): Promise<RunOutcome> {
  const path = [options.output ?? []].flat().find((output) => formatOf(output) === "json");
  try {
    const report: TestReport = await runTest(contract, options);
    return { title, document: report, path };
  } catch (error) {
    if (options.signal?.aborted) throw error;
    // A run that could not be saved was still paid for, so its result is shown.
    return { title, document: error instanceof NotSavedError ? error.document : undefined, error: messageOf(error) };
  }
}
