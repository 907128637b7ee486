import { inOwnField, type Question } from "@decguard/backends/internal";
import { givesAtLeast, optionName } from "@decguard/contracts/internal";
import { countCalls as countFuzzCalls } from "@decguard/fuzz/internal";
import { usageError } from "../option-schema.js";
import { questionOf } from "./ask-cases.js";
import type { TestOptions } from "./options.js";
import type { PlannedRun } from "./plan.js";
import { fewestCases } from "./until-sure.js";

/** How many model calls a run needs. `repeats`, `shrinking` and so `most` are upper bounds, as is `cases` with `untilSure`. */
export interface CallCount {
  cases: number;
  pairs: number;
  repeats: number;
  shrinking: number;
  /** Changed cases for the audit's standard checks, if they ask any. */
  audit?: number;
  /** The spot check of a cache or a journal, if there will be one. All counts hold only if it finds the model unchanged. */
  spotCheck?: number;
  most: number;
  /** Calls to a paid paraphraser, which are not model calls. */
  paraphraser: number;
  /** The audit's checks that may ask the model, if there are any. Their calls cannot be counted, and are not in `most`. */
  checks?: string[];
}

/** The calls that a run would make. It throws if `maxCalls` would refuse that run. */
export async function callsOf(run: PlannedRun, options: TestOptions): Promise<CallCount> {
  const { runner, cases, audit } = run;
  await callsForProperties(run, options);
  const spotCheck = await runner.countSpotCheck(await questionsToCheck(run));
  const golden = await runner.countMissing(cases.map(questionOf));
  const fuzz = await countPairs(run, (question) => runner.store.has(question));
  const changed = await runner.countMissing(audit?.questions ?? []);
  const total = spotCheck + golden + changed + fuzz.pairs + fuzz.repeats + fuzz.shrinking;
  const checks = audit && givesAtLeast(runner.capabilities, "distribution") ? audit.customChecks : [];
  return {
    cases: golden,
    ...fuzz,
    ...(changed > 0 && { audit: changed }),
    ...(spotCheck > 0 && { spotCheck }),
    most: Math.min(total, options.maxCalls ?? Infinity),
    ...(checks.length > 0 && { checks }),
  };
}

/** Refuses a run that needs more than `maxCalls`, and gives what is left for the properties once the cases and the audit are asked. */
export async function callsForProperties(run: PlannedRun, options: TestOptions): Promise<number | undefined> {
  const { runner, fuzzPlan } = run;
  const { maxCalls } = options;
  if (maxCalls === undefined) return undefined;
  const spotCheck = await runner.countSpotCheck(await questionsToCheck(run));
  const questions = [...fewestCases(run, options).map(questionOf), ...(run.audit?.questions ?? [])];
  // The properties' budget ignores the journal, so that a resumed run shrinks just as far as an unbroken one.
  const isFree = (question: Question) => runner.store.inCache(question) !== undefined;
  const golden = fuzzPlan
    ? questions.filter((question) => !isFree(question)).length
    : await runner.countMissing(questions);
  const { pairs } = await countPairs(run, isFree);
  const needed = spotCheck + golden + pairs;
  if (needed <= maxCalls) return maxCalls - spotCheck - golden;

  const ofThem = spotCheck > 0 ? `, ${spotCheck} of them for ${optionName("spotCheck")}` : "";
  throw usageError(
    `the run needs ${needed} model calls${ofThem}, and ${optionName("maxCalls")} is ${maxCalls}; raise it, or use ${optionName("sample")}`,
  );
}

/** The questions that a spot check picks from: the cases, and the changed requests of the properties and the audit. */
export async function questionsToCheck(run: PlannedRun): Promise<Question[]> {
  const { store } = run.runner;
  await store.read();
  if (store.isEmpty || run.runner.spotCheckCalls === 0) return [];
  const questions: Question[] = [...run.cases.map(questionOf), ...(run.audit?.questions ?? [])];
  await visitPairs(run, (question) => questions.push(question));
  return questions;
}

/** The properties' calls, without the pairs that cost nothing. Their repeats are still counted. */
async function countPairs(run: PlannedRun, isFree: (question: Question) => boolean) {
  let free = 0;
  const count = await visitPairs(run, (question) => {
    if (isFree(question)) free++;
  });
  return { ...count, pairs: count.pairs - free };
}

async function visitPairs({ runner, cases, fuzzPlan }: PlannedRun, onPair: (question: Question) => void) {
  if (!fuzzPlan) return { pairs: 0, repeats: 0, shrinking: 0, paraphraser: 0 };
  // Some properties change a case by what it was answered.
  const answered = cases.map((item) => {
    const cached = runner.store.inCache(questionOf(item));
    return { ...item, ...(cached && inOwnField(cached.answer)) };
  });
  return countFuzzCalls(fuzzPlan, answered, onPair);
}
