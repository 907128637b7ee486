import { randomStream } from "@decguard/metrics/internal";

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
      first = mix(first ^ id.charCodeAt(index));
      second = (Math.imul(second, 0x9e3779b1) + first) | 0;
    }
    const high = mix(first + mix(second)) >>> 0;
    const low = mix(second) >>> 12;
    return (high + (low + 0.5) / 2 ** 20) / WORD;
  };
}

/** MurmurHash3's finaliser: each bit of the word flips each bit of the result half of the time. */
function mix(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
