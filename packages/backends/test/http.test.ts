import { describe, expect, test } from "vitest";
import { decide, decisionServer, loopbackServer } from "../../../test/support/loopback-server.js";
import { answerOf, issuesOf, runnerFor, SURE, TEAM, YES_NO } from "./support.js";

const REWORDED = { labels: ["TECHNICAL", "BILLING", "SHIPPING"], positions: [2, 0, 1] };

async function answered(json, settings = {}, options = {}) {
  const { url } = await loopbackServer(() => json);
  const { result, error } = await answerOf({ provider: "http", url, ...settings }, options);
  return result?.probabilities ?? `${error.kind}: ${error.message}`;
}

describe("the protocol", () => {
  test("posts one decision and reads the answer", async () => {
    const extras = { model: "m", model_version: 7, metadata: { shard: 3 } };
    const { url, requests } = await loopbackServer(({ body }) => ({ ...decide(body), ...extras }));
    const runner = await runnerFor({ provider: "http", url: `${url}/decide?v=2`, headers: { "X-Team": "qa" } });
    const { result } = await runner.ask({ caseId: "t1", input: "Shipping is late" });
    expect(requests).toMatchObject([
      { method: "POST", url: "/decide?v=2", headers: { "x-team": "qa", "content-type": "application/json" } },
    ]);
    expect(requests[0].body).toEqual({
      protocol: "decguard.http/0.1",
      case_id: "t1",
      model: null,
      decision: { name: "team", type: "choice", labels: TEAM.labels },
      input: "Shipping is late",
    });
    expect(result).toMatchObject({ selected: "shipping", provider: "http", ...extras, model_version: "7" });
    expect(runner.describe().details).toEqual({ url: `${url}/decide`, protocol: "decguard.http/0.1" });
  });

  test("descriptions follow reworded labels", async () => {
    const { url, requests } = await decisionServer();
    const decision = { ...TEAM, descriptions: { billing: "Charges" } };
    const { result } = await answerOf({ provider: "http", url }, { decision, shown: REWORDED, input: "billing" });
    expect(requests[0].body.decision).toMatchObject({ labels: REWORDED.labels, descriptions: { BILLING: "Charges" } });
    expect(result.probabilities).toEqual({ billing: 0.75, shipping: 0.125, technical: 0.125 });
  });

  test("label_map renames the answer's labels, also when they are shown otherwise", async () => {
    const label_map = { L0: "billing", L1: "shipping", L2: "technical" };
    const probabilities = { L2: 0.5, L0: 0.3, L1: 0.2 };
    const expected = { billing: 0.3, shipping: 0.2, technical: 0.5 };
    expect(await answered({ probabilities }, { label_map })).toEqual(expected);
    expect(await answered({ probabilities }, { label_map }, { shown: REWORDED })).toEqual(expected);
    expect(await answered({ probabilities: { ...probabilities, billing: 0 } }, { label_map })).toMatch(
      /"billing" twice/,
    );
  });
});

