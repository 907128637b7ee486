import type { CallError } from "../result.js";

const FIRST_CALLS = 20;

/** The model was never asked: the way to it was down, or the key was refused or out of credit. */
export function neverReached({ kind }: CallError, status: number | undefined): boolean {
  return kind === "timeout" || kind === "unavailable" || status === 401 || status === 402 || status === 403;
}

/**
 * Returns a function that is told how each call ended, and gives the reason to stop once there is one. Calls count in
 * the order in which they started, since refusals come back sooner than answers do.
 */
export function earlyStop(): (callIndex: number, unreached: CallError | undefined) => string | undefined {
  let failed = 0;
  let reached = false;
  return (callIndex, unreached) => {
    reached ||= !unreached;
    if (!unreached || reached || callIndex >= FIRST_CALLS || ++failed < FIRST_CALLS) return undefined;
    return `the first ${FIRST_CALLS} calls all failed (${unreached.kind}): ${unreached.message}`;
  };
}
