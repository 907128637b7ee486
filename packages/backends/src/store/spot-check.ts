// The model behind a URL can change while its configuration stays the same. So before a cache is trusted, a few of its
// requests are asked again.

import { randomInt } from "node:crypto";
import { DecGuardError } from "@decguard/contracts";
import { byPosition, itemAt, optionName, quote, valueFor } from "@decguard/contracts/internal";
import { tvDistance } from "@decguard/metrics/internal";
import { type Answer, answerOf, hasDistribution, type ModelAnswer } from "../result.js";
import type { Question } from "../runner/question.js";
import type { CachedAnswer } from "./cache.js";

/** Noise may move one answer this far, and the answers this far on average, in total variation distance. */
const LARGEST_MOVE = 0.15;
const LARGEST_MEAN_MOVE = 0.05;
/** Noise has no direction. If this many answers or more all move the same way, this much on average is a change. */
const ONE_WAY = { answers: 8, meanMove: 0.02 };

interface Pair {
  before: ModelAnswer;
  after: ModelAnswer;
}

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
  return otherModel(cached, pairs) ?? otherAnswers(pairs);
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

/** Every cached answer is held to the names that are served now, also those that were not asked again. */
function otherModel(cached: ReadonlyMap<Question, CachedAnswer>, pairs: readonly Pair[]): string | undefined {
  for (const field of ["model", "model_version"] as const) {
    const served = new Set(pairs.map(({ after }) => after[field]));
    const stored = new Set(Array.from(cached.values(), ({ answer }) => answer[field]));
    const gone = [...stored].filter((name) => !served.has(name));
    const added = [...served].filter((name) => !stored.has(name));
    if (gone.length + added.length === 0) continue;
    const names = (all: Set<string | null>) => [...all].map((name) => (name ? quote(name) : "not named")).join(" and ");
    return `its ${field === "model" ? "name" : "version"} was ${names(stored)} and is ${names(served)}`;
  }
  return undefined;
}

function otherAnswers(pairs: readonly Pair[]): string | undefined {
  const moves = pairs.map(distanceOf);
  const largest = moves.reduce((most, move) => Math.max(most, move));
  const mean = moves.reduce((sum, move) => sum + move) / moves.length;
  const directions = new Set(pairs.map(directionOf));
  const isOneWay = pairs.length >= ONE_WAY.answers && directions.size === 1 && !directions.has(0);
  if (largest <= LARGEST_MOVE && mean <= (isOneWay ? ONE_WAY.meanMove : LARGEST_MEAN_MOVE)) return undefined;
  const moved = moves.filter((move) => move > 0).length;
  return `${moved} of ${pairs.length} answers that were asked again moved, by up to ${largest.toFixed(2)}`;
}

/** From 0 to 1. Without distributions, another label is as far as an answer can move. */
function distanceOf({ before, after }: Pair): number {
  if (hasDistribution(before) && hasDistribution(after)) {
    const labels = Object.keys(before.probabilities);
    return tvDistance(byPosition(before.probabilities, labels), byPosition(after.probabilities, labels));
  }
  return before.selected === after.selected ? Math.abs((before.confidence ?? 0) - (after.confidence ?? 0)) : 1;
}

/** Whether the model is now more sure of the label that it had selected (1), less sure (-1) or neither (0). */
function directionOf({ before, after }: Pair): number {
  const now = hasDistribution(after) ? after.probabilities[before.selected] : after.confidence;
  return Math.sign((now ?? 0) - (before.confidence ?? 0));
}
