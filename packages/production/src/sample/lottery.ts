import { mixBits, randomStream } from "@decguard/metrics/internal";

const WORD = 2 ** 32;

/**
 * Gives each id a number above 0 and below 1 that depends on nothing but the id, `purpose` and the seed. It is asked
 * for every record of a log, for which `randomStream` is too slow.
 */
export function lottery(purpose: string, seed: number): (id: string) => number {
  const keys = randomStream(purpose, seed);
  const firstKey = keys.int(WORD);
  const secondKey = keys.int(WORD);
  return (id) => {
    let first = firstKey;
    let second = secondKey;
    for (let index = 0; index < id.length; index++) {
      first = mixBits(first ^ id.charCodeAt(index));
      second = (Math.imul(second, 0x9e3779b1) + first) | 0;
    }
    const high = mixBits(first + mixBits(second)) >>> 0;
    const low = mixBits(second) >>> 12;
    return (high + (low + 0.5) / 2 ** 20) / WORD;
  };
}
