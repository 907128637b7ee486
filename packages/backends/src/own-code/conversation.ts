import { setImmediate as nextTurn } from "node:timers/promises";
import { quote, raceAbort } from "@decguard/contracts/internal";
import { tooLate } from "../deadline.js";
import { BackendTimeout, InvalidResponse, TimedFailure } from "../errors.js";
import type { Scrub } from "../redact.js";
import { Crash, Refusal, Unflushed } from "./command-errors.js";
import { isBrokenReply, type ReplyLine, replyIn } from "./output-line.js";
import type { Patience } from "./patience.js";
import { type Ending, ShellProcess } from "./shell-process.js";

export interface CommandSettings {
  command: string;
  /** A JSON object is a reply if it has one of these fields, or only an `error`. Messages ask for the first. */
  replyFields: readonly string[];
  labels: readonly string[];
  scrub: Scrub;
  onNotice(message: string): void;
}

export interface CommandRequest {
  caseId: string;
  /** JSON with no line break. */
  line: string;
  timeoutS: number;
  signal: AbortSignal;
}

export interface CommandReply {
  json: Record<string, unknown>;
  /** Null for a process's first reply, whose time cannot be told from that of loading the model. */
  latencyMs: number | null;
}

type Output =
  | { kind: "reply"; reply: ReplyLine; at: number }
  | { kind: "stray"; line: string }
  | { kind: "overflow" }
  | { kind: "ended"; ending: Ending };

/** How long a process gets to end by itself once its input is closed. */
const FINISH_MS = 1500;

/**
 * Requests to one process, one at a time. When a reply fails to come the process is killed, so nothing that it writes
 * late can be taken for the answer to another request.
 */
export class Conversation {
  readonly #process: ShellProcess;
  /** What has come since the request in flight was sent, and has not been looked at. */
  #inbox: Output[] = [];
  #wake: (() => void) | undefined;
  #caseId: string | undefined;
  #previous: ReplyLine | undefined;
  #surplusReplies = 0;

