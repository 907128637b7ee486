import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import type { Health } from "../backend-info.js";
import { BackendError, BackendTimeout, BackendUnavailable } from "../errors.js";
import { keepText, type Scrub, scrubber } from "../redact.js";
import { type Complaint, complaintInAnswer, complaintInBody } from "./complaint.js";
import { readAccess } from "./credentials.js";
import { decompress } from "./decompress.js";
import { dispatcherFor } from "./dispatcher.js";
import { type Answered, exchange, type Outcome, type ResponseHeaders } from "./exchange.js";
import { connectionFault, refusalHint } from "./faults.js";
import { readJson, tooLarge } from "./json-body.js";
import { serverQuoter } from "./quote-server.js";
import { RETRIED, retryDelayMs, retryWish } from "./retry.js";
import type { EndpointSettings } from "./settings.js";
import { withoutQuery } from "./url-rules.js";

export interface EndpointOptions {
  /** Default "overload". */
  retries?: keyof typeof RETRIED;
  /** For a URL that is a base: what follows it, such as `/chat/completions`, unless it ends so already. */
  path?: string;
  /** Whether JSON that has an `error` is an answer all the same. By default it never is. */
  holdsAnswer?(json: unknown): boolean;
  /** How to mend a request that the server refused with these words, if that is known. */
  advise?(message: string): string | undefined;
}

export interface JsonResponse {
  /** As the server sent it. Pass any text that is kept from it through `scrub`. */
  json: unknown;
  headers: ResponseHeaders;
  /** Makes some of the server's own words fit for a message. */
  quote(text: string): string;
}

interface Target {
  dispatcher: Dispatcher;
  origin: string;
  path: string;
  headers: Record<string, string>;
  /** The URL as messages may show it. */
  shown: string;
}

/** An attempt that the server turned down, by its status or inside a 2xx response. */
interface Refused extends Omit<Answered, "ended"> {
  ended: "refused";
  complaint: Complaint | undefined;
}

type Attempt = Exclude<Outcome, Answered> | Refused | (Answered & { json: unknown });

/**
 * A URL that takes JSON. It reads credentials and loads undici on first use, and its errors hold no credential.
 *
 *     const settings = { url, bearer_token_env, timeout_s: 60, max_retries: 2, retry_backoff_s: 0.5 };
 *     const endpoint = new Endpoint(settings, { retries: "openai", path: "/chat/completions" });
 *     const { json } = await endpoint.post(JSON.stringify(request), signal);
 *     await endpoint.close();
 */
export class Endpoint {
  #scrub: Scrub = keepText;
  #quote = serverQuoter(keepText, []);
  #opened: Promise<{ post: Target; health: Target | undefined }> | undefined;
  readonly #closed = new AbortController();

