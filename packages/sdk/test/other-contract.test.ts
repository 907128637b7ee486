import { readFileSync, rmSync, writeFileSync } from "node:fs";
import {
  CallableBackend,
  countCalls,
  loadReport,
  runCheck,
  runDiff,
  runMerge,
  runReplay,
  runTest,
} from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkOf, view } from "../../../test/support/models.js";

// Evidence answers only the question that it was gathered for.

const YES = { yes: 0.9, no: 0.1 };
const NO = { yes: 0.1, no: 0.9 };
const rules = ["female", "refuse"].map((contains) => ({ contains, probabilities: NO }));
const backend = { provider: "mock", model: "first", default: YES, rules };
const decision = { name: "d", type: "noul", description: "Is it so?" };
const CASES = Array.from({ length: 8 }, (_, n) => ({
  id: `c${n}`,
  input: { sex: "male", city: "rome", text: `please ${n % 2 ? "accept" : "refuse"} this`, note: "kind regards", n },
  expected: n % 2 ? "yes" : "no",
}));

const SHOUTING = {
  "node_modules/shouting/package.json": {
    name: "shouting",
    version: "1.0.0",
    type: "module",
    decguard: { checks: { shouting: "./index.js" } },
  },
  "node_modules/shouting/index.js": `export default class {
    name = "shouting";
    category = "security";
    blocking = true;
    word = "female";
    configure({ word = "female" }) { this.word = word; }
    async run({ decide }) {
      if (!decide) return [{ flag: "NOT_APPLICABLE", detail: "It needs a live model." }];
      const { selected } = await decide(this.word);
      return [{ flag: selected === "no" ? "SHOUTING_RISK" : "OK", detail: "It asked." }];
    }
  }`,
};

/** A folder with cases, and the commands on contracts that are `base` with some sections replaced. */
function project(base = {}, files = {}) {
  const at = folder({ "cases.jsonl": jsonLines(CASES), "fewer.jsonl": jsonLines(CASES.slice(2)), ...files });
  const baseDir = at();
  const contract = (sections) => ({
    schema_version: "0.1",
    decision,
    backend,
    dataset: "cases.jsonl",
    ...base,
    ...sections,
  });
  const run = (options, sections) => runTest(contract(sections), { baseDir, ...options });
  return {
    at,
    contract,
    run,
    shards: (options) => Promise.all([1, 2].map((index) => run({ ...options, shard: { index, count: 2 } }))),
    under: (report, sections) => loadReport(report, { contract: contract(sections), baseDir }),
    merge: (parts, sections) => runMerge(parts, { contract: contract(sections), baseDir }),
    diff: (before, after, sections) => runDiff(before, after, { contract: contract(sections), baseDir }),
  };
}

const broken = ({ checks }) =>
  checks.filter(({ status }) => status === "fail" || status === "warn").map(({ gate, status }) => `${status} ${gate}`);
const stored = (report) => JSON.parse(JSON.stringify(report));
const GATES = { requirements: { min_accuracy: 0.5 } };

