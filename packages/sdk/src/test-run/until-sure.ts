import type { Runner } from "@decguard/backends/internal";
import { type Case, optionName } from "@decguard/contracts/internal";
import {
  askingOrder,
  type CaseResult,
  type EarlyStop,
  lookAt,
  looksBefore,
  segmentSizes,
  testSettings,
  whyToTheEnd,
} from "@decguard/judge/internal";
import { usageError } from "../option-schema.js";
import { askCases, questionOf } from "./ask-cases.js";
import type { TestOptions } from "./options.js";
import type { PlannedRun } from "./plan.js";

const settingsOf = ({ loaded, runner }: PlannedRun) => ({ ...testSettings(loaded), backend: runner.describe() });
const seedOf = ({ loaded }: PlannedRun, { seed }: TestOptions) => seed ?? loaded.contract.fuzz.seed;

/** The cases without which the run cannot pass, and so those that `maxCalls` must allow before it begins. */
export function fewestCases(run: PlannedRun, options: TestOptions): Case[] {
  if (!options.untilSure || whyToTheEnd(settingsOf(run))) return run.cases;
  const [firstLook] = looksBefore(run.cases.length);
  return askingOrder(run.cases, seedOf(run, options)).slice(0, firstLook);
}

/**
 * Asks the cases up to one look after another, so that concurrency changes nothing, until the verdict is sure. The
 * results are in the dataset's order. A run that reaches its last case is an ordinary one, and has no `until_sure`.
 */
export async function askUntilSure(
  run: PlannedRun,
  options: TestOptions,
): Promise<{ results: CaseResult[]; until_sure?: EarlyStop }> {
  const { runner, cases } = run;
  const settings = settingsOf(run);
  const seed = seedOf(run, options);
  const fullRun = { of: cases.length, seed, segments: segmentSizes(cases, settings.evaluation.segment_by) };
  const reason = whyToTheEnd(settings);
  if (reason) options.onNotice?.(`${reason}, so ${optionName("untilSure")} stops early only at a broken requirement`);

  const order = askingOrder(cases, seed);
  const asked = new Map<string, CaseResult>();
  async function askUpTo(size: number, doubt: string | undefined): Promise<CaseResult[]> {
    const batch = order.slice(asked.size, size);
    if (doubt) await requireCalls(runner, batch, doubt, options);
    for (const result of await askCases(runner, batch)) asked.set(result.case_id, result);
    return cases.flatMap(({ id }) => asked.get(id) ?? []);
  }

  let doubt: string | undefined;
  for (const size of looksBefore(cases.length)) {
    const results = await askUpTo(size, doubt);
    doubt = lookAt(results, fullRun, settings).doubt;
    if (!doubt) return { results, until_sure: fullRun };
  }
  return { results: await askUpTo(cases.length, doubt) };
}

/** Only a whole batch can end the doubt, so none is begun that `maxCalls` would cut short. */
async function requireCalls(runner: Runner, batch: Case[], doubt: string, { maxCalls }: TestOptions): Promise<void> {
  if (maxCalls === undefined) return;
  const needed = runner.counts.asked + (await runner.countMissing(batch.map(questionOf)));
  if (needed <= maxCalls) return;
  const limit = `${optionName("maxCalls")} is ${maxCalls}`;
  throw usageError(`${doubt}; the next look needs ${needed} model calls in all, and ${limit}`);
}
