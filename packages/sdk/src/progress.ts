import type { DocumentOptions, Progress } from "./options.js";

/** Counts the steps of one phase after another for `onProgress`. */
export class ProgressMeter {
  #latest: Progress = { phase: "", done: 0, total: null };

  constructor(readonly options: DocumentOptions) {}

  get phase(): string {
    return this.#latest.phase;
  }

  readonly begin = (phase: string, total: number | null): void => this.#report({ phase, done: 0, total });

  readonly step = (): void => this.#report({ ...this.#latest, done: this.#latest.done + 1 });

  #report(progress: Progress): void {
    this.#latest = progress;
    this.options.onProgress?.(progress);
  }
}

/** Tells how far a log is read. The number of its records is guessed from the bytes so far. */
export function recordProgress({ onProgress }: Pick<DocumentOptions, "onProgress">) {
  return ({ records, bytes, totalBytes }: { records: number; bytes: number; totalBytes: number | null }) =>
    onProgress?.({
      phase: "records",
      done: records,
      total: totalBytes && bytes ? Math.round((records * totalBytes) / bytes) : null,
    });
}
