import { readFileSync, writeFileSync } from "node:fs";
import {
  CallableBackend,
  countCalls,
  DecGuard,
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
import { describe, expect, test, vi } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkOf, contract, keywords, leaning, TEAMS, TICKETS, view } from "../../../test/support/models.js";

const FORMS = ["label", "confidence"];

/** One model in any form. It reads lower case only, is wrong on every fourth ticket, and fails on none. */
function model(answers, onCall = () => {}) {
  function decide(request) {
    onCall();
    const n = Number.parseInt(request.caseId.slice(1), 10);
    const { labels } = request.decision;
    const top = keywords(n % 4 === 0 ? { ...request, input: "" } : request);
    const selected = labels.find((label) => top[label] > 0.5);
    const confidence = 0.6 + n / 100;
    const metadata = { usage: { cost: 0.5 } };
    if (answers === "distribution") return { probabilities: leaning(selected, confidence, labels), metadata };
    return { selected, confidence, metadata };
  }
  return new CallableBackend(decide, { answers });
}

const run = (answers, sections = {}, options = {}) =>
  runTest(contract(sections), { dataset: TICKETS, backend: model(answers), ...options });
/** Each shard probes and shrinks its own failures, so shards pay for more calls than one run does. */
const withoutCosts = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, member) => (/^(latency|created_at|usage|extra_usage)/.test(key) ? undefined : member)),
  );
const routes = (when) => ({ policy: { routes: [{ when, action: "accept" }, { action: "human_review" }] } });
const FLIPS = { properties: { letter_case: { styles: ["upper"], max_flip_rate: 0 } } };

/** The document opens again from its JSON, and no view shows a hole where a figure would be. */
async function expectSound(document) {
  const path = folder({ "stored.json": await view(document, "json") })("stored.json");
  expect(await loadReport(path)).toEqual(document);
  for (const format of ["text", "markdown", "junit", "html"]) {
    const shown = (await view(document, format)).replace(/<(script|style)[^>]*>.*?<\/\1>/gs, "");
    expect(shown).not.toMatch(/undefined|NaN|\bnull\b|no answer/);
  }
}

