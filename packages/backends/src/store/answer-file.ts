// The one format that paid answers are kept in: JSON Lines under a header. A journal is one such file, and a cache is
// a folder of them. A file is only ever added to, so a crash can tear its last line and nothing else.
//
// Releases share these files, so the format grows by two rules. A line with a `key` is about one request, and a reader
// that does not know it asks that request again. Any other line may withdraw answers, so a reader that does not know it
// must not use the file. A change that fits neither takes another `FORMAT`.

import { appendFileSync, closeSync, createReadStream, fstatSync, mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import { fileFault, isObject } from "@decguard/contracts/internal";
import { z } from "zod";
import { decisionResultSchema, failedCallSchema, partialAnswerSchema } from "../result.js";

const FORMAT = "decguard.journal/0.1";

const headerSchema = z.object({
  format: z.literal(FORMAT),
  /** This and `fingerprint` are hashes of all that the answers depend on, apart from the requests. */
  backend: z.string(),
  /** A journal of 0.1.0 has none. */
  fingerprint: z.string().optional(),
  /** A file of a cache has an id, which a copy under another name keeps, and the time at which its run began. */
  id: z.string().optional(),
  created_at: z.iso.datetime().optional(),
});

const entrySchema = z.union([
  z.strictObject({
    key: z.string(),
    answer: z.union([
      z.strictObject({ result: decisionResultSchema }),
      z.strictObject({ answer: partialAnswerSchema }),
      z.strictObject({ value: z.number() }),
      failedCallSchema,
    ]),
  }),
  z.strictObject({ key: z.string(), timed_out: z.literal(true) }),
  /** Another paid result, such as a case's paraphrases. */
  z.strictObject({ key: z.string(), value: z.unknown() }),
  /** The keys of earlier errors that turned out to be an outage's, and not the model's. */
  z.strictObject({ ask_again: z.array(z.string()) }),
  /** The ids of a cache's files that hold the answers of a model which has changed since. */
  z.strictObject({ replaces: z.array(z.string()) }),
]);

export type Header = Omit<z.output<typeof headerSchema>, "format">;
export type Entry = z.output<typeof entrySchema>;

/** What a file holds. It is "empty" if not even its header is whole, and "foreign" if this release cannot use it. */
export async function readAnswerFile(
  path: string,
): Promise<{ header: Header; entries: Entry[] } | "empty" | "foreign"> {
  const entries: Entry[] = [];
  let header: Header | undefined;
  for await (const lines of linesOf(path)) {
    for (const value of lines.map(parseLine).filter(isObject)) {
      if (header) {
        const entry = entrySchema.safeParse(value).data;
        if (entry) entries.push(entry);
        else if (!("key" in value)) return "foreign";
      } else {
        header = headerSchema.safeParse(value).data;
        if (!header) return "foreign";
      }
    }
  }
  return header ? { header, entries } : "empty";
}

/** Only a line feed ends a line. Newer versions of `readline` also break at U+2028, which JSON leaves unescaped. */
async function* linesOf(path: string): AsyncGenerator<string[]> {
  let unfinished = "";
  for await (const text of createReadStream(path, "utf8")) {
    const lines = `${unfinished}${text}`.split("\n");
    unfinished = lines.pop() ?? "";
    yield lines;
  }
  yield [unfinished];
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // A torn line. Its question is asked again.
    return undefined;
  }
}

/** Adds to a file. A line is with the operating system when `append` returns, so killing the process cannot lose it. */
export class AnswerWriter {
  readonly #path: string;
  readonly #noun: string;
  readonly #inode: number;
  #file: number | undefined;

  /** `noun` says in an error what the file is. */
  constructor(path: string, header: Header, noun: string) {
    this.#path = path;
    this.#noun = noun;
    this.#file = this.#writing(() => {
      mkdirSync(dirname(path), { recursive: true });
      return openSync(path, "a");
    });
    const { size, ino } = fstatSync(this.#file);
    this.#inode = ino;
    // A file that is continued gets a line break first, in case its last line was cut short.
    this.#write(size > 0 ? "" : JSON.stringify({ format: FORMAT, ...header }));
  }

  append(entry: z.input<typeof entrySchema>): void {
    this.#write(JSON.stringify(entry));
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  /** Leaves alone a file that another run has put in its place. */
  remove(): void {
    this.close();
    this.#writing(() => {
      if (statSync(this.#path, { throwIfNoEntry: false })?.ino === this.#inode) rmSync(this.#path);
    });
  }

  #write(line: string): void {
    const file = this.#file;
    if (file !== undefined) this.#writing(() => appendFileSync(file, `${line}\n`));
  }

  #writing<Result>(change: () => Result): Result {
    try {
      return change();
    } catch (cause) {
      throw cannotWrite(this.#noun, this.#path, cause);
    }
  }
}

export function cannotWrite(noun: string, path: string, cause: unknown): DecGuardError {
  return new DecGuardError("report", `cannot write the ${noun} ${path}: ${fileFault(cause)}`, { cause });
}
