import type { DocumentOptions, Progress } from "./options.js";

/** Counts the steps of one phase after another for `onProgress`. */
export class ProgressMeter {
  #now: Progress = { phase: "", done: 0, total: null };

  constructor(readonly options: DocumentOptions) {}

  get phase(): string {
    return this.#now.phase;
  }

  readonly begin = (phase: string, total: number | null): void => this.#move({ phase, done: 0, total });

  readonly step = (): void => this.#move({ ...this.#now, done: this.#now.done + 1 });

  #move(now: Progress): void {
    this.#now = now;
    this.options.onProgress?.(now);
  }
}
