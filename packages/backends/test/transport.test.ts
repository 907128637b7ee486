import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { Endpoint } from "@decguard/backends/internal";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { echoesOf, FAULTS, faultServer } from "../../../test/support/fault-server.js";
import { folder } from "../../../test/support/folder.js";
import { decide, decisionServer, loopbackServer, refuse } from "../../../test/support/loopback-server.js";
import { scrubber } from "../src/redact.js";
import { retryDelayMs } from "../src/transport/retry.js";
import { isLoopback } from "../src/transport/url-rules.js";
import { answerOf, questions, runnerFor, SURE, setEnv } from "./support.js";

const KEY = "sk-live/7Qx+9fZ2mK4pL8wR3tY6uB1nC5vD0eH";

function expectNoKey(text, key = KEY) {
  for (const form of echoesOf(key)) expect(text).not.toContain(form.slice(0, 12));
}

describe("faults", () => {
  const timeoutFor = (kind) => (kind === "timeout" ? 0.15 : 60);

  test.each(Object.entries(FAULTS))("%s", async (input, [kind]) => {
    setEnv({ TEST_KEY: KEY });
    const { url, requests } = await faultServer();
    const journal = { path: folder()("journal"), resume: false };
    const config = { provider: "http", url, bearer_token_env: "TEST_KEY", timeout_s: timeoutFor(kind) };
    const runner = await runnerFor(config, { journal });
    const answer = await runner.ask({ caseId: "1", input });
    expect(answer.error?.kind ?? null).toBe(kind);
    expect(requests.length).toBeLessThanOrEqual(1);
    expectNoKey(JSON.stringify([answer, runner.describe()]) + readFileSync(journal.path));
    if (kind !== "timeout") expect((await runner.ask({ caseId: "2", input: "sound" })).result).toBeDefined();
  });

  test("an answer that repeats a key is invalid, and the message keeps a credential out", async () => {
    setEnv({ TEST_KEY: KEY });
    const bodies = {
      label: '{"probabilities": {"billing": 0, "shipping": 0, "technical": 0, "billing": 1}}',
      echo: `{"${KEY}": 1, "${KEY}": 2}`,
    };
    const { url } = await loopbackServer(({ body }, response) => void response.end(bodies[body.input]));
    const runner = await runnerFor({ provider: "http", url, bearer_token_env: "TEST_KEY" });
    const { error } = await runner.ask({ caseId: "1", input: "label" });
    expect(error).toMatchObject({
      kind: "invalid_response",
      message: expect.stringContaining('repeats the key "billing"'),
    });
    const echoed = await runner.ask({ caseId: "2", input: "echo" });
    expect(echoed.error.message).toContain("repeats the key");
    expectNoKey(echoed.error.message);
  });

  test.each(["not http", "html", "key in an error"])("the error for %s has no key in its cause", async (input) => {
    setEnv({ TEST_KEY: KEY });
    const { url } = await faultServer();
    const endpoint = new Endpoint({
      url,
      bearer_token_env: "TEST_KEY",
      timeout_s: 60,
      max_retries: 0,
      retry_backoff_s: 0,
    });
    const error = await endpoint.post(JSON.stringify({ input })).catch((error) => error);
    await endpoint.close();
    expect(error.kind).toBe(FAULTS[input][0]);
    expectNoKey(inspect(error, { depth: null }));
  });

  test.each(
    [
      ['{"probabilities": {"billing": NaN}}', "holds NaN"],
      ["", "it is empty"],
      [`${"[".repeat(1e5)}${"]".repeat(1e5)}`, "nested too deep"],
    ].map(([body, message]) => [message, body]),
  )("an invalid body: %s", async (message, body) => {
    const { url } = await loopbackServer((_, response) => void response.end(body));
    const { error } = await answerOf({ provider: "http", url });
    expect(error).toEqual({ kind: "invalid_response", message: expect.stringContaining(message) });
  });
});

