import { usageOf } from "@decguard/backends/internal";
import { choice, noul, score, TypeSafeClient } from "@typesafe-ai/sdk";
import { describe, expect, test } from "vitest";
import { loopbackServer, refuse } from "../../../test/support/loopback-server.js";
import { systemOneServer } from "../../../test/support/systemone-server.js";
import { answerOf, issuesOf, LEVEL, questions, runnerFor, setEnv, TEAM, YES_NO } from "./support.js";

const evaluation = { probability_tolerance: 0.02 };
const at = (url, settings = {}) => ({ provider: "systemone", model: "jev", url: `${url}/v1/systemone`, ...settings });

describe("the vendor's client and this provider send the same request and read the same answer", () => {
  test.each([
    [
      { ...TEAM, descriptions: { billing: "Charges" } },
      choice("Which team?", { billing: "Charges", shipping: null, technical: null }),
      (answer) => answer.probabilities,
    ],
    [YES_NO, noul("Is it urgent?"), (answer) => ({ yes: answer.noul, no: 0.07 })],
    [
      { ...YES_NO, descriptions: { yes: "Today" } },
      noul("Is it urgent?"),
      (answer) => ({ yes: answer.noul, no: 0.07 }),
    ],
    [
      { ...YES_NO, descriptions: { no: "Later", yes: "Today" } },
      noul("Is it urgent?", { true: "Today", false: "Later" }),
      (answer) => ({ yes: answer.noul, no: 0.07 }),
    ],
    [
      { ...LEVEL, descriptions: { low: "Harmless" } },
      score("How bad?", ["Harmless", "medium", "high"]),
      ({ probabilities: p }) => ({ low: p[0], medium: p[1], high: p[2] }),
    ],
  ])("$type with $descriptions", async (decision, question, probabilitiesIn) => {
    setEnv({ TEST_KEY: "test-key" });
    const { url, requests } = await systemOneServer({ key: "test-key" });
    const client = new TypeSafeClient({ apiKey: "test-key", baseURL: url });
    for (const state of ["yes, shipping, medium", { text: "yes" }]) {
      const { answers } = await client.systemOne({ model: "jev", state, questions: { [decision.name]: question } });
      const { result } = await answerOf(at(url, { bearer_token_env: "TEST_KEY" }), {
        decision,
        evaluation,
        input: state,
      });
      const [theirs, ours] = requests.slice(-2).map(({ method, url, text, headers }) => {
        return [method, url, text, headers.authorization, headers["content-type"], headers.accept];
      });
      expect(ours).toEqual(theirs);
      expect(result.probabilities).toEqual(probabilitiesIn(answers[decision.name]));
    }
  });
});

test("keeps the version, the request id and the usage, and ignores the provider's confidence", async () => {
  const edit = (response, { index }) => {
    if (index > 0)
      Object.assign(response, {
        id: "gen-1",
        provider: "TypeSafe",
        model: "jev-2",
        usage: { input_tokens: null, cost: 0.1 },
      });
  };
  const { url } = await systemOneServer({ edit });
  const runner = await runnerFor(at(url), { evaluation: { ...evaluation, max_concurrency: 1 } });
  const results = (await runner.askAll(questions(4))).map(({ result }) => result);
  expect(results[0]).toMatchObject({ model: "jev", model_version: "jev-1.13.0", confidence: 0.79 });
  expect(results[0].probabilities).toEqual({ billing: 0.79, shipping: 0.2, technical: 0 });
  expect(results[0].metadata).toEqual({ request_id: "req_0", usage: { input_tokens: 300, output_tokens: 40 } });
  expect(results[1].metadata).toMatchObject({ request_id: "gen-1", upstream_provider: "TypeSafe" });
  const model_versions = [
    { version: "jev-2", count: 3 },
    { version: "jev-1.13.0", count: 1 },
  ];
  expect(usageOf(results)).toEqual({ input_tokens: 300, output_tokens: 40, cost: 0.1 * 3, model_versions });
  expect(usageOf(results.toReversed())).toEqual(usageOf(results));
  expect(usageOf([])).toEqual({ input_tokens: null, output_tokens: null, cost: null, model_versions: [] });
});

