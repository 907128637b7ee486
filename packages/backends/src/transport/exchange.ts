import { LIMITS } from "@decguard/contracts/internal";
import type { Dispatcher } from "undici";

export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** How one attempt ended. The body is read only for a 2xx status, and only when it is wanted. */
export type Outcome =
  | { ended: "answered"; status: number; headers: ResponseHeaders; body: Buffer }
  | { ended: "failed"; error: Error }
  | { ended: "timeout" | "too_large" | "aborted" };

const NO_BODY = Buffer.alloc(0);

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
    const timer = setTimeout(() => cutShort({ ended: "timeout" }), timeoutS * 1000);
    const onAbort = () => cutShort({ ended: "aborted" });
    signal?.addEventListener("abort", onAbort);

    function end(outcome: Outcome): void {
      over = true;
      clearTimeout(timer);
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
        if (code >= 300 || request.method === "GET") cutShort({ ended: "answered", status, headers, body: NO_BODY });
        else if (Number(headers["content-length"]) > LIMITS.responseBytes) cutShort({ ended: "too_large" });
      },
      onResponseData(_, chunk) {
        bytes += chunk.length;
        if (bytes > LIMITS.responseBytes) cutShort({ ended: "too_large" });
        else chunks.push(chunk);
      },
      onResponseEnd: () => end({ ended: "answered", status, headers, body: Buffer.concat(chunks) }),
      onResponseError: (_, error) => end({ ended: "failed", error }),
    });
  });
}
