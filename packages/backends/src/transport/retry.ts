import { headerOf, type ResponseHeaders } from "./exchange.js";

const LONGEST_WAIT_MS = 60_000;

const hosted = (status: number) => status === 408 || status === 429 || (status >= 500 && status !== 501);

/** Which statuses are worth another attempt: those of a gateway or a rate limit, or all that hosted APIs retry. */
export const RETRIED = {
  overload: (status: number) => status === 429 || (status >= 502 && status <= 504),
  hosted,
  /** OpenAI answers 409 when a lock has timed out. */
  openai: (status: number) => hosted(status) || status === 409,
};

/** Whether the server wants another attempt, if it says. Its wish outranks the status. */
export function retryWish(headers: ResponseHeaders): boolean | undefined {
  const wish = headerOf(headers, "x-should-retry").toLowerCase();
  return wish === "true" || wish === "false" ? wish === "true" : undefined;
}

/** The wait after failed attempt number `attempt`, from 0. Jitter only lengthens it, so a server's wish is met. */
export function retryDelayMs(attempt: number, backoffS: number, headers: ResponseHeaders = {}): number {
  const asked = askedDelayMs(headers);
  return Math.min(asked ?? backoffS * 1000 * 2 ** attempt * (1 + Math.random() / 4), LONGEST_WAIT_MS);
}

function askedDelayMs(headers: ResponseHeaders): number | undefined {
  const firstValue = (name: string) => [headers[name]].flat()[0] ?? "";
  const milliseconds = firstValue("retry-after-ms");
  const after = firstValue("retry-after");
  const isAmount = (text: string) => /^\d+(\.\d+)?$/.test(text.trim());
  if (isAmount(milliseconds)) return Number(milliseconds);
  if (isAmount(after)) return Number(after) * 1000;
  // An HTTP date is always in UTC, but its asctime form names no zone, and would be parsed as local time.
  const zoned = /:\d\d( \d{4})?$/.test(after) ? `${after} GMT` : after;
  const date = /^[A-Za-z]{3}/.test(after) ? Date.parse(zoned) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}
