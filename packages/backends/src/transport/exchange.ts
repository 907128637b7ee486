import { LIMITS } from "@decguard/contracts/internal";
import type { Dispatcher } from "undici";

export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** Empty if the response has no such header. Several are joined by commas. */
export const headerOf = (headers: ResponseHeaders, name: string) => String(headers[name] ?? "");

/** The body is empty for a redirect and for a healthy GET. Of an error's body there may be only the start. */
export interface Answered {
  ended: "answered";
  status: number;
  headers: ResponseHeaders;
  body: Buffer;
}

/** How one attempt ended. */
export type Outcome = Answered | { ended: "failed"; error: Error } | { ended: "timeout" | "too_large" | "aborted" };

/** An error's status already says how the attempt ended, so its body gets little room and little time. */
const ERROR_BODY_BYTES = 256 * 1024;
const ERROR_BODY_MS = 2000;

/** One attempt, which never rejects. It uses undici's lowest level, where a call needs no stream and no signal. */
export function exchange(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  timeoutS: number,
  signal: AbortSignal | undefined,
): Promise<Outcome> {
  return new Promise((resolve) => {
    let controller: Dispatcher.DispatchController | undefined;
    let over = false;
    let status = 0;
    let headers: ResponseHeaders = {};
    let bytes = 0;
    const chunks: Buffer[] = [];
    let errorBodyTimer: NodeJS.Timeout | undefined;
    const answered = (): Answered => ({ ended: "answered", status, headers, body: Buffer.concat(chunks) });
    const unlessRefused = (outcome: Outcome) => (status >= 400 ? answered() : outcome);
    const timer = setTimeout(() => cutShort(unlessRefused({ ended: "timeout" })), timeoutS * 1000);
    const onAbort = () => cutShort({ ended: "aborted" });
    signal?.addEventListener("abort", onAbort);

    function end(outcome: Outcome): void {
      over = true;
      clearTimeout(timer);
      clearTimeout(errorBodyTimer);
      signal?.removeEventListener("abort", onAbort);
      resolve(outcome);
    }
    function cutShort(outcome: Outcome): void {
      end(outcome);
      controller?.abort(new Error("given up"));
    }

    dispatcher.dispatch(request, {
      onRequestStart(started) {
        controller = started;
        if (over) started.abort(new Error("given up"));
      },
      onResponseStart(_, code, received) {
        if (code < 200) return;
        status = code;
        headers = received;
        if (code >= 400) errorBodyTimer = setTimeout(() => cutShort(answered()), ERROR_BODY_MS);
        else if (code >= 300 || request.method === "GET") cutShort(answered());
        else if (Number(headers["content-length"]) > LIMITS.responseBytes) cutShort({ ended: "too_large" });
      },
      onResponseData(_, chunk) {
        bytes += chunk.length;
        chunks.push(chunk);
        if (bytes > (status >= 400 ? ERROR_BODY_BYTES : LIMITS.responseBytes)) {
          cutShort(unlessRefused({ ended: "too_large" }));
        }
      },
      onResponseEnd: () => end(answered()),
      onResponseError: (_, error) => end(unlessRefused({ ended: "failed", error })),
    });
  });
}
