import { writeFileSync } from "node:fs";
import { initContract, loadReport, runAudit, runMerge, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";

const PAIRS = [
  ["great value for money", "positive"],
  ["broke in a day", "negative"],
  ["works well for me", "positive"],
  ["never again, I say", "negative"],
];
const say = (role, content) => ({ role, content });
const tsv = (...rows) => rows.map((row) => row.join("\t")).join("\n");
const rowsOf = (make) => PAIRS.map(([text, label], n) => make(text, label, n));
const OBJECTS = rowsOf((text, label) => ({ text, label }));

async function initAndRun(name, content, options = {}) {
  const at = folder({ [name]: content });
  const { contract } = await initContract(at(), { from: at(name), ...options });
  return (await runTest(contract)).results;
}
const pairsOf = (results) => results.map(({ input, expected }) => [input, expected]);

describe("init", () => {
  const splits = JSON.stringify({ train: OBJECTS.slice(2), test: OBJECTS }, null, 2);
  const annotated = JSON.stringify(rowsOf((text, label) => ({ data: { text }, notes: [{ choices: [label] }] })));

  test.each([
    [
      "a.jsonl",
      jsonLines(rowsOf((text, ideal) => ({ input: [say("system", "Judge."), say("user", text)], ideal }))),
      {},
    ],
    ["b.jsonl", jsonLines(rowsOf((text, label) => ({ messages: [say("user", text), say("assistant", label)] }))), {}],
    ["c.tsv", tsv(...rowsOf((text, label) => [label, text])), { input: ["2"], expected: "1" }],
    ["d.tsv", tsv(...PAIRS), {}],
    ["e.json", JSON.stringify(PAIRS), {}],
    ["f.json", splits, { rowsAt: "test" }],
    ["g.json", JSON.stringify({ count: 4, data: OBJECTS }), {}],
    ["h.json", annotated, { input: ["data.text"], expected: "notes.0.choices.0" }],
    ["i.tsv", tsv(["language", "body", "__expected"], ...rowsOf((text, label, n) => [`l${n >> 1}`, text, label])), {}],
    ["j.tsv", tsv(["text", "positive"], ...PAIRS), {}],
    ["k.tsv", tsv(["text", "label", "note", "note"], ...rowsOf((text, label) => [text, label, "a", "b"])), {}],
  ])("writes the settings that read %s", async (name, content, options) => {
    expect(pairsOf(await initAndRun(name, content, options))).toEqual(PAIRS);
  });

  test.each(["plain", 'my 55"'])("loses no row of a plain TSV to a quote that is followed by %j", async (text) => {
    const pairs = [['"Worth it', "positive"], ...PAIRS, [text, "negative"]];
    expect(pairsOf(await initAndRun("d.tsv", tsv(["text", "label"], ...pairs)))).toEqual(pairs);
  });

  test("takes ids from a column that is named as one, if each row has its own", async () => {
    const table = tsv(
      ["user_id", "ticketId", "text", "label"],
      ...rowsOf((text, label, n) => [7, `t${n}`, text, label]),
    );
    expect((await initAndRun("d.tsv", table)).map(({ case_id }) => case_id)).toEqual(["t0", "t1", "t2", "t3"]);
  });

  test.each([
    ["answer", "ground_truth"],
    ["llm_label", "human"],
    ["label", "gold_label"],
    ["category", "correct_answer"],
    ["label", "second_opinion"],
  ])("does not choose between %s and %s", async (one, other) => {
    const table = tsv(["text", one, other], ...rowsOf((text, label, n) => [text, PAIRS[n >> 1][1], label]));
    await expect(initAndRun("d.tsv", table)).rejects.toThrow(`"${other}" could each be the label`);
    expect(pairsOf(await initAndRun("d.tsv", table, { expected: other }))).toEqual(PAIRS);
  });

  test.each(["it is so so", "not bad", "まあまあの品質です"])(
    "does not lose a first row, %j, whose label is rare",
    async (text) => {
      const pairs = [[text, "neutral"], ...PAIRS, ...PAIRS.map(([text, label]) => [`${text}!`, label])];
      await expect(initAndRun("d.tsv", tsv(...pairs))).rejects.toThrow("a header or an example");
      expect(pairsOf(await initAndRun("d.tsv", tsv(...pairs), { header: false }))).toEqual(pairs);
    },
  );

  const talk = (text, label) => ({ messages: [say("user", "hi"), say("assistant", label), say("user", text)] });
  test.each([
    ["a.json", splits, {}, /the lists "train", "test".*\n.*`rowsAt`$/],
    ["b.json", annotated, {}, '"notes.0.choices.0": 2 different values'],
    [
      "c.tsv",
      tsv(["body", "kind", "__expected"], ...rowsOf((...row) => [row[0], row[1], "contains:a"])),
      {},
      "assertions",
    ],
    ["d.tsv", tsv(["text", "language"], ...PAIRS), {}, "its name says"],
    ["e.tsv", tsv(["text", "predicted_label"], ...PAIRS), {}, "its name says"],
    ["f.tsv", tsv(["text", "answer"], ...rowsOf((text) => [text, `so, ${text}`])), {}, "hardly come back"],
    ["g.tsv", tsv(["Anliegen", "Abteilung"], ...PAIRS), { input: ["1"], expected: "2" }, "a header or an example"],
    ["h.jsonl", jsonLines(rowsOf(talk)), {}, "no column looks like the input"],
  ])("stops at %s rather than guess", async (name, content, options, message) => {
    await expect(initAndRun(name, content, options)).rejects.toThrow(message);
  });
});

describe("a dataset of several files", () => {
  const files = {
    "hard.csv": "id,input,expected\n3,z,no\n4,w,no\n",
    "easy.csv": "id,input,expected\n1,x,yes\n2,y,yes\n",
  };
  const contractWith = (at, dataset) => ({
    schema_version: "0.1",
    decision: { name: "d", type: "noul" },
    backend: { provider: "mock", default: { yes: 0.9, no: 0.1 } },
    dataset: dataset.map((name) => at(name)),
    requirements: { min_accuracy: 0.9 },
  });

  test("is judged whole, in shards too, and no output may replace a part of it", async () => {
    const at = folder(files);
    const contract = contractWith(at, ["easy.csv"]);
    const dataset = [at("hard.csv"), at("easy.csv")];
    const whole = await runTest(contract, { dataset });
    expect(whole).toMatchObject({ status: "fail", dataset: { n_cases: 4, path: dataset.join(", ") } });
    const shards = await Promise.all([1, 2].map((index) => runTest(contract, { dataset, shard: { index, count: 2 } })));
    expect((await runMerge(shards)).dataset).toEqual(whole.dataset);

    writeFileSync(at("more.json"), '[{"input": "v"}]');
    const overwriting = { dataset: [...dataset, at("more.json")], output: at("more.json") };
    await expect(runTest(contract, overwriting)).rejects.toThrow("more.json");
  });

  test("has changed for a stored run when any one of them has", async () => {
    const at = folder({ ...files, "hard.csv": "id,input,expected\n3,z,yes\n" });
    const contract = contractWith(at, ["easy.csv", "hard.csv"]);
    await runTest(contract, { output: at("r.json") });
    expect((await loadReport(at("r.json"), { contract })).status).toBe("pass");
    writeFileSync(at("hard.csv"), files["hard.csv"]);
    const { status, checks } = await loadReport(at("r.json"), { contract });
    expect([status, JSON.stringify(checks)]).toEqual(["warn", expect.stringContaining("another dataset")]);
  });
});

test("recorded predictions have layout settings of their own, which a refusal names", async () => {
  const at = folder({
    "d.tsv": tsv(["id", "input", "expected", "p_yes"], [1, '"a', "yes", 0.9], [2, 'b"', "no", 0.2]),
  });
  const run = (layout) =>
    runTest({
      schema_version: "0.1",
      decision: { name: "d", type: "noul" },
      backend: { provider: "recorded", path: at("d.tsv"), ...layout },
      dataset: { path: at("d.tsv"), quotes: false },
    });
  await expect(run({})).rejects.toThrow("set backend.quotes: false");
  expect((await run({ quotes: false })).results.map(({ result }) => result.selected)).toEqual(["yes", "no"]);
});

describe("an audit table", () => {
  const audit = (name, content) =>
    runAudit(folder({ [name]: content })(name), { target: "y", prediction: "p", only: ["performance_thresholds"] });
  const withTwo = (name) => `${name},p,${name},y\n0,0.2,0,0\n1,0.8,1,1\n`;

  test("may repeat a column, unless that has a role", async () => {
    expect((await audit("t.csv", withTwo("visits"))).dataset.n_rows).toBe(2);
    for (const name of ["y", "p_1"]) await expect(audit("t.csv", withTwo(name))).rejects.toThrow("is repeated");
  });

  test("may not end in a total", async () => {
    const table = "who,p,y\na,0.2,0\nb,0.8,1\nc,0.5,1\nTotal,1.5,2";
    await expect(audit("t.csv", table)).rejects.toThrow("t.csv:5: this row is the total");
  });

  test("loses no row to a stray quote", async () => {
    const table = tsv(["note", "p", "y"], ['"a', 0.9, 0], ['b"', 0.8, 1], ["c", 0.1, 0]);
    await expect(audit("t.tsv", table)).rejects.toThrow("t.tsv:2: a quote opens a cell");
  });
});