  constructor(
    readonly settings: EndpointSettings,
    readonly options: EndpointOptions = {},
  ) {
    setMaxListeners(0, this.#closed.signal);
  }

  readonly scrub: Scrub = (text) => this.#scrub(text);

  /** Rejects with a `DecGuardError` when a variable is missing, and can then be tried again. */
  async prepare(): Promise<void> {
    await this.#open();
  }

  /** Posts JSON text. A failed call rejects with a `BackendError` of its kind, and an abort with the signal's reason. */
  async post(body: string, signal?: AbortSignal): Promise<JsonResponse> {
    const { post } = await this.#open();
    const { json, headers } = await this.#send(post, body, signal);
    return { json, headers, quote: this.#quote };
  }

  async healthcheck(signal?: AbortSignal): Promise<Health> {
    const { health } = await this.#open();
    if (!health) return { status: "unknown", detail: "no health_url" };
    const { status } = await this.#send(health, undefined, signal);
    return { status: "ok", detail: `HTTP ${status} from ${health.shown}` };
  }

  async close(): Promise<void> {
    const targets = await this.#opened?.catch(() => undefined);
    const destroyed = [targets?.post.dispatcher.destroy(), targets?.health?.dispatcher.destroy()];
    this.#closed.abort();
    await Promise.all(destroyed);
  }

  async #send(target: Target, body: string | undefined, signal: AbortSignal | undefined) {
    const { max_retries, retry_backoff_s } = this.settings;
    for (let retries = 0; ; retries++) {
      signal?.throwIfAborted();
      const attempt = await this.#attempt(target, body, signal);
      if (attempt.ended === "answered") return attempt;
      signal?.throwIfAborted();
      const error = this.#errorOf(attempt, target.shown, retries > 0 ? ` (${retries + 1} attempts)` : "");
      const headers = attempt.ended === "refused" ? attempt.headers : {};
      const isWorthRetrying = retryWish(headers) ?? error.kind === "unavailable";
      if (!isWorthRetrying || retries === max_retries || this.#closed.signal.aborted) throw error;
      const delay = retryDelayMs(retries, retry_backoff_s, headers);
      // An abort ends the wait, and the next turn of the loop reports it.
      await sleep(delay, undefined, { signal: signal ?? this.#closed.signal }).catch(() => {});
    }
  }

  async #attempt(target: Target, body: string | undefined, signal: AbortSignal | undefined): Promise<Attempt> {
    const { dispatcher, origin, path, shown } = target;
    const method = body === undefined ? "GET" : "POST";
    const request = { origin, path, method, headers: { ...target.headers }, body };
    const outcome = await exchange(dispatcher, request, this.settings.timeout_s, signal);
    if (outcome.ended !== "answered") return outcome;
    if (outcome.status >= 300) {
      return { ...outcome, ended: "refused", complaint: complaintInBody(decompress(outcome.body, outcome.headers)) };
    }
    const json = method === "POST" ? readJson(outcome, shown, this.scrub) : undefined;
    const complaint = complaintInAnswer(json);
    if (complaint && !this.options.holdsAnswer?.(json)) return { ...outcome, ended: "refused", complaint };
    // Every answer comes through here, and Node 20 takes far longer to spread an object and then add to it.
    return { ended: "answered", status: outcome.status, headers: outcome.headers, body: outcome.body, json };
  }

  /** The error has no `cause`, because undici's errors can hold the request and the response. */
  #errorOf(attempt: Exclude<Attempt, Answered>, url: string, attempts: string): BackendError {
    if (attempt.ended === "refused") return this.#refusalOf(attempt, url + attempts);
    if (attempt.ended === "too_large") return tooLarge(url);
    if (attempt.ended === "failed") {
      return new BackendUnavailable(`cannot reach ${url}${attempts}: ${this.scrub(connectionFault(attempt.error))}`);
    }
    return new BackendTimeout(`no answer from ${url} within ${this.settings.timeout_s} s; the limit is timeout_s`);
  }

  #refusalOf({ status: sent, headers, complaint }: Refused, from: string): BackendError {
    const isInside = sent < 300;
    const status = isInside ? complaint?.status : sent;
    const what = isInside ? `${status ? `error ${status}` : "an error"} inside HTTP ${sent}` : `HTTP ${sent}`;
    const said = complaint?.message.trim() && this.#quote(complaint.message);
    const why = [said, refusalHint(status, complaint, this.options.advise)].filter(Boolean).join("; ");
    const isPassing = retryWish(headers) || (status && RETRIED[this.options.retries ?? "overload"](status));
    const Kind = isPassing ? BackendUnavailable : BackendError;
    return new Kind(`${what} from ${from}: ${why}`, status === undefined ? {} : { status });
  }

  #open() {
    this.#opened ??= this.#targets().catch((error) => {
      this.#opened = undefined;
      throw error;
    });
    return this.#opened;
  }

  async #targets() {
    const { url_env, health_url } = this.settings;
    const { url, headers, secrets, keys } = readAccess(this.settings);
    this.#scrub = scrubber(secrets);
    this.#quote = serverQuoter(this.#scrub, keys);
    const { path } = this.options;
    if (path) url.pathname = url.pathname.replace(new RegExp(`(${path})?/*$`), path);
    const common = { accept: "application/json", "user-agent": "decguard", ...headers };
    const target = async (to: URL, shown: string, headers: Record<string, string>): Promise<Target> => {
      const dispatcher = await dispatcherFor(to, this.#closed.signal);
      return { dispatcher, origin: to.origin, path: to.pathname + to.search, headers, shown };
    };
    const shown = url_env ? `$${url_env}` : withoutQuery(url);
    return {
      post: await target(url, shown, { "content-type": "application/json", ...common }),
      health: health_url ? await target(new URL(health_url), withoutQuery(health_url), common) : undefined,
    };
  }
}
