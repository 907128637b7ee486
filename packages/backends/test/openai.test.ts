import { describe, expect, test } from "vitest";
import { loopbackServer, refuse } from "../../../test/support/loopback-server.js";
import { openAiServer } from "../../../test/support/openai-server.js";
import { answerOf, issuesOf, LEVEL, runnerFor, setEnv, TEAM, YES_NO } from "./support.js";

const at = (url, settings = {}) => ({ provider: "openai", model: "gpt", url: `${url}/v1`, ...settings });
const entries = (...tokens) => tokens.map(([token, p]) => ({ token, logprob: p > 0 ? Math.log(p) : p }));

test("asks for one token's logprobs, with the options as letters in the order shown", async () => {
  const { url, requests } = await openAiServer();
  const decision = { ...TEAM, descriptions: { billing: "Charges" } };
  const shown = { labels: ["technical", "billing", "shipping"], positions: [2, 0, 1] };
  const { result } = await answerOf(at(url), { decision, shown, input: { text: "billing" } });
  expect(requests[0].body).toEqual({
    model: "gpt",
    logprobs: true,
    top_logprobs: 20,
    max_completion_tokens: 1,
    messages: [
      {
        role: "system",
        content: expect.stringMatching(/^Which team\?\n.*A\. technical\nB\. billing: Charges\nC\. shipping\n/s),
      },
      { role: "user", content: '{"text":"billing"}' },
    ],
  });
  expect(result).toMatchObject({
    probabilities: { billing: expect.closeTo(0.75, 12), shipping: expect.closeTo(0.25, 12), technical: 0 },
    model_version: "gpt-2026-01-01",
    metadata: {
      label_mass: expect.closeTo(0.8, 12),
      missing_labels: ["technical"],
      usage: { input_tokens: 50, output_tokens: 1 },
    },
  });
});

test("extra_body adds, replaces and removes fields", async () => {
  const { url, requests } = await openAiServer();
  await answerOf(at(url, { extra_body: { max_completion_tokens: null, max_tokens: 1, top_logprobs: 5 } }));
  expect(requests[0].body).toEqual({
    model: "gpt",
    logprobs: true,
    top_logprobs: 5,
    max_tokens: 1,
    messages: expect.anything(),
  });
});

test.each(["/v1/", "/v1/chat/completions", "/v1?api-version=2"])(
  "takes the base as %s, and sends no key unasked",
  async (base) => {
    const { url, requests } = await openAiServer();
    setEnv({ OPENAI_API_KEY: "sk-not-for-this-host" });
    expect((await answerOf(at(url, { url: url + base }))).result).toBeDefined();
    expect(requests[0].headers.authorization).toBeUndefined();
  },
);

test("adds up every spelling of a letter, and nothing else", async () => {
  const tokens = entries(
    ["A", 0.2],
    ["A", 0.1],
    ["\na", 0.1],
    ["B", 0.2],
    ["C", -9999],
    ["c", null],
    ["D", 0.2],
    ["AB", 0.2],
  );
  const { result } = await answerOf(at((await openAiServer(() => tokens)).url));
  expect(result.probabilities).toEqual({
    billing: expect.closeTo(2 / 3, 12),
    shipping: expect.closeTo(1 / 3, 12),
    technical: 0,
  });
});

async function resultFor(tokens, decision = YES_NO) {
  const { url } = await openAiServer(() => entries(...tokens));
  return (await answerOf(at(url), { decision })).result;
}

test.each(["Ġ", "▁", "Ċ"])("the raw marker %s is a space", async (marker) => {
  const result = await resultFor([
    ["B", 0.35],
    [`${marker}A`, 0.33],
    ["A", 0.3],
    [`${marker}B`, 0.02],
  ]);
  expect(result.probabilities.yes).toBeCloseTo(0.63, 12);
});

test.each([
  [
    "the sampled token again",
    [
      ["B", 0.4],
      ["A", 0.6],
      ["B", 0.4],
    ],
  ],
  [
    "a copy that was rounded otherwise",
    [
      ["B", 0.4],
      ["A", 0.6],
      ["B", 0.4001],
    ],
  ],
  [
    "a copy beside two tokens of one text",
    [
      ["B", 0.4],
      ["A", 0.5],
      ["A", 0.1],
      ["B", 0.4],
    ],
  ],
])("a token counts once when the total would pass 1: %s", async (_, tokens) => {
  const { probabilities, metadata } = await resultFor(tokens);
  expect(probabilities.yes).toBeCloseTo(0.6, 12);
  expect(metadata.label_mass).toBeCloseTo(1, 12);
});

test("a copy shows in the total of all the tokens, and equal tokens within 1 both count", async () => {
  expect(
    (
      await resultFor([
        ["B", 0.2],
        ["A", 0.4],
        ["The", 0.4],
        ["B", 0.2],
      ])
    ).probabilities.yes,
  ).toBeCloseTo(2 / 3, 12);
  expect(
    (
      await resultFor([
        ["B", 0.2],
        ["A", 0.4],
        ["B", 0.2],
      ])
    ).probabilities.yes,
  ).toBeCloseTo(0.5, 12);
});

test("the number of candidates is kept when it is less than that of the labels", async () => {
  expect(
    (
      await resultFor([
        ["A", 1],
        ["A", 1],
      ])
    ).metadata,
  ).toMatchObject({ candidates: 1, missing_labels: ["no"] });
  expect(
    (
      await resultFor([
        ["A", 0.9],
        ["The", 0.1],
      ])
    ).metadata,
  ).not.toHaveProperty("candidates");
});