describe.each(FORMS)("a run with answers: %s", (answers) => {
  test("has every figure of the full model that its answers allow, and no other", async () => {
    const sections = { evaluation: { confidence_threshold: 0.7 }, ...routes({ selected_in: ["billing"] }) };
    const full = await run("distribution", sections);
    const report = await run(answers, sections);
    const { metrics } = report;
    expect(metrics.counts).toMatchObject({ decided: 24, errored: 0 });
    expect(metrics.classification).toEqual({ ...full.metrics.classification, accuracy: 20 / 24, roc_auc: null });
    expect(metrics.routes).toEqual(full.metrics.routes);
    expect(metrics.calibration).toMatchObject({ brier: null, nll: null });
    expect(metrics.calibration.ece).toBe(answers === "label" ? null : full.metrics.calibration.ece);
    expect(metrics.selective.coverage).toBe(answers === "label" ? null : 14 / 24);
    expect(report.usage.cost).toBe(12);
    expect(report.failures.map(({ kind }) => kind)).toEqual(Array(4).fill("wrong"));
    expect(report.results.filter((row) => "result" in row)).toEqual([]);
    expect(await view(report)).toContain(`(answers: ${answers})`);
    await expectSound(report);
  });

  test("finds the full model's flips, repeats and shrinks them, and replays them", async () => {
    const sections = { ...FLIPS, fuzz: { confirm_repeats: 2, max_minimized: 1 } };
    const full = await run("distribution", sections, { mode: "all" });
    const report = await run(answers, sections, { mode: "all" });
    expect(report.checks).toEqual(full.checks);
    expect(report.usage.cost).toBeGreaterThan(24);
    const { summaries, pairs } = report.properties;
    expect(summaries).toMatchObject([{ evaluated: 24, flips: 12, max_tv_distance: null }]);
    expect(pairs.flatMap((pair) => pair.reduced_partial ?? [])).toMatchObject([{ input: "PARCEL", failed: true }]);
    expect(await view(report)).toContain('"parcel"  →  "PARCEL"');
    await expectSound(report);

    const replay = await runReplay(report, { contract: contract(sections), backend: model(answers) });
    expect(replay.outcomes.map(({ reproduced }) => reproduced)).toEqual(Array(12).fill(true));
    await expectSound(replay);
  });

  test("shards add up to one run", async () => {
    const sections = { ...FLIPS, fuzz: { max_minimized: 1 } };
    const shard = (index, form = answers) => run(form, sections, { mode: "all", shard: { index, count: 2 } });
    const first = await shard(1);
    const whole = await run(answers, sections, { mode: "all" });
    expect(withoutCosts(await runMerge([await shard(2), first]))).toEqual(withoutCosts(whole));
    await expect(runMerge([first, await shard(2, "distribution")])).rejects.toThrow("the backend differs");
  });

  test("is compared with a full model on what both give", async () => {
    const wrong = await runTest(contract(), { dataset: TICKETS, backend: new CallableBackend(keywords) });
    const regression = { max_accuracy_drop: 0, max_brier_increase: 1, max_mean_tv_distance: 1, max_ece_increase: 1 };
    const diff = await runDiff(wrong, await run(answers), { contract: contract({ regression }) });
    expect(diff.counts).toMatchObject({ compared: 24, flipped: 4, newly_wrong: 4, newly_errored: 0 });
    expect(diff.changes).toHaveLength(4);
    expect(checkOf(diff, "max_accuracy_drop").value).toBeCloseTo(4 / 24);
    expect(checkOf(diff, "max_ece_increase").status).toBe(answers === "label" ? "fail" : "pass");
    for (const gate of ["max_brier_increase", "max_mean_tv_distance"]) {
      expect(checkOf(diff, gate)).toMatchObject({
        status: "fail",
        message: expect.stringMatching(/the candidate gives only/),
      });
    }
    await expectSound(diff);
  });

  test("is audited like the full model", async () => {
    const audit = { protected: ["locale"], min_group_size: 5, favourable: ["billing"], include_plugins: false };
    const found = ({ findings }, name) => findings.filter(({ check }) => check === name);
    const full = await run("distribution", { audit });
    const report = await run(answers, { audit });
    expect(found(report, "disparate_impact")).toMatchObject(
      found(full, "disparate_impact").map(({ flag, detail }) => ({ flag, detail })),
    );
    expect(found(report, "performance_thresholds")[0].metadata.metrics.accuracy).toBe(20 / 24);
    expect(found(report, "calibration")[0].metadata.ece).toBe(report.metrics.calibration.ece ?? undefined);
  });

  test("is not routed at run time", async () => {
    const onCall = vi.fn();
    const source = contract(routes({ selected_in: ["billing"] }));
    const guard = await DecGuard.fromContract(source, { backend: model(answers, onCall) });
    await expect(guard.decide("text")).rejects.toThrow(`(answers: ${answers})`);
    await guard.close();
    await expect(runDecision(source, "text", { backend: model(answers, onCall) })).rejects.toThrow("answers");
    expect(onCall).not.toHaveBeenCalled();
  });
});

test("a confidence is enough for its routes, its limit and a threshold", async () => {
  const sections = routes({ confidence_gte: 0.7 });
  const full = await run("distribution", sections);
  const report = await run("confidence", sections);
  expect(report.metrics.routes).toEqual(full.metrics.routes);
  const curveOf = async (source) => (await runThreshold(source, { maxError: 0.5 })).curve;
  expect(await curveOf(report)).toEqual(await curveOf(full));
  await expect(curveOf(await run("label"))).rejects.toThrow("a threshold needs a confidence, but");

  const shy = ({ input }) => ({ selected: "billing", confidence: /[a-z]/.test(input) ? 1 : 0.5 });
  const limits = { properties: { letter_case: { styles: ["upper"], max_confidence_delta: 0.4 } } };
  const fuzzed = await run(
    "",
    { ...limits, fuzz: { confirm_repeats: 2, minimize: false } },
    { mode: "fuzz", backend: new CallableBackend(shy, { answers: "confidence" }) },
  );
  expect(fuzzed.properties.summaries).toMatchObject([{ violations: 24, flips: 0, flaky: 0 }]);
});

