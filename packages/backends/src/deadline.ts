import { raceAbort } from "@decguard/contracts/internal";
import { BackendTimeout } from "./errors.js";

/** Loading a model is no part of a call, and has a limit of its own. */
export const LOAD_TIMEOUT_S = 120;
export const CLOSE_TIMEOUT_S = 3;

export const tooLate = (seconds: number) =>
  new BackendTimeout(`no answer within ${seconds} s; the limit is evaluation.timeout_s`);

/** Settles as `work` does, unless `signal` aborts first, or time runs out, which is a `BackendTimeout`. */
export function withDeadline<Result>(
  seconds: number,
  signal: AbortSignal | undefined,
  work: (controller: AbortController) => Result | PromiseLike<Result>,
): Promise<Result> {
  return raceAbort(work, { signal, deadline: { ms: seconds * 1000, error: () => tooLate(seconds) } });
}
