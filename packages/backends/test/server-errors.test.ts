import { Endpoint } from "@decguard/backends/internal";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { loopbackServer, refuse } from "../../../test/support/loopback-server.js";
import { scrubber } from "../src/redact.js";
import { serverQuoter } from "../src/transport/quote-server.js";
import { answerOf, SURE, setEnv, YES_NO } from "./support.js";

const KEY = "sk-live/7Qx+9fZ2mK4pL8wR3tY6uB1nC5vD0eH";
const PROVIDERS = ["http", "systemone", "openai"];

/** What follows the status and the URL in the error for a response with this body. */
async function reasonFor(body, { status = 400, provider = "http" } = {}) {
  setEnv({ TEST_KEY: KEY });
  const sent = typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const { url } = await loopbackServer((_, response) => refuse(response, status, {}, sent));
  const { error } = await answerOf({ provider, model: "m", url, bearer_token_env: "TEST_KEY", max_retries: 0 });
  return error.message.replace(/^HTTP \d+ from \S+ /, "");
}

describe("what the server said", () => {
  test.each([
    [{ error: { message: "5 at most", param: "top_logprobs" } }, '"top_logprobs: 5 at most"'],
    [{ error: { message: "bad model", param: "model" } }, '"bad model"'],
    [{ error: "model not loaded" }, '"model not loaded"'],
    [{ error: "Bad Request", message: "text is empty" }, '"text is empty"'],
    [{ detail: [{ loc: ["body", "text"], msg: "Field required", input: "private" }] }, '"body.text: Field required"'],
    [{ errors: [{ title: "one" }, { detail: "two" }] }, '"one; two"'],
    [[{ error: { code: 400, message: "in a list" } }], '"in a list"'],
    [{ error: { message: "Provider failed", metadata: { raw: '{"error": "busy"}' } } }, '"Provider failed: busy"'],
    ["plain\r\n\ttext \x1b[31mred\x1b[0m\u202e\x07", '"plain text red"'],
    ["é".repeat(5000), `"${"é".repeat(300)}…"`],
  ])("is shown for body %#", async (body, reason) => {
    expect(await reasonFor(body)).toBe(reason);
  });

  test.each([
    "",
    "<!DOCTYPE html><title>400</title>",
    "Oops <html><body>a proxy's page",
    '{"error": "cut sho',
    { request: "an echo" },
    "null",
    Buffer.from([0xff, 0xfe, 0x00]),
    `${"[".repeat(1e4)}${"]".repeat(1e4)}`,
  ])("is nothing for body %#, so a hint stands in", async (body) => {
    expect(await reasonFor(body)).toMatch(/^the server refused the request; check/);
  });

  test.each(PROVIDERS)("comes before the status's hint with %s", async (provider) => {
    expect(await reasonFor({ error: { message: `no such key: ${KEY}` } }, { status: 401, provider })).toBe(
      '"no such key: [redacted]"; the credential is missing or wrong',
    );
  });

  test.each([
    [400, { code: "content_filter", message: "filtered" }],
    [403, { code: 403, message: "filtered", metadata: { flagged_input: "private" } }],
  ])("names a content filter behind HTTP %i", async (status, error) => {
    expect(await reasonFor({ error }, { status })).toBe(`"filtered"; the server's content filter stopped the request`);
  });

  test.each([
    ["stalls", () => {}],
    ["breaks", (response) => response.destroy()],
    ["is endless", (response) => response.write(" ".repeat(2 ** 20))],
  ])("does not hide the status when the body %s", async (_, then) => {
    const { url } = await loopbackServer(
      (_, response) => void response.writeHead(401).write("{", () => then(response)),
    );
    const { error } = await answerOf({ provider: "http", url });
    expect(error).toEqual({ kind: "backend_error", message: expect.stringMatching(/^HTTP 401 .*credential/) });
  });
});