describe("endpoints of another shape", () => {
  test("a template takes whole values, and never reads an input as a placeholder", async () => {
    const { url, requests } = await loopbackServer(() => ({ probabilities: 1, model: { size: 3 }, metadata: "none" }));
    const body = {
      all: "{{input}}",
      rows: [["{{input.a.b}}", "{{input.x.y}}", "{{input.none}}"]],
      about: { id: "{{case_id}}", model: "{{model}}", labels: "{{labels}}", decision: "{{decision}}" },
      fixed: ["say {{model}}", null, 1],
    };
    const input = { a: { b: "{{model}}" }, "x.y": 2, none: null };
    const { result } = await answerOf({ provider: "http", model: "m", url, body }, { decision: YES_NO, input });
    expect(requests[0].body).toEqual({
      all: input,
      rows: [["{{model}}", 2, null]],
      about: {
        id: "c1",
        model: "m",
        labels: ["yes", "no"],
        decision: { name: "urgent", type: "noul", labels: ["yes", "no"] },
      },
      fixed: ["say {{model}}", null, 1],
    });
    expect(result).toMatchObject({ selected: "yes", model: "m", metadata: {} });
  });

  test("a missing field is that case's error", async () => {
    expect(await answered({}, { body: { x: "{{input.constructor}}" } }, { input: {} })).toBe(
      'backend_error: the input has no field "constructor", which the body asks for',
    );
  });

  test("a backend sees only what its body sends", async () => {
    const seenWith = async (body) =>
      (await runnerFor({ provider: "http", url: "http://127.0.0.1", body })).capabilities;
    expect(await seenWith({ text: "{{input.text}}" })).toEqual({
      seesInput: true,
      seesLabels: false,
      seesFields: ["text"],
    });
    expect(await seenWith(["{{case_id}}", "{{labels}}"])).toEqual({ seesInput: false, seesLabels: true });
  });

  const scored = [
    { label: "technical", score: 0.5 },
    { label: "billing", score: 0.3 },
    { label: "shipping", score: 0.2 },
  ];
  const parallel = { labels: ["technical", "billing", "shipping"], scores: [0.5, 0.3, 0.2] };
  test.each([
    [{ "a/b": [scored] }, { probabilities_at: "/a~1b/0" }, {}],
    [scored, { probabilities_at: "" }, {}],
    [{ probabilities: [0.5, 0.3, 0.2] }, { probabilities_order: "shown" }, { shown: REWORDED }],
    [
      { probabilities: [0.2, 0.5, 0.3] },
      { probabilities_order: ["shipping", "technical", "billing"] },
      { shown: REWORDED },
    ],
    [
      { probabilities: [0.2, 0.5, 0.3] },
      { probabilities_order: ["S", "technical", "billing"], label_map: { S: "shipping" } },
      {},
    ],
    [parallel, { probabilities_at: "/scores", labels_at: "/labels" }, {}],
    [
      { ...parallel, labels: REWORDED.labels },
      { probabilities_at: "/scores", labels_at: "/labels" },
      { shown: REWORDED },
    ],
    [
      [{ ...parallel, labels: [2, 0, 1] }],
      {
        probabilities_at: "/0/scores",
        labels_at: "/0/labels",
        label_map: { 0: "billing", 1: "shipping", 2: "technical" },
      },
      { shown: REWORDED },
    ],
    [{ probabilities: scored.map(({ label, score }) => ({ value: label, probability: score })) }, {}, {}],
    [
      { known: TEAM.labels, probabilities: parallel.scores },
      { probabilities_order: "shown" },
      { shown: { labels: parallel.labels, positions: [2, 0, 1] } },
    ],
    // A ranking beside numbers in the order shown is no list of their labels.
    [{ ...parallel, scores: [0.3, 0.2, 0.5] }, { probabilities_at: "/scores", probabilities_order: "shown" }, {}],
  ])("reads %j with %j", async (json, settings, options) => {
    expect(await answered(json, settings, options)).toEqual({ billing: 0.3, shipping: 0.2, technical: 0.5 });
  });

  test("usage_at and model_version_at find what a reply says of the call, if it does", async () => {
    const about = { tokens: { prompt_tokens: 9 }, build: 12 };
    const { url } = await loopbackServer(({ index }) => ({
      probabilities: SURE,
      metadata: { a: 1 },
      ...(index === 0 && { about }),
    }));
    const config = { provider: "http", url, usage_at: "/about/tokens", model_version_at: "/about/build" };
    const { result } = await answerOf(config);
    expect(result).toMatchObject({ model_version: "12", metadata: { a: 1, usage: about.tokens } });
    expect((await answerOf(config)).result).toMatchObject({ model_version: null, metadata: { a: 1 } });
  });

  test("one number is the positive label's, in any order of showing", async () => {
    const options = { decision: YES_NO, shown: { labels: ["no", "yes"], positions: [1, 0] } };
    expect(await answered({ p: 0.07 }, { probabilities_at: "/p" }, options)).toEqual({ yes: 0.07, no: 0.93 });
    expect(await answered({ p: 1.2 }, { probabilities_at: "/p" }, options)).toMatch(/is 1.2, not a number from 0 to 1/);
  });

  test.each([
    [{ scores: {} }, {}, "no probabilities at /probabilities; if they are elsewhere, set probabilities_at"],
    [{ probabilities: [0.2, 0.5, 0.3] }, {}, "set probabilities_order"],
    [{ probabilities: [0.5, 0.5, 0, 0] }, { probabilities_order: "shown" }, "4 probabilities for 3 labels"],
    [{ probabilities: [1, null, 0] }, { probabilities_order: "shown" }, '"shipping" is null'],
    [{ probabilities: [scored] }, {}, "set probabilities_at to /probabilities/0"],
    [{ probabilities: scored.slice(0, 2) }, {}, 'no probability for "shipping"'],
    [{ probabilities: [...scored, scored[0]] }, {}, '"technical" twice'],
    [{ probabilities: [{ label: "billing" }] }, {}, "needs a label and a score"],
    [{ probabilities: 0.5 }, {}, "must be an object"],
    [parallel, { probabilities_at: "/scores" }, "set labels_at: /labels"],
    [parallel, { probabilities_at: "" }, "set probabilities_at: /scores and labels_at: /labels"],
    [parallel, { probabilities_at: "/scores", probabilities_order: "shown" }, "sorted by probability; set labels_at"],
    [parallel, { probabilities_at: "/scores", labels_at: "/names" }, "no list of labels at /names"],
    [{ ...parallel, scores: [1] }, { probabilities_at: "/scores", labels_at: "/labels" }, "1 probabilities for 3"],
    [{ ...parallel, labels: ["a", "a", "b"] }, { probabilities_at: "/scores", labels_at: "/labels" }, '"a" twice'],
    [{ ...parallel, probabilities: SURE }, { labels_at: "/labels" }, "labels_at needs a list of numbers"],
    [{ probabilities: SURE, tokens: 5 }, { usage_at: "/tokens" }, "is no object; check usage_at"],
    [{ probabilities: SURE, v: {} }, { model_version_at: "/v" }, "check model_version_at"],
  ])("refuses %j", async (json, settings, message) => {
    const outcome = await answered(json, settings);
    expect(outcome).toMatch(/^invalid_response/);
    expect(outcome).toContain(message);
  });
});

