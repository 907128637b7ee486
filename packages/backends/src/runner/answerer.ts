import { mapConcurrently } from "@decguard/contracts/internal";
import type { Driver } from "../driver.js";
import { withPrice } from "../price.js";
import type { Answer } from "../result.js";
import { reselectIn } from "../select.js";
import type { AnswerStore } from "../store/answer-store.js";
import { spotCheck } from "../store/spot-check.js";
import { Caller } from "./caller.js";
import type { AnswerSource, RunnerOptions } from "./options.js";
import { isRetryable, type Outcome } from "./outage.js";
import { ProbePicker } from "./probe-picker.js";
import type { Question } from "./question.js";

/** Finds each question's answer, in the store or by a call. The driver must be prepared, and the store read. */
export class Answerer {
  /** Calls that a resumed run would make again. */
  retryable = 0;
  replacedTimeouts = 0;
  readonly #caller: Caller;
  readonly #picker = new ProbePicker();
  /** Answers that a probe or a spot check got before their question's turn, by key. */
  readonly #early = new Map<string, Answer>();

  constructor(
    readonly driver: Driver,
    readonly options: RunnerOptions,
    readonly store: AnswerStore,
    readonly stop: AbortController,
  ) {
    this.#caller = new Caller(driver, options, stop.signal, {
      backendName: () => driver.describe().name,
      hasAnswer: () => this.#picker.answered.length > 0,
      probes: () => this.#probes(),
      retract: (questions) => store.retract(questions),
    });
  }

  get calls(): number {
    return this.#caller.calls;
  }

  async answer(question: Question): Promise<Answer> {
    try {
      this.stop.signal.throwIfAborted();
      this.store.open();
      const early = this.#takeEarly(question);
      if (early) return early;
      const stored = this.store.take(question);
      if (stored) return this.#deliver(question, stored.answer, stored.source);
      const { answer } = await this.#caller.call(question, this.#keep);
      return this.#deliver(question, answer, "model");
    } catch (error) {
      return this.#stopRun(error);
    }
  }

  /** Passes each question to `ask`. It rejects if the backend went away during the last of them. */
  async answerBatch(questions: readonly Question[], ask: (question: Question) => Promise<Answer>): Promise<Answer[]> {
    this.#picker.beginBatch(questions);
    const lanes = this.options.evaluation.max_concurrency;
    const answers = await mapConcurrently(questions, lanes, (question) => this.#picker.follow(question, ask));
    await this.#caller.checkEnd().catch(this.#stopRun);
    return answers;
  }

  /** As `Runner.checkStore`, with this many calls. */
  async checkStore(questions: readonly Question[], calls: number): Promise<string | undefined> {
    this.store.open();
    const cached = this.store.answeredAmong(questions);
    if (cached.size === 0) {
      // Nothing can vouch for what else it holds, such as the candidates of shrinking.
      this.store.cache?.answers.clear();
      return undefined;
    }
    const outcomes = new Map<Question, Outcome>();
    const paid: Outcome[] = [];
    const askAgain = async (question: Question) => {
      const outcome = await this.#caller.call(question).catch(this.#stopRun);
      outcomes.set(question, outcome);
      paid.push(outcome);
      return outcome.answer;
    };
    const change = await spotCheck(cached, calls, (some) =>
      mapConcurrently(some, this.options.evaluation.max_concurrency, askAgain),
    );
    if (change) this.store.retire();
    for (const outcome of paid) {
      // After a change the fresh answers are the first of the run. Otherwise the cached ones stand, so that a rerun
      // gives the same report.
      const isKept = change !== undefined && !outcome.answer.error && outcomes.get(outcome.question) === outcome;
      if (isKept) this.#keep(outcome);
      const answer = this.#deliver(outcome.question, outcome.answer, isKept ? "model" : "probe");
      if (isKept) this.#early.set(this.store.keyOf(outcome.question), answer);
    }
    return change;
  }

  #takeEarly(question: Question): Answer | undefined {
    if (this.#early.size === 0) return undefined;
    const key = this.store.keyOf(question);
    const answer = this.#early.get(key);
    this.#early.delete(key);
    return answer;
  }

  readonly #keep = ({ question, answer, status }: Outcome): void => {
    if (answer.error && isRetryable(answer.error, status)) this.retryable++;
    else this.store.keep(question, answer);
    if ("latency_ms" in answer) this.store.journal?.noteTimeout(this.store.keyOf(question));
  };

  /** The store holds answers from before the price and the threshold, so that it outlasts a change of either. */
  #deliver(question: Question, given: Answer, source: AnswerSource): Answer {
    const { decision, onAnswer } = this.options;
    const priced = withPrice(given, this.driver.price);
    const answer = decision.threshold === undefined && !decision.calibration ? priced : reselectIn(priced, decision);
    if (!answer.error) this.#picker.noteAnswered(question);
    const isInTime = source !== "probe" && !("latency_ms" in answer);
    if (isInTime && this.store.timedOutBefore(question)) this.replacedTimeouts++;
    onAnswer?.(answer, source, question);
    return answer;
  }

  /** Requests that have been answered before or, while there are none, questions that are still to come. */
  #probes(): (() => Promise<Answer>)[] {
    const { maxCalls = Infinity } = this.options;
    const answered = this.#picker.withAnswer((question) => this.store.hasAnswer(question));
    if (answered.length === 0) {
      const unasked = this.#picker.unasked().filter((question) => !this.store.has(question));
      return unasked.map((question) => async () => {
        const { answer } = await this.#caller.callOutOfTurn(question, this.#keep);
        this.#early.set(this.store.keyOf(question), this.#deliver(question, answer, "model"));
        return answer;
      });
    }
    // Asking again is an extra call, which must not take the place of one that the batch needs.
    const needed = this.#caller.calls + this.#picker.callsToCome((question) => !this.store.has(question));
    return answered.slice(0, Math.max(0, maxCalls - needed)).map((question) => async () => {
      const { answer } = await this.#caller.callOutOfTurn(question);
      return this.#deliver(question, answer, "probe");
    });
  }

  /** Ends the whole run. Every question then rejects with the same reason, which is the first that was given. */
  readonly #stopRun = (error: unknown): never => {
    this.stop.abort(error);
    throw this.stop.signal.reason;
  };
}
