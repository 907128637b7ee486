// The model behind a URL can change while its configuration stays the same. So before a cache is trusted, a few of its
// requests are asked again.

import { randomInt } from "node:crypto";
import { DecGuardError } from "@decguard/contracts";
import { itemAt, optionName, valueFor } from "@decguard/contracts/internal";
import { type Answer, answerOf } from "../result.js";
import type { Question } from "../runner/question.js";
import type { CachedAnswer } from "./cache.js";
import { otherAnswers, otherNames, type Pair } from "./same-model.js";

/**
 * Asks `calls` of the cached questions again, and says how the model differs from the one that filled the cache, if it
 * does. It rejects if the backend cannot answer at all.
 */
export async function spotCheck(
  cached: ReadonlyMap<Question, CachedAnswer>,
  calls: number,
  askAgain: (questions: Question[]) => Promise<Answer[]>,
): Promise<string | undefined> {
  const fresh = await freshAnswers(pick(cached, calls), askAgain);
  const pairs: Pair[] = [];
  for (const [question, ended] of fresh) {
    const after = answerOf(ended);
    if (!after) return `a request that it had answered has failed twice (${ended.error?.kind})`;
    pairs.push({ before: valueFor(cached, question).answer, after });
  }
  // Every cached answer is held to the names that are served now, also those that were not asked again.
  const stored = Array.from(cached.values(), ({ answer }) => answer);
  const served = pairs.map(({ after }) => after);
  return otherNames(stored, served) ?? otherAnswers(pairs);
}

/**
 * One question at random from each of `count` equal slices, so that the pick is spread over the runs that filled the
 * cache and over the dataset. It has no seed, so that what one run misses the next may find.
 */
function pick(cached: ReadonlyMap<Question, CachedAnswer>, count: number): Question[] {
  const ordered = [...cached].sort(([, one], [, other]) => one.paidAt - other.paidAt);
  const slices = Math.min(count, ordered.length);
  const start = (slice: number) => Math.floor((slice * ordered.length) / slices);
  return Array.from({ length: slices }, (_, slice) => itemAt(ordered, randomInt(start(slice), start(slice + 1)))[0]);
}

/** A call that fails gets a second try, beside one that was answered, to tell a blip from a change and from an outage. */
async function freshAnswers(questions: Question[], askAgain: (questions: Question[]) => Promise<Answer[]>) {
  const first = await askAgain(questions);
  const fresh = new Map(questions.map((question, index) => [question, itemAt(first, index)]));
  const failed = questions.filter((question) => valueFor(fresh, question).error);
  if (failed.length === 0) return fresh;

  const control = questions.filter((question) => !failed.includes(question)).slice(0, 1);
  const second = await askAgain([...failed, ...control]);
  const { error } = itemAt(second, 0);
  if (error && second.every((ended) => ended.error)) {
    const advice = `to use the cache unchecked, set ${optionName("spotCheck")} to 0`;
    throw new DecGuardError(
      "backend",
      `the cache's spot check got no answer (${error.kind}): ${error.message}\n  ${advice}`,
    );
  }
  for (const [index, question] of failed.entries()) fresh.set(question, itemAt(second, index));
  return fresh;
}
