import { messageOf } from "@decguard/contracts/internal";
import type { Complaint } from "./complaint.js";

const CONNECTION_FAULTS = new Map<unknown, string>([
  ["ECONNREFUSED", "the connection was refused; is the server running?"],
  ["ECONNRESET", "the connection was reset"],
  ["EPIPE", "the connection was reset"],
  ["ENOTFOUND", "no such host"],
  ["EAI_AGAIN", "the host name could not be looked up"],
  ["UND_ERR_CONNECT_TIMEOUT", "the connection could not be made in time"],
  ["UND_ERR_SOCKET", "the connection closed before the answer was complete"],
  ["UND_ERR_RES_CONTENT_LENGTH_MISMATCH", "the connection closed before the answer was complete"],
  ["ERR_SSL_WRONG_VERSION_NUMBER", "the server does not speak TLS; should the URL start with http://?"],
]);

export function connectionFault(error: Error): string {
  return CONNECTION_FAULTS.get("code" in error && error.code) ?? messageOf(error);
}

const STATUS_HINTS = new Map<unknown, string>([
  [401, "the credential is missing or wrong"],
  [402, "the account is out of credit"],
  [403, "the credential does not allow this request"],
  [404, "check the URL and the model"],
  [405, "the URL does not take this method"],
  [413, "the input is too large for the server"],
  [429, "rate limited; set evaluation.max_requests_per_s, or raise max_retries"],
]);

/** The statuses that blame the request, each with a hint for a server that does not say why. */
const BAD_REQUEST_HINTS = new Map<unknown, string>([
  [400, "the server refused the request; check the model and the provider's settings"],
  [422, "the server could not use the request; check the provider and its settings"],
]);

/** What to do about a refusal. There is always a hint when the server gave no reason of its own. */
export function refusalHint(
  status: number | undefined,
  complaint: Complaint | undefined,
  advise?: (message: string) => string | undefined,
): string | undefined {
  if (status !== undefined && status < 400) return "redirects are not followed, so give the final URL";
  if (complaint?.isFiltered) return "the server's content filter stopped the request";
  if (!complaint?.message.trim()) {
    return STATUS_HINTS.get(status) ?? BAD_REQUEST_HINTS.get(status) ?? "see the server's log";
  }
  return status === undefined || BAD_REQUEST_HINTS.has(status) ? advise?.(complaint.message) : STATUS_HINTS.get(status);
}
