import { CallableBackend, runCheck, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkOf, contract, leaning, runRows, scripted, times, view } from "../../../test/support/models.js";

const [B, S, T] = ["billing", "shipping", "technical"];

/** Eight right and two wrong; the wrong ones are the least confident, and both Italian. */
const ROWS = [
  ...times(4, [B, B, 0.9, { locale: "en" }]),
  ...times(3, [S, S, 0.9, { locale: "it" }]),
  [T, T, 0.9, { locale: "en" }],
  [S, B, 0.6, { locale: "it" }],
  [T, B, 0.6, { locale: "it" }],
];
const SETTINGS = {
  evaluation: { confidence_threshold: 0.8, segment_by: ["locale"] },
  policy: { routes: [{ when: { confidence_gte: 0.5 }, action: "accept" }, { action: "abstain" }] },
};

describe("each gate holds at its metric's value and fails just past it", () => {
  test.each([
    ["min_accuracy", 0.8],
    ["min_macro_f1", (8 / 10 + 6 / 7 + 2 / 3) / 3],
    ["min_precision", 4 / 6],
    ["min_recall", 0.5],
    ["max_ece", 0.8 * 0.1 + 0.2 * 0.6],
    ["max_brier", 0.8 * 0.015 + 0.2 * (0.36 + 0.64 + 0.04)],
    ["max_nll", -0.8 * Math.log(0.9) - 0.2 * Math.log(0.2)],
    ["min_coverage", 0.8],
    ["max_abstention_rate", 0.2],
    ["min_segment_accuracy", 0.6],
    ["max_accept_error_rate", 0.2],
  ])("%s", async (gate, value) => {
    const past = value + (gate.startsWith("min") ? 1e-9 : -1e-9);
    const held = await runRows(ROWS, { ...SETTINGS, requirements: { [gate]: value } });
    expect(checkOf(held, gate)).toMatchObject({ status: "pass", value: expect.closeTo(value, 12) });
    expect(held).toMatchObject({ status: "pass", exit_code: 0 });
    expect(await runRows(ROWS, { ...SETTINGS, requirements: { [gate]: past } })).toMatchObject({
      status: "fail",
      exit_code: 1,
    });
    expect(await runRows(ROWS, { ...SETTINGS, warnings: { [gate]: past } })).toMatchObject({
      status: "warn",
      exit_code: 0,
    });
  });

  test("min_selective_accuracy counts only answers that reach the threshold", async () => {
    const rows = [...ROWS, [B, S, 0.8], [null, S, 0.95]];
    const report = await runRows(rows, { ...SETTINGS, requirements: { min_selective_accuracy: 0.9 } });
    expect(checkOf(report, "min_selective_accuracy")).toMatchObject({ status: "fail", value: 8 / 9 });
    expect(report.metrics.selective.coverage).toBe(10 / 12);
  });

  test("the gates of yes/no and score decisions", async () => {
    const yesNo = scripted(
      [
        ["yes", "yes", 0.9],
        ["yes", "no", 0.7],
        ["no", "no", 0.6],
        ["no", "no", 0.9],
      ],
      ["yes", "no"],
    );
    const noul = await runTest(
      contract({ decision: { name: "spam", type: "noul" }, requirements: { min_roc_auc: 0.8 } }),
      yesNo,
    );
    expect(checkOf(noul, "min_roc_auc")).toMatchObject({ status: "fail", value: 0.75 });

    const levels = ["1", "2", "3"];
    const graded = scripted(
      [
        ["1", "1", 0.8],
        ["2", "2", 0.8],
        ["3", "3", 0.8],
        ["3", "1", 0.8],
      ],
      levels,
    );
    const requirements = { max_ordinal_mae: 0.5, min_quadratic_kappa: 0.5 };
    const score = await runTest(contract({ decision: { name: "grade", type: "score", levels }, requirements }), graded);
    expect(checkOf(score, "max_ordinal_mae")).toMatchObject({ status: "pass", value: 0.5 });
    expect(checkOf(score, "min_quadratic_kappa")).toMatchObject({ status: "fail", value: expect.closeTo(5 / 13) });
  });

  test("max_latency_p95_ms", async () => {
    const report = await runRows(ROWS, {
      requirements: { max_latency_p95_ms: 0 },
      warnings: { max_latency_p95_ms: 1e9 },
    });
    expect(report.checks.filter(({ gate }) => gate === "max_latency_p95_ms").map(({ status }) => status)).toEqual([
      "fail",
      "pass",
    ]);
  });
});

