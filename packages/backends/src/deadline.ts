import { BackendTimeout } from "./errors.js";

/** Node runs a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const tooLate = (seconds: number) =>
  new BackendTimeout(`no answer within ${seconds} s; the limit is evaluation.timeout_s`);

/**
 * Settles as `work` does, or rejects when time runs out or `stop` aborts, whether or not `work` takes notice. It is
 * told through the controller. The timer keeps the process alive, so a promise that never settles is a timeout too.
 */
export function withDeadline<T>(
  seconds: number,
  stop: AbortSignal | undefined,
  work: (controller: AbortController) => T | PromiseLike<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    stop?.throwIfAborted();
    const controller = new AbortController();
    const timer = setTimeout(() => giveUp(tooLate(seconds)), Math.min(seconds * 1000, LONGEST_TIMER_MS));
    const onStop = () => giveUp(stop?.reason);
    stop?.addEventListener("abort", onStop);

    function disarm(): void {
      clearTimeout(timer);
      stop?.removeEventListener("abort", onStop);
    }
    function giveUp(reason: unknown): void {
      disarm();
      reject(reason);
      controller.abort(reason);
    }
    new Promise<T>((settle) => settle(work(controller))).then(resolve, reject).then(disarm, disarm);
  });
}
