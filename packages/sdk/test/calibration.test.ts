import { readFileSync } from "node:fs";
import { BaseCheck } from "@decguard/audit";
import { createPolicy } from "@decguard/policy";
import {
  CallableBackend,
  DecGuard,
  exportPolicy,
  loadReport,
  runCheck,
  runDecision,
  runDiff,
  runMerge,
  runReplay,
  runTest,
  runThreshold,
  validateContract,
} from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkOf, contract, view } from "../../../test/support/models.js";

/** It halves the log-odds and adds ln 2: odds of 9 become 6, and odds of 0.5625 become 1.5. */
const MEND = { temperature: 2, bias: Math.log(2) };
const mended = (p) => 1 / (1 + 1 / (2 * Math.sqrt(p / (1 - p))));
const answer = (yes) => ({ yes, no: 1 - yes });

const dataset = Array.from({ length: 60 }, (_, n) => ({
  id: `c${n}`,
  input: `the score is ${[0.99, 0.9, 0.36, 0.1, 0.01][n % 5]} today`,
  expected: n % 5 < 3 || n === 3 ? "yes" : "no",
  metadata: { sex: n % 2 ? "f" : "m" },
}));

/** The number in the input, and less when the input is in capitals. */
const scoreOf = (input) => Number(/\d\.\d+/.exec(input)?.[0] ?? 0.5) * (/[A-Z]/.test(input) ? 0.7 : 1);
const model = () => new CallableBackend(({ input }) => answer(scoreOf(input)));
const routes = [{ when: { confidence_gte: 0.88 }, action: "accept" }, { action: "human_review" }];
const fraud = (sections = {}) => ({
  schema_version: "0.1",
  decision: { name: "fraud", type: "noul" },
  policy: { routes },
  ...sections,
});
const calibrated = (sections = {}) => fraud({ calibration: { default: MEND }, ...sections });
const run = (source, options = {}) => runTest(source, { dataset, backend: model(), ...options });

const withoutTimes = (value) => JSON.parse(JSON.stringify(value, (key, v) => (/latency/.test(key) ? undefined : v)));
const judged = ({ results, metrics, checks, findings, properties }) =>
  withoutTimes({ results, metrics, checks, findings, summaries: properties?.summaries });

