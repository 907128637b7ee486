import { setImmediate as nextTurn } from "node:timers/promises";
import { type Driver, printable, throwIfUnusable } from "../driver.js";
import { callErrorOf, ownTimeOf, statusOf, timedOut } from "../errors.js";
import { type ReplyRules, readReply } from "../read-reply.js";
import { keepText } from "../redact.js";
import type { Answer } from "../result.js";
import { Budget } from "./budget.js";
import type { RunnerOptions } from "./options.js";
import { OutageWatch, type Outcome, type Watched } from "./outage.js";
import { pacer } from "./pace.js";
import type { Question } from "./question.js";
import { decisionPresenter, requestNamer } from "./requests.js";
import { Slots } from "./slots.js";

/** Is told how a call ended, before the next call may start. */
type OnEnded = (outcome: Outcome) => void;

/** Makes a run's calls, within its concurrency, rate and budget, and turns whatever comes of each into an answer. */
export class Caller {
  calls = 0;
  readonly #slots: Slots;
  readonly #pace: (() => Promise<void>) | undefined;
  readonly #budget: Budget | undefined;
  readonly #watch: OutageWatch | undefined;
  readonly #present: ReturnType<typeof decisionPresenter>;
  readonly #idOf: ReturnType<typeof requestNamer>;
  #rules: ReplyRules | undefined;

  constructor(
    readonly driver: Driver,
    readonly options: RunnerOptions,
    readonly signal: AbortSignal,
    run: Watched,
  ) {
    const { max_concurrency, max_requests_per_s } = options.evaluation;
    const isLimited = options.maxCalls !== undefined || options.maxCost !== undefined;
    const stopsEarly = options.earlyStop !== false && driver.answersFrom !== "recording";
    this.#slots = new Slots(max_concurrency);
    this.#pace = max_requests_per_s === undefined ? undefined : pacer(max_requests_per_s, signal);
    this.#budget = isLimited ? new Budget(options, driver.price) : undefined;
    this.#watch = stopsEarly ? new OutageWatch(run, max_concurrency) : undefined;
    this.#present = decisionPresenter(options.decision);
    this.#idOf = requestNamer(options.decision, driver.capabilities);
  }

  async call(question: Question, onEnded?: OnEnded): Promise<Outcome> {
    await this.#slots.take();
    try {
      const call = () => this.callOutOfTurn(question, onEnded);
      return await (this.#watch ? this.#watch.guard(call) : call());
    } finally {
      this.#slots.release();
    }
  }

  /** For a probe, which is made while all other calls wait for it. */
  callOutOfTurn(question: Question, onEnded?: OnEnded): Promise<Outcome> {
    return this.#budget ? this.#budget.spend(() => this.#send(question, onEnded)) : this.#send(question, onEnded);
  }

  /** Rejects if the backend went away during the last calls. None may be in flight. */
  async checkEnd(): Promise<void> {
    await this.#watch?.checkEnd();
  }

  async #send(question: Question, onEnded: OnEnded | undefined): Promise<Outcome> {
    const { signal } = this;
    if (this.#pace) await this.#pace();
    // Each call starts in a turn of its own, so a synchronous model is timed alone and Ctrl-C gets through.
    await nextTurn();
    signal.throwIfAborted();
    const index = this.calls++;
    const decision = this.#present(question);
    const request = { caseId: this.#idOf(question), decision, input: question.input, signal };
    const start = performance.now();
    let answer: Answer;
    let status: number | undefined;
    try {
      const reply = await this.driver.call(request, this.options.evaluation);
      answer = readReply(reply, { caseId: question.caseId, decision }, this.#replyRules());
    } catch (thrown) {
      signal.throwIfAborted();
      if (this.#watch) throwIfUnusable(this.driver);
      const { kind, message } = callErrorOf(thrown);
      answer = { error: { kind, message: printable(this.driver, message) } };
      status = statusOf(thrown);
      // Rounded up, because a timer counts whole milliseconds and may fire a fraction of one early.
      if (timedOut(thrown)) answer.latency_ms = Math.ceil(ownTimeOf(thrown) ?? performance.now() - start);
    }
    const outcome = { index, question, answer, status };
    onEnded?.(outcome);
    this.#watch?.note(outcome);
    return outcome;
  }

  /** Made at the first reply, when a backend that loads its model lazily knows its version. */
  #replyRules(): ReplyRules {
    this.#rules ??= {
      labels: this.options.decision.labels,
      tolerance: this.options.evaluation.probability_tolerance,
      answers: this.driver.capabilities.answers,
      info: this.driver.describe(),
      scrub: this.driver.scrub ?? keepText,
    };
    return this.#rules;
  }
}
