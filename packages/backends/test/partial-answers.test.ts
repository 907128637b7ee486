import { CallableBackend } from "@decguard/backends";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { loopbackServer } from "../../../test/support/loopback-server.js";
import { answerOf, issuesOf, LEVEL, pluginFiles, questions, runnerFor, SURE, setEnv, TEAM } from "./support.js";

const REWORDED = { labels: ["C", "A", "B"], positions: [2, 0, 1] };
const saying = (returned, answers) => new CallableBackend(() => returned, { answers });
const said = ({ result, answer, error }) => error?.message ?? result ?? [answer.selected, answer.confidence];

describe("a function", () => {
  test.each([
    ["label", "shipping", ["shipping", null]],
    ["label", { selected: "shipping", confidence: 7, probabilities: SURE }, ["shipping", null]],
    ["confidence", { selected: "shipping", confidence: 0.2 }, ["shipping", 0.2]],
    ["label", "Shipping", 'selected: "Shipping" is not a label; did you mean shipping?'],
    ["label", { probabilities: SURE }, "the answer has no selected label"],
    ["label", { selected: ["billing"] }, "the answer's selected must be one label"],
    ["confidence", "billing", "the answer has no confidence; for a model that gives none, set answers: label"],
    ["confidence", { selected: "billing", confidence: 90 }, "the confidence is 90, not a number from 0 to 1"],
    ["confidence", { selected: "billing", confidence: "0.9" }, 'the confidence is "0.9", not a number from 0 to 1'],
    ["confidence", { selected: "billing", confidence: Number.NaN }, "the confidence is NaN, not a number from 0 to 1"],
  ])("with answers: %s, returning %j", async (answers, returned, expected) => {
    expect(said(await answerOf(saying(returned, answers)))).toEqual(expected);
  });

  test.each(["billing", { selected: "billing", confidence: 0.9 }])(
    "without the setting, %j is an error that names it",
    async (returned) => {
      expect(said(await answerOf(saying(returned, undefined)))).toMatch(/no probabilities; .*set answers: label/);
    },
  );

  test("a shown label is mapped back to the contract's", async () => {
    expect(said(await answerOf(saying("A", "label"), { shown: REWORDED }))).toEqual(["billing", null]);
  });

  test("an unknown form is refused, and so is decide", async () => {
    await expect(runnerFor(saying("billing", "labels"))).rejects.toThrow(/answers must be label, .*got "labels"/);
    const request = { caseId: "c", decision: TEAM, input: "text" };
    await expect(saying("billing", "label").decide(request)).rejects.toThrow("(answers: label)");
  });
});

describe("http", () => {
  async function ask(reply, settings, options = {}) {
    const { url } = await loopbackServer(() => reply);
    return answerOf({ provider: "http", url, ...settings }, options);
  }

  test("reads the protocol's places, with the model's version and usage", async () => {
    const reply = { selected: "billing", confidence: 0.8, model_version: "7", metadata: { usage: { cost: 2 } } };
    expect((await ask(reply, { answers: "confidence" })).answer).toMatchObject(reply);
  });

  test("follows pointers and label_map, also when labels are reworded and the server's are numbers", async () => {
    const settings = { selected_at: "/0/id", confidence_at: "/0/score", label_map: { 4: "shipping" } };
    const ended = await ask([{ id: 4, score: 0.6 }], { answers: "confidence", ...settings }, { shown: REWORDED });
    expect(said(ended)).toEqual(["shipping", 0.6]);
    const decision = { ...LEVEL, labels: ["1", "2", "3"] };
    expect(said(await ask(3, { answers: "label", selected_at: "" }, { decision }))).toEqual(["3", null]);
  });

  test("says which setting finds what is missing", async () => {
    expect(said(await ask({ label: "billing" }, { answers: "label" }))).toMatch(/at \/selected; .*set selected_at/);
    expect(said(await ask({ selected: "billing" }, { answers: "confidence" }))).toMatch(/set confidence_at/);
    expect(said(await ask({ selected: "billing" }, {}))).toMatch(/set answers: label or answers: confidence/);
  });

  test("a long credential that comes back as the label is not shown in part", async () => {
    setEnv({ TEST_KEY: `sk-${"secret".repeat(20)}` });
    const ended = await ask({ selected: process.env.TEST_KEY }, { answers: "label", bearer_token_env: "TEST_KEY" });
    expect(said(ended)).toMatch(/^selected: "\[redacted\]" is not a label/);
  });

  test.each([
    [{ selected_at: "/a" }, "selected_at: is read only with answers: label or confidence"],
    [{ answers: "label", confidence_at: "/a" }, "confidence_at: is read only with answers: confidence"],
    [{ answers: "label", probabilities_at: "/a" }, "probabilities_at: is read only with answers: distribution"],
  ])("%j is refused", async (settings, issue) => {
    expect(await issuesOf({ provider: "http", url: "http://127.0.0.1:1", ...settings })).toEqual([issue]);
  });
});

describe("recorded", () => {
  const files = {
    "p.csv": "ID;Selected;Confidence\nc1; Shipping ;0,75\n",
    "p.jsonl": jsonLines([{ id: "c1", selected: "Shipping", confidence: 0.75 }]),
    "labels.csv": "id,selected\nc1,shipping\n",
  };
  const read = (path, answers) => answerOf({ provider: "recorded", path, answers }, { baseDir: folder(files)() });

  test.each(["p.csv", "p.jsonl"])("%s gives either form", async (path) => {
    expect(said(await read(path, "confidence"))).toEqual(["shipping", 0.75]);
    expect(said(await read(path, "label"))).toEqual(["shipping", null]);
  });

  test("a table that lacks a column names it, or the setting", async () => {
    await expect(read("labels.csv", "confidence")).rejects.toThrow(/needs the columns id, selected, confidence/);
    await expect(read("labels.csv", undefined)).rejects.toThrow(/set answers: label/);
  });
});

test("the mock gives the top of its distribution, and a tie does not depend on the order shown", async () => {
  const config = { provider: "mock", answers: "confidence", default: { billing: 0.2, shipping: 0.4, technical: 0.4 } };
  expect(said(await answerOf(config, { shown: REWORDED }))).toEqual(["shipping", 0.4]);
});

test.each([undefined, 1])("a plugin declares its form, with workers: %s", async (workers) => {
  const source = `export default { fromConfig: () => ({
    capabilities: { answers: "confidence" },
    predict: () => ({ selected: "technical", confidence: 0.5 }),
  }) };`;
  const runner = await runnerFor({ provider: "terse", workers }, { baseDir: folder(pluginFiles("terse", source))() });
  expect(said(await runner.ask({ caseId: "c1", input: "text" }))).toEqual(["technical", 0.5]);
  expect(runner.describe().answers).toBe("confidence");
});

test("a journal resumes partial answers, but only under the same form", async () => {
  const path = folder()("run.journal");
  async function run(answers) {
    const backend = saying({ selected: "billing", confidence: 0.9 }, answers);
    const runner = await runnerFor(backend, { journal: { path, resume: true } });
    const ended = await runner.askAll(questions(3));
    await runner.close();
    return { ended, counts: runner.counts };
  }
  const first = await run("confidence");
  expect(await run("confidence")).toEqual({ ended: first.ended, counts: { asked: 0, resumed: 3, retryable: 0 } });
  await expect(run("label")).rejects.toThrow("another backend configuration");
});
