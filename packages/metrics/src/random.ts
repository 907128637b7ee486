import { createHash } from "node:crypto";

/**
 * The stream that belongs to a key, such as `(seed, property, caseId)`: the same on every platform, and unrelated to
 * that of any other key. Parts are hashed as a JSON array, so `("ab", "c")` is not `("a", "bc")`, nor is `1` `"1"`.
 */
export function randomStream(...key: readonly (string | number)[]): RandomStream {
  return new RandomStream(createHash("sha256").update(JSON.stringify(key)).digest());
}

/** The sfc32 generator. Stored seeds rely on every draw: a change here stops old failures from regenerating. */
class RandomStream {
  #a: number;
  #b: number;
  #c: number;
  #counter: number;

  constructor(digest: Buffer) {
    this.#a = digest.readInt32BE(0);
    this.#b = digest.readInt32BE(4);
    this.#c = digest.readInt32BE(8);
    this.#counter = digest.readInt32BE(12);
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    return ((this.#word() >>> 5) * 2 ** 26 + (this.#word() >>> 6)) / 2 ** 53;
  }

  /** A whole number from 0 to `bound - 1`. */
  int(bound: number): number {
    if (!Number.isInteger(bound) || bound < 1) throw new RangeError(`cannot draw from ${bound} choices`);
    return Math.floor(this.next() * bound);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.int(items.length)] as Item;
  }

  /** A copy in random order. */
  shuffle<Item>(items: readonly Item[]): Item[] {
    const shuffled: Item[] = [];
    for (const item of items) {
      const place = this.int(shuffled.length + 1);
      shuffled.push(shuffled[place] as Item);
      shuffled[place] = item;
    }
    return shuffled;
  }

  #word(): number {
    const word = (this.#a + this.#b + this.#counter) | 0;
    this.#counter = (this.#counter + 1) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + word) | 0;
    return word;
  }
}

export type { RandomStream };