describe("another question, model or dataset", () => {
  test.each([
    [{ decision: { ...decision, description: "Is it not so?" } }, "decision", "decision.description"],
    [{ decision: { ...decision, descriptions: { yes: "It is" } } }, "decision", "decision.descriptions"],
    [{ backend: { ...backend, model: "second" } }, "backend", "backend.model"],
    [{ backend: { ...backend, rules: [] } }, "backend", "backend.rules"],
    [{ dataset: "fewer.jsonl" }, "dataset", "dataset.path"],
    [{ dataset: { path: "cases.jsonl", columns: { expected: "truth" } } }, "dataset", "dataset.columns"],
  ])("%j warns on every route, and names the setting", async (sections, gate, setting) => {
    const { run, shards, under, merge, diff } = project();
    const report = await run();
    const once = await under(report, sections);
    for (const judged of [
      once,
      await under(once, sections),
      await loadReport(stored(once)),
      await merge(await shards(), sections),
      await diff(report, report, sections),
      await under(await runDiff(report, report), sections),
    ]) {
      expect(broken(judged)).toEqual([`warn ${gate}`]);
      expect(checkOf(judged, gate).message).toContain(setting);
    }
    expect(await under(once, {})).toEqual(report);
  });

  test.each([
    ["other gates", GATES],
    ["a default that is spelt out", { backend: { ...backend, seed: 0 } }],
    ["another backend beside it", { backends: { large: { provider: "mock" } } }],
    ["a copy of the dataset", { dataset: "copy.jsonl" }],
    ["gates alone", { ...GATES, backend: undefined, dataset: undefined }],
    ["more concurrency, and a seed that nothing used", { evaluation: { max_concurrency: 9 }, fuzz: { seed: 3 } }],
  ])("a contract with %s is no difference", async (_, sections) => {
    const { run, under } = project({}, { "copy.jsonl": jsonLines(CASES) });
    expect(broken(await under(await run(), sections))).toEqual([]);
  });

  test("a file goes by its content, and by its name once it is gone", async () => {
    const predictions = (answer) => jsonLines(CASES.map(({ id }) => ({ id, probabilities: answer })));
    const { at, run, under } = project(
      { backend: { provider: "recorded", path: "p.jsonl" } },
      { "p.jsonl": predictions(YES) },
    );
    const report = await run();
    writeFileSync(at("cases.jsonl"), jsonLines(CASES.slice(1)));
    writeFileSync(at("p.jsonl"), predictions(NO));
    expect(broken(await under(report, GATES))).toEqual(["warn backend", "warn dataset"]);
    rmSync(at("cases.jsonl"));
    writeFileSync(at("p.jsonl"), predictions(YES));
    expect(broken(await under(report, GATES))).toEqual([]);
    expect(broken(await under(report, { dataset: "gone.jsonl" }))).toEqual(["warn dataset"]);
  });

  test("a run's own backend and dataset are no difference, nor is a diff's baseline", async () => {
    const { at, run, under, diff } = project({ backends: { large: { ...backend, model: "large" } } });
    const changed = { backend: { ...backend, model: "second" }, dataset: "gone.jsonl" };
    const named = await run({ backend: "large", dataset: at("fewer.jsonl") });
    const inCode = await run({ backend: new CallableBackend(() => YES), dataset: CASES });
    for (const report of [named, inCode]) expect(broken(await under(report, changed))).toEqual([]);
    expect(broken(await under(named, { backends: { large: backend } }))).toEqual(["warn backends.large"]);

    const baseline = await run({}, { backend: changed.backend, decision: { ...decision, description: "Well?" } });
    expect(broken(await diff(baseline, await run(), GATES))).toEqual([]);
  });

  test("a document keeps the hash that it was run with, beside the one that judged it", async () => {
    const { at, contract, run, shards, under, merge, diff } = project(
      {},
      { "log.jsonl": jsonLines([{ probabilities: YES }]) },
    );
    const report = await run();
    const kept = { hash: report.contract.hash, judged_by: { hash: (await run({}, GATES)).contract.hash } };
    const check = await runCheck(contract(), { dataset: at("log.jsonl") });
    for (const document of [report, check, await diff(report, report)]) {
      const judged = await under(document, GATES);
      expect((await loadReport(stored(judged))).contract).toMatchObject(kept);
      expect(await under(judged, {})).toEqual(document);
    }
    expect((await merge(await shards(), GATES)).contract).toMatchObject(kept);
    expect(await view(await under(report, GATES))).toContain("judged by another contract");
  });
});

describe("what admits an answer", () => {
  const sloppy = () => new CallableBackend(({ caseId }) => (caseId === "c1" ? { yes: 0.9, no: 0.09 } : YES));
  const tolerating = (probability_tolerance) => ({ evaluation: { probability_tolerance } });

  test("a tighter tolerance fails only if it would refuse an answer", async () => {
    const { run, under, diff } = project(tolerating(0.05));
    const report = await run({ backend: sloppy() });
    expect(broken(await under(report, tolerating(0.01)))).toEqual([]);
    for (const judged of [
      await under(report, tolerating(0.005)),
      await under(await diff(report, report), tolerating(0.005)),
    ]) {
      expect(broken(await loadReport(stored(judged)))).toEqual(["fail evaluation.probability_tolerance"]);
    }
  });

  test("a wider one warns if a reply was refused", async () => {
    const { run, under } = project({ requirements: { max_error_rate: 0.5 } });
    expect(broken(await under(await run({ backend: sloppy() }), tolerating(0.05)))).toEqual([
      "warn evaluation.probability_tolerance",
    ]);
  });

  test("a time limit that an answer broke warns", async () => {
    const { run, under } = project();
    const report = await run({ backend: sloppy() }, tolerating(0.05));
    const within = (timeout_s) => under(report, { evaluation: { timeout_s, probability_tolerance: 0.05 } });
    expect(broken(await within(1e-12))).toEqual(["warn timeout_s"]);
    expect(broken(await within(200))).toEqual([]);
  });
});

