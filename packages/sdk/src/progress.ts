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
