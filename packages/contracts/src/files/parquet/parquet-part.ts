import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { isObject, quote } from "@decguard/policy/internal";
import { type AsyncBuffer, asyncBufferFromFile, type FileMetaData, parquetMetadataAsync, parquetScan } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { DecGuardError, fileFault } from "../../messages/errors.js";
import { isGzipFile } from "../file-name.js";
import type { TextOptions } from "../text.js";
import { partitionOf, startsAsParquet } from "./parquet-files.js";
import { takeOverColumns } from "./parquet-schema.js";

export interface RowGroup {
  /** The number of rows before it in its file. */
  rowStart: number;
  rows: number;
  /** Where in the file it starts. */
  offset: number;
}

export interface PartColumn {
  name: string;
  /** Gives a function from the position of a row in the group to its value, which throws if that is not valid. */
  read(group: RowGroup): Promise<(row: number) => unknown>;
}

/** One Parquet file. It holds nothing open. */
export interface Part {
  columns: PartColumn[];
  groups: RowGroup[];
}

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

const DECODING = {
  // Node's own gzip is the quicker one.
  compressors: { ...compressors, GZIP: (page: Uint8Array) => gunzipSync(page) },
  // Bytes that are not marked as text are left to `plainValue`.
  utf8: false,
  parsers: {
    stringFromBytes: (bytes: Uint8Array) => bytes && UTF8.decode(bytes),
    // INT96 is a timestamp even with no annotation, so it cannot be had bare.
    timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds,
  },
};

export async function openPart(path: string, options: TextOptions): Promise<Part> {
  const file = await attempt(path, () => bytesOf(path, options));
  const metadata = await attempt(path, () => footerOf(file));
  const stored = takeOverColumns(metadata).map(({ name, key, convert }) => ({
    name,
    async read({ rowStart, rows }: RowGroup) {
      const values = await attempt(
        path,
        () => columnOf(file, metadata, key, rowStart, rows),
        `column ${quote(name)}: `,
      );
      return (row: number) => convert(values[row]);
    },
  }));
  const partition = partitionOf(path);
  if (partition.length > 0) options.hash?.update(JSON.stringify(partition));
  const constants = partition.map(([name, value]) => ({ name, read: async () => () => value }));
  const implied = [
    ...(await attempt(path, async () => rangeIndexes(metadata), "the note that pandas left: ")),
    ...constants,
  ];
  return {
    columns: [...stored, ...implied.filter(({ name }) => !stored.some((column) => column.name === name))],
    groups: groupsOf(metadata, file.byteLength),
  };
}

async function attempt<Result>(path: string, action: () => Promise<Result>, place = ""): Promise<Result> {
  try {
    return await action();
  } catch (cause) {
    throw new DecGuardError("data", `cannot read ${path}: ${place}${fileFault(cause)}`, { cause });
  }
}

/** Parquet is read from its end, so a pipe and a gzip file are held in memory whole. */
async function bytesOf(path: string, { hash, bytes, onContent }: TextOptions): Promise<AsyncBuffer> {
  if (!bytes && !isGzipFile(path) && (await stat(path)).isFile()) {
    if (hash) for await (const chunk of createReadStream(path)) hash.update(chunk);
    return asyncBufferFromFile(path);
  }
  const stored = await buffer(bytes ?? createReadStream(path));
  hash?.update(stored);
  // A name such as `.parquet.gz` is also given to a file whose pages are compressed, and not the whole.
  const content = isGzipFile(path) && !startsAsParquet(stored) ? gunzipSync(stored) : stored;
  onContent?.(content);
  return { byteLength: content.length, slice: (start, end) => new Uint8Array(content.subarray(start, end)).buffer };
}

async function footerOf(file: AsyncBuffer): Promise<FileMetaData> {
  const size = file.byteLength;
  const markAt = async (start: number) => Buffer.from(await file.slice(start, start + 4)).toString("latin1");
  if (size === 0) throw new Error("the file is empty");
  const first = await markAt(0);
  if (first === "PARE") throw new Error("it is encrypted; write it again without encryption");
  if (first !== "PAR1") throw new Error("it is not a Parquet file; give it the extension of its format");
  if (size < 12 || (await markAt(size - 4)) !== "PAR1") {
    throw new Error("the Parquet file has no footer; it is cut short, or is still being written");
  }
  return parquetMetadataAsync(file).catch((cause) => {
    throw new Error("the footer of the Parquet file is damaged", { cause });
  });
}

async function columnOf(file: AsyncBuffer, metadata: FileMetaData, column: string, rowStart: number, rows: number) {
  const rowEnd = rowStart + rows;
  const scan = await parquetScan({ ...DECODING, file, metadata, rowStart, rowEnd, columns: [column] });
  const values = await scan.readColumn({ column, rowStart, rowEnd }).catch((cause) => {
    throw new Error(`its data is damaged, or stored in a way that is not supported (${fileFault(cause)})`, { cause });
  });
  if (values.length !== rows) throw new Error(`its data is damaged: ${values.length} values for ${rows} rows`);
  return values;
}

function groupsOf(metadata: FileMetaData, size: number): RowGroup[] {
  let rowStart = 0;
  return metadata.row_groups.flatMap(({ num_rows, columns }) => {
    const stated = Number(columns[0]?.meta_data?.data_page_offset ?? 0);
    // A group that a damaged footer puts outside the file must still be some thread's to read, and to refuse.
    const offset = stated >= 0 && stated < size ? stated : 0;
    const group = { rowStart, rows: Number(num_rows), offset };
    rowStart += group.rows;
    return group.rows > 0 ? [group] : [];
  });
}

/** An index of evenly spaced numbers, such as ids from 1, is no column in what pandas writes, but a note in the footer. */
function rangeIndexes({ key_value_metadata: notes = [], num_rows }: FileMetaData): PartColumn[] {
  const note: unknown = JSON.parse(notes.find(({ key }) => key === "pandas")?.value ?? "{}");
  const indexes: unknown[] = isObject(note) && Array.isArray(note.index_columns) ? note.index_columns : [];
  return indexes.filter(isObject).flatMap(({ name, start, stop, step }) => {
    if (typeof name !== "string" || typeof start !== "number" || typeof step !== "number") return [];
    // The note outlives a filter or a split of the table, and then says nothing about these rows.
    if (Math.ceil((Number(stop) - start) / step) !== Number(num_rows)) return [];
    return [{ name, read: async (group: RowGroup) => (row: number) => start + (group.rowStart + row) * step }];
  });
}
