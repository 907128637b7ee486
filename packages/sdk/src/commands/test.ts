import type { TestReport } from "@decguard/reports";
import type { ContractSource } from "../contract/define-contract.js";
import { withOutputLocks } from "../files/output-lock.js";
import { type CallCount, callsOf } from "../test-run/calls.js";
import type { TestOptions } from "../test-run/options.js";
import { planRun } from "../test-run/plan.js";
import { runLeavingJournal } from "../test-run/run.js";
import { withSession } from "../test-run/session.js";

/** `decguard test` and `decguard fuzz`. It resolves to a report whether the model passed or not. */
export function runTest(contract: ContractSource, options: TestOptions = {}): Promise<TestReport> {
  return withOutputLocks(async (lock) => {
    const { report, runner } = await runLeavingJournal(contract, options, lock);
    runner.removeJournal();
    return report;
  });
}

/** `--dry-run`: counts the calls that `runTest` would make with these options, and makes none. */
export function countCalls(contract: ContractSource, options: TestOptions = {}): Promise<CallCount> {
  return withSession(contract, options, async ({ loaded, runner }) => {
    const run = await planRun(loaded, runner, options);
    return callsOf(run, options);
  });
}
