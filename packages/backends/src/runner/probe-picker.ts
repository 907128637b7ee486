import { itemAt } from "@decguard/contracts/internal";
import type { Question } from "./question.js";

/** One request may fail by chance, so a backend counts as gone only when this many fail that it had answered. */
const ANSWERED_PROBES = 3;
const UNASKED_PROBES = 5;

/** Follows a run, so as to know which questions would show whether its backend still works. */
export class ProbePicker {
  /** The last few questions that got an answer. */
  readonly answered: Question[] = [];
  #batch: readonly Question[] = [];
  #started = 0;
  #ended = 0;

  beginBatch(questions: readonly Question[]): void {
    this.#batch = questions;
    this.#started = 0;
    this.#ended = 0;
  }

  /** The batch's questions start in their order. */
  async follow<Result>(question: Question, ask: (question: Question) => Promise<Result>): Promise<Result> {
    this.#started++;
    const result = await ask(question);
    this.#ended++;
    return result;
  }

  noteAnswered(question: Question): void {
    if (this.answered.push(question) > ANSWERED_PROBES) this.answered.shift();
  }

  /** Questions that have an answer: those of this run, or else some that `isAnswered` knows from an earlier one. */
  withAnswer(isAnswered: (question: Question) => boolean): Question[] {
    return this.answered.length > 0
      ? [...this.answered]
      : spread(this.#unstarted().filter(isAnswered), ANSWERED_PROBES);
  }

  /** Questions from all over the rest of the batch, since hard inputs often stand together. */
  unasked(): Question[] {
    return spread(this.#unstarted(), UNASKED_PROBES);
  }

  /** How many calls the batch has yet to make. */
  callsToCome(needsCall: (question: Question) => boolean): number {
    return this.#started - this.#ended + this.#unstarted().filter(needsCall).length;
  }

  #unstarted(): Question[] {
    return this.#batch.slice(this.#started);
  }
}

/** At even steps, from the last one backward. */
function spread(questions: readonly Question[], most: number): Question[] {
  const count = Math.min(most, questions.length);
  const at = (step: number) => questions.length - 1 - Math.floor((step * questions.length) / count);
  return Array.from({ length: count }, (_, step) => itemAt(questions, at(step)));
}