test("a limit by label is a check for each label that it names", async () => {
  const report = await runRows(ROWS, { requirements: { min_recall: { billing: 1, shipping: 0.8 } } });
  expect(checkOf(report, "min_recall[billing]").status).toBe("pass");
  expect(checkOf(report, "min_recall[shipping]")).toMatchObject({ status: "fail", value: 0.75 });
});

test("a drift limit on every label warns of a label that is too rare in a segment to be gated", async () => {
  const logOf = (selectedForRare) => {
    const rows = [...times(20, [B, B]), ...times(20, [S, S]), ...times(4, [T, selectedForRare])];
    const records = rows.map(([outcome, selected]) => ({
      probabilities: leaning(selected),
      outcome,
      metadata: { locale: "it" },
    }));
    return folder({ "log.jsonl": jsonLines(records) })("log.jsonl");
  };
  const production = { segments: ["locale"], min_segment_size: 5, segment_requirements: { max_recall_drop: 0.1 } };
  const report = await runCheck(contract({ production }), { dataset: logOf(B), baseline: logOf(T) });
  expect(report.status).toBe("warn");
  expect(checkOf(report, "segment[locale].max_recall_drop[technical]").message).toContain(
    "4 of 4 records could not be gated",
  );
});

test("a label or a segment cannot turn a maximum into a minimum", async () => {
  const at = folder({
    "log.jsonl": jsonLines([{ probabilities: leaning(B), outcome: S, metadata: { file: "a.min_b" } }]),
  });
  const production = { segments: ["file"], segment_requirements: { max_error_rate: 0.5 } };
  const { checks } = await runCheck(contract({ production }), { dataset: at("log.jsonl") });
  expect(checks).toMatchObject([{ comparison: "<=", value: 1, status: "fail" }]);
});

test("max_accept_error_rate counts no other action's answers", async () => {
  const routes = [
    { when: { confidence_gte: 0.8 }, action: "accept" },
    { when: { confidence_gte: 0.5 }, action: "human_review" },
    { action: "abstain" },
  ];
  const rows = [[B, B, 0.9], [B, S, 0.9], ...times(8, [B, B, 0.6]), [B, B, 0.4]];
  const report = await runRows(rows, { policy: { routes }, requirements: { max_accept_error_rate: 0.2 } });
  expect(checkOf(report, "max_accept_error_rate")).toMatchObject({ status: "fail", value: 0.5 });
});

test("a limit on every label shows the worst and counts the others", async () => {
  const { message } = checkOf(await runRows(ROWS, { requirements: { min_recall: 0.9 } }), "min_recall");
  expect(message).toMatch(/^recall\[technical\] 0.500 is below 0.9.*1 more like it$/);
});

describe("what cannot be computed fails, and says why", () => {
  test.each([
    ["min_accuracy", times(3, [null, B, 0.9]), "no decided case has an expected label"],
    ["min_recall", times(3, [B, B, 0.9]), "never expected"],
    ["min_selective_accuracy", times(3, [B, B, 0.5]), "no labelled case reaches"],
    ["min_segment_accuracy", times(4, [B, B, 0.9, { locale: "en" }]), "no group has 5 labelled cases"],
    ["min_segment_accuracy", times(9, [B, B, 0.9, { lang: "en" }]), 'no case has "locale"'],
    ["max_accept_error_rate", times(3, [B, B, 0.4]), "accepts no labelled case"],
  ])("%s", async (gate, rows, why) => {
    const report = await runRows(rows, { ...SETTINGS, requirements: { [gate]: gate.startsWith("min") ? 0 : 1 } });
    expect(checkOf(report, gate)).toMatchObject({ status: "fail", value: null, message: expect.stringContaining(why) });
    expect(report.exit_code).toBe(1);
  });
});

