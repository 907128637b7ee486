import { customCheckNames } from "@decguard/audit/internal";
import { type Runner, usageOf } from "@decguard/backends/internal";
import { DecGuardError, type Input } from "@decguard/contracts";
import { type Case, datasetFiles, givesAtLeast, type LoadedContract, optionName } from "@decguard/contracts/internal";
import {
  checkParaphraser,
  countCalls as countFuzzCalls,
  type FuzzPlan,
  failureCases,
  runProperties,
} from "@decguard/fuzz/internal";
import type { TestReport } from "@decguard/reports";
import { compactJson, judgeTest, requireAnyAnswer, testSettings, writeWhole } from "@decguard/reports/internal";
import { filesOf } from "../contract.js";
import type { ContractSource } from "../define-contract.js";
import { prepareAudit } from "../golden-audit.js";
import { checkOutputs, NotSavedError, save, stamp } from "../output.js";
import { noteSharedIdsInJournal } from "../shared-ids.js";
import { askCases, questionOf } from "./ask-cases.js";
import type { TestOptions } from "./test-options.js";
import { checkAnswerForm, planAudit, planCases, planOrigin, planProperties } from "./test-plan.js";
import { withSession } from "./test-session.js";
import { askUntilSure, fewestCases } from "./until-sure.js";

/** All that can refuse a run without asking the model. */
async function planRun(loaded: LoadedContract, runner: Runner, options: TestOptions) {
  const { mode = "test", saveFailures } = options;
  const { cases, whole, dataset, shard } = await planCases(loaded, options);
  const fuzzPlan = planProperties(loaded, runner.capabilities, options);
  checkAnswerForm(loaded, runner.capabilities, fuzzPlan, options);
  const auditSettings = planAudit(loaded, options);
  const audit = auditSettings && mode !== "fuzz" && (await prepareAudit(loaded, auditSettings, whole, options));
  const callsLeft = await callsAfterCases(runner, fewestCases({ loaded, runner, cases }, options), fuzzPlan, options);
  await checkOutputs(
    options,
    [...filesOf(loaded), ...datasetFiles(loaded, options.dataset)],
    saveFailures ? [saveFailures] : [],
  );
  const paraphrase = fuzzPlan?.properties.paraphrase;
  if (paraphrase) await checkParaphraser(paraphrase.source, loaded.baseDir);
  return { cases, dataset, shard, fuzzPlan, auditSettings, audit, callsLeft };
}

/** Throws whatever `runTest` would before its first call. */
export function prepareTest(contract: ContractSource, options: TestOptions): Promise<void> {
  // The run itself will say what there is to say.
  return withSession(contract, { ...options, onNotice: undefined }, async ({ loaded, runner }) => {
    await planRun(loaded, runner, { ...options, onNotice: undefined });
    await runner.checkReady();
  });
}

/** `decguard test` and `decguard fuzz`. It resolves to a report whether the model passed or not. */
export async function runTest(contract: ContractSource, options: TestOptions = {}): Promise<TestReport> {
  const { report, runner } = await runLeavingJournal(contract, options);
  runner.removeJournal();
  return report;
}

export interface FinishedRun {
  report: TestReport;
  /** It is closed, and its journal is still there. */
  runner: Runner;
}

export function runLeavingJournal(contract: ContractSource, options: TestOptions): Promise<FinishedRun> {
  return withSession(contract, options, async ({ loaded, runner, meter, journalPath, extras }) => {
    const { mode = "test", checkHealth = true, saveFailures } = options;
    const { cases, dataset, shard, fuzzPlan, auditSettings, audit, callsLeft } = await planRun(loaded, runner, options);
    const origin = { ...planOrigin(loaded, fuzzPlan, options), fingerprint: runner.fingerprint() };
    const health = checkHealth ? await runner.checkHealth() : null;

    meter.begin("cases", cases.length);
    const { results, until_sure } = options.untilSure
      ? await askUntilSure({ loaded, runner, cases }, options)
      : { results: await askCases(runner, cases) };
    // Latency is that of the cases, so this is read before anything else is asked.
    const { replacedTimeouts } = runner;
    // A shard may hold only cases that the model fails on, so short of an outage this is left to the merge.
    if (!shard || runner.counts.retryable === results.length) requireAnyAnswer(results);
    const resumedCases = runner.counts.resumed;
    const properties =
      fuzzPlan &&
      (await runProperties({
        ...fuzzPlan,
        cases: results,
        asker: runner,
        maxCalls: callsLeft,
        evaluation: loaded.contract.evaluation,
        signal: options.signal,
        onNotice: options.onNotice,
        onPhase: meter.begin,
        onParaphrased: meter.step,
      }));
    if (journalPath && runner.counts.resumed > resumedCases)
      await noteSharedIdsInJournal(journalPath, options.onNotice);
    if (audit) meter.begin("audit", null);
    // An audit needs every case, so for shards it is left to the merge.
    const findings = audit && !shard ? await audit(results, decider(runner, options)) : undefined;

    const backend = runner.describe();
    await runner.close();
    const report = judgeTest({
      report_version: "1",
      ...stamp(options),
      ...testSettings(loaded),
      extra_usage: usageOf(extras),
      replaced_timeouts: replacedTimeouts,
      mode,
      dataset,
      shard,
      until_sure,
      backend,
      origin,
      health,
      audit: auditSettings,
      findings,
      results,
      properties,
    });
    await save(report, options);
    if (saveFailures && report.properties) {
      const lines = failureCases(report.properties, results).map((item) => `${compactJson(item)}\n`);
      await writeWhole(saveFailures, lines).catch((cause) => Promise.reject(new NotSavedError(report, cause)));
      options.onNotice?.(`saved ${lines.length} failing inputs to ${saveFailures}`);
    }
    return { report, runner };
  });
}