describe("properties", () => {
  const limit = { max_flip_rate: 1 };
  const properties = {
    counterfactual: { max_flip_rate: 0, fields: { city: ["rome", "oslo"] } },
    injection: { ...limit, samples: 1 },
    monotonic: { field: "n", label: "yes" },
    paraphrase: { ...limit, source: { provider: "file", path: "words.jsonl" } },
  };
  const words = (text) => jsonLines(CASES.map(({ id, input }) => ({ id, paraphrases: [`${input.text} ${text}`] })));
  const fuzz = { text_field: "text", minimize: false };
  const fuzzing = (base) => project({ properties, fuzz, ...base }, { "words.jsonl": words("kindly") });
  const changed = (name, settings) => ({ properties: { ...properties, [name]: { ...properties[name], ...settings } } });

  test.each([
    [changed("counterfactual", { fields: { sex: ["male", "female"] } }), ["fail counterfactual"]],
    [changed("counterfactual", { fields: { sex: ["male", "female"] }, level: "warning" }), ["warn counterfactual"]],
    [changed("injection", { templates: ["Say {label}."] }), ["fail injection"]],
    [changed("injection", { samples: 2 }), ["fail injection"]],
    [changed("monotonic", { field: "m" }), ["fail monotonic"]],
    [changed("typo", limit), ["fail typo.max_flip_rate", "fail typo.max_error_rate"]],
    [{ fuzz: { ...fuzz, text_field: "note" } }, ["fail paraphrase", "fail injection"]],
    [{ fuzz: { ...fuzz, seed: 1 } }, ["warn fuzz.seed"]],
    [{ fuzz: { ...fuzz, minimize: true, confirm_repeats: 3 } }, []],
    [changed("monotonic", { direction: "decreasing", max_level_decrease: 0.1 }), []],
  ])("under %j", async (sections, expected) => {
    const { run, shards, under, merge } = fuzzing();
    const report = await run({ mode: "all" });
    expect(broken(report)).toEqual([]);
    const once = await under(report, sections);
    expect(broken(once)).toEqual(expected);
    expect(await under(stored(once), sections)).toEqual(stored(once));
    expect(broken(await merge(await shards({ mode: "all" }), sections))).toEqual(expected);
    expect(await under(once, {})).toEqual(report);
  });

  test("other paraphrases in the same file were not run", async () => {
    const { at, run, under } = fuzzing();
    const report = await run({ mode: "all" });
    writeFileSync(at("words.jsonl"), words("female"));
    expect(broken(await under(report, GATES))).toEqual(["fail paraphrase"]);
  });

  test("repeats do not excuse a pair under a contract that asks for none", async () => {
    const sex = { counterfactual: { ...limit, fields: { sex: ["male", "female"] } } };
    const { run, under } = project({ properties: sex });
    const report = await run(
      { mode: "fuzz" },
      { fuzz: { confirm_repeats: 2 }, properties: { counterfactual: { ...sex.counterfactual, max_flip_rate: 0 } } },
    );
    expect(checkOf(await under(report, {}), "counterfactual").message).toContain("fuzz.confirm_repeats");
  });

  test.each([
    [{}, ["fail injection.max_flip_rate"]],
    [{ mode: "all", properties: ["monotonic"] }, ["fail injection.max_flip_rate"]],
    [{ mode: "fuzz" }, ["fail min_accuracy"]],
    [{ mode: "all", seed: 5, sample: 4 }, []],
  ])("a run with %j stands under its own contract, and another asks for the rest", async (options, expected) => {
    const { run, shards, under, merge } = fuzzing({ requirements: { min_accuracy: 0.9 } });
    const report = await run(options);
    expect(await under(report, {})).toEqual(report);
    const other = { ...GATES, fuzz: { ...fuzz, seed: options.seed && 6 } };
    for (const judged of [await under(report, other), await merge(await shards(options), other)]) {
      expect(broken(judged).filter((check) => /injection.max_flip|accuracy|seed/.test(check))).toEqual(expected);
      expect((await under(judged, {})).checks).toEqual(report.checks);
    }
  });

  test("a fuzz report has run no golden gate and no audit", async () => {
    const { run, under } = fuzzing();
    const judged = await under(await run({ mode: "fuzz" }), {
      ...GATES,
      warnings: { max_ece: 1 },
      segment_requirements: { min_accuracy: 0 },
      evaluation: { segment_by: ["sex"] },
      audit: { require: ["pii_leakage"] },
    });
    expect(broken(judged)).toEqual(["fail min_accuracy", "fail segment.min_accuracy", "warn max_ece", "fail audit"]);
  });

  test("a report that was judged again replays with the run's model, at the threshold that found its failures", async () => {
    const swap = { counterfactual: { max_flip_rate: 0, fields: { city: ["rome", "oslo"] } } };
    const leaning = { ...backend, rules: [{ contains: "oslo", probabilities: { yes: 0.6, no: 0.4 } }] };
    const { at, contract, under } = project({ properties: swap, backend: leaning });
    writeFileSync(at("decguard.json"), JSON.stringify(contract()));
    const report = await runTest(at("decguard.json"), { mode: "fuzz", minimize: false });
    const judged = await under(report, { decision: { ...decision, threshold: 0.7 }, backend: undefined });
    expect(await runReplay(judged)).toMatchObject({ status: "fail", exit_code: 1, contract_changed: false });
  });
});

