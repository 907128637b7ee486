import { existsSync, renameSync } from "node:fs";
import { DecGuardError } from "@decguard/contracts";
import { fileFault, optionName } from "@decguard/contracts/internal";
import type { Answer } from "../result.js";
import type { Question } from "../runner/question.js";
import { AnswerWriter, cannotWrite, type Entry, type Header, readAnswerFile } from "./answer-file.js";

export interface JournalOptions {
  path: string;
  /** Answer from the journal that is there. Otherwise it is set aside. */
  resume: boolean;
}

/** What a journal or a report of 0.1.0 may hold, as a notice says it. */
export const SHARED_ID_PAIRS =
  "pairs that 0.1.0 sent under their case's own id, so a server that caches by id passed them untried";

const answers = (count: number) => (count === 1 ? "1 answer" : `${count} answers`);

/** What one run has paid for, until its report is written. Killing the process loses only the calls in flight. */
export class Journal {
  /** From the run that is being resumed. This run's own entries are only written. */
  readonly answers = new Map<string, Answer>();
  readonly values = new Map<string, unknown>();
  /** The keys of those answers and values that this run has not asked for. */
  readonly unused = new Set<string>();
  /** The keys of the calls that timed out in an earlier run. They have no answer on record for that attempt. */
  readonly timedOut = new Set<string>();
  readonly #path: string;
  readonly #resume: boolean;
  #header: Header = { backend: "" };
  #continues = false;
  /** Release 0.1.0 began the journal, and the user has yet to be told what that means for changed requests. */
  #owesSharedIdNotice = false;
  #writer: AnswerWriter | undefined;
  /** How many answers and values are on record, apart from this run's errors. */
  #kept = 0;
  readonly #errors = new Set<string>();

  constructor(
    { path, resume }: JournalOptions,
    readonly notify: (notice: string) => void,
  ) {
    this.#path = path;
    this.#resume = resume;
  }

  /** Changes nothing on disk. */
  async read(header: Header): Promise<void> {
    this.#header = header;
    if (!this.#resume) return;
    if (!existsSync(this.#path)) return this.notify(`there is no journal at ${this.#path}; starting afresh`);
    const file = await readAnswerFile(this.#path).catch((error) => this.#refuse(fileFault(error)));
    if (file === "foreign")
      this.#refuse("it is not a journal of this version of DecGuard; if a later one wrote it, upgrade DecGuard");
    if (file !== "empty") {
      this.#requireSameBackend(file.header);
      for (const entry of file.entries) this.#readEntry(entry);
      this.#owesSharedIdNotice = file.header.fingerprint === undefined;
      this.#continues = true;
    }
    for (const key of [...this.answers.keys(), ...this.values.keys()]) this.unused.add(key);
    this.#kept = this.unused.size;
    this.notify(`resuming: ${answers(this.answers.size)} on record`);
  }

  /** The runner opens the journal before the first call, so that an unwritable path costs nothing. */
  open(): AnswerWriter {
    if (!this.#writer && !this.#continues && existsSync(this.#path)) {
      const advice = `to go on with that run, rename it back and add ${optionName("resume")}`;
      this.notify(`starting afresh; kept the old journal as ${this.#setAside()} (${advice})`);
    }
    this.#writer ??= new AnswerWriter(this.#path, this.#header, "journal");
    return this.#writer;
  }

  /** Notes that an answer on record has been used. Release 0.1.0 sent a changed request under its case's own id. */
  noteUsed(key: string, { variant, repeat }: Question): void {
    this.unused.delete(key);
    if (!this.#owesSharedIdNotice || !(variant || repeat)) return;
    this.#owesSharedIdNotice = false;
    this.notify(`${this.#path} may hold ${SHARED_ID_PAIRS}; if yours does, run again without ${optionName("resume")}`);
  }

  keep(key: string, answer: Answer): void {
    this.open().append({ key, answer });
    if (answer.error) this.#errors.add(key);
    else this.#kept++;
  }

  keepValue(key: string, value: unknown): void {
    this.open().append({ key, value });
    this.#kept++;
  }

  noteTimeout(key: string): void {
    this.open().append({ key, timed_out: true });
  }

  /** Takes this run's errors under these keys off the record, so that a resumed run asks for them again. */
  retract(keys: readonly string[]): void {
    const retracted = keys.filter((key) => this.#errors.delete(key));
    if (retracted.length > 0) this.open().append({ ask_again: retracted });
  }

  /** A journal with nothing in it is not left behind. */
  close(): void {
    if (this.#kept + this.#errors.size === 0) this.#writer?.remove();
    else this.#writer?.close();
  }

  /** Gives up the run that was being resumed, before this one has added to it. */
  startAfresh(): void {
    if (!this.#continues) return;
    this.#writer?.close();
    this.#writer = undefined;
    this.#continues = false;
    this.#kept = 0;
    for (const read of [this.answers, this.values, this.unused, this.timedOut]) read.clear();
    this.open();
  }

  /** Moves a closed journal to where a resumed run does not look. */
  withdraw(): void {
    if (this.#writer && existsSync(this.#path)) this.#setAside();
  }

  /**
   * Removes the journal, unless a resumed run could mend some of the calls, or it holds answers that a wider run has
   * paid for. A journal that this run never opened is left alone.
   */
  removeIfSpent(retryableCalls: number): void {
    const resume = optionName("resume");
    if (retryableCalls > 0) {
      const calls = retryableCalls === 1 ? "1 call" : `${retryableCalls} calls`;
      this.notify(
        `${calls} timed out or found the model unavailable; kept the journal, so ${resume} asks only for those`,
      );
    } else if (this.unused.size > 0) {
      const held = `${answers(this.unused.size)} that this run did not use`;
      this.notify(
        `kept the journal, which holds ${held}; to use them, add ${resume} to the command that asked for them`,
      );
    } else {
      this.#writer?.remove();
    }
  }

  #requireSameBackend({ backend, fingerprint }: Header): void {
    if (backend !== this.#header.backend) {
      this.#refuse("it was written with another backend configuration or probability_tolerance");
    }
    if (fingerprint !== undefined && fingerprint !== this.#header.fingerprint) {
      this.#refuse("it was written with another backend configuration: the query of the URL in url_env differs");
    }
  }

  #readEntry(entry: Entry): void {
    if ("timed_out" in entry) this.timedOut.add(entry.key);
    else if ("value" in entry) this.values.set(entry.key, entry.value);
    else if ("ask_again" in entry) for (const key of entry.ask_again) this.answers.delete(key);
    else if ("answer" in entry && !isServerError(entry.answer)) this.answers.set(entry.key, entry.answer);
  }

  /** Each journal that is set aside gets a name of its own, since it holds answers that are in no report. */
  #setAside(): string {
    let aside = `${this.#path}.old`;
    for (let number = 2; existsSync(aside); number++) aside = `${this.#path}.old.${number}`;
    try {
      renameSync(this.#path, aside);
    } catch (cause) {
      throw cannotWrite("journal", this.#path, cause);
    }
    return aside;
  }

  #refuse(why: string): never {
    throw new DecGuardError(
      "usage",
      `cannot resume from ${this.#path}: ${why}; run without ${optionName("resume")} to start afresh`,
    );
  }
}

/** A journal of 0.1.0 has a server's 5xx on record as if it were an answer. */
function isServerError({ error }: Answer): boolean {
  return error?.kind === "backend_error" && /^HTTP 5\d\d from /.test(error.message);
}
