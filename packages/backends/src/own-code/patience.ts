import { LOAD_TIMEOUT_S } from "../deadline.js";
import type { ReplyLine } from "./output-line.js";

const LEAST_WAIT_MS = 5000;
const BRIEF_QUIET_MS = 2;
const LONG_QUIET_MS = 100;

/** How long to wait for a command, from how long its processes have taken so far. */
export class Patience {
  #slowestStartMs: number | undefined;
  #slowestMs = 0;
  #totalMs = 0;
  #replies = 0;
  #printsAsItWorks = false;

  get hasSeenReply(): boolean {
    return this.#slowestStartMs !== undefined;
  }

  /** Notes the time from a process's start to its first reply. */
  started(ms: number): void {
    this.#slowestStartMs = Math.max(ms, this.#slowestStartMs ?? 0);
  }

  replied(ms: number, { afterStrayLine }: { afterStrayLine: boolean }): void {
    this.#slowestMs = Math.max(ms, this.#slowestMs);
    this.#totalMs += ms;
    this.#replies++;
    this.#printsAsItWorks ||= afterStrayLine;
  }

  /** What a process's first request gets on top of its time limit, since the model loads meanwhile. */
  forLoading(): number {
    if (this.#slowestStartMs === undefined) return LOAD_TIMEOUT_S * 1000;
    return Math.max(LEAST_WAIT_MS, 3 * this.#slowestStartMs);
  }

  /** How long a reply may take after a stray line, before that line counts as a broken reply. Undefined for no limit. */
  afterStrayLine(): number | undefined {
    return this.#printsAsItWorks ? undefined : Math.max(LEAST_WAIT_MS, 10 * this.#slowestMs);
  }

  /**
   * How long a process must stay silent before a reply that names no case is believed. A second reply to one request
   * would otherwise be taken for the answer to the next. If that has just happened, this reply repeats the one before or
   * came sooner than the model can work, and the true one follows within the model's usual time.
   */
  quietAfter(reply: ReplyLine, tookMs: number, previous: ReplyLine | undefined): number {
    if (reply.isPrefixed || this.#replies === 0) return LONG_QUIET_MS + 2 * this.#slowestMs;
    const usualMs = this.#totalMs / this.#replies;
    const isSuspect = reply.text === previous?.text || tookMs < usualMs / 2;
    return BRIEF_QUIET_MS + (isSuspect ? 2 * usualMs : 0);
  }
}
