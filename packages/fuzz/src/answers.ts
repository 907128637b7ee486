import type { DecisionResult, PartialAnswer } from "@decguard/backends";
import { type Answered, answerOf, hasDistribution, type ModelAnswer } from "@decguard/backends/internal";
import type { Pair, Reduced, Repeats } from "./schema/pair.js";

// Stored evidence keeps distributions and partial answers in fields of their own. These read and write either.

/** An example with the answers to both its sides. */
export interface BothAnswered extends Answered {
  original_result?: DecisionResult | undefined;
  original_answer?: PartialAnswer | undefined;
}

export function originalAnswerOf({ original_result, original_answer }: BothAnswered): ModelAnswer | undefined {
  return original_result ?? original_answer;
}

/** The fields in which an example holds the answer to its original side. */
export function asOriginal({ result, answer }: Answered): Pick<BothAnswered, "original_result" | "original_answer"> {
  return { ...(result && { original_result: result }), ...(answer && { original_answer: answer }) };
}

/** The fields in which a reduced example holds its two answers, which one backend gave. */
export function asReduced(original: ModelAnswer, changed: ModelAnswer) {
  return hasDistribution(original) && hasDistribution(changed)
    ? { original_result: original, result: changed }
    : { original_answer: original, answer: changed };
}

export function reducedOf({ reduced, reduced_partial }: Pair): Reduced | undefined {
  return reduced ?? reduced_partial;
}

export function setReduced(pair: Pair, reduced: Reduced): void {
  if ("result" in reduced) pair.reduced = reduced;
  else pair.reduced_partial = reduced;
}

export function repeatedAnswers(repeats: Repeats, side: "original" | "changed"): ModelAnswer[] {
  return [...repeats[side], ...(repeats[`${side}_answers`] ?? [])];
}

export const isAnswered = (asked: Answered) => answerOf(asked) !== undefined;
