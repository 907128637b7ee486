import type { DocumentOptions } from "./options.js";

/** Counts the steps of one phase after another for `onProgress`. */
export class ProgressMeter {
  #phase = "";
  #done = 0;
  #total: number | null = null;
  /** Whether any step has been made. */
  answered = false;

  constructor(readonly options: DocumentOptions) {}

  readonly begin = (phase: string, total: number | null): void => {
    [this.#phase, this.#done, this.#total] = [phase, 0, total];
    this.options.onProgress?.({ phase, done: 0, total });
  };

  readonly step = (): void => {
    this.answered = true;
    this.options.onProgress?.({ phase: this.#phase, done: ++this.#done, total: this.#total });
  };
}