test.each([
  [{ finish_reason: "content_filter", logprobs: null, message: {} }, "the server's content filter stopped the answer"],
  [{ finish_reason: "stop", message: { refusal: "I cannot\nhelp." } }, 'the model refused to answer: "I cannot help."'],
  [{ finish_reason: "error", message: {} }, expect.stringContaining("broke the answer off")],
])("names the cause of %j", async (choice, message) => {
  const { url } = await loopbackServer(() => ({ choices: [choice] }));
  expect((await answerOf(at(url))).error).toEqual({ kind: "backend_error", message });
});

describe("a refused field comes with the extra_body that mends it", () => {
  async function adviceFor(error, extra_body = undefined, status = 400) {
    const { url } = await loopbackServer((_, response) => refuse(response, status, {}, JSON.stringify({ error })));
    const { message } = (await answerOf(at(url, { extra_body, max_retries: 0 }))).error;
    return /set extra_body: (.*)/.exec(message)?.[1];
  }

  test.each([
    [{ param: "top_logprobs", message: "5 at most" }, "{top_logprobs: 5}"],
    [
      "Invalid 'top_logprobs': integer above maximum value. Expected a value <= 8, but got 20 instead.",
      "{top_logprobs: 8}",
    ],
    ["Requested sample logprobs of 20, which is greater than max allowed: 10", "{top_logprobs: 10}"],
    ["top_logprobs must be between 0 and 3", "{top_logprobs: 3}"],
    ["top_logprobs must be less than 6", "{top_logprobs: 5}"],
    ["top_logprobs is out of range", "{top_logprobs: 5}"],
    ["Unrecognized request argument supplied: max_completion_tokens", "{max_completion_tokens: null, max_tokens: 1}"],
    [
      "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16, but got 1.",
      "{max_completion_tokens: 16}",
    ],
    ["max_completion_tokens must be at least 2", "{max_completion_tokens: 2}"],
    ["Unsupported parameter: 'top_logprobs' is not supported with this model.", undefined],
    ["logprobs are not supported with gpt-5 models", undefined],
    ["'max_completion_tokens' is too large: 1. The model's maximum context length is 512 tokens", undefined],
    ["the input is empty", undefined],
  ])("%j", async (error, advice) => {
    expect(await adviceFor(error)).toBe(advice);
  });

  test("it keeps what was mended before, and never repeats what is set", async () => {
    const mended = { max_completion_tokens: null, max_tokens: 1, seed: 3 };
    expect(await adviceFor("top_logprobs: 5 at most", mended)).toBe(
      "{max_completion_tokens: null, max_tokens: 1, top_logprobs: 5}, beside its other fields",
    );
    expect(await adviceFor("top_logprobs requires logprobs to be set to true", { logprobs: false })).toBeUndefined();
    expect(await adviceFor("unknown field max_completion_tokens", mended)).toBeUndefined();
    expect(await adviceFor("too many max_completion_tokens a minute", undefined, 429)).toBeUndefined();
  });
});

test.each([
  [null, {}, /no logprobs.*reasoning model/],
  [entries(["<think>", 0.9], ["A", 0.1]), {}, /hold 0.1 .*min_label_mass is 0.5.*reasoning model/],
  [entries(["A", -9999]), { min_label_mass: 0 }, /hold 0 of/],
  [[{ token: "A", logprob: "-0.1" }], {}, /logprob of A is not a number/],
])("refuses %j", async (tokens, settings, message) => {
  const { error } = await answerOf(at((await openAiServer(() => tokens)).url, settings));
  expect(error).toEqual({ kind: "invalid_response", message: expect.stringMatching(message) });
});

test("settings", async () => {
  const config = { provider: "openai", model: "gpt" };
  const withLabels = (length) => ({ decision: { ...TEAM, labels: Array.from({ length }, (_, i) => `l${i}`) } });
  expect(await issuesOf(config, withLabels(20))).toEqual([]);
  expect(await issuesOf(config, withLabels(21))).toEqual([expect.stringContaining("at most 20 labels")]);
  expect(await issuesOf({ ...config, url_env: "BASE" })).toEqual([]);
  expect(await issuesOf({ ...config, extra_body: { stream: true } })).toEqual(["extra_body.stream: cannot be changed"]);
  expect((await runnerFor(config)).describe().details.url).toBe("https://api.openai.com/v1");
});

// Opt-in: DECGUARD_TEST_OPENAI_URL=http://127.0.0.1:8080/v1, with a llama-server there.
describe.runIf(process.env.DECGUARD_TEST_OPENAI_URL)("a real server", () => {
  test.each([TEAM, YES_NO, LEVEL])("answers a $type decision", async (decision) => {
    const config = { provider: "openai", model: "local", url_env: "DECGUARD_TEST_OPENAI_URL", min_label_mass: 0 };
    const { result, error } = await answerOf(config, { decision, input: "I was charged twice" });
    expect(error).toBeUndefined();
    expect(result.metadata.label_mass).toBeGreaterThan(0);
    expect(result.metadata.usage).toEqual({ input_tokens: expect.any(Number), output_tokens: 1 });
  });
});

test("the value of model_env tells two backends apart, and its name does not", async () => {
  setEnv({ BIG: "big", SMALL: "small" });
  const fingerprintWith = async (settings) => (await runnerFor({ provider: "openai", ...settings })).fingerprint();
  expect(await fingerprintWith({ model_env: "BIG" })).toBe(await fingerprintWith({ model: "big" }));
  expect(await fingerprintWith({ model_env: "BIG" })).not.toBe(await fingerprintWith({ model_env: "SMALL" }));
});
