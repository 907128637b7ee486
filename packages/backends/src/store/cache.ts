import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, fileFault, isObject, sha256 } from "@decguard/contracts/internal";
import { answerOf, inOwnField, type ModelAnswer } from "../result.js";
import { usageFigures } from "../usage.js";
import { AnswerWriter, type Entry, type Header, readAnswerFile } from "./answer-file.js";
import { showsChange } from "./same-model.js";

export interface CacheOptions {
  folder: string;
  /** What the user says about the model that its configuration does not. */
  key?: string | undefined;
}

export interface CachedAnswer {
  /** Its `case_id` is empty. */
  answer: ModelAnswer;
  /** When the run that paid for it began, in milliseconds since 1970. */
  paidAt: number;
}

interface CacheFile {
  id: string;
  paidAt: number;
  entries: Entry[];
}

/**
 * The answers of earlier runs. Each run adds one file of its own to the folder and changes no other. So runs can share
 * a folder with no lock, and two caches become one by copying their files together.
 */
export class Cache {
  /** From earlier runs. This run's own answers are only written. */
  readonly answers = new Map<string, CachedAnswer>();
  readonly #options: CacheOptions;
  #header: Header = { backend: "" };
  /** How the names begin of the files that are about this model and this decision. No other file is read. */
  #prefix = "";
  readonly #ownId = randomUUID();
  #idsRead: string[] = [];
  #writer: AnswerWriter | undefined;
  #isEmpty = true;

  constructor(
    options: CacheOptions,
    readonly notify: (notice: string) => void,
  ) {
    this.#options = options;
  }

  /** Changes nothing on disk. `decision` is the decision as the model sees it. */
  async read(header: Header, decision: unknown): Promise<void> {
    const { folder, key = null } = this.#options;
    this.#header = header;
    this.#prefix = `${sha256(canonicalJson([header.backend, header.fingerprint, decision, key])).slice(0, 32)}-`;
    const files = await this.#readFiles().catch((cause) => {
      throw new DecGuardError("usage", `cannot read the cache ${folder}: ${fileFault(cause)}`, { cause });
    });
    const replaced = new Set(files.flatMap(({ entries }) => entries.flatMap(replacedBy)));
    const current = files.filter(({ id }) => !replaced.has(id));
    this.#idsRead = files.map(({ id }) => id);
    for (const file of current.toSorted((one, other) => other.paidAt - one.paidAt)) this.#addEarlier(file);
  }

  /** The runner opens the cache before the first call, so that an unwritable folder costs nothing. */
  open(): AnswerWriter {
    this.#writer ??= new AnswerWriter(
      join(this.#options.folder, `${this.#prefix}${this.#ownId}.jsonl`),
      { ...this.#header, id: this.#ownId, created_at: new Date().toISOString() },
      "cache",
    );
    return this.#writer;
  }

  keep(key: string, answer: ModelAnswer): void {
    this.open().append({ key, answer: inOwnField({ ...answer, case_id: "", metadata: withoutText(answer) }) });
    this.#isEmpty = false;
  }

  /** The model has changed, so neither this run nor a later one may use what has been read. No file is removed. */
  retire(): void {
    this.open().append({ replaces: this.#idsRead });
    this.#isEmpty = false;
    this.answers.clear();
  }

  retireOwnFile(): void {
    this.#writer?.append({ replaces: [this.#ownId] });
  }

  close(): void {
    if (this.#isEmpty) this.#writer?.remove();
    else this.#writer?.close();
  }

  /**
   * Where two runs have answered one request, the later one counts. If they disagree, the model changed between them
   * with no spot check to see it, as when two caches were copied together, and nothing of the earlier run counts.
   */
  #addEarlier({ paidAt, entries }: CacheFile): void {
    const added: [string, CachedAnswer][] = [];
    for (const entry of entries) {
      const answer =
        "answer" in entry && ("result" in entry.answer || "answer" in entry.answer) && answerOf(entry.answer);
      if (!answer) continue;
      const later = this.answers.get(entry.key);
      if (!later) added.push([entry.key, { answer, paidAt }]);
      else if (showsChange({ before: answer, after: later.answer })) return;
    }
    for (const [key, cached] of added) this.answers.set(key, cached);
  }

  async #readFiles(): Promise<CacheFile[]> {
    const { folder } = this.#options;
    const names = await readdir(folder).catch((error) => orNothing(error, []));
    const files: CacheFile[] = [];
    for (const name of names.filter((found) => found.startsWith(this.#prefix) && found.endsWith(".jsonl")).sort()) {
      const path = join(folder, name);
      // Another run removes its file at its end if it wrote nothing there.
      const file = await readAnswerFile(path).catch((error) => orNothing(error, "empty" as const));
      if (file === "empty") continue;
      if (file === "foreign" || file.header.id === undefined || file.header.created_at === undefined) {
        // It may say that the answers in the other files are out of date.
        const advice = "upgrade DecGuard, or empty the folder";
        this.notify(`no cached answer is used, because ${path} is damaged or from a later release; ${advice}`);
        return [];
      }
      files.push({ id: file.header.id, paidAt: Date.parse(file.header.created_at), entries: file.entries });
    }
    return files;
  }
}

/** The metadata that DecGuard's own providers write and that its checks read. */
const OWN_FIGURES = ["label_mass", "candidates"];

/** A server may echo the input anywhere in its metadata, even in a key, so only figures with known names are kept. */
function withoutText(answer: ModelAnswer): ModelAnswer["metadata"] {
  const { metadata } = answer;
  const figures = OWN_FIGURES.filter((name) => typeof metadata[name] === "number").map((name) => [
    name,
    metadata[name],
  ]);
  return { ...Object.fromEntries(figures), ...(isObject(metadata.usage) && { usage: usageFigures(answer) }) };
}

const replacedBy = (entry: Entry) => ("replaces" in entry ? entry.replaces : []);

function orNothing<Nothing>(error: unknown, nothing: Nothing): Nothing {
  if (isObject(error) && error.code === "ENOENT") return nothing;
  throw error;
}