describe("settings", () => {
  const url = "https://models.example/decide";

  test.each([
    [{}, "url: is required, or else url_env"],
    [{ url, url_env: "U" }, "url_env: give url or url_env, not both"],
    [{ url: "localhost:8000" }, "url: must be a URL"],
    [{ url: "https://me:hunter2@models.example" }, "url: has a user name or password"],
    [{ url: `${url}?api_key=hunter2` }, 'url: has the query parameter "api_key"'],
    [{ url, health_url: `${url}?key=hunter2` }, 'health_url: has the query parameter "key"'],
    [{ url, bearer_token_env: "sk-hunter2" }, "bearer_token_env: must be the name of an environment variable"],
    ...["Authorization", "cookie", "X-API-Key", "x-auth-token"].map((name) => [
      { url, headers: { [name]: "hunter2" } },
      `headers.${name}: a contract holds no credentials`,
    ]),
    [{ url, headers: { "a b": "c" } }, "headers.a b: is not a header name"],
    [{ url, headers: { a: "b\nc" } }, "headers.a: must be one line"],
    [{ url, headers: { "Content-Length": "1" } }, "is set by the connection"],
    [{ url, bearer_token_env: "K", headers_from_env: { authorization: "A" } }, "is set by bearer_token_env too"],
    [
      { url, bearer_token_env: "K", health_url: "https://other.example" },
      "health_url: must have the scheme, host and port",
    ],
    [{ url, timeout_s: 601 }, "timeout_s: must be at most 600"],
    [{ url, max_retrys: 1 }, "max_retrys: unknown field; did you mean max_retries?"],
    [{ url, workers: 2 }, "workers: is for plugin backends"],
    [{ url, label_map: { a: "biling" } }, "did you mean billing?"],
    [{ url, label_map: { a: "billing", b: "billing" } }, "one to one"],
    [{ url, label_map: { shipping: "billing" } }, 'no name for the contract\'s "shipping"'],
    [{ url, body: { x: "{{inptu}}" } }, 'body.x: unknown placeholder "{{inptu}}"; did you mean {{input}}?'],
    [{ url, body: { x: "Text: {{input}}" } }, "would never send the input"],
    [{ url, body: { x: { "{ input }": null } } }, "needs quotes in YAML"],
    [{ url, labels_at: "/l", probabilities_order: "shown" }, "give labels_at or probabilities_order, not both"],
    [{ url, labels_at: "/l", answers: "label" }, "labels_at: is read only with answers: distribution"],
    [{ url, model: "m", model_env: "M" }, "model_env: give model or model_env, not both"],
    [{ url, probabilities_at: "a.b" }, "must be a JSON Pointer"],
    [{ url, probabilities_order: ["billing", "shipping"] }, "must list each of the 3 labels once"],
    [{ url, probabilities_order: ["billing", "shipping", "x"] }, 'probabilities_order[2]: "x" is not a label'],
  ])("refuses %j", async (settings, message) => {
    const issues = await issuesOf({ provider: "http", ...settings });
    expect(issues).toEqual([expect.stringContaining(message)]);
    expect(issues[0]).not.toContain("hunter2");
  });

  test("reports all problems at once, and needs no credential", async () => {
    expect(await issuesOf({ provider: "http", timeout_s: 0, label_map: { a: "b" } })).toHaveLength(3);
    expect(await issuesOf({ provider: "http", url_env: "UNSET_URL", bearer_token_env: "UNSET_KEY" })).toEqual([]);
  });
});