test("a label that only wavers is noise, and repeats excuse it", async () => {
  function wavering() {
    const asked = new Map();
    function decide({ input }) {
      asked.set(input, (asked.get(input) ?? 0) + 1);
      return TEAMS[(asked.get(input) + Number(/[a-z]/.test(input))) % 2];
    }
    return new CallableBackend(decide, { answers: "label" });
  }
  const fuzz = (settings) =>
    run("", { ...FLIPS, fuzz: { minimize: false, ...settings } }, { mode: "fuzz", backend: wavering() });
  const once = await fuzz({});
  expect(once.properties.noise_partial).toEqual({ repeated: 5, differed: 5 });
  expect(await view(once)).toContain("5 of 5 repeated requests moved; set fuzz.confirm_repeats");
  await expectSound(once);
  expect((await fuzz({ confirm_repeats: 4 })).properties.summaries).toMatchObject([{ flips: 0, flaky: 24 }]);
});

test("inversion wants the label to swap", async () => {
  const decision = { name: "late", type: "noul" };
  const properties = { inversion: { rewrites: [{ find: "is", replace: "is not" }], max_flip_rate: 0 } };
  const flips = async (decide) => {
    const options = {
      mode: "fuzz",
      minimize: false,
      dataset: [{ input: "It is late" }],
      backend: new CallableBackend(decide, { answers: "label" }),
    };
    return (await runTest(contract({ decision, properties }), options)).properties.summaries[0].flips;
  };
  expect(await flips(({ input }) => (input.includes("not") ? "no" : "yes"))).toBe(0);
  expect(await flips(() => "yes")).toBe(1);
});

describe("a contract that asks for more", () => {
  const bySegment = { evaluation: { segment_by: ["locale"] }, segment_requirements: { max_ece: 1 } };
  const distance = { properties: { letter_case: { styles: ["upper"], max_tv_distance: 1 } } };

  test.each([
    ["label", { requirements: { max_ece: 1 } }, "requirements.max_ece"],
    ["label", bySegment, "segment_requirements.max_ece"],
    ["label", routes({ confidence_gte: 0.5 }), "policy.routes[0].when.confidence_gte"],
    ["label", { properties: { typo: { max_confidence_delta: 1 } } }, "properties.typo.max_confidence_delta"],
    ["label", { audit: { require: ["calibration"] } }, "audit.checks.calibration"],
    ["confidence", { warnings: { max_brier: 2 } }, "warnings.max_brier"],
    ["confidence", routes({ margin_gte: 0.5 }), "policy.routes[0].when.margin_gte"],
    ["confidence", distance, "properties.letter_case.max_tv_distance"],
    ["confidence", { properties: { monotonic: { field: "n", label: "billing" } } }, "monotonic.max_level_decrease"],
    [
      "confidence",
      { audit: { checks: { performance_thresholds: { metric: "nll", max_error: 9 } } } },
      "thresholds.metric",
    ],
  ])("is refused before any call: %s, %j", async (answers, sections, place) => {
    const onCall = vi.fn();
    const options = () => ({ mode: "all", dataset: TICKETS, backend: model(answers, onCall) });
    for (const refused of [
      () => runTest(contract(sections), options()),
      () => countCalls(contract(sections), options()),
      () => validateContract(contract({ ...sections, backend: { provider: "mock", answers } })),
    ]) {
      await expect(refused()).rejects.toThrow(place);
      await expect(refused()).rejects.toThrow(`(answers: ${answers})`);
    }
    expect(onCall).not.toHaveBeenCalled();
  });

  test("is left alone where the run does not judge it, and by a fallback that is only declared", async () => {
    expect((await run("label", distance)).status).toBe("pass");
    const golden = { requirements: { max_ece: 0 }, ...routes({ margin_gte: 0.5 }) };
    await expectSound(await run("label", { ...FLIPS, ...golden }, { mode: "fuzz", minimize: false }));
    const backends = { llm: { provider: "mock", answers: "label" } };
    await validateContract(contract({ ...golden, backend: { provider: "mock" }, backends }));
  });

  test.each([
    [{ requirements: { max_ece: 1 } }, "max_ece"],
    [bySegment, "segment[locale].max_ece"],
    [routes({ confidence_gte: 0.5 }), "policy"],
    [{ ...routes({ confidence_gte: 0.5 }), requirements: { max_human_review_rate: 1 } }, "max_human_review_rate"],
    [distance, "letter_case.max_violation_rate"],
    [{ audit: { checks: { calibration: { max_ece: 1 } } } }, "audit.checks.calibration"],
  ])("fails a stored run and says what is missing: %j", async (sections, gate) => {
    const report = await run("label", FLIPS, { mode: "all", minimize: false });
    const judged = await loadReport(report, { contract: contract(sections) });
    expect(checkOf(judged, gate)).toMatchObject({
      status: "fail",
      message: expect.stringMatching(/needs a .*\(answers: label\)/),
    });
    await expectSound(judged);
  });

  test("a failure by distance is not replayed on labels, where it would seem mended", async () => {
    const sections = { properties: { letter_case: { max_tv_distance: 0 } } };
    const report = await run("distribution", sections, { mode: "fuzz", minimize: false });
    const replay = runReplay(report, { contract: contract(sections), backend: model("label") });
    await expect(replay).rejects.toThrow("max_tv_distance needs a probability for every label");
  });
});