describe("a compressed reply", () => {
  const sound = JSON.stringify({ probabilities: SURE });

  async function answerTo(encoding, body, status = 200) {
    const { url } = await loopbackServer((_, response) =>
      refuse(response, status, { "content-encoding": encoding }, body),
    );
    return answerOf({ provider: "http", url });
  }

  test.each([
    ["gzip", gzipSync(sound)],
    ["GZIP", gzipSync(sound)],
    ["deflate", deflateSync(sound)],
    ["br", brotliCompressSync(sound)],
    ["gzip, br", brotliCompressSync(gzipSync(sound))],
    ["utf-8", sound],
    ["gzip", sound],
  ])("is read with Content-Encoding %s", async (encoding, body) => {
    expect((await answerTo(encoding, body)).result.probabilities).toEqual(SURE);
  });

  test.each([
    ["gzip", "larger than 8 MB", gzipSync(sound + " ".repeat(9 * 2 ** 20))],
    ["gzip", 'Content-Encoding "gzip" could not be decoded', gzipSync(sound).subarray(0, 30)],
    ["zstd", 'Content-Encoding "zstd" could not be decoded', Buffer.from([0x28, 0xb5, 0x2f, 0xfd])],
  ])("in %s is invalid: %s", async (encoding, message, body) => {
    const { error } = await answerTo(encoding, body);
    expect(error).toEqual({ kind: "invalid_response", message: expect.stringContaining(message) });
  });

  test("may be an error", async () => {
    expect((await answerTo("gzip", gzipSync('{"error": "too long"}'), 400)).error.message).toContain('"too long"');
  });
});

describe("retries", () => {
  const retrying = { provider: "http", max_retries: 2, retry_backoff_s: 0 };

  test.each([
    [429, 3, "unavailable"],
    [502, 3, "unavailable"],
    [503, 3, "unavailable"],
    [504, 3, "unavailable"],
    [500, 1, "backend_error"],
    [408, 1, "backend_error"],
    [401, 1, "backend_error"],
  ])("HTTP %i is tried %i times and ends as %s", async (status, attempts, kind) => {
    const { url, requests } = await loopbackServer((_, response) => refuse(response, status));
    const { error } = await answerOf({ ...retrying, url });
    expect(error).toEqual({ kind, message: expect.stringContaining(`HTTP ${status} from ${url}/`) });
    expect(requests).toHaveLength(attempts);
  });

  test("a reset is retried, and Retry-After outranks the backoff", async () => {
    const { url } = await loopbackServer(({ index, body }, response) => {
      if (body.input === "reset" && index === 0) return void response.socket.resetAndDestroy();
      return index === 2 ? refuse(response, 429, { "retry-after-ms": "80" }) : decide(body);
    });
    expect((await answerOf({ ...retrying, url }, { input: "reset" })).result).toBeDefined();
    expect((await answerOf({ ...retrying, url })).result.latency_ms).toBeGreaterThan(75);
  });

  test("the wait doubles, obeys the server, and stops at a minute", () => {
    for (const attempt of [0, 1, 2]) {
      expect(retryDelayMs(attempt, 0.5)).toBeGreaterThanOrEqual(500 * 2 ** attempt);
      expect(retryDelayMs(attempt, 0.5)).toBeLessThanOrEqual(625 * 2 ** attempt);
    }
    expect(retryDelayMs(0, 9, { "retry-after": "2" })).toBe(2000);
    expect(retryDelayMs(0, 9, { "retry-after": "2", "retry-after-ms": "15" })).toBe(15);
    expect(retryDelayMs(0, 9, { "retry-after": new Date(0).toUTCString() })).toBe(0);
    expect(retryDelayMs(0, 0, { "retry-after": new Date(Date.now() + 9e6).toUTCString() })).toBe(60_000);
    expect(retryDelayMs(0, 0, { "retry-after": "-5" })).toBe(0);
  });

  test.each(["Europe/Berlin", "America/Los_Angeles"])("all three forms of a date are UTC, also in %s", (TZ) => {
    setEnv({ TZ });
    vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2026, 10, 6, 8, 49, 30) });
    onTestFinished(() => void vi.useRealTimers());
    for (const date of [
      "Fri, 06 Nov 2026 08:49:37 GMT",
      "Friday, 06-Nov-26 08:49:37 GMT",
      "Fri Nov  6 08:49:37 2026",
    ]) {
      expect(retryDelayMs(0, 0, { "retry-after": date })).toBe(7000);
    }
  });

  test.each([
    ["openai", 409, undefined, 3, "unavailable"],
    ["systemone", 409, undefined, 1, "backend_error"],
    ["openai", 500, "false", 1, "unavailable"],
    ["http", 429, "false", 1, "unavailable"],
    ["http", 400, "true", 3, "unavailable"],
  ])("%s tries HTTP %i with x-should-retry: %s %i times", async (provider, status, wish, attempts, kind) => {
    const headers = wish ? { "x-should-retry": wish } : {};
    const { url, requests } = await loopbackServer((_, response) => refuse(response, status, headers));
    expect((await answerOf({ ...retrying, provider, model: "m", url })).error.kind).toBe(kind);
    expect(requests).toHaveLength(attempts);
  });

  test.each(["a call", "a wait"])("an interrupt ends %s at once", async (during) => {
    const interrupt = new AbortController();
    const { url } = await loopbackServer((_, response) => {
      if (during === "a wait") refuse(response, 429, { "retry-after": "60" });
      setTimeout(() => interrupt.abort(), 30);
    });
    const asking = answerOf({ ...retrying, url, timeout_s: 600 }, { signal: interrupt.signal });
    await expect(asking).rejects.toMatchObject({ kind: "interrupted" });
  });

  test("a server that is down stops the run after 20 calls", async () => {
    const { url, close } = await decisionServer();
    await close();
    const runner = await runnerFor({ provider: "http", url });
    await expect(runner.askAll(questions(500))).rejects.toThrow(/first 20 calls all failed.*connection was refused/);
    expect(runner.counts.asked).toBeLessThan(30);
  });
});

