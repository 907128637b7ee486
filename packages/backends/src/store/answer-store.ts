import { answersUnlessDefault, canonicalJson, forModel, optionName, sha256 } from "@decguard/contracts/internal";
import { type Driver, fingerprintOf } from "../driver.js";
import { type Answer, answerOf, inOwnField } from "../result.js";
import type { RunnerOptions } from "../runner/options.js";
import type { Question } from "../runner/question.js";
import { questionHasher } from "../runner/requests.js";
import { Cache, type CachedAnswer } from "./cache.js";
import { Journal } from "./journal.js";

interface StoredAnswer {
  answer: Answer;
  source: "journal" | "cache";
}

/**
 * All that need not be paid for again: the journal of the run that is being resumed, and the cache of earlier runs. A
 * new answer goes to both. Either may be absent.
 */
export class AnswerStore {
  readonly journal: Journal | undefined;
  readonly cache: Cache | undefined;
  /** How many answers this run has taken from each, and when the oldest one from the cache was paid for. */
  resumed = 0;
  reused = 0;
  oldestReused = Infinity;
  readonly #driver: Driver;
  readonly #options: RunnerOptions;
  readonly #hash: (question: Question) => string;
  readonly #keys = new WeakMap<Question, string>();
  #read: Promise<void> | undefined;

  constructor(driver: Driver, options: RunnerOptions) {
    const notify = (notice: string) => options.onNotice?.(notice);
    this.#driver = driver;
    this.#options = options;
    this.#hash = questionHasher(options.decision);
    this.journal = options.journal && new Journal(options.journal, notify);
    if (!options.cache) return;
    const refusal = whyNotCached(driver, options.cache.key);
    if (refusal) notify(refusal);
    else this.cache = new Cache(options.cache, notify);
  }

  /** Equal for equal questions. */
  keyOf(question: Question): string {
    const key = this.#keys.get(question) ?? this.#hash(question);
    this.#keys.set(question, key);
    return key;
  }

  /** Needs no credential and changes nothing on disk, so a dry run can use it. */
  read(): Promise<void> {
    this.#read ??= this.#readBoth();
    return this.#read;
  }

  open(): void {
    this.journal?.open();
    this.cache?.open();
  }

  inJournal(question: Question): Answer | undefined {
    return this.journal?.answers.size ? this.journal.answers.get(this.keyOf(question)) : undefined;
  }

  inCache(question: Question): CachedAnswer | undefined {
    const key = this.cache?.answers.size ? this.#cacheKeyOf(question) : undefined;
    return key === undefined ? undefined : this.cache?.answers.get(key);
  }

  has(question: Question): boolean {
    return this.inJournal(question) !== undefined || this.inCache(question) !== undefined;
  }

  /** As `has`, but an error on record is no answer. */
  hasAnswer(question: Question): boolean {
    const recorded = this.inJournal(question);
    return recorded ? !recorded.error : this.inCache(question) !== undefined;
  }

  get isEmpty(): boolean {
    return !this.journal?.answers.size && !this.cache?.answers.size;
  }

  /** Those of the questions that have an answer in store. The journal's count as the latest to have been paid for. */
  answeredAmong(questions: readonly Question[]): Map<Question, CachedAnswer> {
    const found = new Map<Question, CachedAnswer>();
    for (const question of questions) {
      const recorded = this.inJournal(question);
      const answer = recorded && answerOf(recorded);
      const stored = recorded ? answer && { answer, paidAt: Number.MAX_SAFE_INTEGER } : this.inCache(question);
      if (stored) found.set(question, stored);
    }
    return found;
  }

  timedOutBefore(question: Question): boolean {
    return this.journal?.timedOut.size ? this.journal.timedOut.has(this.keyOf(question)) : false;
  }

  /** The stored answer to a question, which then counts as used. */
  take(question: Question): StoredAnswer | undefined {
    const recorded = this.inJournal(question);
    if (recorded) {
      this.resumed++;
      this.journal?.noteUsed(this.keyOf(question), question);
      if (!this.inCache(question)) this.#keepInCache(question, recorded);
      return { answer: recorded, source: "journal" };
    }
    const cached = this.inCache(question);
    if (!cached) return undefined;
    this.reused++;
    this.oldestReused = Math.min(this.oldestReused, cached.paidAt);
    return { answer: inOwnField({ ...cached.answer, case_id: question.caseId }), source: "cache" };
  }

  /** The journal keeps the model's errors too, so that a resumed run ends as an unbroken one does. */
  keep(question: Question, ended: Answer): void {
    this.journal?.keep(this.keyOf(question), ended);
    this.#keepInCache(question, ended);
  }

  /** The model has changed, so no answer from before is used, whether the cache has it or the journal. */
  retire(): void {
    this.cache?.retire();
    this.journal?.startAfresh();
  }

  retract(questions: readonly Question[]): void {
    this.journal?.retract(questions.map((question) => this.keyOf(question)));
  }

  get isTrusted(): boolean {
    return this.#driver.whyUnusable?.() === undefined;
  }

  /** Answers that are not trusted stay on disk, but no later run takes them up. */
  close(): void {
    if (!this.isTrusted) this.cache?.retireOwnFile();
    this.cache?.close();
    this.journal?.close();
    if (!this.isTrusted) this.journal?.withdraw();
  }

  #keepInCache(question: Question, ended: Answer): void {
    const answer = answerOf(ended);
    const key = this.cache && this.#cacheKeyOf(question);
    if (answer && key !== undefined) this.cache?.keep(key, answer);
  }

  /** A repeat has no key, because asking again is its point. */
  #cacheKeyOf(question: Question): string | undefined {
    if (question.repeat) return undefined;
    // Where ids are row numbers, one added row changes those after it. That matters only to a model that is sent them.
    return this.#driver.ignoresCaseId ? this.#hash({ ...question, caseId: "" }) : this.keyOf(question);
  }

  async #readBoth(): Promise<void> {
    if (!this.journal && !this.cache) return;
    const { decision, evaluation } = this.#options;
    const { answers } = answersUnlessDefault(this.#driver.capabilities);
    // Stored files hold these hashes. A new setting must stay out of them while it has its default.
    const identity = [this.#driver.identity(), evaluation.probability_tolerance, ...(answers ? [answers] : [])];
    const header = { backend: sha256(canonicalJson(identity)), fingerprint: fingerprintOf(this.#driver) };
    await this.journal?.read(header);
    await this.cache?.read(header, forModel(decision));
  }
}

function whyNotCached({ answersFrom }: Driver, key: string | undefined): string | undefined {
  if (answersFrom === "recording") return "recorded answers are not cached";
  if (answersFrom === "settings" || key !== undefined) return undefined;
  const advice = `give a ${optionName("cacheKey")} that changes whenever it does, such as a hash of its files`;
  return `nothing is cached, because this model is code that can be edited with no change in the contract; ${advice}`;
}