test.each([
  [(report) => delete report.backend.answers, "answer: has the form confidence, but backend.answers is distribution"],
  [(report) => (report.results[0].answer.confidence = null), "results[0].answer: has the form label"],
  [(report) => (report.results[0].answer.confidence = 2), "results[0].answer.confidence"],
  [(report) => (report.results[0].answer.selected = "billing"), "is damaged or was edited"],
  [(report) => (report.properties.pairs[0].answer.selected = "other"), "properties.pairs[0].answer.selected"],
])("an edited answer is found: %s", async (edit, message) => {
  const output = folder()("report.json");
  await run("confidence", FLIPS, { mode: "all", minimize: false, output });
  const stored = JSON.parse(readFileSync(output, "utf8"));
  edit(stored);
  writeFileSync(output, JSON.stringify(stored));
  await expect(loadReport(output)).rejects.toThrow(message);
});

describe("a log", () => {
  const RECORDS = [
    ["billing", "billing"],
    ["shipping", "technical"],
    ["technical", "technical"],
    ["billing", "shipping"],
  ].map(([outcome, selected], id) => ({ id, outcome, selected, confidence: 0.9 }));
  const FILES = {
    "log.jsonl": jsonLines(RECORDS),
    "log.csv": ["outcome,selected,confidence", ...RECORDS.map((r) => `${r.outcome},${r.selected},0.9`)].join("\n"),
    "full.jsonl": jsonLines(RECORDS.map((record) => ({ ...record, probabilities: leaning(record.selected) }))),
    "first.jsonl": jsonLines(RECORDS.slice(0, 1)),
    "rest.jsonl": jsonLines(RECORDS.slice(1)),
    "open.jsonl": jsonLines(RECORDS.map(({ id, selected }) => ({ id, selected }))),
    "outcomes.jsonl": jsonLines(RECORDS.map(({ id, outcome }) => ({ id, outcome }))),
  };
  const check = (production, name, options = {}) =>
    runCheck(contract({ production, evaluation: { confidence_threshold: 0.5 } }), {
      dataset: folder(FILES)(name),
      ...options,
    });

  test.each(["log.jsonl", "log.csv", "full.jsonl"])("%s gives what each form allows", async (name) => {
    const rated = await check({ answers: "confidence", requirements: { max_ece: 0.1 } }, name);
    expect(rated.exit_code).toBe(1);
    expect(rated.metrics.calibration).toMatchObject({ ece: expect.closeTo(0.4), brier: null, nll: null });
    const plain = await check(
      { answers: "label", segments: ["selected"], segment_requirements: { min_accuracy: 0.4 } },
      name,
    );
    expect(plain.metrics).toMatchObject({ calibration: { ece: null }, threshold: { coverage: null } });
    expect(plain.checks.map(({ value }) => value)).toEqual([1, 0, 0.5]);
    for (const report of [rated, plain]) {
      expect(report.metrics.outcomes.accuracy).toBe(0.5);
      expect(report.metrics.counts).toMatchObject({ with_correctness: 4, with_outcome: 4 });
      await expectSound(report);
    }
  });

  test("what is missing is an error that names the setting", async () => {
    for (const name of ["log.jsonl", "log.csv"]) await expect(check({}, name)).rejects.toThrow("production.answers");
    await expect(check({ answers: "confidence" }, "open.jsonl")).rejects.toThrow(/1.*no confidence/);
    for (const gate of ["max_ece", "max_ece_increase", "min_estimated_accuracy", "max_brier"]) {
      const refused = check({ answers: "label", requirements: { [gate]: 1 } }, "log.csv");
      await expect(refused).rejects.toThrow(new RegExp(`${gate}: needs .*answers: label`));
    }
  });

  test("late outcomes are joined to labels", async () => {
    const report = await check({ answers: "label" }, "open.jsonl", { outcomes: folder(FILES)("outcomes.jsonl") });
    expect(report.metrics.outcomes.accuracy).toBe(0.5);
    await expectSound(report);
  });

  test.each(FORMS)("parts of %s merge exactly, and with no other form", async (answers) => {
    const part = (name, form = answers) => check({ answers: form, segments: ["selected"] }, name, { partial: true });
    const parts = [await part("first.jsonl"), await part("rest.jsonl")];
    expect((await runMerge(parts)).tallies).toEqual((await part("log.jsonl")).tallies);
    const full = await part("full.jsonl", "distribution");
    for (const mixed of [
      [full, parts[0]],
      [parts[0], full],
    ]) {
      await expect(runMerge(mixed, { contract: contract() })).rejects.toThrow("counted under answers");
    }
  });

  test("a baseline of another form is compared on what both give", async () => {
    const requirements = { max_accuracy_drop: 1, max_label_tv_distance: 1 };
    const more = { max_ece_increase: 1, max_confidence_tv_distance: 1, min_estimated_accuracy: 0 };
    const baseline = await run("label");
    const report = await check({ requirements: { ...requirements, ...more } }, "full.jsonl", { baseline });
    expect(report.drift.accuracy_drop).toBeCloseTo(20 / 24 - 0.5);
    const failed = report.checks.filter(({ status }) => status === "fail");
    expect(failed.map(({ gate }) => gate)).toEqual(Object.keys(more));
    for (const { message } of failed) expect(message).toContain("the baseline gives only a label (answers: label)");
    await expectSound(report);

    const reverse = await check({ answers: "label", requirements }, "log.csv", { baseline: await run("distribution") });
    expect(reverse.drift).toMatchObject({ accuracy_drop: report.drift.accuracy_drop, confidence_tv_distance: null });
    await expectSound(reverse);
  });

  test("edited counts are found", async () => {
    const report = await check({ answers: "label" }, "log.csv");
    report.tallies.overall.with_outcome = 5;
    await expect(loadReport(folder({ "r.json": report })("r.json"))).rejects.toThrow("with_outcome is 5");
  });
});

