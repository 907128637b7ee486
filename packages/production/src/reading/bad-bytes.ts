import { isUtf8 } from "node:buffer";

// A line that was cut off in the middle of a character is not UTF-8, though the lines around it are.

export const NOT_UTF8 = "this line is not UTF-8 text; save the file as UTF-8";

/** Stands for bytes that are not UTF-8. Unicode keeps it for such use, whereas real text does hold U+FFFD. */
export const BAD_BYTES = "\uFDD0";

/** The text of a block, with `BAD_BYTES` in each line that is not UTF-8. */
export function markedText(block: Buffer): string {
  return block.toString("latin1").replace(/[^\r\n]+/g, (line) => {
    const bytes = Buffer.from(line, "latin1");
    return isUtf8(bytes) ? bytes.toString() : bytes.toString().replaceAll("\uFFFD", BAD_BYTES);
  });
}

/** Takes the place of a strict `TextDecoder`, and marks a bad line where that would refuse the whole stream. */
export class MarkingDecoder {
  /** Until this is set, no row has to be searched for the mark. */
  hasMarked = false;
  #unfinished: Buffer = Buffer.alloc(0);
  #isAtStart = true;

  /** Without a chunk, the stream has ended. */
  decode(chunk?: Uint8Array): string {
    const bytes = chunk ? Buffer.concat([this.#unfinished, chunk]) : this.#unfinished;
    const end = chunk ? wholeCharacters(bytes) : bytes.length;
    const block = bytes.subarray(0, end);
    this.#unfinished = bytes.subarray(end);
    const text = isUtf8(block) ? block.toString() : this.#marked(block);
    const withoutBom = this.#isAtStart ? text.replace(/^\uFEFF/, "") : text;
    this.#isAtStart &&= text === "";
    return withoutBom;
  }

  #marked(block: Buffer): string {
    // With zeros it is UTF-16, or no text at all.
    if (block.includes(0)) throw new Error("it is not UTF-8 text; save the file as UTF-8");
    this.hasMarked = true;
    return markedText(block);
  }
}

const LONGEST_CHARACTER = 4;
const FIRST_LEADING_BYTE = 0xc0;

/** How many of the bytes come before a character that the next chunk may finish. */
function wholeCharacters(bytes: Buffer): number {
  const tail = bytes.subarray(1 - LONGEST_CHARACTER);
  const leading = tail.findLastIndex((byte) => byte >= FIRST_LEADING_BYTE);
  return leading < 0 ? bytes.length : bytes.length - tail.length + leading;
}
