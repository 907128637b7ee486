/** Counts work that has begun and not ended, and lets others wait for some of it to end. */
export class InFlight {
  count = 0;
  #waiting: (() => void)[] = [];

  async track<Result>(work: () => Promise<Result>): Promise<Result> {
    this.count++;
    try {
      return await work();
    } finally {
      this.count--;
      if (this.#waiting.length > 0) for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  /** Resolves when the next piece of work ends, so some must be in flight. */
  nextEnd(): Promise<void> {
    return new Promise((wake) => this.#waiting.push(wake));
  }
}