test("spelling out the default changes no hash", async () => {
  const hashOf = async (answers) => {
    const backend = { provider: "http", url: "http://127.0.0.1:1", ...answers };
    return (await validateContract(contract({ backend, production: answers }))).hash;
  };
  expect(await hashOf({ answers: "distribution" })).toBe(await hashOf({}));
  expect(await hashOf({ answers: "label" })).not.toBe(await hashOf({}));
});

test.each([
  ["decision.threshold", { threshold: 0.2 }, {}],
  ["audit.threshold", {}, { audit: { threshold: 0.2, include_plugins: false } }],
])("%s has no probability to cut, so it is refused before a run and fails after one", async (gate, cut, sections) => {
  const decision = { name: "late", type: "noul" };
  const options = () => ({
    dataset: [{ input: "It is late", expected: "no" }],
    backend: new CallableBackend(() => ({ selected: "no", confidence: 0.7 }), { answers: "confidence" }),
  });
  const strict = contract({ decision: { ...decision, ...cut }, ...sections });
  await expect(runTest(strict, options())).rejects.toThrow(`${gate}: needs a probability for every label`);
  const judged = await loadReport(await runTest(contract({ decision }), options()), { contract: strict });
  expect(checkOf(judged, gate).status).toBe("fail");
  await expectSound(judged);
});
