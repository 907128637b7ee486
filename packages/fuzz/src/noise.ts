import type { Answer, Question } from "@decguard/backends/internal";
import type { Repeats } from "./schema/pair.js";

/** Originals that a run with failures asks again when `confirm_repeats` is 0. */
export const PROBES = 5;

/**
 * Where each use's repeat numbers start, so that none is answered from another. The `identity` paraphraser has 1 to
 * 1000, and there are at most 100 repeats. The two sides differ because with `identity` they are the same request.
 */
const FIRST_REPEAT = { original: 1001, changed: 1101, probe: 1201 };

export function repeatsOf(question: Question, use: keyof typeof FIRST_REPEAT, times: number): Question[] {
  return Array.from({ length: times }, (_, nth) => ({ ...question, repeat: FIRST_REPEAT[use] + nth }));
}

export function storedRepeats(original: readonly Answer[], changed: readonly Answer[]): Repeats {
  const results = (answers: readonly Answer[]) => answers.flatMap(({ result }) => result ?? []);
  const error = [...original, ...changed].find((answer) => answer.error)?.error;
  const partials = (answers: readonly Answer[]) => answers.flatMap(({ answer }) => answer ?? []);
  const isPartial = [...original, ...changed].some(({ answer }) => answer);
  return {
    original: results(original),
    changed: results(changed),
    ...(isPartial && { original_answers: partials(original), changed_answers: partials(changed) }),
    ...(error && { error }),
  };
}
