import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import {
  assertPassed,
  BaseCheck,
  CallableBackend,
  countCalls,
  loadReport,
  NotSavedError,
  runTest,
} from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkOf, contract, keywords, leaning, TICKETS } from "../../../test/support/models.js";

const PROPERTIES = { letter_case: { styles: ["upper"], max_flip_rate: 0 }, whitespace: { max_flip_rate: 0 } };

/** The keyword model, with the requests that it was sent and the times that it was closed. */
function spy(answer = keywords) {
  const backend = { calls: [], closed: 0, close: () => void backend.closed++ };
  backend.predict = (request) => ({ probabilities: answer(request, backend.calls.push(request)) });
  return backend;
}

const run = (sections = {}, options = {}) =>
  runTest(contract(sections), { dataset: TICKETS, backend: spy(), ...options });

test("reads a contract and its dataset, and writes each output in the format that its name asks for", async () => {
  const at = folder({
    "model/decguard.yaml": contract({ backend: { provider: "mock", model_version: "7" }, dataset: "cases.jsonl" }),
    "model/cases.jsonl": jsonLines(TICKETS),
  });
  const output = ["r.md", "r.XML", "r.html", "r.json"].map((name) => at(`out/new/${name}`));
  const report = await runTest(at("model/decguard.yaml"), { output });
  expect(report).toMatchObject({
    report_version: "1",
    mode: "test",
    contract: { name: "team", path: at("model/decguard.yaml"), hash: expect.stringMatching(/^sha256:/) },
    dataset: { path: at("model/cases.jsonl"), n_cases: 24, n_labeled: 24, sample: null },
    backend: { name: "default", provider: "mock", model_version: "7" },
  });
  expect(report.results.map(({ case_id }) => case_id)).toEqual(TICKETS.map(({ id }) => id));
  expect(output.map((path) => readFileSync(path, "utf8").slice(0, 2))).toEqual(["##", "<?", "<!", "{\n"]);
  expect(readdirSync(at("out/new"))).toHaveLength(4);
});

test("chooses a declared backend by name", async () => {
  const backends = { large: { provider: "mock", default: leaning("shipping") } };
  expect((await run({ backends }, { backend: "large" })).results[0].result).toMatchObject({
    backend: "large",
    selected: "shipping",
  });
  await expect(run({ backends }, { backend: "larg" })).rejects.toThrow("did you mean large?");
  await expect(run({}, { backend: undefined })).rejects.toThrow("declares no backend");
});

describe("what is wrong with a run is found before any model call, and the backend is closed", () => {
  test.each([
    [{ requirements: { min_acuracy: 1 } }, {}, "did you mean min_accuracy"],
    [{}, { dataset: [] }, "empty"],
    [{}, { mode: "everything" }, "mode must be"],
    [{}, { mode: "fuzz" }, "enables no property"],
    [{ properties: PROPERTIES }, { mode: "all", properties: ["whitespce"] }, "did you mean whitespace"],
    [{ properties: PROPERTIES }, { saveFailures: "hard.jsonl" }, 'set `mode` to "all"'],
    [{}, { datset: "other.csv" }, "unknown option datset; did you mean dataset?"],
    [{ properties: PROPERTIES }, { mode: "all", saveFailures: "hard.csv" }, "JSON Lines"],
    [{}, { maxConcurrency: 0 }, "`maxConcurrency`"],
    [{}, { sample: 1.5 }, "`sample`"],
    [{}, { shard: { index: 3, count: 2 } }, "from 1 to 2"],
    [{}, { resume: true }, "`resume` needs"],
    [{}, { maxCalls: 23 }, "needs 24 model calls"],
    [{ properties: PROPERTIES }, { mode: "all", maxCalls: 50 }, "`maxCalls` is 50"],
    [{ audit: { protected: ["sex"] } }, {}, "sex"],
    [
      { evaluation: { segment_by: ["tags"] } },
      { dataset: [{ input: "a", metadata: { tags: [] } }] },
      "cannot segment by",
    ],
    [
      { evaluation: { segment_by: ["n"] } },
      { dataset: Array.from({ length: 10_001 }, (_, n) => ({ input: "a", metadata: { n } })) },
      "10,000 values",
    ],
  ])("%#", async (sections, options, message) => {
    const backend = spy();
    await expect(run(sections, { ...options, backend })).rejects.toThrow(message);
    expect(backend).toMatchObject({ calls: [], closed: 1 });
  });

  test("an output that cannot be written, or is an input", async () => {
    const at = folder({ "cases.jsonl": jsonLines(TICKETS), "decguard.yaml": contract(), "folder/x": "" });
    symlinkSync(at("cases.jsonl"), at("link.json"));
    for (const [output, message] of [
      [at("cases.jsonl/report.json"), "part of the path is a file"],
      [at("folder"), "it is a folder"],
      ...(process.platform === "linux" ? [["/proc/none/report.json", "cannot write"]] : []),
      [at("decguard.yaml"), "it is the input"],
      [at("link.json"), "it is the input"],
      [[at("a.md"), at("a.md")], "named twice"],
    ]) {
      const backend = spy();
      await expect(runTest(at("decguard.yaml"), { dataset: at("cases.jsonl"), backend, output })).rejects.toThrow(
        message,
      );
      expect(backend.calls).toEqual([]);
    }
    expect(readFileSync(at("cases.jsonl"), "utf8")).toBe(jsonLines(TICKETS));
  });

  test("an unhealthy backend, unless the check is skipped", async () => {
    const sick = () => ({ ...spy(), healthcheck: () => ({ status: "unhealthy", detail: "warming up" }) });
    await expect(run({}, { backend: sick() })).rejects.toThrow("warming up");
    expect(await run({}, { backend: sick(), checkHealth: false })).toMatchObject({ status: "pass", health: null });
  });
});

