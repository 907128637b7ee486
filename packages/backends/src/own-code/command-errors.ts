import { BackendError, BackendTimeout, BackendUnavailable } from "../errors.js";
import type { Ending } from "./shell-process.js";

/** The process ended before it replied. */
export class Crash extends BackendUnavailable {
  constructor(readonly ending: Ending) {
    super(`the command ${ending.description} before it replied`);
  }
}

/** A reply was written, but it came out only when the process ended. */
export class Unflushed extends BackendTimeout {}

/** The command replied with `{"error": …}`. */
export class Refusal extends BackendError {
  constructor(said: unknown) {
    super(`the command replied with an error: ${typeof said === "string" ? said : JSON.stringify(said)}`);
  }
}
