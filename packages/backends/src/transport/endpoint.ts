import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { nestsTooDeep, quote, repeatedKey } from "@decguard/contracts/internal";
import type { Dispatcher } from "undici";
import type { Health } from "../backend-info.js";
import { BackendError, BackendTimeout, BackendUnavailable, InvalidResponse } from "../errors.js";
import { keepText, type Scrub, scrubber } from "../redact.js";
import { readAccess } from "./credentials.js";
import { dispatcherFor } from "./dispatcher.js";
import { exchange, type Outcome, type ResponseHeaders } from "./exchange.js";
import { connectionFault, notJsonHint, statusHint } from "./faults.js";
import { RETRIED, retryDelayMs } from "./retry.js";
import type { EndpointSettings } from "./settings.js";
import { withoutQuery } from "./url-rules.js";

export interface EndpointOptions {
  /** Default "overload". */
  retries?: keyof typeof RETRIED;
  /** For a URL that is a base: what follows it, such as `/chat/completions`, unless it ends so already. */
  path?: string;
}

export interface JsonResponse {
  /** As the server sent it. Pass any text that is kept from it through `scrub`. */
  json: unknown;
  headers: ResponseHeaders;
}

interface Target {
  dispatcher: Dispatcher;
  origin: string;
  path: string;
  headers: Record<string, string>;
  /** The URL as messages may show it. */
  shown: string;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/**
 * A URL that takes JSON. It reads credentials and loads undici on first use, and its errors hold no credential.
 *
 *     const settings = { url, bearer_token_env, timeout_s: 60, max_retries: 2, retry_backoff_s: 0.5 };
 *     const endpoint = new Endpoint(settings, { retries: "hosted", path: "/chat/completions" });
 *     const { json } = await endpoint.post(JSON.stringify(request), signal);
 *     await endpoint.close();
 */
export class Endpoint {
  #scrub: Scrub = keepText;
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
    const { headers, body: bytes } = await this.#send(post, body, signal);
    let text: string;
    let json: unknown;
    try {
      text = utf8.decode(bytes);
      json = JSON.parse(text);
    } catch {
      // The parser's message would quote the body.
      throw new InvalidResponse(`the answer from ${post.shown} is not JSON${notJsonHint(bytes)}`);
    }
    if (nestsTooDeep(json)) throw new InvalidResponse(`the answer from ${post.shown} is nested too deep`);
    const repeated = repeatedKey(text, json);
    if (repeated !== undefined) {
      throw new InvalidResponse(`the answer from ${post.shown} repeats the key ${quote(this.scrub(repeated))}`);
    }
    return { json, headers };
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
    const { timeout_s, max_retries, retry_backoff_s } = this.settings;
    const { dispatcher, origin, path } = target;
    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted();
      const request = {
        origin,
        path,
        method: body === undefined ? "GET" : "POST",
        headers: { ...target.headers },
        body,
      };
      const outcome = await exchange(dispatcher, request, timeout_s, signal);
      if (outcome.ended === "answered" && outcome.status < 300) return outcome;
      signal?.throwIfAborted();
      const error = this.#errorOf(outcome, target.shown, attempt > 0 ? ` (${attempt + 1} attempts)` : "");
      if (error.kind !== "unavailable" || attempt === max_retries || this.#closed.signal.aborted) throw error;
      const delay = retryDelayMs(attempt, retry_backoff_s, outcome.ended === "answered" ? outcome.headers : {});
      // An abort ends the wait, and the next turn of the loop reports it.
      await sleep(delay, undefined, { signal: signal ?? this.#closed.signal }).catch(() => {});
    }
  }

  /** The error has no `cause`, because undici's errors can hold the request and the response. */
  #errorOf(outcome: Outcome, url: string, attempts: string): BackendError {
    if (outcome.ended === "too_large") return new InvalidResponse(`the answer from ${url} is larger than 8 MB`);
    if (outcome.ended === "failed") {
      return new BackendUnavailable(`cannot reach ${url}${attempts}: ${this.scrub(connectionFault(outcome.error))}`);
    }
    if (outcome.ended !== "answered") {
      return new BackendTimeout(`no answer from ${url} within ${this.settings.timeout_s} s; the limit is timeout_s`);
    }
    const { status } = outcome;
    const Kind = RETRIED[this.options.retries ?? "overload"](status) ? BackendUnavailable : BackendError;
    return new Kind(`HTTP ${status} from ${url}${attempts}: ${statusHint(status)}`, { status });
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
    const { url, headers, secrets } = readAccess(this.settings);
    this.#scrub = scrubber(secrets);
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
