import { messageOf } from "@decguard/contracts/internal";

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

const STATUS_HINTS = new Map([
  [400, "the server refused the request; check the model and the provider's settings"],
  [401, "the credential is missing or wrong"],
  [402, "the account is out of credit"],
  [403, "the credential does not allow this request"],
  [404, "check the URL and the model"],
  [405, "the URL does not take this method"],
  [413, "the input is too large for the server"],
  [422, "the server could not use the request; check the provider and its settings"],
  [429, "rate limited; set evaluation.max_requests_per_s, or raise max_retries"],
]);

/** An error's body and status text may echo the request, so the status and a hint stand in for them. */
export function statusHint(status: number): string {
  if (status >= 300 && status < 400) return "redirects are not followed, so give the final URL";
  return STATUS_HINTS.get(status) ?? "see the server's log";
}

export function notJsonHint(body: Buffer): string {
  if (body.length === 0) return "; it is empty";
  if (body.toString("latin1", 0, 100).trimStart().startsWith("<")) return "; it looks like HTML, so check the URL";
  return body.includes("NaN") ? "; it holds NaN, which JSON does not have" : "";
}