describe("a run under a calibration", () => {
  const sections = {
    properties: { letter_case: { styles: ["upper"], max_tv_distance: 0.1 } },
    audit: { protected: ["sex"], min_group_size: 2, include_plugins: false, only: ["calibration"] },
  };

  test("keeps the raw probabilities, and selects by the calibrated ones", async () => {
    const at = folder();
    const report = await run(calibrated(), { output: at("report.json") });
    expect(report.results[2].result).toMatchObject({
      probabilities: answer(0.36),
      calibrated_probabilities: { yes: expect.closeTo(0.6, 12), no: expect.closeTo(0.4, 12) },
      selected: "yes",
      confidence: expect.closeTo(0.6, 12),
    });
    expect(await loadReport(at("report.json"))).toEqual(report);
    expect(await view(report)).toContain("calibrated: temperature 2, bias 0.693");
  });

  test("is judged as a model that gave those probabilities itself", async () => {
    const itself = new CallableBackend(({ input }) => answer(mended(scoreOf(input))));
    const figures = (report) => {
      const { results: _, ...rest } = judged(report);
      return JSON.parse(JSON.stringify(rest, (_key, v) => (typeof v === "number" ? Number(v.toFixed(9)) : v)));
    };
    const report = await run(calibrated(sections), { mode: "all" });
    const twin = await run(fraud(sections), { mode: "all", backend: itself });
    expect(figures(report)).toEqual(figures(twin));
    expect(figures(report)).not.toEqual(figures(await run(fraud(sections), { mode: "all" })));
    const reduced = ({ properties }) => properties.pairs.map((pair) => pair.reduced?.input);
    expect(reduced(report)).toEqual(reduced(twin));

    for (const goal of [{ maxError: 0.2 }, { minRecall: 0.8 }]) {
      const found = await runThreshold(report, goal);
      expect(found.threshold).toBeGreaterThan(0);
      expect(found.threshold).toBeCloseTo((await runThreshold(twin, goal)).threshold, 9);
    }
    expect((await runDiff(twin, report)).shift.max_tv_distance).toBeLessThan(1e-12);
    const replay = await runReplay(report, { contract: calibrated(sections), backend: model() });
    expect(replay.contract.calibration).toEqual(MEND);
    expect(replay.status).toBe("fail");
  });

  test("can be added, changed and removed offline, with the result of a fresh run", async () => {
    const other = calibrated({ ...sections, calibration: { default: { temperature: 0.5 } } });
    const all = { mode: "all" };
    let report = await run(fraud(sections), all);
    for (const next of [calibrated(sections), calibrated(sections), other, fraud(sections)]) {
      report = await loadReport(report, { contract: next });
      expect(judged(report)).toEqual(judged(await run(next, all)));
    }
    expect(report.results[0].result).not.toHaveProperty("calibrated_probabilities");
  });

  test("is cut by decision.threshold after it is calibrated", async () => {
    const cut = calibrated({ decision: { name: "fraud", type: "noul", threshold: 0.88 } });
    expect((await run(cut)).results.slice(0, 2).map(({ result }) => result.selected)).toEqual(["yes", "no"]);
  });

  test("is kept from the model and from the cache", async () => {
    const at = folder();
    const asked = [];
    const spy = () => new CallableBackend((request) => asked.push(request) && answer(scoreOf(request.input)));
    const options = { cache: at("cache"), cacheKey: "v1", spotCheck: 0 };
    await run(calibrated(), { ...options, backend: spy() });
    expect(JSON.stringify(asked)).not.toContain("temperature");
    const calls = asked.length;
    const plain = await run(fraud(), { ...options, backend: spy() });
    expect(asked).toHaveLength(calls);
    expect(judged(plain)).toEqual(judged(await run(fraud())));
  });

  test("shows a check the calibrated probabilities, in the rows and when it asks", async () => {
    const seen = [];
    class Spy extends BaseCheck {
      name = "spy";
      category = "performance";
      async run({ probabilities, decide }) {
        seen.push(probabilities[1].yes, (await decide("0.9")).probabilities.yes);
        return [];
      }
    }
    await run(calibrated(), { checks: [new Spy()] });
    expect(seen).toEqual([expect.closeTo(6 / 7, 12), expect.closeTo(6 / 7, 12)]);
  });

  test("merges from shards that were under other calibrations", async () => {
    const shards = [
      await run(fraud(), { shard: { index: 1, count: 2 } }),
      await run(calibrated(), { shard: { index: 2, count: 2 } }),
    ];
    expect(judged(await runMerge(shards, { contract: calibrated() }))).toEqual(judged(await run(calibrated())));
  });

  test.each([
    ["is not what contract.calibration makes", (report) => (report.contract.calibration.temperature = 3)],
    ["must not be there", (report) => delete report.contract.calibration],
    ["is missing", (report) => delete report.results[0].result.calibrated_probabilities],
  ])("an edited report is refused: %s", async (message, edit) => {
    const report = structuredClone(await run(calibrated()));
    edit(report);
    await expect(loadReport(report)).rejects.toThrow(message);
  });

  test("a diff names it, and warns of a candidate that lacks the contract's", async () => {
    const plain = await run(fraud());
    const diff = await runDiff(plain, await run(calibrated()), { contract: calibrated() });
    expect(diff.differences).toEqual([
      { what: "calibration", baseline: "(none)", candidate: `temperature 2, bias ${Math.log(2)}` },
    ]);
    expect(diff.counts.newly_correct).toBe(12);
    expect(checkOf(diff, "calibration")).toBeUndefined();
    expect(checkOf(await runDiff(plain, plain, { contract: calibrated() }), "calibration").status).toBe("warn");
  });
});