  constructor(
    readonly settings: CommandSettings,
    readonly patience: Patience,
    readonly onStrayLine: (line: string) => void,
  ) {
    this.#process = new ShellProcess(settings.command, {
      onLine: (line) => this.#sort(line),
      onOverflow: () => {
        this.#deliver({ kind: "overflow" });
        this.#process.kill();
      },
    });
    void this.#process.ended.then((ending) => this.#deliver({ kind: "ended", ending }));
  }

  get isUsable(): boolean {
    return this.#process.isRunning && this.#surplusReplies === 0;
  }

  get hasReplied(): boolean {
    return this.#previous !== undefined;
  }

  /** Replies that named no case and came while no request was waiting. */
  get surplusReplies(): number {
    return this.#surplusReplies;
  }

  async ask(request: CommandRequest): Promise<CommandReply> {
    this.#inbox = [];
    this.#caseId = request.caseId;
    try {
      return await this.#exchange(request);
    } catch (error) {
      if (!(error instanceof Refusal)) this.#process.kill();
      throw error;
    } finally {
      // For a killed process it stays set, so that the last words do not count as surplus.
      if (this.#process.isRunning) this.#caseId = undefined;
    }
  }

  async close(): Promise<void> {
    await this.#process.finish(FINISH_MS);
  }

  async #exchange({ line, timeoutS, signal }: CommandRequest): Promise<CommandReply> {
    const { patience } = this;
    const isFirst = !this.hasReplied;
    const start = performance.now();
    const timeLimit = start + timeoutS * 1000 + (isFirst ? patience.forLoading() : 0);
    let strayLimit = Infinity;
    let stray: string | undefined;
    let hasBrokenReply = false;
    this.#process.writeLine(line);

    while (true) {
      const output = await this.#next(Math.min(timeLimit, strayLimit), signal);
      if (!output && stray !== undefined && strayLimit < timeLimit) throw new InvalidResponse(this.#noReplyIn(stray));
      if (!output) {
        const waitedMs = performance.now() - start;
        const error = await this.#whySilent(timeoutS, stray);
        throw error instanceof Unflushed ? error : new TimedFailure(error, waitedMs);
      }
      if (output.kind === "overflow") throw new InvalidResponse("the command wrote a line of more than 8 MB");
      if (output.kind === "ended") throw new Crash(output.ending);
      if (output.kind === "stray") {
        const isBroken = isBrokenReply(output.line, this.settings.replyFields, this.settings.labels);
        if (isBroken || !hasBrokenReply) stray = output.line;
        hasBrokenReply ||= isBroken;
        // While the model may be loading, only a line that looks like a broken reply cuts the wait short.
        const isDue = !isFirst || isBroken;
        if (isDue) strayLimit = Math.min(strayLimit, performance.now() + (patience.afterStrayLine() ?? Infinity));
        continue;
      }
      const { reply, at } = output.reply.caseId === undefined ? await this.#onlyReply(output, start, signal) : output;
      // An error may have been a log line, with the true reply still to come. That is harmless only if answers name
      // their case, which a command's errors may do while its answers do not.
      if (reply.isFailure && this.#previous?.caseId === undefined) this.#process.kill();
      this.#previous = reply;
      if (isFirst) patience.started(at - start);
      else patience.replied(at - start, { afterStrayLine: stray !== undefined });
      if (reply.isFailure) throw new Refusal(reply.json.error);
      return { json: reply.json, latencyMs: isFirst ? null : at - start };
    }
  }

  /** Listens on after a reply that names no case, and throws if there is a second. */
  async #onlyReply(first: { reply: ReplyLine; at: number }, start: number, signal: AbortSignal) {
    let best = first;
    const quietUntil = () => best.at + this.patience.quietAfter(best.reply, best.at - start, this.#previous);
    while (true) {
      const output = await this.#next(quietUntil(), signal);
      if (!output || output.kind === "ended") return best;
      if (output.kind !== "reply") continue;
      if (output.reply.caseId !== undefined) return output;
      if (output.reply.isPrefixed && !best.reply.isPrefixed) continue;
      if (output.reply.isPrefixed || !best.reply.isPrefixed) {
        throw new InvalidResponse("the command wrote two replies where one was due; put case_id in each reply");
      }
      best = output;
    }
  }

  /** The next thing that the process does, or undefined if it does nothing until then. */
  async #next(until: number, signal: AbortSignal): Promise<Output | undefined> {
    if (this.#inbox.length === 0) {
      const arrival = () => new Promise<void>((wake) => (this.#wake = wake));
      const deadline = { ms: Math.max(0, until - performance.now()), error: () => new Error("nothing came") };
      await raceAbort(arrival, { signal, deadline }).catch(async () => {
        signal.throwIfAborted();
        // Timers run before pipes are read, so what was written in time may still be waiting in one.
        await nextTurn();
      });
    }
    // A flood of stray lines must not hold the time limit off.
    if (performance.now() > until) this.#inbox = this.#inbox.filter(({ kind }) => kind !== "stray");
    return this.#inbox.shift();
  }

  #sort(line: string): void {
    const reply = replyIn(line, this.settings.replyFields);
    // Once a process has named a case, only a line that names the right one is a reply.
    const namesCases = reply?.caseId !== undefined || this.#previous?.caseId !== undefined;
    const isReply = reply && (!namesCases || (reply.caseId !== undefined && reply.caseId === this.#caseId));
    if (!isReply || reply.isPrefixed) this.onStrayLine(isReply ? line.slice(0, -reply.text.length) : line);
    if (!isReply) this.#deliver({ kind: "stray", line });
    else if (this.#caseId !== undefined) this.#deliver({ kind: "reply", reply, at: performance.now() });
    else if (!reply.isPrefixed) this.#surplusReplies++;
  }

  #deliver(output: Output): void {
    if (this.#caseId === undefined) return;
    this.#inbox.push(output);
    this.#wake?.();
  }

  async #whySilent(timeoutS: number, stray: string | undefined): Promise<BackendTimeout> {
    const { message } = tooLate(timeoutS);
    if (replyIn(this.#process.unfinishedLine.trim(), this.settings.replyFields)) {
      return new BackendTimeout(`${message}; the command must end each reply with a line break`);
    }
    if (!this.patience.hasSeenReply) {
      // A program that holds its output back lets go of it when its input ends.
      await this.#process.finish(FINISH_MS);
      if (this.#inbox.some(({ kind }) => kind === "reply")) {
        return new Unflushed(
          "the command's reply came only when its input was closed; it must read one line at a time and flush each reply, as with print(…, flush=True) in Python",
        );
      }
    }
    return new BackendTimeout(stray === undefined ? message : `${message}; ${this.#noReplyIn(stray)}`);
  }

  #noReplyIn(line: string): string {
    const { scrub, replyFields } = this.settings;
    const advice = /^"[^"]*":/.test(line) ? "; write it with no indent" : "";
    return `the command printed ${quote(scrub(line))} and no reply, which is one line of JSON with "${replyFields[0]}"${advice}`;
  }
}
