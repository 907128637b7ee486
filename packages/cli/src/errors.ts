import { inertLine } from "@decguard/views/internal/inert";

/** A mistake on the command line. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

/** Lines for a terminal. A message can hold a user's text or a plugin's. */
export function inertLines(text: string): string {
  return `${text.split("\n").map(inertLine).join("\n")}\n`;
}

export function errorText(error: unknown): string {
  if (!(error instanceof Error))
    return inertLines(`error: ${typeof error === "string" ? error : "something that is not an Error was thrown"}`);
  const expected = error.name === "DecGuardError" || error.name === "UsageError";
  const message = `error: ${expected ? "" : `unexpected ${error.name}: `}${error.message}`;
  if (process.env.DECGUARD_DEBUG === "1") return inertLines(`${message}\n${error.stack}`);
  return inertLines(expected ? message : `${message}\n  DECGUARD_DEBUG=1 shows where it came from`);
}