test("a log is calibrated once, and a test report as its baseline is calibrated as the log was", async () => {
  const policy = createPolicy((await exportPolicy(calibrated())).spec);
  const records = dataset.map(({ input, expected }) => policy.record(answer(scoreOf(input)), { outcome: expected }));
  expect(records[1]).toMatchObject({ probabilities: { yes: expect.closeTo(6 / 7, 12) }, action: "human_review" });

  const at = folder({ "log.jsonl": jsonLines(records) });
  const baseline = await run(fraud());
  const report = await runCheck(calibrated(), { dataset: at("log.jsonl"), baseline });
  const { metrics } = await run(calibrated());
  expect(report.metrics.calibration.nll).toBe(metrics.calibration.nll);
  expect(report.drift).toMatchObject({ confidence_tv_distance: 0, accuracy_drop: 0 });
  const part = await runCheck(calibrated(), { dataset: at("log.jsonl"), partial: true });
  expect((await runMerge([part], { baseline })).drift).toEqual(report.drift);
});

describe("with several backends", () => {
  const mock = { provider: "mock", rules: [{ contains: "x", probabilities: answer(0.9) }] };
  const toLarge = { action: "fallback", backend: "large" };
  const cascade = (sections = {}) =>
    fraud({
      backend: mock,
      backends: { large: mock, plain: mock },
      calibration: { default: MEND, large: { temperature: 0.5 } },
      policy: { routes: [routes[0], toLarge], after_fallback: routes },
      ...sections,
    });

  test.each([
    ["default", 6 / 7, "fallback"],
    ["large", 81 / 82, "accept"],
    ["plain", 0.9, "accept"],
  ])("DecGuard, run and test use the calibration of %s", async (backend, confidence, action) => {
    const expected = { action, result: { probabilities: answer(0.9), confidence: expect.closeTo(confidence, 12) } };
    const guard = await DecGuard.fromContract(cascade(), { backend });
    expect(await guard.decide("x")).toMatchObject(expected);
    await guard.close();
    expect(await loadReport(await runDecision(cascade(), "x", { backend }))).toMatchObject(expected);
    const options = { backend, dataset: [{ input: "x" }] };
    const offline = await loadReport(await runTest(cascade({ calibration: undefined }), options), {
      contract: cascade(),
    });
    for (const { results } of [await runTest(cascade(), options), offline]) {
      expect(results[0].result).toMatchObject(expected.result);
    }
  });

  test("the fallback's answer takes after_fallback, and is not sent to the fallback again", async () => {
    const unsure = cascade({ calibration: { large: { temperature: 2 } } });
    expect((await runDecision(unsure, "x", { backend: "large" })).action).toBe("human_review");
  });

  test("a test of the fallback holds the answers that after_fallback accepts, in a run and offline", async () => {
    const lenient = cascade({
      calibration: undefined,
      policy: {
        routes: [{ when: { confidence_gte: 0.99 }, action: "accept" }, toLarge],
        after_fallback: [{ action: "accept" }],
      },
    });
    const options = { backend: "large", dataset: [{ input: "x" }] };
    const offline = await loadReport(await runTest(cascade({ calibration: undefined }), options), {
      contract: lenient,
    });
    for (const report of [await runTest(lenient, options), offline]) {
      expect(report.policy).toEqual({ routes: [{ action: "accept" }] });
      expect(report.metrics.routes).toMatchObject([{ action: "accept", count: 1 }]);
    }
  });

  test("default serves a module, in a run and offline", async () => {
    const at = folder({ "model.mjs": "export default () => ({ yes: 0.9, no: 0.1 });" });
    const options = { module: at("model.mjs"), dataset: [{ input: "x" }] };
    const offline = await loadReport(await runTest(fraud(), options), { contract: cascade() });
    for (const { results } of [await runTest(cascade(), options), offline]) {
      expect(results[0].result.confidence).toBeCloseTo(6 / 7, 12);
    }
  });

  test("an export has each stage's own calibration", async () => {
    const { spec } = await exportPolicy(cascade());
    expect(spec.policy_version).toBe("2");
    const policy = createPolicy(spec);
    expect(policy.route(answer(0.9)).confidence).toBeCloseTo(6 / 7, 12);
    expect(policy.afterFallback.record(answer(0.9))).toMatchObject({
      confidence: expect.closeTo(81 / 82, 12),
      action: "accept",
      fallback: true,
    });
  });

  test("an export finds the backend that is asked first, or is told, and never guesses", async () => {
    const named = (backends) => cascade({ backend: undefined, backends, calibration: { small: MEND } });
    const confidence = async (source, options) =>
      createPolicy((await exportPolicy(source, options)).spec).route(answer(0.9)).confidence;
    expect(await confidence(named({ small: mock, large: mock }))).toBeCloseTo(6 / 7, 12);
    const three = named({ small: mock, other: mock, large: mock });
    await expect(exportPolicy(three)).rejects.toThrow("name the backend that the application asks first");
    expect(await confidence(three, { backend: "small" })).toBeCloseTo(6 / 7, 12);
    expect(await confidence(three, { backend: "other" })).toBe(0.9);
    await expect(exportPolicy(three, { backend: "smal" })).rejects.toThrow('no backend "smal"');
    const notices = [];
    expect(await confidence({ ...three, backend: mock }, { onNotice: (text) => notices.push(text) })).toBe(0.9);
    expect(notices).toEqual([expect.stringContaining("without the calibration of small")]);
  });

  test("after_fallback cannot serve two fallbacks that are calibrated differently", async () => {
    const toPlain = { when: { confidence_gte: 0.7 }, action: "fallback", backend: "plain" };
    const two = cascade({ policy: { routes: [toPlain, toLarge], after_fallback: routes } });
    await expect(validateContract(two)).rejects.toThrow("cannot tell whose calibration");
    expect(() => createPolicy(two)).toThrow("after_fallback needs one backend");
  });
});

