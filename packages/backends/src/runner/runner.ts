import { setMaxListeners } from "node:events";
import { DecGuardError } from "@decguard/contracts";
import { answersUnlessDefault, mapConcurrently, sha256 } from "@decguard/contracts/internal";
import { adopt, isBackend } from "../adopt.js";
import type { AnyBackend } from "../backend.js";
import type { BackendInfo, Health } from "../backend-info.js";
import { closeDriver } from "../close.js";
import { type Driver, fingerprintOf } from "../driver.js";
import { callErrorOf, statusOf } from "../errors.js";
import { withPrice } from "../price.js";
import type { Capabilities } from "../request.js";
import type { Answer } from "../result.js";
import { reselectIn } from "../select.js";
import { AnswerStore } from "../store/answer-store.js";
import { spotCheck } from "../store/spot-check.js";
import { Caller } from "./caller.js";
import type { AnswerSource, RunnerOptions } from "./options.js";
import { isRetryable, type Outcome } from "./outage.js";
import { ProbePicker } from "./probe-picker.js";
import type { Asker, Question } from "./question.js";

/** The one door to the model. It owns the backend that it is given: `close` it, whatever happened. */
export class Runner implements Asker {
  readonly capabilities: Capabilities;
  readonly store: AnswerStore;
  readonly #driver: Driver;
  readonly #options: RunnerOptions;
  readonly #caller: Caller;
  readonly #picker = new ProbePicker();
  readonly #asked: Map<string, Promise<Answer>> | undefined;
  /** Answers that a probe or a spot check got before their question's turn, by key. */
  readonly #early = new Map<string, Answer>();
  /** Aborts with the error that ends the run. */
  readonly #stop = new AbortController();
  readonly #interrupt = () => this.#stop.abort(new DecGuardError("interrupted", "interrupted"));
  #retryable = 0;
  #replacedTimeouts = 0;
  #prepared: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  constructor(backend: AnyBackend | Driver, options: RunnerOptions) {
    if (!isBackend(backend) && typeof backend?.identity !== "function") {
      throw new DecGuardError("usage", "a backend must have predict(request); wrap a function in CallableBackend");
    }
    this.#driver = isBackend(backend) ? adopt(backend) : backend;
    this.#options = options;
    this.capabilities = this.#driver.capabilities;
    this.store = new AnswerStore(this.#driver, options);
    this.#caller = new Caller(this.#driver, options, this.#stop.signal, {
      backendName: () => this.describe().name,
      hasAnswer: () => this.#picker.answered.length > 0,
      probes: () => this.#probes(),
      retract: (questions) => this.store.retract(questions),
    });
    this.#asked = options.askOnce ? new Map() : undefined;
    setMaxListeners(0, this.#stop.signal);
    if (options.signal?.aborted) this.#interrupt();
    else options.signal?.addEventListener("abort", this.#interrupt);
  }

  /** Calls made to the model, answers taken from the journal, and calls that a resumed run would make again. */
  get counts(): { asked: number; resumed: number; retryable: number } {
    return { asked: this.#caller.calls, resumed: this.store.resumed, retryable: this.#retryable };
  }

  /** How many of the answers so far stand in for an attempt that timed out before the run was resumed. */
  get replacedTimeouts(): number {
    return this.#replacedTimeouts;
  }

  /** The report's `backend` block. A backend may know more once it has been asked. */
  describe(): BackendInfo {
    return { ...this.#driver.describe(), ...answersUnlessDefault(this.capabilities) };
  }

  fingerprint(): string {
    return fingerprintOf(this.#driver);
  }

  /** The report's `health` block. Rejects when the backend is unhealthy. */
  async checkHealth(): Promise<Health> {
    await this.#prepare();
    const { signal } = this.#stop;
    let health: Health;
    try {
      health = (await this.#driver.healthcheck?.(signal, this.#options.evaluation)) ?? { status: "unknown" };
    } catch (error) {
      health = { status: "unhealthy", detail: callErrorOf(error).message };
    }
    signal.throwIfAborted();
    const detail = health.detail && this.#caller.printable(health.detail);
    if (health.status !== "unhealthy") return { status: health.status, ...(detail && { detail }) };
    throw new DecGuardError(
      "backend",
      `the backend "${this.describe().name}" is unhealthy${detail ? `: ${detail}` : ""}`,
    );
  }

  /**
   * Asks a few of these questions again that the cache has answers to. If the model has changed, the store is retired,
   * and this resolves to what has changed.
   */
  async checkCache(questions: readonly Question[]): Promise<string | undefined> {
    const { cache, evaluation } = this.#options;
    if (!this.store.cache || !cache?.spotCheck) return undefined;
    await this.#prepare();
    this.store.open();
    const cached = this.store.cachedAmong(questions);
    if (cached.size === 0) {
      // Nothing can vouch for what else it holds, such as the candidates of shrinking.
      this.store.cache.answers.clear();
      return undefined;
    }
    const outcomes = new Map<Question, Outcome>();
    const paid: Outcome[] = [];
    const askAgain = async (question: Question) => {
      const outcome = await this.#stoppingOnError(() => this.#caller.call(question));
      outcomes.set(question, outcome);
      paid.push(outcome);
      return outcome.answer;
    };
    const change = await spotCheck(cached, cache.spotCheck, (some) =>
      mapConcurrently(some, evaluation.max_concurrency, askAgain),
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

  ask(question: Question): Promise<Answer> {
    if (!this.#asked) return this.#answer(question);
    const key = this.store.keyOf(question);
    const answer = this.#asked.get(key) ?? this.#answer(question);
    this.#asked.set(key, answer);
    return answer;
  }

  async askAll(questions: readonly Question[]): Promise<Answer[]> {
    this.#picker.beginBatch(questions);
    const lanes = this.#options.evaluation.max_concurrency;
    const answers = await mapConcurrently(questions, lanes, (question) => this.#picker.follow(this.ask(question)));
    await this.#stoppingOnError(() => this.#caller.checkEnd());
    return answers;
  }

  async remember<Value>(key: string, compute: () => Promise<Value>): Promise<Value> {
    const { journal } = this.store;
    if (!journal) return compute();
    await this.#prepare();
    journal.open();
    const hashed = sha256(key);
    journal.unused.delete(hashed);
    // What is on record under a key was written by the same `compute`.
    if (journal.values.has(hashed)) return journal.values.get(hashed) as Value;
    const value = await compute().catch((thrown) => {
      if (isRetryable(callErrorOf(thrown), statusOf(thrown))) this.#retryable++;
      throw thrown;
    });
    journal.keepValue(hashed, value);
    return value;
  }

  /** How many calls these questions still need. It needs no credential and writes nothing, so a dry run can use it. */
  async countMissing(questions: readonly Question[]): Promise<number> {
    await this.store.read();
    const missing = questions.filter((question) => !this.store.has(question));
    const asked = this.#asked;
    if (!asked) return missing.length;
    return new Set(missing.map((question) => this.store.keyOf(question)).filter((key) => !asked.has(key))).size;
  }

  /** How many calls `checkCache` would make, if none of them fails. */
  async countSpotCheck(questions: readonly Question[]): Promise<number> {
    await this.store.read();
    const calls = this.#options.cache?.spotCheck ?? 0;
    return calls === 0 ? 0 : Math.min(calls, this.store.cachedAmong(questions).size);
  }

  /** Closes a run that has asked all its questions. It rejects if they must not be given a verdict after all. */
  async finish(): Promise<void> {
    // Whoever asked may have caught the error that ended the run, as an audit's check does.
    this.#stop.signal.throwIfAborted();
    await this.close();
    this.#caller.throwIfUnusable();
  }

  /** Call this once the report is written. The journal stays if a resumed run has a use for it. */
  removeJournal(): void {
    this.store.journal?.removeIfSpent(this.#retryable);
  }

  /** Never rejects. Calls still in flight are given up. */
  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    this.#stop.abort(new DecGuardError("usage", "the backend has been closed"));
    this.#options.signal?.removeEventListener("abort", this.#interrupt);
    for (const close of [() => closeDriver(this.#driver), () => this.store.close()]) {
      try {
        await close();
      } catch (error) {
        this.#options.onNotice?.(`could not close the backend: ${this.#caller.printable(callErrorOf(error).message)}`);
      }
    }
  }

  async #answer(question: Question): Promise<Answer> {
    await this.#prepare();
    return this.#stoppingOnError(async () => {
      this.#stop.signal.throwIfAborted();
      this.store.open();
      const early = this.#takeEarly(question);
      if (early) return early;
      const stored = this.store.take(question);
      if (stored) return this.#deliver(question, stored.answer, stored.source);
      const { answer } = await this.#caller.call(question, this.#keep);
      return this.#deliver(question, answer, "model");
    });
  }

  #takeEarly(question: Question): Answer | undefined {
    if (this.#early.size === 0) return undefined;
    const key = this.store.keyOf(question);
    const answer = this.#early.get(key);
    this.#early.delete(key);
    return answer;
  }

  readonly #keep = ({ question, answer, status }: Outcome): void => {
    if (answer.error && isRetryable(answer.error, status)) this.#retryable++;
    else this.store.keep(question, answer);
    if ("latency_ms" in answer) this.store.journal?.noteTimeout(this.store.keyOf(question));
  };

  /** The store holds answers from before the price and the threshold, so that it outlasts a change of either. */
  #deliver(question: Question, given: Answer, source: AnswerSource): Answer {
    const { decision, onAnswer } = this.#options;
    const priced = withPrice(given, this.#driver.price);
    const answer = decision.threshold === undefined && !decision.calibration ? priced : reselectIn(priced, decision);
    if (!answer.error) this.#picker.noteAnswered(question);
    if (source !== "probe" && !("latency_ms" in answer) && this.store.timedOutBefore(question))
      this.#replacedTimeouts++;
    onAnswer?.(answer, source, question);
    return answer;
  }

  /** Requests that have been answered before or, while there are none, questions that are still to come. */
  #probes(): (() => Promise<Answer>)[] {
    const { maxCalls = Infinity } = this.#options;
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

  /** What goes wrong here ends the whole run, and every question then rejects with the same reason. */
  async #stoppingOnError<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      this.#stop.abort(error);
      throw this.#stop.signal.reason;
    }
  }

  /** Throws what would stop a run before its first call, such as a missing credential. It asks the model nothing. */
  async checkReady(): Promise<void> {
    await this.#driver.prepare?.(this.#stop.signal);
  }

  /** A failure is not kept: an application may set a missing credential and ask again. */
  #prepare(): Promise<void> {
    const prepare = async () => {
      this.#stop.signal.throwIfAborted();
      await this.#driver.prepare?.(this.#stop.signal);
      await this.store.read();
      this.#stop.signal.throwIfAborted();
    };
    this.#prepared ??= prepare().catch((error) => {
      this.#prepared = undefined;
      throw this.#stop.signal.reason ?? error;
    });
    return this.#prepared;
  }
}
