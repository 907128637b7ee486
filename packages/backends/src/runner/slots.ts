interface Waiter {
  wake(): void;
  next?: Waiter;
}

/** A semaphore that serves in order of arrival. The queue is a linked list, as it may hold a million waiters. */
export class Slots {
  #free: number;
  #first: Waiter | undefined;
  #last: Waiter | undefined;

  constructor(count: number) {
    this.#free = count;
  }

  take(): Promise<void> | undefined {
    if (this.#free > 0) {
      this.#free--;
      return undefined;
    }
    return new Promise((wake) => {
      const waiter = { wake };
      if (this.#last) this.#last.next = waiter;
      else this.#first = waiter;
      this.#last = waiter;
    });
  }

  release(): void {
    const waiter = this.#first;
    if (!waiter) this.#free++;
    this.#first = waiter?.next;
    if (!this.#first) this.#last = undefined;
    waiter?.wake();
  }
}