/** How many model calls a run needs. `repeats`, `shrinking` and so `most` are upper bounds, as is `cases` with `untilSure`. */
export interface CallCount {
  cases: number;
  pairs: number;
  repeats: number;
  shrinking: number;
  most: number;
  /** Calls to a paid paraphraser, which are not model calls. */
  paraphraser: number;
  /** The audit's checks that may ask the model, if there are any. Their calls cannot be counted, and are not in `most`. */
  checks?: string[];
}

/** `--dry-run`: counts the calls that `runTest` would make with these options, and makes none. */
export function countCalls(contract: ContractSource, options: TestOptions = {}): Promise<CallCount> {
  return withSession(contract, options, async ({ loaded, runner }) => {
    const { cases } = await planCases(loaded, options);
    const fuzzPlan = planProperties(loaded, runner.capabilities, options);
    checkAnswerForm(loaded, runner.capabilities, fuzzPlan, options);
    await callsAfterCases(runner, fewestCases({ loaded, runner, cases }, options), fuzzPlan, options);
    const golden = await runner.countMissing(cases.map(questionOf));
    const fuzz = fuzzPlan
      ? await countFuzzCalls(fuzzPlan, cases)
      : { pairs: 0, repeats: 0, shrinking: 0, paraphraser: 0 };
    const most = Math.min(golden + fuzz.pairs + fuzz.repeats + fuzz.shrinking, options.maxCalls ?? Infinity);
    const checks = await checksThatMayAsk(loaded, runner, options);
    return { cases: golden, ...fuzz, most, ...(checks.length > 0 && { checks }) };
  });
}

async function checksThatMayAsk(loaded: LoadedContract, runner: Runner, options: TestOptions): Promise<string[]> {
  const audit = planAudit(loaded, options);
  if (!audit || options.mode === "fuzz" || options.shard || !decider(runner, options)) return [];
  return customCheckNames(audit, { baseDir: loaded.baseDir, checks: options.checks });
}

/** Refuses a run that is over `maxCalls`, and gives what the properties may spend. */
async function callsAfterCases(
  runner: Runner,
  cases: Case[],
  fuzzPlan: FuzzPlan | undefined,
  { maxCalls }: TestOptions,
) {
  if (maxCalls === undefined) return undefined;
  // The properties' budget ignores the journal, so that a resumed run shrinks just as far as an unbroken one.
  const needed = fuzzPlan
    ? cases.length + (await countFuzzCalls(fuzzPlan, cases)).pairs
    : await runner.countMissing(cases.map(questionOf));
  if (needed <= maxCalls) return maxCalls - cases.length;
  throw new DecGuardError(
    "usage",
    `the run needs ${needed} model calls, and ${optionName("maxCalls")} is ${maxCalls}; raise it, or use ${optionName("sample")}`,
  );
}

/** Lets a check ask the model, through the same runner and within the same budget. Checks are promised a distribution. */
function decider(runner: Runner, { maxCalls = Infinity }: TestOptions) {
  if (!givesAtLeast(runner.capabilities, "distribution")) return undefined;
  let started = runner.counts.asked;
  return async (input: Input) => {
    // The report stores this message as the check's finding, so it is the same from code and from the command line.
    if (++started > maxCalls) throw new DecGuardError("usage", `--max-calls ${maxCalls} is used up`);
    const { result, error } = await runner.ask({ caseId: "audit", input, variant: true });
    if (error) throw new DecGuardError("backend", `${error.kind}: ${error.message}`);
    if (!result) throw new TypeError("a backend that gives distributions gave a partial answer");
    return result;
  };
}
