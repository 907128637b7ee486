/** Node runs a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Does `work` on every item, in a fixed number of lanes that each take the next item when they are free. The results
 * are in the order of the items. The first failure rejects, and the other lanes go on until their work fails too.
 */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  lanes: number,
  work: (item: Item, place: { index: number; lane: number }) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  // The lanes share one iterator, so only the items in progress hold a promise.
  const queue = items.entries();
  async function drain(lane: number): Promise<void> {
    for (const [index, item] of queue) results[index] = await work(item, { index, lane });
  }
  await Promise.all(Array.from({ length: lanes }, (_, lane) => drain(lane)));
  return results;
}

interface Cutoffs {
  signal?: AbortSignal | undefined;
  /** What to reject with when the signal aborts. Default: the signal's reason. */
  abortError?: () => Error;
  /** Its timer keeps the process alive, so a promise that never settles runs out of time too. */
  deadline?: { ms: number; error(): Error };
}

/**
 * Settles as `work` does, or rejects when the signal aborts or time runs out, whether or not `work` takes notice.
 * `work` is told of either through the controller, and is not started if the signal has aborted already.
 */
export function raceAbort<Result>(
  work: (controller: AbortController) => Result | PromiseLike<Result>,
  { signal, abortError, deadline }: Cutoffs,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError?.() ?? signal.reason;
    const controller = new AbortController();
    const timer = deadline && setTimeout(() => giveUp(deadline.error()), Math.min(deadline.ms, LONGEST_TIMER_MS));
    const onAbort = () => giveUp(abortError?.() ?? signal?.reason);
    signal?.addEventListener("abort", onAbort);

    function disarm(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
    }
    function giveUp(reason: unknown): void {
      disarm();
      reject(reason);
      controller.abort(reason);
    }
    new Promise<Result>((settle) => settle(work(controller))).then(resolve, reject).then(disarm, disarm);
  });
}
