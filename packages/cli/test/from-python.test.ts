import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { loopbackServer } from "../../../test/support/loopback-server.js";
import { cli, json } from "./support.js";

// Files and command lines that are valid in the Python DecGuard. They are model-written, from its description.

const record = { probabilities: { yes: 0.9, no: 0.1 }, outcome: "yes" };

function project(sections = "", backend = "{provider: mock, default: {yes: 0.9, no: 0.1}}") {
  const at = folder({
    "c.yaml": `schema_version: "0.1"\ndecision: {name: flag, type: noul}\ndataset: cases.csv\nbackend: ${backend}\n${sections}`,
    "cases.csv": "id,input,expected\nt1,hello there,yes\n",
    "log.jsonl": jsonLines([{ ...record, timestamp: "20260302T093000Z" }]),
  });
  return { at, path: at("c.yaml") };
}

test("label_map renames the labels of the protocol's request, and not those of a body template", async () => {
  const { url, requests } = await loopbackServer(() => ({ probabilities: { true: 0.9, false: 0.1 } }));
  const backend = { provider: "http", url, label_map: { true: "yes", false: "no" } };
  for (const body of [undefined, { text: "{{input}}", labels: "{{labels}}" }]) {
    const { path } = project("", JSON.stringify({ ...backend, body }));
    expect((await json(["test", path, "--no-healthcheck"])).metrics.classification.accuracy).toBe(1);
  }
  expect(requests[0].body.decision.labels).toEqual(["true", "false"]);
  expect(requests[1].body.labels).toEqual(["yes", "no"]);
});

test.each([
  "properties: {paraphrase: {max_flip_rate: 0, source: {}}}",
  "properties: {typo: {max_flip_rate: 0, enabled: on}}\nfuzz: {minimize: no}",
  "production: {segment_requirements: {min_accuracy: 0.9}}",
])("%s is valid", async (sections) => {
  expect(await cli(["validate", project(sections).path])).toMatchObject({ code: 0, stderr: "" });
});

test("a property with an empty body does not run, and a note says so", async () => {
  const run = await cli(["validate", project("properties:\n  typo:\n").path]);
  expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining("properties.typo has nothing after it") });
});

test("a route with confidence_gte: 0 is exported as the catch-all that it is", async () => {
  const { at, path } = project("policy: {routes: [{when: {confidence_gte: 0}, action: accept}, {action: abstain}]}");
  expect((await cli(["export", path, "-o", at("p.json")])).code).toBe(0);
  expect(JSON.parse(readFileSync(at("p.json"), "utf8")).policy.routes).toEqual([{ action: "accept" }]);
});

test("a segment gate with no segments fails when it is checked", async () => {
  const { at, path } = project("production: {segment_requirements: {min_accuracy: 0.9}}");
  const { checks } = await json(["check", path, "-d", at("log.jsonl")]);
  expect(checks).toMatchObject([{ status: "fail", message: expect.stringContaining("no segment key is set") }]);
});

test("a timestamp without separators is read to the minute", async () => {
  const { at, path } = project("production: {requirements: {min_accuracy: 0.9}}");
  const since = async (time) => (await cli(["check", path, "-d", at("log.jsonl"), "--since", time])).code;
  expect([await since("2026-03-02T09:30Z"), await since("2026-03-02T09:31Z")]).toEqual([0, 2]);
});

test("flags for the properties do nothing in a golden run, and a note says so", async () => {
  const { code, stderr } = await cli(["test", project().path, "--seed", "3", "-p", "typo", "--no-minimize"]);
  expect(code).toBe(0);
  expect(stderr.match(/does nothing here/g)).toHaveLength(3);
});

test("a report may replace itself or its baseline, and never the records", async () => {
  const { at, path } = project("production: {requirements: {min_accuracy: 0.9}}");
  const check = (...flags) => cli(["check", path, "-d", at("log.jsonl"), ...flags]);
  await check("-o", at("r.json"));
  expect((await cli(["report", at("r.json"), "-o", at("r.json")])).code).toBe(0);
  expect((await check("--baseline", at("r.json"), "-o", at("r.json"))).code).toBe(0);
  writeFileSync(at("old.json"), jsonLines([record]));
  expect((await check("--baseline", at("old.json"), "-o", at("old.json"))).code).toBe(2);
  expect(readFileSync(at("old.json"), "utf8")).toBe(jsonLines([record]));
});

describe("its stored documents", () => {
  async function stored(fields = {}) {
    const { at, path } = project("production: {requirements: {max_accuracy_drop: 0}}");
    const { contract, dataset, backend, results } = await json(["test", path, "-o", at("new.json")]);
    const report = {
      report_version: "0.1",
      decguard_version: "0.1.1",
      created_at: "2026-03-01T12:00:00+00:00",
      status: "pass",
      contract,
      backend,
      dataset,
      evaluation: { confidence_threshold: null, calibration_bins: 10 },
      requirements: { min_accuracy: 0.9, max_ece: null },
      properties: null,
      results: results.map((row) => ({ ...row, error: null })),
      ...fields,
    };
    writeFileSync(at("old.json"), JSON.stringify(report, null, 2));
    return { at, path, old: at("old.json") };
  }

  test("a test report opens in report and diff, and as a baseline", async () => {
    const { at, path, old } = await stored();
    expect(await json(["report", old])).toMatchObject({ status: "pass", metrics: { classification: { accuracy: 1 } } });
    expect((await json(["diff", old, at("new.json")])).counts).toMatchObject({ matched: 1, flipped: 0 });
    expect((await cli(["check", path, "-d", at("log.jsonl"), "--baseline", old])).code).toBe(0);
  });

  test("a failure that its golden results do not explain is kept, also once it is stored again", async () => {
    const { at, old } = await stored({ status: "fail", properties: { pairs: [] } });
    expect((await cli(["report", old, "-o", at("again.json")])).code).toBe(1);
    expect((await cli(["report", at("again.json")])).code).toBe(1);
  });

  test("a failure that may be a property's outlasts a contract without the golden gate that also broke", async () => {
    const { path, old } = await stored({ status: "fail", requirements: { max_ece: 0 }, properties: { pairs: [] } });
    const { checks } = await json(["report", old, "-c", path]);
    expect(checks).toContainEqual(expect.objectContaining({ gate: "python_verdict", status: "fail" }));
  });

  test("one that lacks some of its results is refused", async () => {
    const { old } = await stored({ dataset: { hash: "sha256:0", n_cases: 3 } });
    expect(await cli(["report", old])).toMatchObject({ code: 2, stderr: expect.stringContaining("1 of its 3 cases") });
  });

  test("one that is written over is kept beside it", async () => {
    for (const command of ["report", "check"]) {
      const { at, path, old } = await stored();
      const before = readFileSync(old, "utf8");
      const inputs = command === "report" ? [old] : [path, "-d", at("log.jsonl"), "--baseline", old];
      expect((await cli([command, ...inputs, "-o", old])).code).toBe(0);
      expect(readFileSync(`${old}.old`, "utf8")).toBe(before);
    }
  });

  test("any other says whose it is", async () => {
    const { old } = await stored({ report_version: undefined, diff_version: "0.1" });
    const { code, stderr } = await cli(["report", old]);
    expect(code).toBe(2);
    expect(stderr).toContain("Python DecGuard");
    expect(stderr).not.toContain("upgrade");
  });
});