describe("an echoed key", () => {
  test.each([
    KEY.slice(0, 20),
    KEY.slice(12, 24),
    KEY.slice(-4),
    `${KEY.slice(0, 5)}*******${KEY.slice(-4)}`,
    `sk-...${KEY.slice(-4)}`,
    `xxxx${KEY.slice(-4)}`,
    KEY.replace("+", "%2b"),
    encodeURIComponent(KEY.slice(3, 20)),
    encodeURIComponent(encodeURIComponent(KEY)),
    [...KEY].map((character) => `%${character.charCodeAt(0).toString(16)}`).join(""),
    btoa(KEY).slice(4, 24),
  ])("is redacted as %s", async (echo) => {
    expect(await reasonFor({ error: `the key '${echo}' is wrong` })).toBe(`"the key '[redacted]' is wrong"`);
  });

  test("takes no plain word with it", () => {
    const keys = ["Bearer test-secret-token", "test-secret-token"];
    const text = "Invalid Bearer token for this test: max_completion_tokens";
    expect(serverQuoter(scrubber(keys), keys)(text)).toBe(`"${text}"`);
  });

  test("leaves no eight characters in a row, wherever it stands and however it is cut", () => {
    const keys = fc.stringMatching(/^[\w+/=.-]{24,60}$/);
    const property = fc.property(keys, fc.nat(16), fc.nat(30), fc.nat(320), (key, start, length, lead) => {
      const echo = key.slice(start, start + 8 + length);
      const quoted = serverQuoter(scrubber([key]), [key])(`${"~".repeat(lead)}${echo} ${encodeURIComponent(echo)}`);
      for (let at = 0; at + 8 <= key.length; at++) expect(quoted).not.toContain(key.slice(at, at + 8));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("an error inside a 200", () => {
  const SOUND = {
    probabilities: 0.9,
    answers: { urgent: { noul: 0.9 } },
    choices: [{ logprobs: { content: [{ top_logprobs: [{ token: "A", logprob: 0 }] }] } }],
  };

  test.each(PROVIDERS)("is retried by %s as its status would be", async (provider) => {
    const { url, requests } = await loopbackServer(({ index }) => (index > 0 ? SOUND : { error: { code: 502 } }));
    const config = { provider, model: "m", url, max_retries: 1, retry_backoff_s: 0 };
    expect((await answerOf(config, { decision: YES_NO })).result.selected).toBe("yes");
    expect(requests).toHaveLength(2);
  });

  test.each([
    [{ error: { code: 502, message: "down" } }, "unavailable", 502, /^error 502 inside HTTP 200 .*attempts\): "down"$/],
    [{ choices: [{ error: { code: "429", message: "slow" } }] }, "unavailable", 429, /"slow"; rate limited/],
    [{ error: { type: "server_error", message: "oops" } }, "unavailable", 500, /"oops"$/],
    [{ error: { code: 402, message: "pay" } }, "backend_error", 402, /"pay"; the account is out of credit/],
    [{ error: "no such model" }, "backend_error", undefined, /^an error inside HTTP 200 .*"no such model"$/],
  ])("%j keeps its kind and status", async (json, kind, status, message) => {
    const { url, requests } = await loopbackServer(() => json);
    const endpoint = new Endpoint({ url, timeout_s: 60, max_retries: 1, retry_backoff_s: 0 }, { retries: "hosted" });
    onTestFinished(() => endpoint.close());
    await expect(endpoint.post("{}")).rejects.toMatchObject({ kind, status, message: expect.stringMatching(message) });
    expect(requests).toHaveLength(kind === "unavailable" ? 2 : 1);
  });

  test.each([null, "", false, {}, { code: 0, message: "" }])("%j is none", async (error) => {
    const { url } = await loopbackServer(() => ({ ...SOUND, error }));
    expect((await answerOf({ provider: "openai", model: "m", url })).result).toBeDefined();
  });

  test("is none for http when the answer is there, or a label is called error", async () => {
    const { url } = await loopbackServer(({ body }) =>
      body.input === "beside" ? { probabilities: SURE, error: "the input was cut" } : { error: 0.9, ok: 0.1 },
    );
    expect((await answerOf({ provider: "http", url }, { input: "beside" })).result).toBeDefined();
    const decision = { name: "log", type: "choice", labels: ["error", "ok"] };
    expect((await answerOf({ provider: "http", url, probabilities_at: "" }, { decision })).result.selected).toBe(
      "error",
    );
  });
});