test("a run in which every case fails has no verdict", async () => {
  const failing = (dataset) =>
    run({ requirements: { max_error_rate: 1 } }, { backend: spy(() => ({ billing: 1 })), dataset });
  await expect(failing(TICKETS.slice(0, 10))).rejects.toThrow(/every case failed.*invalid_response/);
  await expect(failing(TICKETS)).rejects.toThrow(/first 20 calls all failed.*invalid_response/);
});

test("a report that cannot be saved is handed over with the error, and the journal stays", async () => {
  const at = folder();
  const backend = spy((request) => {
    mkdirSync(at("report.json"), { recursive: true });
    return keywords(request);
  });
  const error = await run({}, { backend, output: at("report.json") }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(NotSavedError);
  expect(error.document.metrics.classification.accuracy).toBe(1);
  expect(readdirSync(at()).sort()).toEqual(["report.json", "report.json.journal"]);
});

test("an interrupted run writes no report, and resumes where it stopped", async () => {
  const output = folder()("report.json");
  const stop = new AbortController();
  const notices = [];
  const onProgress = ({ done }) => done === 10 && stop.abort();
  const options = { output, maxConcurrency: 1, onNotice: (notice) => notices.push(notice) };
  await expect(run({}, { ...options, signal: stop.signal, onProgress })).rejects.toMatchObject({ kind: "interrupted" });
  expect(existsSync(output)).toBe(false);
  expect(notices).toEqual([expect.stringContaining("`resume`")]);

  const resumed = { ...options, resume: true, dataset: TICKETS, maxCalls: 14 };
  expect(await countCalls(contract(), { ...resumed, backend: spy() })).toMatchObject({ cases: 14, most: 14 });
  const backend = spy();
  expect((await run({}, { ...resumed, backend })).metrics.counts.decided).toBe(24);
  expect(backend.calls.map(({ caseId }) => caseId)).toEqual(TICKETS.slice(10).map(({ id }) => id));
  expect(existsSync(`${output}.journal`)).toBe(false);
});

test("a sample keeps the mix of labels, and the report says that it is one", async () => {
  const { dataset, metrics } = await run({}, { sample: 6, seed: 3 });
  expect(dataset).toMatchObject({ n_cases: 6, sample: { of: 24, seed: 3 } });
  expect(Object.values(metrics.classification.per_label).map(({ support }) => support)).toEqual([2, 2, 2]);
});

describe("properties", () => {
  test("mode fuzz applies no golden gate, and mode all applies both", async () => {
    const sections = { requirements: { max_ece: 0 }, properties: { whitespace: PROPERTIES.whitespace } };
    const gates = async (mode) => (await run(sections, { mode })).checks.map(({ gate, status }) => `${gate} ${status}`);
    expect(await gates("fuzz")).toEqual(["whitespace.max_flip_rate pass", "whitespace.max_error_rate pass"]);
    expect(await gates("test")).toEqual(["max_ece fail", "max_error_rate pass"]);
    expect(await gates("all")).toHaveLength(4);
  });

  test("a closure's failures are shrunk, and saved as golden cases that it gets wrong", async () => {
    const saveFailures = folder()("hard.jsonl");
    const phases = new Set();
    const options = {
      mode: "all",
      properties: ["letter_case"],
      saveFailures,
      onProgress: ({ phase }) => phases.add(phase),
    };
    const report = await run({ properties: PROPERTIES }, { ...options, backend: new CallableBackend(keywords) });
    expect(report).toMatchObject({ status: "fail", exit_code: 1 });
    expect(checkOf(report, "letter_case.max_flip_rate")).toMatchObject({ value: 16 / 24, uncertain: false });
    expect(report.properties.pairs.find(({ reduced }) => reduced).reduced.input).toMatch(/^(CHARGE|PARCEL)$/);
    expect([...phases]).toEqual(["cases", "pairs", "repeats", "shrinking"]);
    const { metrics } = await run(
      { dataset: { columns: { input: "text", expected: "team" } } },
      { dataset: saveFailures },
    );
    expect([metrics.counts.labeled, metrics.classification.accuracy]).toEqual([16, 0]);
  });

  test("the dry run's count holds, and so does maxCalls", async () => {
    const options = { mode: "all", dataset: TICKETS };
    const unasked = spy();
    const count = await countCalls(contract({ properties: PROPERTIES }), { ...options, backend: unasked });
    expect(unasked.calls).toEqual([]);
    expect(count).toMatchObject({ cases: 24, pairs: 72, repeats: 5, shrinking: 1000, most: 1101 });
    const capped = spy();
    await run({ properties: PROPERTIES }, { ...options, backend: capped, maxCalls: 110 });
    expect(capped.calls.length).toBeGreaterThan(96);
    expect(capped.calls.length).toBeLessThanOrEqual(110);
  });

  test("the cost of every call is in the report, shrinking included", async () => {
    let calls = 0;
    const backend = new CallableBackend((request) => {
      calls++;
      return { probabilities: keywords(request), metadata: { usage: { input_tokens: 10 } } };
    });
    const { usage } = await run({ properties: PROPERTIES }, { mode: "all", backend });
    expect(usage.input_tokens).toBe(10 * calls);
  });

  test("a property that changed no case fails, even as a warning", async () => {
    const report = await run({ properties: { key_order: { level: "warning", max_flip_rate: 0 } } }, { mode: "fuzz" });
    expect(checkOf(report, "key_order.max_error_rate")).toMatchObject({
      status: "fail",
      message: expect.stringContaining("no case could be changed"),
    });
  });

  test("one that the backend cannot see is skipped, and a run of only those does not pass", async () => {
    const blind = () => ({ ...spy(), capabilities: { seesLabels: false } });
    const option_order = { max_flip_rate: 0 };
    const mixed = await run(
      { properties: { option_order, whitespace: PROPERTIES.whitespace } },
      { mode: "fuzz", backend: blind() },
    );
    expect([mixed.status, checkOf(mixed, "option_order").status]).toEqual(["pass", "skipped"]);
    await expect(run({ properties: { option_order } }, { mode: "fuzz", backend: blind() })).rejects.toThrow(
      "option_order is not applicable",
    );
    const recorded = {
      provider: "recorded",
      path: folder({ "p.jsonl": jsonLines([{ id: "t0", probabilities: leaning("billing") }]) })("p.jsonl"),
    };
    await expect(
      run({ properties: PROPERTIES, backend: recorded }, { mode: "all", backend: "default" }),
    ).rejects.toThrow("cannot run");
  });

  test("flaky pairs do not soften a real violation to a warning", async () => {
    const backend = spy(({ caseId, input }, call) =>
      leaning(
        caseId.startsWith("t0~") && input !== TICKETS[0].input ? "shipping" : "billing",
        0.8 + ((call * 7919) % 101) / 2000,
      ),
    );
    const sections = { properties: { whitespace: { max_tv_distance: 0.02 } }, fuzz: { confirm_repeats: 5 } };
    const report = await run(sections, { mode: "fuzz", minimize: false, backend });
    expect(checkOf(report, "whitespace.max_violation_rate")).toMatchObject({
      status: "fail",
      message: expect.stringContaining("noisy"),
    });
  });

  test("a noisy model is reported as such, and with repeats it only warns", async () => {
    const noisy = () => spy((_, call) => leaning("billing", 0.8 + ((call * 7919) % 101) / 2000));
    const properties = { whitespace: { max_tv_distance: 0.02 } };
    const blamed = await run({ properties }, { mode: "fuzz", minimize: false, backend: noisy() });
    expect(() => assertPassed(blamed)).toThrow(/not deterministic.*confirm_repeats/);
    const excused = await run({ properties, fuzz: { confirm_repeats: 5 } }, { mode: "fuzz", backend: noisy() });
    expect(checkOf(excused, "whitespace.max_violation_rate")).toMatchObject({
      status: "warn",
      value: 0,
      message: expect.stringContaining("noisy"),
    });
  });
});

describe("checks", () => {
  class Named extends BaseCheck {
    name = "named";
    category = "validation";
    constructor(answer, blocking = true) {
      super();
      Object.assign(this, { answer, blocking });
    }
    async run(context) {
      return [this.result(await this.answer(context), "as asked")];
    }
  }

  test.each([
    ["OK", true, "pass", 0],
    ["UNCERTAIN", true, "warn", 0],
    ["MY_RISK", false, "warn", 0],
    ["MY_RISK", true, "fail", 1],
    ["NOT_APPLICABLE", true, "fail", 2],
  ])("given in code run alone: %s, blocking %s", async (flag, blocking, status, exit_code) => {
    const report = await run({}, { checks: [new Named(() => flag, blocking)] });
    expect(report).toMatchObject({ status, exit_code, findings: [{ check: "named", flag }] });
    expect(await loadReport(report)).toMatchObject({ status, exit_code });
  });

  test("can ask the model, within the budget", async () => {
    const ask = () =>
      new Named(async ({ decide }) => ((await decide("a parcel")).selected === "shipping" ? "OK" : "WRONG"));
    expect((await run({}, { checks: [ask()] })).status).toBe("pass");
    expect((await run({}, { checks: [ask()], maxCalls: 24 })).exit_code).toBe(2);
  });

  test("a broken one fails the run with exit code 2, and the rest of the suite still runs", async () => {
    const broken = new Named(() => Promise.reject(new Error("oops")), false);
    const report = await run({ audit: { include_plugins: false } }, { checks: [broken] });
    expect(report).toMatchObject({ status: "fail", exit_code: 2 });
    expect(checkOf(report, "pii_leakage").status).toBe("pass");
  });

  test("a stored check error fails even if it says that it does not block", async () => {
    const report = await run({}, { checks: [new Named(() => Promise.reject(new Error("oops")))] });
    const findings = report.findings.map((finding) => ({ ...finding, blocking: false }));
    expect((await loadReport({ ...report, findings })).checks).toContainEqual(
      expect.objectContaining({ gate: "named", status: "fail" }),
    );
  });

  test("a required one that is skipped fails", async () => {
    const report = await run({ audit: { include_plugins: false, require: ["model_card"] } });
    expect(checkOf(report, "model_card")).toMatchObject({
      status: "fail",
      message: expect.stringContaining("required"),
    });
    expect(report.exit_code).toBe(1);
  });
});

test("assertPassed throws the text view for a failure, a part and, if asked, a warning", async () => {
  const warned = await run({ warnings: { max_ece: 0 } });
  expect(assertPassed(warned)).toBeUndefined();
  expect(() => assertPassed(warned, { failOnWarn: true })).toThrow(/^WARN {2}team/);
  const [failed, part] = [
    await run({ requirements: { max_ece: 0 } }),
    await run({}, { shard: { index: 1, count: 2 } }),
  ];
  expect(() => assertPassed(failed)).toThrow("ece 0.100 is above 0");
  expect(() => assertPassed(part)).toThrow("no verdict");
});
