import { setTimeout as sleep } from "node:timers/promises";
import { LONGEST_TIMER_MS } from "@decguard/contracts/internal";

/** Timers are no finer than this, so at high rates a start may make up this much lateness, in milliseconds. */
const CATCH_UP_MS = 4;

/** Returns a wait that lets callers through in order and evenly spaced. Time spent idle or stalled earns no burst. */
export function pacer(perSecond: number, signal: AbortSignal): () => Promise<void> {
  let due = -Infinity;
  let queue = Promise.resolve();
  async function turn(): Promise<void> {
    const waits = performance.now() < due;
    while (performance.now() < due) {
      await sleep(Math.min(due - performance.now(), LONGEST_TIMER_MS), undefined, { signal });
    }
    const now = performance.now();
    due = (waits || now - due < CATCH_UP_MS ? Math.max(due, now - CATCH_UP_MS) : now) + 1000 / perSecond;
  }
  return () => {
    queue = queue.then(turn);
    return queue;
  };
}
