import { randomUUID } from "node:crypto";
import { isObject, messageOf } from "@decguard/contracts/internal";

/** This never occurs inside one JSON value, so it is where the next document starts. */
const BETWEEN_DOCUMENTS = /(?<=\})\s*\n(?=\{)/;

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/**
 * Parses JSON that arrives in pieces, and may be longer than the 512 MB that a string can hold. The bulk of a document
 * is in its lists. So when a piece ends inside a list, the items that are complete are parsed at once, and a random key
 * takes their place in the text. The outline that remains is parsed last, and the items are put back into it.
 */
export class JsonReader {
  #outline = "";
  /** The text after the outline. Inside a list it starts where an item does. */
  #rest = "";
  /** By key: the items that it stands for, and how many characters shorter that made the text. */
  readonly #runs = new Map<unknown, { items: unknown[]; saved: number }>();
  /** The open brackets and braces, counted from the outermost list. It is 0 outside all lists. */
  #depth = 0;
  #inString = false;
  /** 1 when the last piece ended in a backslash, which escapes the first character of the next. */
  #skip = 0;

  /** `onItem` is shown each item that is parsed ahead of the outline. */
  constructor(readonly onItem?: (item: unknown) => void) {}

  add(piece: string): void {
    const { listStart, lastComma } = this.#scan(piece);
    if (listStart > 0) {
      this.#outline += this.#rest + piece.slice(0, listStart);
      this.#rest = "";
    }
    if (lastComma < listStart) {
      this.#rest += piece.slice(listStart);
      return;
    }
    this.#outline += `${this.#takeOut(this.#rest + piece.slice(listStart, lastComma))},`;
    this.#rest = piece.slice(lastComma + 1);
  }

  /** Throws what `JSON.parse` would say of the first fault. */
  documents(): unknown[] {
    return (this.#outline + this.#rest).split(BETWEEN_DOCUMENTS).map((text) => {
      try {
        return this.#putBack(JSON.parse(text));
      } catch (error) {
        throw new SyntaxError(
          messageOf(error).replace(/(?<= at position )(\d+).*/, (_, at) => this.#placeInFile(text, at)),
        );
      }
    });
  }

  /** Where in the piece the last outermost list starts (or 0), and its last comma if it is still open (or -1). */
  #scan(piece: string): { listStart: number; lastComma: number } {
    let depth = this.#depth;
    let inString = this.#inString;
    let listStart = 0;
    let lastComma = -1;
    let at = this.#skip;
    for (; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (code === QUOTE) inString = !inString;
      else if (inString) {
        if (code === BACKSLASH) at++;
      } else if (depth === 0) {
        if (code !== OPEN_LIST) continue;
        depth = 1;
        listStart = at + 1;
      } else if (code === COMMA && depth === 1) lastComma = at;
      else if (code === OPEN_LIST || code === OPEN_OBJECT) depth++;
      else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    }
    this.#depth = depth;
    this.#inString = inString;
    this.#skip = at - piece.length;
    return { listStart, lastComma: depth > 0 ? lastComma : -1 };
  }

  /** The text that stands for a run of items. A faulty run stays as it is, so that faults are met in the file's order. */
  #takeOut(run: string): string {
    let items: unknown[];
    try {
      items = JSON.parse(`[${run}]`);
    } catch {
      return run;
    }
    if (items.length === 0) return run;
    if (this.onItem) for (const item of items) this.onItem(item);
    const key = randomUUID();
    const standIn = JSON.stringify(key);
    this.#runs.set(key, { items, saved: run.length - standIn.length });
    return standIn;
  }

  #putBack(value: unknown): unknown {
    if (Array.isArray(value)) return value.flatMap((item) => this.#runs.get(item)?.items ?? [item]);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, this.#putBack(member)]));
  }

  /** A position in a document's outline as one in its whole text. */
  #placeInFile(outline: string, position: string): string {
    const before = outline.slice(0, Number(position)).split('"');
    return String(before.reduce((sum, text) => sum + (this.#runs.get(text)?.saved ?? 0), Number(position)));
  }
}
