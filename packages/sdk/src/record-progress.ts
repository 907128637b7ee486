import type { DocumentOptions } from "./options.js";

/** Tells how far a log is read. The number of its records is guessed from the bytes so far. */
export function recordProgress({ onProgress }: Pick<DocumentOptions, "onProgress">) {
  return ({ records, bytes, totalBytes }: { records: number; bytes: number; totalBytes: number | null }) =>
    onProgress?.({
      phase: "records",
      done: records,
      total: totalBytes && bytes ? Math.round((records * totalBytes) / bytes) : null,
    });
}