describe("credentials", () => {
  test("are read at the first request, and sent to the health check too", async () => {
    const { url, requests } = await decisionServer();
    const credentials = { bearer_token_env: "TEST_KEY", headers_from_env: { "X-Tenant": "TEST_TENANT" } };
    const runner = await runnerFor({ provider: "http", url, health_url: `${url}/health`, ...credentials });
    const ask = () => runner.ask({ caseId: "1", input: "x" });
    await expect(ask()).rejects.toMatchObject({
      kind: "backend",
      message: expect.stringContaining("TEST_KEY is not set"),
    });
    setEnv({ TEST_KEY: `${KEY}\n`, TEST_TENANT: "billing" });
    expect(await runner.checkHealth()).toMatchObject({ status: "ok" });
    expect((await ask()).result.probabilities.billing).toBe(0.75);
    const headers = { authorization: `Bearer ${KEY}`, "x-tenant": "billing" };
    expect(requests).toMatchObject([
      { method: "GET", headers },
      { method: "POST", headers },
    ]);
  });

  test.each([
    [{ bearer_token_env: "TEST_KEY" }, " ", "is empty"],
    [{ bearer_token_env: "TEST_KEY" }, `${KEY}\nmore`, "holds a line break"],
    [{ url: undefined, url_env: "TEST_KEY" }, KEY, "does not hold a URL"],
    [{ url: undefined, url_env: "TEST_KEY" }, "http://me:pw@localhost", "health_url must have"],
  ])("a bad one is refused without being repeated", async (settings, value, message) => {
    setEnv({ TEST_KEY: value });
    const { url } = await decisionServer();
    const error = await answerOf({ provider: "http", url, health_url: url, ...settings }).catch((error) => error);
    expect(error.message).toContain(message);
    expectNoKey(inspect(error));
  });

  test("every part of a URL from the environment that could be secret stays so", async () => {
    const [password, path, query] = ["p@ss-word-1234567", "T0KENinTHEpath99", "k3y/in+the query"];
    const { url, requests } = await faultServer();
    const secret = `${url.replace("//", `//me:${encodeURIComponent(password)}@`)}/hook/${path}?${new URLSearchParams({ key: query })}`;
    setEnv({ TEST_URL: secret });
    const runner = await runnerFor({ provider: "http", url_env: "TEST_URL" });
    const answers = await runner.askAll(["key in metadata", "redirect"].map((input) => ({ caseId: "1", input })));
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa(`me:${password}`)}`);
    expect(answers[1].error.message).toContain("HTTP 307 from $TEST_URL");
    const stored = JSON.stringify([answers, runner.describe()]);
    for (const part of [password, path, query, "k3y%2Fin%2Bthe+query", btoa(`me:${password}`)])
      expectNoKey(stored, part);
  });

  test("a secret is found in any text, in base64 at any offset, and where a message cuts it", () => {
    const secrets = fc.stringMatching(/^[!-~]{16,60}$/);
    const property = fc.property(secrets, fc.string(), fc.integer({ min: 8, max: 15 }), (secret, before, cut) => {
      const scrub = scrubber([secret]);
      expect(scrub(`${before}${secret}.`)).not.toContain(secret);
      expect(scrub(btoa(`${before}${secret}.`))).toContain("[redacted]");
      expect(scrub(`got ${secret.slice(0, cut)}… here`)).toBe("got [redacted]… here");
    });
    fc.assert(property, { seed: 1 });
  });
});

test("closing ends a connection that is still being made", async () => {
  // It accepts the connection and never answers the TLS greeting.
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const runner = await runnerFor({ provider: "http", url: `https://127.0.0.1:${server.address().port}` });
  const asking = runner.ask(questions(1)[0]).catch((error) => error.message);
  const [socket] = await once(server, "connection");
  const ended = new Promise((resolve) => socket.resume().on("error", resolve).on("close", resolve));
  await runner.close();
  // undici would give up by itself only after ten seconds.
  expect(await Promise.race([ended.then(() => "ended"), sleep(8000, "open", { ref: false })])).toBe("ended");
  expect(await asking).toBe("the backend has been closed");
});

describe("health", () => {
  test("is unknown without health_url, and any other status than 2xx ends the run", async () => {
    const { url } = await loopbackServer(({ url }, response) => refuse(response, Number(url.slice(1))));
    const healthAt = async (health_url) => (await runnerFor({ provider: "http", url, health_url })).checkHealth();
    expect(await healthAt(undefined)).toMatchObject({ status: "unknown" });
    expect(await healthAt(`${url}/204`)).toMatchObject({ status: "ok" });
    await expect(healthAt(`${url}/503`)).rejects.toThrow(/"default" is unhealthy: HTTP 503/);
  });
});

describe("proxies", () => {
  const proxyEnv = (url) => ({
    http_proxy: undefined,
    https_proxy: undefined,
    no_proxy: "",
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
  });

  test("another host is reached through the proxy, and loopback never is", async () => {
    const [proxy, local] = [await decisionServer(), await decisionServer()];
    setEnv(proxyEnv(proxy.url));
    expect((await answerOf({ provider: "http", url: "http://model.invalid/decide" })).result).toBeDefined();
    expect((await answerOf({ provider: "http", url: local.url })).result).toBeDefined();
    expect(proxy.requests.map(({ url }) => url)).toEqual(["http://model.invalid/decide"]);
  });

  test("https asks the proxy for a tunnel, and shows it no credential", async () => {
    const proxy = await decisionServer();
    setEnv({ ...proxyEnv(proxy.url), TEST_KEY: KEY });
    const asking = answerOf({ provider: "http", url: "https://model.invalid", bearer_token_env: "TEST_KEY" });
    const [request, socket] = await once(proxy.server, "connect");
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    expect(request.url).toBe("model.invalid:443");
    expectNoKey(JSON.stringify(request.headers));
    expect((await asking).error).toMatchObject({ kind: "unavailable", message: expect.stringContaining("403") });
  });

  test("loopback is known in every spelling", () => {
    const loopback = (hosts) => hosts.filter((host) => isLoopback(new URL(`http://${host}`)));
    const local = ["localhost", "LOCALHOST.", "a.localhost", "127.1", "127.8.9.1", "[::1]", "[::ffff:127.0.0.1]"];
    expect(loopback(local)).toEqual(local);
    expect(loopback(["localhost.example", "127.0.0.1.example", "128.0.0.1", "notlocalhost"])).toEqual([]);
  });
});
