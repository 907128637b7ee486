import { normalize } from "node:path";
import { isDataFile } from "@decguard/contracts/internal";
import { sumOf } from "@decguard/metrics/internal";
import type { Fingerprint } from "../reading/fingerprint.js";
import type { BadRecords } from "./bad-records.js";

export interface DatasetFile {
  /** `-` for standard input. */
  path: string;
  /** As stored: for gzip, before it is unpacked. */
  bytes: number;
  /** Also those that were left out. */
  n_records: number;
  /** A report from 0.1.0 has none. */
  fingerprint?: Fingerprint | undefined;
}

export interface ProductionDataset {
  files: DatasetFile[];
  /** Files in a folder that were not read, because their names are not those of data files. */
  skipped_files: string[];
  /** Files in a folder that were passed over and may hold records. A report from 0.1.0 does not say. */
  unread_files?: string[] | undefined;
  bytes: number;
  /** The records that were counted, and those that were left out. */
  n_records: number;
  /** Only if there are any. They are not among `n_records`. */
  bad_records?: BadRecords | undefined;
}

export function datasetOf(
  files: DatasetFile[],
  skipped: string[],
  unread: string[] | undefined,
  bad?: BadRecords,
): ProductionDataset {
  const bytes = sumOf(files.map((file) => file.bytes));
  const records = sumOf(files.map((file) => file.n_records));
  return {
    files,
    skipped_files: skipped,
    unread_files: unread,
    bytes,
    n_records: records,
    ...(bad && { bad_records: bad }),
  };
}

/** The files that may hold records and were not read, neither from their folder nor by their own name. */
export function unreadFiles({ files, skipped_files: skipped, unread_files: unread }: ProductionDataset): string[] {
  const read = new Set(files.map(({ path }) => normalize(path)));
  // Release 0.1.0 skipped rotated logs, and only their names are left to go by.
  return (unread ?? skipped.filter(isDataFile)).filter((path) => !read.has(normalize(path)));
}
