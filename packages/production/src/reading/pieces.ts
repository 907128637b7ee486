import { type FileHandle, open } from "node:fs/promises";
import { extensionOf, isGzipFile, isParquetFile, LIMITS } from "@decguard/contracts/internal/reading";
import { cannotRead, type Source } from "./sources.js";

/** What one thread reads at a time: a whole source, or a range of a plain JSON Lines or Parquet file. */
export interface Piece {
  path: string;
  /** In JSON Lines it holds whole lines. In Parquet it stands for the row groups that start in it. */
  range?: ByteRange;
  isParquet?: boolean;
}

export interface ByteRange {
  start: number;
  /** The first byte that is left out. */
  end: number;
}

export const LF = 10;
export const CR = 13;

const JSON_EXTENSIONS = ["jsonl", "ndjson", "json"];
const PROBE_BYTES = 64 * 1024;

/** `sizeOf` gives a range's size from the bytes of the source that are not in a piece yet. */
export async function cutSource({ path, size }: Source, sizeOf: (left: number) => number): Promise<Piece[]> {
  if (size === null || isGzipFile(path)) return [{ path }];
  if (size > 0 && isParquetFile(path)) return cutParquet(path, size, sizeOf);
  if (!JSON_EXTENSIONS.includes(extensionOf(path))) return [{ path }];
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    // Anything but an object at the start, such as a list, is for the general reader.
    if (!(await probe(file, 0)).toString().trimStart().startsWith("{")) return [{ path }];
    const pieces: Piece[] = [];
    for (let start = 0; start < size; ) {
      const end = await lineStart(file, start + sizeOf(size - start), size);
      pieces.push({ path, range: { start, end } });
      start = end;
    }
    return pieces;
  } catch (cause) {
    throw cannotRead(path, cause);
  } finally {
    await file?.close();
  }
}

function cutParquet(path: string, size: number, sizeOf: (left: number) => number): Piece[] {
  const pieces: Piece[] = [];
  for (let start = 0; start < size; ) {
    const end = Math.min(size, start + sizeOf(size - start));
    pieces.push({ path, range: { start, end }, isParquet: true });
    start = end;
  }
  return pieces;
}

async function probe(file: FileHandle, position: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(PROBE_BYTES), 0, PROBE_BYTES, position);
  return buffer.subarray(0, bytesRead);
}

/** Where the first line starts at or after `from`. In UTF-8 no byte of a longer character is a CR or an LF. */
async function lineStart(file: FileHandle, from: number, size: number): Promise<number> {
  // A line past the limit ends the check, so there is no need to find its end.
  const last = Math.min(size, from + LIMITS.rowBytes + PROBE_BYTES);
  // Probes overlap by a byte, as a CR is a whole line break only when no LF follows it.
  for (let position = from - 1; position < last - 1; position += PROBE_BYTES - 1) {
    const bytes = await probe(file, position);
    const at = bytes.findIndex((byte, index) => byte === LF || (byte === CR && (bytes[index + 1] ?? LF) !== LF));
    if (at >= 0) return Math.min(size, position + at + 1);
  }
  return size;
}
