import { createReadStream } from "node:fs";
import type { RowSource } from "../records/rows.js";
import { STDIN } from "./sources.js";

export interface StreamOptions {
  stdin?: AsyncIterable<Uint8Array> | undefined;
  signal?: AbortSignal | undefined;
  onBytes?: (bytes: number) => void;
}

const HEAD_BYTES = 4096;

/** A file or standard input as the general reader takes it. */
export async function openStream(path: string, { stdin, signal, onBytes }: StreamOptions): Promise<RowSource> {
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
  // A pipe has no extension. It holds a table if a column of records or outcomes is named before any JSON starts.
  const isTable = /^[^{[]*\b(?:p_|outcome)/i.test(head.toString("utf8", 0, HEAD_BYTES));
  return { path: "<stdin>", bytes: whole(), format: isTable ? "csv" : "jsonl" };
}
