import { setMaxListeners } from "node:events";
import { DecGuardError } from "@decguard/contracts";
import { answersUnlessDefault, canonicalJson, mapConcurrently, optionName, sha256 } from "@decguard/contracts/internal";
import { adopt, isBackend } from "../adopt.js";
import type { AnyBackend } from "../backend.js";
import type { BackendInfo, Health } from "../backend-info.js";
import { closeDriver } from "../close.js";
import type { Driver } from "../driver.js";
import { callErrorOf, statusOf } from "../errors.js";
import type { Capabilities } from "../request.js";
import type { Answer } from "../result.js";
import { reselectIn } from "../select.js";
import { Caller } from "./caller.js";
import { neverReached } from "./early-stop.js";
import { Journal } from "./journal.js";
import type { RunnerOptions } from "./options.js";
import type { Asker, Question } from "./question.js";
import { questionHasher } from "./requests.js";

/** The one door to the model. It owns the backend that it is given: `close` it, whatever happened. */
export class Runner implements Asker {
  readonly capabilities: Capabilities;
  readonly #driver: Driver;
  readonly #options: RunnerOptions;
  readonly #caller: Caller;
  readonly #journal: Journal | undefined;
  readonly #keyOf: (question: Question) => string;
  readonly #asked: Map<string, Promise<Answer>> | undefined;
  /** Aborts with the error that ends the run. */
  readonly #stop = new AbortController();
  readonly #interrupt = () => this.#stop.abort(new DecGuardError("interrupted", "interrupted"));
  #resumed = 0;
  #replacedTimeouts = 0;
  /** Calls through `remember` that ended without reaching their model. */
  #uncomputed = 0;
  #journalRead: Promise<void> | undefined;
  #prepared: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  constructor(backend: AnyBackend | Driver, options: RunnerOptions) {
    if (!isBackend(backend) && typeof backend?.identity !== "function") {
      throw new DecGuardError("usage", "a backend must have predict(request); wrap a function in CallableBackend");
    }
    this.#driver = isBackend(backend) ? adopt(backend) : backend;
    this.#options = options;
    this.capabilities = this.#driver.capabilities;
    this.#caller = new Caller(this.#driver, options, this.#stop);
    this.#journal = options.journal && new Journal(options.journal, (notice) => options.onNotice?.(notice));
    this.#keyOf = questionHasher(options.decision);
    this.#asked = options.askOnce ? new Map() : undefined;
    setMaxListeners(0, this.#stop.signal);
    if (options.signal?.aborted) this.#interrupt();
    else options.signal?.addEventListener("abort", this.#interrupt);
  }

  /** Calls made to the model, answers taken from the journal, and calls that a resumed run would make again. */
  get counts(): { asked: number; resumed: number; retryable: number } {
    return { asked: this.#caller.calls, resumed: this.#resumed, retryable: this.#caller.unreached + this.#uncomputed };
  }

  /** How many of the answers so far stand in for an attempt that timed out before the run was resumed. */
  get replacedTimeouts(): number {
    return this.#replacedTimeouts;
  }

  /** The report's `backend` block. A backend may know more once it has been asked. */
  describe(): BackendInfo {
    return { ...this.#driver.describe(), ...answersUnlessDefault(this.capabilities) };
  }

  /** A hash that differs between two configurations whose answers could. No credential from the environment is in it. */
  fingerprint(): string {
    return sha256(canonicalJson(this.#driver.fingerprint?.() ?? this.#driver.identity()));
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

  ask(question: Question): Promise<Answer> {
    const key = this.#asked || this.#journal ? this.#keyOf(question) : "";
    const answer = this.#asked?.get(key) ?? this.#answer(question, key);
    this.#asked?.set(key, answer);
    return answer;
  }

  askAll(questions: readonly Question[]): Promise<Answer[]> {
    return mapConcurrently(questions, this.#options.evaluation.max_concurrency, (question) => this.ask(question));
  }

  async remember<Value>(key: string, compute: () => Promise<Value>): Promise<Value> {
    const journal = this.#journal;
    if (!journal) return compute();
    await this.#prepare();
    journal.open();
    const hashed = sha256(key);
    journal.unused.delete(hashed);
    // What is on record under a key was written by the same `compute`.
    if (journal.values.has(hashed)) return journal.values.get(hashed) as Value;
    const value = await compute().catch((thrown) => {
      if (neverReached(callErrorOf(thrown), statusOf(thrown))) this.#uncomputed++;
      throw thrown;
    });
    journal.append({ key: hashed, value });
    return value;
  }

  /** How many calls these questions still need. It needs no credential and writes nothing, so a dry run can use it. */
  async countMissing(questions: readonly Question[]): Promise<number> {
    await this.#readJournal();
    if (!this.#asked && !this.#journal?.answers.size) return questions.length;
    const keys = questions.map(this.#keyOf).filter((key) => !this.#asked?.has(key) && !this.#journal?.answers.has(key));
    return this.#asked ? new Set(keys).size : keys.length;
  }

  /**
   * Call this once the report is written. The journal is kept if a resumed run could mend some of the calls, or if it
   * holds answers that a wider run has paid for.
   */
  removeJournal(): void {
    const journal = this.#journal;
    if (!journal) return;
    const { retryable } = this.counts;
    const unused = journal.unused.size;
    const resume = optionName("resume");
    if (retryable > 0) {
      const calls = retryable === 1 ? "1 call" : `${retryable} calls`;
      journal.notify(
        `${calls} timed out or did not reach the model; kept the journal, so ${resume} asks only for those`,
      );
    } else if (unused > 0) {
      const answers = unused === 1 ? "1 answer" : `${unused} answers`;
      journal.notify(
        `kept the journal, which holds ${answers} that this run did not use; to use them, add ${resume} to the command that asked for them`,
      );
    } else {
      journal.remove();
    }
  }

  /** Never rejects. Calls still in flight are given up. */
  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    this.#stop.abort(new DecGuardError("usage", "the backend has been closed"));
    this.#options.signal?.removeEventListener("abort", this.#interrupt);
    for (const close of [() => closeDriver(this.#driver), () => this.#journal?.close()]) {
      try {
        await close();
      } catch (error) {
        this.#options.onNotice?.(`could not close the backend: ${this.#caller.printable(callErrorOf(error).message)}`);
      }
    }
  }

  async #answer(question: Question, key: string): Promise<Answer> {
    await this.#prepare();
    try {
      this.#stop.signal.throwIfAborted();
      this.#journal?.open();
      const recorded = this.#journal?.answers.get(key);
      if (recorded) this.#resumed++;
      this.#journal?.unused.delete(key);
      const given = recorded ?? (await this.#caller.call(question, (answer) => this.#journal?.append({ key, answer })));
      if ("latency_ms" in given) this.#journal?.append({ key, timed_out: true });
      else if (this.#journal?.timedOut.has(key)) this.#replacedTimeouts++;
      // The journal holds answers from before the threshold, so that a run can be resumed under another one.
      const { decision } = this.#options;
      const answer = decision.threshold === undefined ? given : reselectIn(given, decision);
      this.#options.onAnswer?.(answer, recorded ? "journal" : "model");
      return answer;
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
      await this.#readJournal();
      this.#stop.signal.throwIfAborted();
    };
    this.#prepared ??= prepare().catch((error) => {
      this.#prepared = undefined;
      throw this.#stop.signal.reason ?? error;
    });
    return this.#prepared;
  }

  #readJournal(): Promise<void> | undefined {
    const { probability_tolerance: tolerance } = this.#options.evaluation;
    const { answers } = answersUnlessDefault(this.capabilities);
    const identity = () => canonicalJson([this.#driver.identity(), tolerance, ...(answers ? [answers] : [])]);
    this.#journalRead ??= this.#journal?.read({ backend: sha256(identity()), fingerprint: this.fingerprint() });
    return this.#journalRead;
  }
}
