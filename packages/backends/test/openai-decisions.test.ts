import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { decisionsServer } from "../../../test/support/openai-server.js";
import { answerOf, issuesOf, LEVEL, runnerFor, TEAM, YES_NO } from "./support.js";

const at = (url, settings = {}) => ({
  provider: "openai",
  api: "decisions",
  model: "luna",
  url: `${url}/v1`,
  ...settings,
});

const INPUT = "yes, shipping, medium";

/** A decision, the question that stands for it, and the test server's answer to `INPUT`. */
const QUESTIONS = [
  [
    { ...TEAM, descriptions: { billing: "Charges" } },
    {
      type: "choice",
      name: "team",
      instructions: "Which team?",
      choices: [{ value: "billing", description: "Charges" }, { value: "shipping" }, { value: "technical" }],
    },
    { billing: 0.15, shipping: 0.7, technical: 0.15 },
  ],
  [YES_NO, { type: "predicate", name: "urgent", instructions: "Is it urgent?" }, { yes: 0.93, no: 0.07 }],
  [
    { ...YES_NO, descriptions: { no: "Later", yes: "Today" } },
    { type: "predicate", name: "urgent", instructions: "Is it urgent?\nTrue means: Today\nFalse means: Later" },
    { yes: 0.93, no: 0.07 },
  ],
  [
    { ...LEVEL, descriptions: { low: "Harmless" } },
    {
      type: "score",
      name: "level",
      instructions: "How bad?",
      levels: [{ label: "low", description: "Harmless" }, { label: "medium" }, { label: "high" }],
    },
    { low: 0.15, medium: 0.7, high: 0.15 },
  ],
];

test.each(QUESTIONS)("asks and reads a $type decision", async (decision, question, probabilities) => {
  const { url, requests } = await decisionsServer();
  const { result } = await answerOf(at(url), { decision, input: INPUT });
  expect(requests[0].body).toEqual({ model: "luna", input: INPUT, questions: [question] });
  expect(result.probabilities).toEqual(probabilities);
  expect(result.model_version).toBe("luna-2026-01-01");
  expect(result.metadata).toEqual({ request_id: "req_0", usage: { input_tokens: 40, output_tokens: 0 } });
});

// Opt-in, because the client needs Node 22: DECGUARD_TEST_OPENAI_CLIENT=/some/folder/node_modules/openai
describe.runIf(process.env.DECGUARD_TEST_OPENAI_CLIENT)("the vendor's client", () => {
  test.each(QUESTIONS)("sends the same request for a $type, and reads the same", async (decision, question) => {
    const { OpenAI } = createRequire(import.meta.url)(process.env.DECGUARD_TEST_OPENAI_CLIENT);
    const { url, requests } = await decisionsServer();
    const client = new OpenAI({ apiKey: "test-key", baseURL: `${url}/v1` });
    const { answers } = await client.decisions.create({ model: "luna", input: INPUT, questions: [question] });
    const { result } = await answerOf(at(url), { decision, input: INPUT });
    const [theirs, ours] = requests.map(({ method, url, text, headers }) => [
      method,
      url,
      text,
      headers["content-type"],
    ]);
    expect(ours).toEqual(theirs);
    const { probability, probabilities = [{ value: "yes", probability }] } = answers[0];
    for (const item of probabilities) expect(result.probabilities[item.label ?? item.value]).toBe(item.probability);
  });
});

test("shows the options reordered and renamed, sends an object as JSON text, and adds extra_body", async () => {
  const { url, requests } = await decisionsServer();
  const shown = { labels: ["TECHNICAL", "billing", "shipping"], positions: [2, 0, 1] };
  const settings = { label_map: { money: "billing" }, extra_body: { prompt_cache_key: "k" } };
  const { result } = await answerOf(at(url, settings), { shown, input: { text: "money" } });
  expect(requests[0].body).toMatchObject({
    input: '{"text":"money"}',
    prompt_cache_key: "k",
    questions: [{ choices: [{ value: "TECHNICAL" }, { value: "money" }, { value: "shipping" }] }],
  });
  expect(result.selected).toBe("billing");
});

test("a refusal is that case's error", async () => {
  const runner = await runnerFor(at((await decisionsServer()).url));
  const [refused, answered] = await runner.askAll(["forbidden", "fine"].map((input) => ({ caseId: input, input })));
  expect(refused.error).toEqual({ kind: "backend_error", message: "the model refused to answer the question" });
  expect(answered.result).toBeDefined();
});

test.each([
  ["exactly one answer", (answers) => answers.pop()],
  ["exactly one answer", (answers) => answers.push(answers[0])],
  ["exactly one answer", ([answer]) => Object.assign(answer, { name: "other" })],
  ['type is "score", not choice', ([answer]) => Object.assign(answer, { type: "score" })],
  ["no list of probabilities", ([answer]) => Object.assign(answer, { probabilities: null })],
  ['no probability for "billing"', ([answer]) => answer.probabilities.pop()],
  ['"technical" twice', ([answer]) => answer.probabilities.push(answer.probabilities[0])],
  ["a value that is text", ([answer]) => Object.assign(answer.probabilities[0], { value: true })],
  ["not the label with the top probability", ([answer]) => Object.assign(answer, { choice: "shipping" })],
])("an answer is invalid: %s", async (message, edit) => {
  const { error } = await answerOf(at((await decisionsServer(({ answers }) => edit(answers))).url));
  expect(error).toEqual({ kind: "invalid_response", message: expect.stringContaining(message) });
});

test("settings", async () => {
  const config = at("http://127.0.0.1");
  const withLabels = (length) => ({ decision: { ...TEAM, labels: Array.from({ length }, (_, i) => `l${i}`) } });
  expect(await issuesOf(config, withLabels(255))).toEqual([]);
  expect(await issuesOf(config, withLabels(256))).toEqual([expect.stringContaining("at most 255 options")]);
  expect(await issuesOf({ ...config, min_label_mass: 0.1, extra_body: { input: "x" } })).toEqual([
    "extra_body.input: cannot be changed",
    "min_label_mass: is read only with api: chat",
  ]);
  expect(await issuesOf({ ...config, label_map: { y: "yes" } }, { decision: YES_NO })).toHaveLength(1);
  expect((await runnerFor(config, { decision: YES_NO })).capabilities.seesLabels).toBe(false);
  const chat = await runnerFor({ ...config, api: "chat" });
  expect((await runnerFor(config)).fingerprint()).not.toBe(chat.fingerprint());
});
