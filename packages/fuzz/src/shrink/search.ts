import type { ModelAnswer } from "@decguard/backends/internal";
import { SLACK } from "@decguard/metrics/internal";
import { claimsOf, excess, type Reason } from "../judge/claims.js";
import { sidesOf } from "../judge/compare.js";
import type { Rule } from "../judge/rule.js";
import { breaks, keepsAnswer, verdictOf } from "../judge/verdict.js";
import { applySteps, type Request, requestKey } from "../steps.js";
import { dropSteps, restoreOrder } from "./change-passes.js";
import type { Example } from "./example.js";
import { dropEnding, dropKeys, dropSentences, dropWords, keepEditedWords } from "./input-passes.js";

export interface AnsweredExample extends Example {
  original: ModelAnswer;
  changed: ModelAnswer;
}

/** One failure to shrink, as plain data. */
export interface ShrinkJob {
  rule: Rule;
  failure: AnsweredExample;
  /** What a smaller example must break too. */
  reason: Reason;
  /** By how much it must, so that noise cannot lead the search to an example that is sound. */
  margin: number;
  /** Distinct questions. One that the runner has answered before counts too, so that timing changes nothing. */
  budget: number;
}

export interface Shrunk {
  smallest: AnsweredExample;
  calls: number;
  exhausted: boolean;
}

/** Undefined for a call that failed. */
export type Ask = (request: Request) => Promise<ModelAnswer | undefined>;

const PASSES = [dropSteps, restoreOrder, dropKeys, keepEditedWords, dropSentences, dropWords, dropEnding];

class OutOfCalls extends Error {}

/** Repeats the passes until none helps or the budget is spent. */
export async function shrink(job: ShrinkJob, ask: Ask): Promise<Shrunk> {
  const { rule, failure, budget } = job;
  const answers = new Map<string, ModelAnswer | undefined>([
    [requestKey({ input: failure.input }, rule), failure.original],
    [requestKey(applySteps(failure.input, failure.steps, rule), rule), failure.changed],
  ]);
  let smallest = failure;
  let calls = 0;

  async function answer(request: Request): Promise<ModelAnswer | undefined> {
    const key = requestKey(request, rule);
    if (!answers.has(key)) {
      if (calls >= budget) throw new OutOfCalls();
      calls++;
      answers.set(key, await ask(request));
    }
    return answers.get(key);
  }

  async function attempt({ input, steps }: Example): Promise<boolean> {
    const request = applySteps(input, steps, rule);
    const mergesLabels = request.shown && new Set(request.shown.labels).size < rule.labels.length;
    if (mergesLabels || requestKey(request, rule) === requestKey({ input }, rule)) return false;
    const original = await answer({ input });
    if (!original || !keepsAnswer(rule, failure.original, original)) return false;
    const changed = await answer(request);
    if (!changed || !stillFails(job, { input, steps, original, changed })) return false;
    smallest = { input, steps, original, changed };
    return true;
  }

  try {
    for (let before: AnsweredExample | undefined; before !== smallest; ) {
      before = smallest;
      for (const pass of PASSES) await pass(smallest, attempt, rule);
    }
    return { smallest, calls, exhausted: false };
  } catch (error) {
    if (error instanceof OutOfCalls) return { smallest, calls, exhausted: true };
    throw error;
  }
}

function stillFails({ rule, reason, margin }: ShrinkJob, example: AnsweredExample): boolean {
  const fails = breaks(verdictOf(rule, example), reason);
  if (!fails || margin < SLACK) return fails;
  const sides = sidesOf(rule, example.original, example.changed);
  return claimsOf(rule, example.steps, sides, reason).every((claim) => excess(claim, sides) > margin);
}
