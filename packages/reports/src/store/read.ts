import { DecGuardError } from "@decguard/contracts";
import { isDecGuardError, isObject, messageOf, readText } from "@decguard/contracts/internal";

/** A string ends at 512 MB, so longer text is taken in by the layout that `jsonPieces` writes. */
const WHOLE_CHARACTERS = 200_000_000;

/** This never occurs inside one JSON value, so it is where the next document starts. */
const BETWEEN_DOCUMENTS = /(?<=\})\s*\n(?=\{)/;

/** The JSON in a file: one document, or several one after another, as partial reports are collected. */
export async function readJson(
  path: string,
  { bytes, wholeUpTo = WHOLE_CHARACTERS }: { bytes?: AsyncIterable<Uint8Array>; wholeUpTo?: number } = {},
): Promise<unknown[]> {
  const lifter = new ListLifter();
  let text = "";
  let size = 0;
  try {
    for await (const piece of readText(path, { bytes })) {
      text += piece;
      size += piece.length;
      if (size > wholeUpTo && piece.includes("\n")) text = lifter.take(text);
    }
    const documents = (lifter.skeleton + text).split(BETWEEN_DOCUMENTS);
    return documents.map((document) => lifter.restore(JSON.parse(document)));
  } catch (cause) {
    if (isDecGuardError(cause)) throw cause;
    throw new DecGuardError("report", `${path} is not a JSON report: ${messageOf(cause)}`, { cause });
  }
}

/** Parses list items that have a line to themselves, and leaves a placeholder for each run of them in `skeleton`. */
class ListLifter {
  static readonly #KEY = "\0items";
  readonly #runs: unknown[][] = [];
  #open: unknown[] | undefined;
  skeleton = "";

  /** Takes the whole lines of `text` and returns the rest. */
  take(text: string): string {
    const lines = text.split("\n");
    const rest = lines.pop() ?? "";
    for (const line of lines) {
      // An item with a comma after it. The last of a list stays in the skeleton, behind the placeholder.
      if (!/^ +\{/.test(line) || !line.trimEnd().endsWith("},")) {
        this.#open = undefined;
        this.skeleton += `${line}\n`;
        continue;
      }
      if (!this.#open) {
        this.#open = [];
        this.skeleton += `${JSON.stringify({ [ListLifter.#KEY]: this.#runs.push(this.#open) - 1 })},`;
      }
      this.#open.push(JSON.parse(line.trimEnd().slice(0, -1)));
    }
    return rest;
  }

  restore(value: unknown): unknown {
    if (this.#runs.length === 0) return value;
    const run = (item: unknown) => (isObject(item) ? this.#runs[Number(item[ListLifter.#KEY])] : undefined);
    if (Array.isArray(value)) return value.flatMap((item) => run(item) ?? [item]);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, this.restore(member)]));
  }
}