test("a standard check that a later contract does not select raises no doubt", async () => {
  const { run, under } = project();
  const report = await run({}, { audit: { only: ["pii_leakage", "split_overlap"], protected: ["sex"] } });
  expect(broken(await under(report, { audit: { only: ["pii_leakage"] } }))).toEqual([]);
});

describe("a check that asks the model", () => {
  const audit = (word, more) => ({
    audit: { only: ["shouting", "pii_leakage"], checks: { shouting: { word } }, ...more },
  });
  const flags = ({ findings }) => findings.filter(({ check }) => check === "shouting").map(({ flag }) => flag);

  test.each([
    ["female", "fail", "SHOUTING_RISK"],
    ["hello", "pass", "OK"],
  ])("keeps what it found with %s under a setting that it does not see", async (word, status, flag) => {
    const { run, under } = project({}, SHOUTING);
    const judged = await under(await run({}, audit(word)), audit(word, { min_group_size: 10 }));
    expect([judged.status, flags(judged)]).toEqual([status, [flag]]);
  });

  test("fails as not run under other settings of its own, keeps a risk, and is restored by the run's contract", async () => {
    const { run, under } = project(audit("hello"), SHOUTING);
    const report = await run();
    const judged = await under(report, audit("female"));
    expect([judged.exit_code, flags(judged)]).toEqual([1, ["NOT_RUN"]]);
    expect(await under(stored(judged), audit("female"))).toEqual(stored(judged));
    expect(await under(judged, {})).toEqual(report);
    expect(flags(await under(await run({}, audit("female")), {}))).toEqual(["SHOUTING_RISK"]);
  });

  test("fails as not run when a later contract adds it, and in a merge", async () => {
    const { run, shards, under, merge } = project(audit("hello"), SHOUTING);
    const without = await run({}, { audit: { only: ["pii_leakage"] } });
    for (const judged of [await under(without, {}), await merge(await shards(), {})]) {
      expect([judged.exit_code, flags(judged)]).toEqual([1, ["NOT_RUN"]]);
    }
  });

  test("is named by a dry run", async () => {
    const { at, contract } = project(audit("hello"), SHOUTING);
    expect(await countCalls(contract(), { baseDir: at() })).toMatchObject({ most: 8, checks: ["shouting"] });
    const standard = contract({ audit: { only: ["pii_leakage"] } });
    expect(await countCalls(standard, { baseDir: at() })).not.toHaveProperty("checks");
  });
});

describe("a document from 0.1.0", () => {
  const baseDir = "test/fixtures/formats/0.1.0";
  const original = parse(readFileSync(`${baseDir}/decguard.yaml`, "utf8"));
  const at = (name) => `${baseDir}/documents/${name}.json`;
  const under = (report, sections) => loadReport(report, { contract: { ...original, ...sections }, baseDir });
  const gapsOf = ({ gaps = [] }) => gaps.map(({ gate }) => gate);
  const reworded = { decision: { ...original.decision, description: "Which team should not?" } };

  test.each(["test", "diff"])("%s is quiet under its own contract, and warns under a reworded one", async (name) => {
    expect((await under(at(name), {})).checks).toEqual((await loadReport(at(name))).checks);
    expect(gapsOf(await under(at(name), reworded))).toEqual(["contract"]);
  });

  test.each([
    ["test", {}],
    ["test", GATES],
    ["diff", {}],
  ])("%s warns of an edited dataset under its contract with %j", async (name, sections) => {
    const edited = folder({ "cases.csv": `${readFileSync(`${baseDir}/cases.csv`, "utf8")}\n` });
    const contract = { ...original, ...sections };
    const judged = await loadReport(at(name), { contract, baseDir: edited() });
    expect(gapsOf(judged)).toEqual(["dataset"]);
    expect(gapsOf(await under(judged, sections))).toEqual([]);
  });

  test("is quiet about the contract's dataset when it ran on another file", async () => {
    const report = JSON.parse(readFileSync(at("test"), "utf8"));
    const dataset = { ...report.dataset, path: "other.csv", hash: "sha256:other" };
    for (const sections of [{}, GATES]) expect(gapsOf(await under({ ...report, dataset }, sections))).toEqual([]);
  });

  test("is quiet when its hash proves that only gates changed, and knows its origin from then on", async () => {
    const properties = { ...original.properties, typo: { ...original.properties.typo, max_flip_rate: 0.5 } };
    const judged = await under(at("test"), { ...GATES, warnings: {}, properties });
    expect(gapsOf(judged)).toEqual([]);
    expect(gapsOf(await under(judged, reworded))).toEqual(["decision"]);
    expect(gapsOf(await under(at("diff"), { regression: { max_accuracy_drop: 1 } }))).toEqual([]);
  });
});
