import { inertLines } from "./lines.js";

/** A mistake on the command line. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

export function errorText(error: unknown): string {
  if (!(error instanceof Error))
    return inertLines(`error: ${typeof error === "string" ? error : "something that is not an Error was thrown"}`);
  const expected = error.name === "DecGuardError" || error.name === "UsageError";
  const message = `error: ${expected ? "" : `unexpected ${error.name}: `}${error.message}`;
  if (process.env.DECGUARD_DEBUG === "1") return inertLines(`${message}\n${error.stack}`);
  return inertLines(expected ? message : `${message}\n  DECGUARD_DEBUG=1 shows where it came from`);
}
