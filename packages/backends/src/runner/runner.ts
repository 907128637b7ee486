import { setMaxListeners } from "node:events";
import { DecGuardError } from "@decguard/contracts";
import { answersUnlessDefault, sha256 } from "@decguard/contracts/internal";
import { adopt, isBackend } from "../adopt.js";
import type { AnyBackend } from "../backend.js";
import type { BackendInfo, Health } from "../backend-info.js";
import { closeDriver, type Driver, fingerprintOf, printable, throwIfUnusable } from "../driver.js";
import { callErrorOf, statusOf } from "../errors.js";
import type { Capabilities } from "../request.js";
import type { Answer } from "../result.js";
import { AnswerStore } from "../store/answer-store.js";
import { Answerer } from "./answerer.js";
import type { RunnerOptions } from "./options.js";
import { isRetryable } from "./outage.js";
import type { Asker, Question } from "./question.js";

const SPOT_CHECK_CALLS = 10;

/** The one door to the model. It owns the backend that it is given: `close` it, whatever happened. */
export class Runner implements Asker {
  readonly capabilities: Capabilities;
  readonly store: AnswerStore;
  readonly #driver: Driver;
  readonly #options: RunnerOptions;
  readonly #answerer: Answerer;
  readonly #asked: Map<string, Promise<Answer>> | undefined;
  /** Aborts with the error that ends the run. */
  readonly #stop = new AbortController();
  readonly #interrupt = () => this.#stop.abort(new DecGuardError("interrupted", "interrupted"));
  #prepared: Promise<void> | undefined;
  #isPrepared = false;
  #closed: Promise<void> | undefined;

  constructor(backend: AnyBackend | Driver, options: RunnerOptions) {
    if (!isBackend(backend) && typeof backend?.identity !== "function") {
      throw new DecGuardError("usage", "a backend must have predict(request); wrap a function in CallableBackend");
    }
    this.#driver = isBackend(backend) ? adopt(backend) : backend;
    this.#options = options;
    this.capabilities = this.#driver.capabilities;
    this.store = new AnswerStore(this.#driver, options);
    this.#answerer = new Answerer(this.#driver, options, this.store, this.#stop);
    this.#asked = options.askOnce ? new Map() : undefined;
    setMaxListeners(0, this.#stop.signal);
    if (options.signal?.aborted) this.#interrupt();
    else options.signal?.addEventListener("abort", this.#interrupt);
  }

  /** Calls made to the model, answers taken from the journal, and calls that a resumed run would make again. */
  get counts(): { asked: number; resumed: number; retryable: number } {
    return { asked: this.#answerer.calls, resumed: this.store.resumed, retryable: this.#answerer.retryable };
  }

  /** How many of the answers so far stand in for an attempt that timed out before the run was resumed. */
  get replacedTimeouts(): number {
    return this.#answerer.replacedTimeouts;
  }

  get spotCheckCalls(): number {
    return this.#options.spotCheck ?? (this.store.cache ? SPOT_CHECK_CALLS : 0);
  }

  /** The report's `backend` block. A backend may know more once it has been asked. */
  describe(): BackendInfo {
    return { ...this.#driver.describe(), ...answersUnlessDefault(this.capabilities) };
  }

  fingerprint(): string {
    return fingerprintOf(this.#driver);
  }

  /** Throws what would stop a run before its first call, such as a missing credential. It asks the model nothing. */
  async checkReady(): Promise<void> {
    await this.#driver.prepare?.(this.#stop.signal);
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
    const detail = health.detail && printable(this.#driver, health.detail);
    if (health.status !== "unhealthy") return { status: health.status, ...(detail && { detail }) };
    throw new DecGuardError(
      "backend",
      `the backend "${this.describe().name}" is unhealthy${detail ? `: ${detail}` : ""}`,
    );
  }

  /**
   * Asks a few of these questions again that the store has answers to. If the model has changed, the store is retired,
   * and this resolves to what has changed.
   */
  async checkStore(questions: readonly Question[]): Promise<string | undefined> {
    if (this.spotCheckCalls === 0) return undefined;
    await this.#prepare();
    return this.#answerer.checkStore(questions, this.spotCheckCalls);
  }

  ask(question: Question): Promise<Answer> {
    if (!this.#asked) return this.#answer(question);
    const key = this.store.keyOf(question);
    const answer = this.#asked.get(key) ?? this.#answer(question);
    this.#asked.set(key, answer);
    return answer;
  }

  askAll(questions: readonly Question[]): Promise<Answer[]> {
    return this.#answerer.answerBatch(questions, (question) => this.ask(question));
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
      if (isRetryable(callErrorOf(thrown), statusOf(thrown))) this.#answerer.retryable++;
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

  /** How many calls `checkStore` would make, if none of them fails. */
  async countSpotCheck(questions: readonly Question[]): Promise<number> {
    await this.store.read();
    return this.spotCheckCalls === 0 ? 0 : Math.min(this.spotCheckCalls, this.store.answeredAmong(questions).size);
  }

  /** Closes a run that has asked all its questions. It rejects if they must not be given a verdict after all. */
  async finish(): Promise<void> {
    // Whoever asked may have caught the error that ended the run, as an audit's check does.
    this.#stop.signal.throwIfAborted();
    await this.close();
    throwIfUnusable(this.#driver);
  }

  /** Call this once the report is written. The journal stays if a resumed run has a use for it. */
  removeJournal(): void {
    // A signal that came while the report was written makes the command end as interrupted, and it may be resumed.
    if (this.#options.signal?.aborted) return;
    this.store.journal?.removeIfSpent(this.#answerer.retryable);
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
        this.#options.onNotice?.(`could not close the backend: ${printable(this.#driver, callErrorOf(error).message)}`);
      }
    }
  }

  #answer(question: Question): Promise<Answer> {
    if (this.#isPrepared) return this.#answerer.answer(question);
    return this.#prepare().then(() => this.#answerer.answer(question));
  }

  /** A failure is not kept: an application may set a missing credential and ask again. */
  #prepare(): Promise<void> {
    const prepare = async () => {
      this.#stop.signal.throwIfAborted();
      await this.#driver.prepare?.(this.#stop.signal);
      await this.store.read();
      this.#stop.signal.throwIfAborted();
      this.#isPrepared = true;
    };
    this.#prepared ??= prepare().catch((error) => {
      this.#prepared = undefined;
      throw this.#stop.signal.reason ?? error;
    });
    return this.#prepared;
  }
}
