import { isUtf8 } from "node:buffer";
import { closeSync, openSync, readSync } from "node:fs";
import { LIMITS, LINE_BREAK, ROW_TOO_LARGE } from "@decguard/contracts/internal/reading";
import { BadRow } from "../records/fields.js";
import { markedText } from "./bad-bytes.js";
import { type ByteRange, CR, LF } from "./pieces.js";
import { cannotRead } from "./sources.js";

/** Small enough for a block's text to die young, in the garbage collector's cheap generation. */
const BLOCK_BYTES = 64 * 1024;

export interface Block {
  lines: string[];
  /** The next block overwrites them. */
  bytes: Uint8Array;
  /** Whether some line holds `BAD_BYTES`. */
  isMarked: boolean;
}

/** The lines of a range, blank ones too, a block at a time. A `BadRow` is about the line after the last one given. */
export function* linesOf(path: string, { start, end }: ByteRange): Generator<Block> {
  const file = attempt(path, () => openSync(path, "r"));
  try {
    let buffer = Buffer.allocUnsafe(BLOCK_BYTES);
    for (let position = start; position < end; ) {
      const wanted = Math.min(buffer.length, end - position);
      const read = attempt(path, () => readSync(file, buffer, 0, wanted, position));
      if (read < wanted) throw cannotRead(path, "it became shorter while it was read; was it rotated?");
      const bytes = position + read === end ? read : wholeLines(buffer);
      if (bytes === 0) {
        if (buffer.length > LIMITS.rowBytes + 2) throw new BadRow(ROW_TOO_LARGE);
        buffer = Buffer.allocUnsafe(Math.min(4 * buffer.length, LIMITS.rowBytes + 3));
        continue;
      }
      yield decode(buffer.subarray(0, bytes), position === 0);
      position += bytes;
      if (buffer.length > BLOCK_BYTES) buffer = buffer.subarray(0, BLOCK_BYTES);
    }
  } finally {
    closeSync(file);
  }
}

/** How many bytes are whole lines. A CR in the last place may be half of a CRLF. */
function wholeLines(buffer: Buffer): number {
  return buffer.lastIndexOf(LF) + 1 || buffer.lastIndexOf(CR, -2) + 1;
}

function decode(bytes: Buffer, isFirst: boolean): Block {
  const isMarked = !isUtf8(bytes);
  const text = isMarked ? markedText(bytes) : bytes.toString();
  const lines = (isFirst ? text.replace(/^\uFEFF/, "") : text).split(bytes.includes(CR) ? LINE_BREAK : "\n");
  if (lines.at(-1) === "") lines.pop();
  return { lines, bytes, isMarked };
}

function attempt<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}
