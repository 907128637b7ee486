import { DecGuardError } from "@decguard/contracts";
import { itemAt } from "@decguard/contracts/internal";
import type { Answer, CallError } from "../result.js";
import { InFlight } from "./in-flight.js";
import type { Question } from "./question.js";

/** After this many failures in a row, no call starts until it is known whether the backend is still there. */
const STREAK = 20;
/** Where no call is left to make a streak longer, this many failures are enough to ask, or one that is retryable. */
const LAST_STREAK = 3;

/** How a call ended. `index` counts the calls in the order in which they started. */
export interface Outcome {
  index: number;
  question: Question;
  answer: Answer;
  status: number | undefined;
}

interface Failure extends Omit<Outcome, "answer"> {
  error: CallError;
}

/** The key was refused, the credit is used up or the rate is limited, whatever the input was. */
const ABOUT_THE_ACCOUNT = [401, 402, 403, 429];

/** Whether the call may well succeed later, because the fault was with the server or the way to it. */
export function isRetryable({ kind }: CallError, status = 0): boolean {
  return kind === "timeout" || kind === "unavailable" || status >= 500 || ABOUT_THE_ACCOUNT.includes(status);
}

const isRetryableFailure = ({ error, status }: Failure) => isRetryable(error, status);

/** What the watch needs from the run. */
export interface Watched {
  backendName(): string;
  /** Whether any question has got an answer, from the model or from the store. */
  hasAnswer(): boolean;
  /** Calls, of which a working backend should answer at least one. */
  probes(): (() => Promise<Answer>)[];
  /** These questions' errors are not the model's. */
  retract(questions: Question[]): void;
}

/**
 * Tells an outage or a mistake in the set-up, which ends the run with no verdict, from errors that are the model's.
 * Failures count in the order in which their calls started, since refusals come back sooner than answers do.
 */
export class OutageWatch {
  readonly #run: Watched;
  readonly #concurrency: number;
  readonly #inFlight = new InFlight();
  /** The index of the last call that showed the backend to be there. */
  #clearedUpTo = -1;
  /** The failures since then, and those just before it, which may have reached the server after it. */
  #failures: Failure[] = [];
  #inquiry: Promise<void> | undefined;

  constructor(run: Watched, concurrency: number) {
    this.#run = run;
    this.#concurrency = concurrency;
  }

  /** Makes the call, unless the backend turns out to be gone. */
  guard(call: () => Promise<Outcome>): Promise<Outcome> {
    if (!this.#inquiry && !this.#isSuspicious()) return this.#inFlight.track(call);
    // An inquiry that rejects stays, so that no call starts after it.
    this.#inquiry ??= this.#inquire().then(() => {
      this.#inquiry = undefined;
    });
    return this.#inquiry.then(() => this.guard(call));
  }

  /** Every call is noted, probes too. */
  note({ answer: { error }, index, question, status }: Outcome): void {
    if (error) this.#failures.push({ index, question, status, error });
    else this.#clearUpTo(index);
  }

  /** For when a batch of questions has ended. It rejects if the backend went away during the last of them. */
  async checkEnd(): Promise<void> {
    const streak = this.#streak();
    if (streak.length < LAST_STREAK && !streak.some(isRetryableFailure) && this.#run.hasAnswer()) return;
    // With no answer at all there is no verdict either, so a resumed run must ask again.
    if (!this.#run.hasAnswer()) this.#retract();
    await this.#probe(streak);
  }

  #streak(): Failure[] {
    return this.#failures.filter(({ index }) => index > this.#clearedUpTo);
  }

  #isSuspicious(): boolean {
    if (this.#failures.length === 0) return false;
    // Before the first answer, calls in flight count too, so that a wrong set-up costs no more than a streak.
    const doubtful = this.#clearedUpTo < 0 ? this.#inFlight.count : 0;
    return this.#streak().length + doubtful >= STREAK;
  }

  async #inquire(): Promise<void> {
    while (this.#inFlight.count > 0 && this.#isSuspicious()) await this.#inFlight.nextEnd();
    if (this.#isSuspicious()) await this.#probe(this.#streak());
  }

  async #probe(streak: Failure[]): Promise<void> {
    if (streak.length === 0) return;
    const hadAnswer = this.#run.hasAnswer();
    const probes = this.#run.probes();
    for (const probe of probes) if (!(await probe()).error) return;
    // Without a probe, only a long streak of calls that never reached the model tells of an outage.
    const neverReached = streak.length >= STREAK && streak.every(isRetryableFailure);
    if (probes.length === 0 && !neverReached) return this.#clearUpTo(Math.max(...streak.map(({ index }) => index)));

    this.#retract();
    const { kind, message } = itemAt(streak, streak.length - 1).error;
    const last = streak.length === 1 ? "the last call" : `the last ${streak.length} calls`;
    const what = hadAnswer ? `it stopped answering, and ${last} failed` : `the first ${STREAK} calls all failed`;
    throw new DecGuardError(
      "backend",
      `gave up on the backend "${this.#run.backendName()}": ${what} (${kind}): ${message}`,
    );
  }

  #clearUpTo(index: number): void {
    this.#clearedUpTo = Math.max(this.#clearedUpTo, index);
    if (this.#failures.length === 0) return;
    this.#failures = this.#failures.filter((failure) => failure.index > this.#clearedUpTo - this.#concurrency);
  }

  #retract(): void {
    this.#run.retract(this.#failures.map(({ question }) => question));
  }
}
