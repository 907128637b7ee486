// The model behind a URL can change while its configuration stays the same. So before stored answers are trusted, a few
// of their requests are asked again.

import { randomInt } from "node:crypto";
import { DecGuardError } from "@decguard/contracts";
import { itemAt, optionName, valueFor } from "@decguard/contracts/internal";
import { type Answer, answerOf, type CallError } from "../result.js";
import type { Question } from "../runner/question.js";
import type { CachedAnswer } from "./cache.js";
import { otherAnswers, otherNames, type Pair, showsChange } from "./same-model.js";

/** So few answers in a spot check may be far off, or not get through, by chance. */
const fewOf = (calls: number) => Math.ceil(calls / 10);

type Cached = ReadonlyMap<Question, CachedAnswer>;
type AskAgain = (questions: Question[]) => Promise<Answer[]>;

/**
 * Asks `calls` of the cached questions again, and says how the model differs from the one that filled the cache, if it
 * does. It rejects if too few calls get through to tell.
 */
export async function spotCheck(cached: Cached, calls: number, askAgain: AskAgain): Promise<string | undefined> {
  const fresh = await freshAnswers(cached, pick(cached, calls), askAgain);
  const pairs: Pair[] = [];
  const errors: CallError[] = [];
  for (const [question, ended] of fresh) {
    const after = answerOf(ended);
    if (after) pairs.push({ before: valueFor(cached, question).answer, after });
    if (ended.error) errors.push(ended.error);
  }

  // A server that is overloaded says nothing about its model.
  const refusal = errors.find(({ kind }) => kind !== "unavailable");
  if (pairs.length === 0 || (!refusal && errors.length > fewOf(fresh.size))) throw noAnswer(itemAt(errors, 0));
  if (refusal) return `a request that it had answered has failed twice (${refusal.kind})`;
  // Every cached answer is held to the names that are served now, also those that were not asked again.
  const stored = Array.from(cached.values(), ({ answer }) => answer);
  const served = pairs.map(({ after }) => after);
  return otherNames(stored, served) ?? otherAnswers(pairs);
}

/** Half of the calls go to changed requests, where there are enough: a model can change in its answers to those alone. */
function pick(cached: Cached, calls: number): Question[] {
  const byRun = [...cached].sort(([, one], [, other]) => one.paidAt - other.paidAt).map(([question]) => question);
  const variants = byRun.filter(({ variant }) => variant);
  const cases = byRun.filter(({ variant }) => !variant);
  const forVariants = Math.min(variants.length, Math.max(Math.floor(calls / 2), calls - cases.length));
  return [...fromEachSlice(cases, calls - forVariants), ...fromEachSlice(variants, forVariants)];
}

/**
 * One question at random from each of `count` equal slices, so that the pick is spread over the runs that filled the
 * cache, the properties and the dataset. It has no seed, so that what one run misses the next may find.
 */
function fromEachSlice(questions: readonly Question[], count: number): Question[] {
  const slices = Math.min(count, questions.length);
  const start = (slice: number) => Math.floor((slice * questions.length) / slices);
  return Array.from({ length: slices }, (_, slice) => itemAt(questions, randomInt(start(slice), start(slice + 1))));
}

/** A call that fails gets a second try, and so does an odd answer among many that agree with the cache. */
async function freshAnswers(cached: Cached, questions: Question[], askAgain: AskAgain): Promise<Map<Question, Answer>> {
  const first = await askAgain(questions);
  const fresh = new Map(questions.map((question, index) => [question, itemAt(first, index)]));
  const failed = questions.filter((question) => valueFor(fresh, question).error);
  const odd = questions.filter((question) => {
    const after = answerOf(valueFor(fresh, question));
    return after && showsChange({ before: valueFor(cached, question).answer, after });
  });
  const doubtful = [...failed, ...(odd.length <= fewOf(questions.length) ? odd : [])];
  if (doubtful.length === 0) return fresh;

  // If a request that was just answered fails too, the backend has gone, and the model is not to blame.
  const control = failed.length > 0 ? questions.filter((question) => !failed.includes(question)).slice(0, 1) : [];
  const second = await askAgain([...doubtful, ...control]);
  const { error } = itemAt(second, 0);
  if (error && failed.length > 0 && second.every((ended) => ended.error)) throw noAnswer(error);
  for (const [index, question] of doubtful.entries()) {
    const ended = itemAt(second, index);
    if (!ended.error || failed.includes(question)) fresh.set(question, ended);
  }
  return fresh;
}

function noAnswer({ kind, message }: CallError): DecGuardError {
  const advice = `to use the stored answers unchecked, set ${optionName("spotCheck")} to 0`;
  return new DecGuardError("backend", `the spot check got no answer (${kind}): ${message}\n  ${advice}`);
}