test("one error fails a run unless the contract allows it, and counts toward no other metric", async () => {
  const rows = [...times(9, [B, B, 0.9]), [S, null]];
  const strict = await runRows(rows, { warnings: { max_error_rate: 0.5 } });
  expect(strict.status).toBe("fail");
  expect(strict.metrics.counts).toEqual({
    total: 10,
    decided: 9,
    errored: 1,
    labeled: 10,
    error_rate: 0.1,
    errors_by_kind: { exception: 1 },
  });
  expect(strict.metrics.classification.accuracy).toBe(1);
  expect(strict.failures).toMatchObject([{ case_id: "c9", kind: "error", error: { kind: "exception" } }]);
  // It is a count, so no interval makes it uncertain.
  const lenient = await runRows(rows, { requirements: { max_error_rate: 0.1 }, evaluation: { on_uncertain: "fail" } });
  expect(lenient.status).toBe("pass");
});

test.each([
  ["point", 0.7, "pass"],
  ["warn", 0.7, "warn"],
  ["fail", 0.7, "fail"],
  ["warn", 0.9, "fail"],
])("on_uncertain: %s with a limit of %s inside the interval is %s", async (on_uncertain, min_accuracy, status) => {
  const report = await runRows(ROWS, { evaluation: { on_uncertain }, requirements: { min_accuracy } });
  expect(checkOf(report, "min_accuracy")).toMatchObject({ status, uncertain: true });
  for (const format of ["text", "markdown", "junit"])
    expect(await view(report, format)).toContain("the data cannot tell");
});

test("a value is shown with enough digits to tell it from its limit", async () => {
  const report = await runRows([...times(2, [B, B, 0.9]), [B, S, 0.9]], { requirements: { min_accuracy: 0.667 } });
  expect(checkOf(report, "min_accuracy").message).toContain("0.6667 is below 0.667");
});

test("failOnWarn changes the exit code and not the status", async () => {
  const report = await runRows(ROWS, { warnings: { min_accuracy: 0.9 } }, { failOnWarn: true });
  expect(report).toMatchObject({ status: "warn", exit_code: 1 });
});

test("segments and routes", async () => {
  const routes = [{ when: { confidence_gte: 0.8, selected_in: [B] }, action: "accept" }, { action: "human_review" }];
  const { metrics } = await runRows([...ROWS, [null, B, 0.9]], { ...SETTINGS, policy: { routes } });
  expect(metrics.segments).toMatchObject([
    { value: "en", size: 5, accuracy: 1, ece: expect.closeTo(0.1) },
    { value: "it", size: 5, accuracy: 0.6 },
    { key: "locale", value: "<missing>", size: 1, accuracy: null },
  ]);
  expect(metrics.routes).toMatchObject([
    { action: "accept", share: 5 / 11, accuracy: 1 },
    { action: "human_review", share: 6 / 11, accuracy: 4 / 6 },
  ]);
});

test("labels that JavaScript would reorder or swallow keep their place", async () => {
  const options = ["10", "2", "__proto__", "constructor"];
  const decision = { name: "odd", type: "choice", options };
  const even = new CallableBackend(() => Object.fromEntries(options.map((label) => [label, 0.25])));
  const tied = await runTest(contract({ decision }), { backend: even, dataset: [{ input: "x" }] });
  expect(tied.results[0].result.selected).toBe("10");

  const requirements = { min_recall: JSON.parse('{"__proto__": 1}') };
  const rows = [
    ["__proto__", "__proto__", 0.7],
    ["__proto__", "2", 0.7],
    ["constructor", "constructor", 0.7],
  ];
  const report = await runTest(contract({ decision, requirements }), scripted(rows, options));
  expect(checkOf(report, "min_recall[__proto__]")).toMatchObject({ status: "fail", value: 0.5 });
  const stored = JSON.parse(await view(report, "json"));
  expect(Object.entries(stored.metrics.classification.per_label)).toContainEqual([
    "__proto__",
    expect.objectContaining({ support: 2 }),
  ]);
});
