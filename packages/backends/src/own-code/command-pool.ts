import { quote, raceAbort } from "@decguard/contracts/internal";
import { LOAD_TIMEOUT_S } from "../deadline.js";
import { BackendUnavailable, callErrorOf } from "../errors.js";
import { Slots } from "../runner/slots.js";
import { Crash, Unflushed } from "./command-errors.js";
import { type CommandReply, type CommandRequest, type CommandSettings, Conversation } from "./conversation.js";
import { Patience } from "./patience.js";
import { ShellProcess } from "./shell-process.js";

/** After this long with no reply at all, the user is told what may be wrong. */
const SILENCE_NOTICE_MS = 10_000;
/** A command that has never replied is given up after this many failures other than crashes. */
const MOST_SILENT_STARTS = 2;

/**
 * Up to `count` processes of one command, each started when it is first needed and again after a failure. It carries
 * JSON to and fro, and knows nothing of what a reply means.
 */
export class CommandPool {
  readonly #slots: Slots;
  readonly #patience = new Patience();
  readonly #idle: Conversation[] = [];
  readonly #open = new Set<Conversation>();
  /** Why no request can succeed, or no reply be trusted. Every later request fails with it at once. */
  hopeless: string | undefined;
  #startCheck: Promise<void> | undefined;
  #silenceTimer: NodeJS.Timeout | undefined;
  #silentStarts = 0;
  #hasStrayed = false;

  constructor(
    readonly settings: CommandSettings,
    count: number,
  ) {
    this.#slots = new Slots(count);
  }

  /** The time limit and the latency start when a process is free. */
  async ask(request: CommandRequest): Promise<CommandReply> {
    await this.#slots.take();
    try {
      return await this.#askFreeProcess(request);
    } finally {
      this.#slots.release();
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#silenceTimer);
    await Promise.all([...this.#open].map((conversation) => this.#retire(conversation)));
  }

  async #askFreeProcess(request: CommandRequest): Promise<CommandReply> {
    request.signal.throwIfAborted();
    if (this.hopeless) throw new BackendUnavailable(this.hopeless);
    const conversation = this.#take();
    try {
      const reply = await conversation.ask(request);
      this.#idle.push(conversation);
      return reply;
    } catch (error) {
      if (conversation.isUsable) this.#idle.push(conversation);
      else await this.#retire(conversation);
      // A program may end of its own accord after some replies, which is not the fault of the next request.
      const hasFinished = error instanceof Crash && error.ending.succeeded && conversation.hasReplied;
      if (hasFinished) return this.#askFreeProcess(request);
      if (!this.#patience.hasSeenReply) await this.#diagnose(error, request.signal);
      throw this.hopeless ? new BackendUnavailable(this.hopeless) : error;
    }
  }

  #take(): Conversation {
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
      if (idle.isUsable) return idle;
      void this.#retire(idle);
    }
    this.#silenceTimer ??= setTimeout(() => this.#noteSilence(), SILENCE_NOTICE_MS).unref();
    const conversation = new Conversation(this.settings, this.#patience, (line) => this.#passOn(line));
    this.#open.add(conversation);
    return conversation;
  }

  #noteSilence(): void {
    if (this.#patience.hasSeenReply) return;
    const { replyFields, onNotice } = this.settings;
    // A command whose other lines arrive is not holding its output back.
    const advice = this.#hasStrayed ? `reply with one line of JSON with "${replyFields[0]}"` : "flush each reply";
    onNotice(
      `the command has not replied in ${SILENCE_NOTICE_MS / 1000} s; unless it is still loading, it must ${advice}`,
    );
  }

  async #retire(conversation: Conversation): Promise<void> {
    await conversation.close();
    if (this.#open.delete(conversation) && conversation.surplusReplies > 0) {
      this.hopeless ??=
        "the command wrote more replies than it was sent requests, so its answers may belong to other cases; put case_id in each reply, and run again";
    }
  }

  /** Decides whether the failure of a command that has never replied is that of one request or of all. */
  async #diagnose(error: unknown, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (error instanceof Crash) {
      this.#startCheck ??= this.#checkStart(signal);
      await this.#startCheck;
    } else if (error instanceof Unflushed || ++this.#silentStarts >= MOST_SILENT_STARTS) {
      this.hopeless = callErrorOf(error).message;
    }
  }

  /** Starts the command with no request. If it fails even so, no request is to blame. */
  async #checkStart(signal: AbortSignal): Promise<void> {
    const trial = new ShellProcess(this.settings.command, { onLine() {}, onOverflow() {} }, { quiet: true });
    try {
      const { succeeded, description } = await raceAbort(() => trial.finish(LOAD_TIMEOUT_S * 1000), { signal });
      if (!succeeded && !this.#patience.hasSeenReply) this.hopeless = `the command does not start: it ${description}`;
    } finally {
      trial.kill();
    }
  }

  /** A stray line goes where the command should have written it. The first is pointed out. */
  #passOn(line: string): void {
    const { scrub, replyFields, onNotice } = this.settings;
    process.stderr.write(`${line}\n`);
    if (this.#hasStrayed) return;
    this.#hasStrayed = true;
    const reply = `one line of JSON with "${replyFields[0]}" for the case that was asked`;
    onNotice(`the command printed ${quote(scrub(line))}, which is no reply (${reply}); log to standard error instead`);
  }
}