describe("a calibration is refused", () => {
  test.each([
    [fraud({ calibration: { lrage: MEND }, backends: { large: { provider: "mock" } } }), '"lrage" is no backend'],
    [contract({ calibration: { default: MEND } }), "calibration.default.bias: is for noul decisions only"],
    [fraud({ calibration: { default: { temperature: 0 } } }), "calibration.default.temperature"],
    [calibrated({ backend: { provider: "mock", answers: "label" } }), "calibration.default: needs a probability"],
  ])("in a contract: %#", async (source, message) => {
    await expect(validateContract(source)).rejects.toThrow(message);
  });

  test.each([{ temperature: 0 }, { temperature: -1 }, {}, { temperature: 1, bias: "x" }])("at run time: %j", (bad) => {
    expect(() => createPolicy(fraud({ calibration: { default: bad } }))).toThrow("temperature must be above 0");
  });

  test("for a model in code that gives no distribution, and fails its stored run", async () => {
    const labelOnly = () => new CallableBackend(() => ({ selected: "yes" }), { answers: "label" });
    const source = calibrated({ policy: undefined });
    await expect(run(source, { backend: labelOnly() })).rejects.toThrow("calibration: needs a probability");
    const stored = await run(fraud({ policy: undefined }), { backend: labelOnly() });
    expect(checkOf(await loadReport(stored, { contract: source }), "calibration").status).toBe("fail");
  });
});

test("export --with-question adds the wording, whatever a label is called, and nothing else", async () => {
  const descriptions = JSON.parse('{"__proto__": "Odd // one", "b": "Other"}');
  const decision = { name: "d", type: "choice", options: ["__proto__", "b"], description: "Which?", descriptions };
  const { spec: plain } = await exportPolicy(fraud({ decision }));
  expect(plain.decision).toEqual({ name: "d", type: "choice", options: decision.options });

  const output = folder()("policy.ts");
  const { spec } = await exportPolicy(fraud({ decision }), { withQuestion: true, output });
  expect(spec).toEqual({ ...plain, decision });
  const code = readFileSync(output, "utf8").replace(" as const", "");
  const written = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  expect(JSON.stringify(written.default)).toBe(JSON.stringify(spec));
  const reworded = fraud({ decision: { ...decision, description: "Which one?" } });
  expect((await exportPolicy(reworded, { withQuestion: true, output, check: true })).stale).toBe(true);
});
