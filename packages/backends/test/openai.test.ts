import { describe, expect, test } from "vitest";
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
