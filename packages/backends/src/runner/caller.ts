import { setImmediate as nextTurn } from "node:timers/promises";
import { DecGuardError } from "@decguard/contracts";
import type { Driver } from "../driver.js";
import { callErrorOf, ownTimeOf, statusOf, timedOut } from "../errors.js";
import { type ReplyRules, readReply } from "../read-reply.js";
import { keepText } from "../redact.js";
import { type Answer, type CallError, inOwnField } from "../result.js";
import { earlyStop, neverReached } from "./early-stop.js";
import type { RunnerOptions } from "./options.js";
import { pacer } from "./pace.js";
import type { Question } from "./question.js";
import { decisionPresenter, requestNamer } from "./requests.js";
import { Slots } from "./slots.js";

const LONGEST_MESSAGE = 2000;

/** Makes a run's calls, within its concurrency and rate, and turns whatever comes of each into an answer. */
export class Caller {
  calls = 0;
  /** Calls that ended without reaching the model. */
  unreached = 0;
  readonly #slots: Slots;
  readonly #pace: (() => Promise<void>) | undefined;
  readonly #present: ReturnType<typeof decisionPresenter>;
  readonly #idOf: ReturnType<typeof requestNamer>;
  readonly #reasonToStop: ReturnType<typeof earlyStop> | undefined;
  #rules: ReplyRules | undefined;

  constructor(
    readonly driver: Driver,
    readonly options: RunnerOptions,
    readonly stop: AbortController,
  ) {
    const { max_concurrency, max_requests_per_s } = options.evaluation;
    this.#slots = new Slots(max_concurrency);
    this.#pace = max_requests_per_s === undefined ? undefined : pacer(max_requests_per_s, stop.signal);
    this.#present = decisionPresenter(options.decision);
    this.#idOf = requestNamer(options.decision, driver.capabilities);
    this.#reasonToStop = options.earlyStop === false ? undefined : earlyStop();
  }

  /** An answer that is worth keeping goes to `record` before the next call may start. */
  async call(question: Question, record: (answer: Answer) => void): Promise<Answer> {
    const { signal } = this.stop;
    await this.#slots.take();
    try {
      if (this.#pace) await this.#pace();
      // Each call starts in a turn of its own, so a synchronous model is timed alone and Ctrl-C gets through.
      await nextTurn();
      signal.throwIfAborted();
      const index = this.calls++;
      const decision = this.#present(question);
      const request = { caseId: this.#idOf(question), decision, input: question.input, signal };
      const start = performance.now();
      let answer: Answer;
      let unreached: CallError | undefined;
      try {
        const reply = await this.driver.call(request, this.options.evaluation);
        answer = inOwnField(readReply(reply, { caseId: question.caseId, decision }, this.#replyRules()));
      } catch (thrown) {
        signal.throwIfAborted();
        const { kind, message } = callErrorOf(thrown);
        answer = { error: { kind, message: this.printable(message) } };
        // Rounded up, because a timer counts whole milliseconds and may fire a fraction of one early.
        if (timedOut(thrown)) answer.latency_ms = Math.ceil(ownTimeOf(thrown) ?? performance.now() - start);
        if (neverReached(answer.error, statusOf(thrown))) unreached = answer.error;
      }
      if (unreached) this.unreached++;
      else record(answer);
      const reason = this.#reasonToStop?.(index, unreached);
      if (reason)
        throw new DecGuardError("backend", `gave up on the backend "${this.driver.describe().name}": ${reason}`);
      return answer;
    } finally {
      this.#slots.release();
    }
  }

  /** A backend's words with no credential in them, and of a length that a report can hold for every case. */
  printable(message: string): string {
    const scrubbed = this.driver.scrub?.(message) ?? message;
    return scrubbed.length > LONGEST_MESSAGE ? `${scrubbed.slice(0, LONGEST_MESSAGE)}…` : scrubbed;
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