test("writes options in the order shown, whatever they are called", async () => {
  const { url, requests } = await systemOneServer();
  const decision = { ...TEAM, labels: ["10", "__proto__", "2", "constructor"], descriptions: {} };
  const { result } = await answerOf(at(url), { decision, evaluation, input: "__proto__" });
  expect(requests[0].text).toContain('"criteria":{"10":null,"__proto__":null,"2":null,"constructor":null}');
  expect(result.selected).toBe("__proto__");
});

test("label_map gives the model its own names", async () => {
  const { url, requests } = await systemOneServer();
  const { result } = await answerOf(at(url, { label_map: { delivery: "shipping" } }), {
    evaluation,
    input: "delivery",
  });
  expect(Object.keys(requests[0].body.questions.team.criteria)).toEqual(["billing", "delivery", "technical"]);
  expect(result.selected).toBe("shipping");
});

test("sees labels only where they are sent", async () => {
  const described = { ...LEVEL, descriptions: { low: "a", medium: "b", high: "c" } };
  const runners = await Promise.all(
    [TEAM, LEVEL, YES_NO, described].map((decision) => runnerFor(at("http://127.0.0.1"), { decision })),
  );
  expect(runners.map(({ capabilities }) => capabilities.seesLabels)).toEqual([true, true, false, false]);
});

test.each([
  [TEAM, { probabilities: undefined }, "has no probabilities"],
  [TEAM, { probabilities: { billing: 0.79, shipping: 0.2 } }, 'no probability for "technical"'],
  [TEAM, { choice: "shipping" }, "not the label with the top probability"],
  [TEAM, { choice: "sales" }, "not one of the labels"],
  [TEAM, { choice: "shipping", probabilities: { billing: 0.5, shipping: 0.49, technical: 0 } }, undefined],
  [TEAM, { type: "noul" }, 'type is "noul", not choice'],
  [YES_NO, { noul: undefined }, "is null, not a number"],
  [LEVEL, { legend: { 0: "high", 1: "medium", 2: "low" } }, "legend does not echo"],
  [LEVEL, { legend: undefined }, undefined],
  [LEVEL, { probabilities: { 1: 0.5, 2: 0.5, 3: 0 } }, 'no probability for "0"'],
])("answer %#: $type", async (decision, change, message) => {
  const { url } = await systemOneServer({ edit: ({ answers }) => Object.assign(answers[decision.name], change) });
  const { error } = await answerOf(at(url), { decision, evaluation });
  expect(error).toEqual(message && { kind: "invalid_response", message: expect.stringContaining(message) });
});

test("gets through a rate limit", async () => {
  const { url, requests } = await systemOneServer({ limitEvery: 3 });
  const runner = await runnerFor(at(url), { evaluation: { ...evaluation, max_concurrency: 1 } });
  expect((await runner.askAll(questions(9))).filter(({ error }) => error)).toEqual([]);
  expect(requests).toHaveLength(13);
});

test.each([
  [408, 3],
  [500, 3],
  [529, 3],
  [501, 1],
  [422, 1],
])("HTTP %i is tried %i times", async (status, attempts) => {
  const { url, requests } = await loopbackServer((_, response) => refuse(response, status));
  const { error } = await answerOf(at(url, { retry_backoff_s: 0 }));
  expect([error.kind, requests.length]).toEqual([attempts > 1 ? "unavailable" : "backend_error", attempts]);
});

test("a wrong key stops the run early", async () => {
  const { url } = await systemOneServer({ key: "another" });
  await expect((await runnerFor(at(url))).askAll(questions(100))).rejects.toThrow(
    /HTTP 401.*credential is missing or wrong/,
  );
});

test("needs a model and instructions, and refuses what does not apply", async () => {
  const config = { provider: "systemone", url: "https://models.example", body: {}, label_map: { y: "yes" } };
  expect(await issuesOf(config, { decision: { ...YES_NO, description: undefined } })).toEqual([
    "body: unknown field",
    "model: is required",
    "instructions: is required, unless the decision has a description",
    "label_map: does not apply to a noul decision, whose labels are not sent",
  ]);
});
