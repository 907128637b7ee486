import type { Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { DecGuardError, fileFault } from "../messages/errors.js";
import { isGzipFile } from "./file-name.js";

interface Decoder {
  decode(chunk?: Uint8Array, options?: { stream: boolean }): string;
}

export interface TextOptions {
  /** Is fed the file's bytes as they are stored. */
  hash?: Hash;
  /** Read in place of the file, such as standard input. The path then only names it. */
  bytes?: AsyncIterable<Uint8Array>;
  /** Is shown the bytes of the text, which for gzip are the unpacked ones. */
  onContent?: (bytes: Uint8Array) => void;
  /** For a caller that can go on after bytes which are not UTF-8. Default: a decoder that refuses them. */
  decoder?: Decoder | undefined;
}

/** A file's text, piece by piece: strict UTF-8 with no BOM, and unzipped when the name ends in `.gz`. */
export async function* readText(path: string, options: TextOptions = {}): AsyncGenerator<string> {
  const { hash, bytes, onContent } = options;
  async function* stored(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes ?? createReadStream(path)) {
      hash?.update(chunk);
      yield chunk;
    }
  }
  try {
    const decoder: Decoder = options.decoder ?? new TextDecoder("utf-8", { fatal: true });
    const chunks = isGzipFile(path) ? (await import("./gunzip.js")).gunzip(stored()) : stored();
    for await (const chunk of chunks) {
      onContent?.(chunk);
      yield decoder.decode(chunk, { stream: true });
    }
    yield decoder.decode();
  } catch (cause) {
    throw new DecGuardError("data", `cannot read ${path}: ${fileFault(cause)}`, { cause });
  }
}

/** Reads ahead until `enough` or the end. `whole` is the text from its start again. */
export async function peek(
  text: AsyncGenerator<string>,
  enough: (head: string, piece: string) => boolean,
): Promise<{ head: string; whole: AsyncGenerator<string> }> {
  let head = "";
  for (let next = await text.next(); !next.done; next = await text.next()) {
    head += next.value;
    if (enough(head, next.value)) break;
  }
  async function* whole(): AsyncGenerator<string> {
    try {
      yield head;
      yield* text;
    } finally {
      await text.return(undefined);
    }
  }
  return { head, whole: whole() };
}

export const LINE_BREAK = /\r\n|\n|\r/g;

export function countLineBreaks(text: string): number {
  return text.match(LINE_BREAK)?.length ?? 0;
}
