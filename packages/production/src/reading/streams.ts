import { createReadStream } from "node:fs";
import { fieldsUnder, fold, startsAsParquet } from "@decguard/contracts/internal/reading";
import type { RowSource } from "../records/rows.js";
import type { ByteRange } from "./pieces.js";
import { cannotRead, STDIN } from "./sources.js";

export interface StreamOptions {
  stdin?: AsyncIterable<Uint8Array> | undefined;
  signal?: AbortSignal | undefined;
  onBytes?: (bytes: number) => void;
}

const HEAD_BYTES = 4096;

export async function* bytesOf(path: string, { start, end }: ByteRange): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path, { start, end: end - 1 });
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}

/** A file or standard input as the general reader takes it. A table's header would have one of the `known` names. */
export async function openStream(
  path: string,
  known: readonly string[],
  { stdin, signal, onBytes }: StreamOptions,
): Promise<RowSource> {
  async function* watched(): AsyncGenerator<Uint8Array> {
    for await (const chunk of path === STDIN ? (stdin ?? process.stdin) : createReadStream(path)) {
      signal?.throwIfAborted();
      onBytes?.(chunk.length);
      yield chunk;
    }
  }
  const chunks = watched();
  if (path !== STDIN) return { path, bytes: chunks };

  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncGenerator<Uint8Array> {
    try {
      yield head;
      yield* chunks;
    } finally {
      await chunks.return(undefined);
    }
  }
  return { path: "<stdin>", bytes: whole(), format: formatOf(head, known) };
}

/** A pipe has no extension. It holds a table if a column of records or outcomes is named before any JSON starts. */
function formatOf(head: Buffer, known: readonly string[]): RowSource["format"] {
  if (startsAsParquet(head)) return "parquet";
  const beforeJson = head.toString("utf8", 0, HEAD_BYTES).replace(/[{[].*/s, "");
  const cells = new Set(beforeJson.split(/[,;\t\r\n"]/).map(fold));
  const hasKnownName = known.flatMap(fieldsUnder).some((name) => cells.has(fold(name)));
  return hasKnownName || /\b(?:p_|outcome)/i.test(beforeJson) ? "csv" : "jsonl";
}
