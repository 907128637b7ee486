import type { Runner } from "@decguard/backends/internal";
import { datasetFiles, type LoadedContract, optionName } from "@decguard/contracts/internal";
import { checkParaphraser, failureCases, runProperties } from "@decguard/fuzz/internal";
import { judgeTest, requireAnyAnswer, testSettings } from "@decguard/judge/internal";
import type { TestReport } from "@decguard/reports";
import { compactJson, writeWhole } from "@decguard/reports/internal";
import type { ContractSource } from "../contract/define-contract.js";
import { filesOf } from "../contract/read-contract.js";
import { checkOutputs, NotSavedError, save, stamp } from "../files/output.js";
import type { Lock } from "../files/output-lock.js";
import { casesFile, checkCasesFile, saveCases } from "../files/save-cases.js";
import { decider } from "../model/decider.js";
import { askCases } from "./ask-cases.js";
import { callsForProperties, questionsToCheck } from "./calls.js";
import type { TestOptions } from "./options.js";
import { type PlannedRun, planOrigin, planRun } from "./plan.js";
import { withSession } from "./session.js";
import type { Spending } from "./spending.js";
import { askUntilSure } from "./until-sure.js";

/** All that can refuse a run without asking the model. */
async function checkedPlan(loaded: LoadedContract, runner: Runner, options: TestOptions) {
  const { saveFailures } = options;
  const run = await planRun(loaded, runner, options);
  const callsLeft = await callsForProperties(run, options);
  await checkOutputs(
    options,
    [...filesOf(loaded), ...datasetFiles(loaded, options.dataset)],
    [...(saveFailures ? [saveFailures] : []), ...casesFile(options)],
  );
  await checkCasesFile(options);
  const paraphrase = run.fuzzPlan?.properties.paraphrase;
  if (paraphrase) await checkParaphraser(paraphrase.source, loaded.baseDir);
  return { run, callsLeft };
}

/** Throws whatever `runTest` would before its first call. */
export function prepareTest(contract: ContractSource, options: TestOptions): Promise<void> {
  // The run itself will say what there is to say.
  const quiet = { ...options, onNotice: undefined };
  return withSession(contract, quiet, async ({ loaded, runner }) => {
    await checkedPlan(loaded, runner, quiet);
    await runner.checkReady();
  });
}

export interface FinishedRun {
  report: TestReport;
  /** It is closed, and its journal is still there. */
  runner: Runner;
}

/** One whole run, from the contract to the saved report. The caller removes the journal. */
export function runLeavingJournal(contract: ContractSource, options: TestOptions, lock: Lock): Promise<FinishedRun> {
  return withSession(contract, options, async ({ loaded, runner, meter, spending }) => {
    const { mode = "test", checkHealth = true, saveFailures } = options;
    const plan = await checkedPlan(loaded, runner, options);
    const { run } = plan;
    const { cases, dataset, shard, fuzzPlan, auditSettings, audit } = run;
    lock(options);
    const origin = { ...planOrigin(loaded, fuzzPlan, options), fingerprint: runner.fingerprint() };
    const health = checkHealth ? await runner.checkHealth() : null;

    meter.begin("cases", cases.length);
    const hasChanged = await checkStore(run, spending, options);
    const callsLeft = hasChanged ? await callsForProperties(run, options) : plan.callsLeft;
    const { results, until_sure } = options.untilSure
      ? await askUntilSure(run, options)
      : { results: await askCases(runner, cases) };
    // Latency is that of the cases, so this is read before anything else is asked.
    const { replacedTimeouts } = runner;
    // A shard may hold only cases that the model fails on, so short of an outage this is left to the merge.
    if (!shard || runner.counts.retryable === results.length) requireAnyAnswer(results);
    const properties =
      fuzzPlan &&
      (await runProperties({
        ...fuzzPlan,
        cases: results,
        asker: runner,
        maxCalls: callsLeft,
        isFree: (question) => runner.store.inCache(question) !== undefined,
        evaluation: loaded.contract.evaluation,
        signal: options.signal,
        onNotice: options.onNotice,
        onPhase: meter.begin,
        onParaphrased: meter.step,
      }));
    if (audit) meter.begin("audit", audit.questions.length || null);
    // An audit needs every case, so for shards it is left to the merge.
    const findings =
      audit && !shard ? await audit.run(results, { asker: runner, ask: decider(runner, options) }) : undefined;

    const backend = runner.describe();
    await runner.finish();
    const report = judgeTest({
      report_version: "1",
      ...stamp(options),
      ...testSettings(loaded),
      ...spending.evidence(runner),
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
    await saveCases(report, report, options);
    return { report, runner };
  });
}

/** Says whether the model of the stored answers is still the one that answers. Resolves to true if it has changed. */
async function checkStore(run: PlannedRun, spending: Spending, { spotCheck, onNotice }: TestOptions) {
  const { runner } = run;
  const change = await runner.checkStore(await questionsToCheck(run));
  spending.noteSpotCheck(runner.counts.asked, change);
  const stored = runner.store.cache ? "cached" : "journaled";
  if (change) onNotice?.(`the model has changed since its answers were ${stored}: ${change}; asking everything anew`);
  const isUnchecked = spotCheck === undefined && runner.spotCheckCalls === 0 && !runner.store.isEmpty;
  if (isUnchecked && runner.describe().details.url !== undefined) {
    const advice = `if it may have been redeployed, start afresh or set ${optionName("spotCheck")} to 10`;
    onNotice?.(`the answers on record are taken for those of the model that is served now; ${advice}`);
  }
  return change !== undefined;
}
