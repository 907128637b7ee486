import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import { fileFault, optionName } from "@decguard/contracts/internal";
import { z } from "zod";
import { type Answer, decisionResultSchema, failedCallSchema, partialAnswerSchema } from "../result.js";

const FORMAT = "decguard.journal/0.1";

const headerSchema = z.object({
  format: z.literal(FORMAT),
  backend: z.string(),
  /** A journal of 0.1.0 has none. */
  fingerprint: z.string().optional(),
});

const entrySchema = z.union([
  z.strictObject({
    key: z.string(),
    answer: z.union([
      z.strictObject({ result: decisionResultSchema }),
      z.strictObject({ answer: partialAnswerSchema }),
      failedCallSchema,
    ]),
  }),
  z.strictObject({ key: z.string(), timed_out: z.literal(true) }),
  z.strictObject({ key: z.string(), value: z.unknown() }),
]);

/** Hashes of all that the answers depend on, apart from the requests. */
type Identity = Omit<z.output<typeof headerSchema>, "format">;

export interface JournalOptions {
  path: string;
  /** Answer from the journal that is there. Otherwise it is set aside. */
  resume: boolean;
}

/**
 * What a run has paid for, as JSON Lines under a header. A line is with the operating system before its call counts as
 * done, so killing the process loses only the calls in flight.
 */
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
  #identity: Identity = { backend: "" };
  #continues = false;
  #file: number | undefined;
  #opened = false;
  #empty = true;

  constructor(
    { path, resume }: JournalOptions,
    readonly notify: (notice: string) => void,
  ) {
    this.#path = path;
    this.#resume = resume;
  }

  /** Changes nothing on disk. */
  async read(identity: Identity): Promise<void> {
    this.#identity = identity;
    if (!this.#resume) return;
    if (!existsSync(this.#path)) return this.notify(`there is no journal at ${this.#path}; starting afresh`);
    const file = await open(this.#path).catch((error) => this.#refuse(fileFault(error)));
    try {
      if ((await file.stat()).isDirectory()) this.#refuse("it is a folder");
      for await (const line of file.readLines()) this.#readLine(line);
    } finally {
      await file.close();
    }
    this.#empty = this.answers.size + this.values.size === 0;
    this.notify(`resuming: ${this.answers.size} ${this.answers.size === 1 ? "answer" : "answers"} on record`);
  }

  /** The runner opens the journal before the first call, so that an unwritable path costs nothing. */
  open(): void {
    if (this.#opened) return;
    this.#writing(() => {
      mkdirSync(dirname(this.#path), { recursive: true });
      if (!this.#continues && existsSync(this.#path)) {
        renameSync(this.#path, `${this.#path}.old`);
        this.notify(
          `starting afresh; kept the old journal as ${this.#path}.old (to go on with that run, rename it back and add ${optionName("resume")})`,
        );
      }
      this.#file = openSync(this.#path, "a");
    });
    this.#opened = true;
    // A journal that is continued gets a line break first, in case its last line was cut short.
    this.#write(this.#continues ? "" : JSON.stringify({ format: FORMAT, ...this.#identity }));
  }

  append(entry: z.input<typeof entrySchema>): void {
    this.#write(JSON.stringify(entry));
    if (!("timed_out" in entry)) this.#empty = false;
  }

  /** A journal with nothing in it is not left behind, where the next run would set it aside over a useful one. */
  close(): void {
    if (this.#file === undefined) return;
    closeSync(this.#file);
    this.#file = undefined;
    if (this.#empty) this.remove();
  }

  /** Leaves alone a journal that this run has not used. */
  remove(): void {
    this.close();
    if (this.#opened) this.#writing(() => rmSync(this.#path, { force: true }));
  }

  #readLine(line: string): void {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      // A torn line. Its question is asked again.
      return;
    }
    if (this.#continues) {
      const entry = entrySchema.safeParse(value).data;
      if (entry) this.#readEntry(entry);
      return;
    }
    const header =
      headerSchema.safeParse(value).data ?? this.#refuse("it is not a journal of this version of DecGuard");
    if (header.backend !== this.#identity.backend) {
      this.#refuse("it was written with another backend configuration or probability_tolerance");
    }
    if (header.fingerprint !== undefined && header.fingerprint !== this.#identity.fingerprint) {
      this.#refuse("it was written with another backend configuration: the query of the URL in url_env differs");
    }
    this.#continues = true;
  }

  #readEntry(entry: z.output<typeof entrySchema>): void {
    if ("timed_out" in entry) {
      this.timedOut.add(entry.key);
      return;
    }
    if ("answer" in entry) this.answers.set(entry.key, entry.answer);
    else this.values.set(entry.key, entry.value);
    this.unused.add(entry.key);
  }

  #write(line: string): void {
    const file = this.#file;
    if (file !== undefined) this.#writing(() => appendFileSync(file, `${line}\n`));
  }

  #writing(change: () => void): void {
    try {
      change();
    } catch (cause) {
      throw new DecGuardError("report", `cannot write the journal ${this.#path}: ${fileFault(cause)}`, { cause });
    }
  }

  #refuse(why: string): never {
    throw new DecGuardError(
      "usage",
      `cannot resume from ${this.#path}: ${why}; run without ${optionName("resume")} to start afresh`,
    );
  }
}
