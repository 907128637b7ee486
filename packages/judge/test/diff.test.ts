import { loadReport, runDiff, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { checkOf, contract, runRows, scripted, times, view } from "../../../test/support/models.js";

const [B, S, T] = ["billing", "shipping", "technical"];

/** A row is `[expected, baseline's answer, candidate's answer, metadata]`. */
async function diffOf(rows, regression = undefined, sections = {}) {
  const side = (column, p) => runRows(rows.map((row) => [row[0], row[column], p, row[3]]));
  const options = regression && { contract: contract({ regression, ...sections }) };
  return runDiff(await side(1, 0.9), await side(2, 0.8), options);
}

/** Nine newly wrong, all Italian, and two newly right. */
const WORSE = [
  ...times(9, [B, B, S, { locale: "it" }]),
  [B, B, B, { locale: "it" }],
  ...times(2, [S, B, S, { locale: "en" }]),
  ...times(8, [S, S, S, { locale: "en" }]),
];

test("counts each kind of change", async () => {
  const diff = await diffOf([
    [B, B, B],
    [B, B, S],
    [B, S, B],
    [B, S, T],
    [null, S, T],
    [B, B, null],
    [B, null, B],
    [B, null, null],
  ]);
  expect(diff.counts).toEqual({
    ...{ matched: 8, compared: 5, scored: 4, only_in_baseline: 0, only_in_candidate: 0, relabeled: 0 },
    ...{ flipped: 4, newly_wrong: 1, newly_correct: 1, newly_errored: 1, recovered: 1, still_errored: 1 },
  });
  expect(diff.changes.map(({ kind }) => kind)).toEqual([
    "newly_wrong",
    "newly_correct",
    "flipped",
    "flipped",
    "newly_errored",
    "recovered",
  ]);
  expect(diff.shift).toMatchObject({
    answer_flip_rate: 0.8,
    max_tv_distance: expect.closeTo(0.8),
    mean_confidence_shift: expect.closeTo(0.1),
    mean_confidence_delta: expect.closeTo(-0.1),
  });
});

describe("the first line says whether the difference is more than chance", () => {
  test.each([
    [WORSE, "no more than chance"],
    [[...WORSE, ...times(3, [B, B, S])], "worse than the baseline, by more than chance"],
    [times(7, [B, S, B]), "better than the baseline, by more than chance"],
    [times(7, [B, B, B]), "selects the same label in all 7"],
    [times(7, [null, B, S]), "without labels neither run is better"],
    [
      [
        [B, B, null],
        [B, null, B],
      ],
      "cannot be compared",
    ],
  ])("%#", async (rows, words) => {
    expect((await view(await diffOf(rows))).split("\n")[0]).toContain(words);
  });

  test("by the exact McNemar test", async () => expect((await diffOf(WORSE)).mcnemar_p).toBeCloseTo(0.0654296875, 12));
});

describe("each regression gate holds at its value and fails just past it", () => {
  test.each([
    ["max_accuracy_drop", () => 0.35],
    ["max_answer_flip_rate", () => 0.55],
    ["max_newly_wrong_rate", () => 0.45],
    ["max_segment_accuracy_drop", () => 0.9],
    ["max_mean_confidence_shift", () => 0.1],
    ["max_mean_tv_distance", () => (11 * 0.8 + 9 * 0.1) / 20],
    ["max_macro_f1_drop", ({ macro_f1 }) => macro_f1.baseline - macro_f1.candidate],
    ["max_ece_increase", () => 0.25],
    ["max_brier_increase", ({ brier }) => brier.candidate - brier.baseline],
    ["max_nll_increase", ({ nll }) => nll.candidate - nll.baseline],
  ])("%s", async (gate, valueIn) => {
    const value = valueIn((await diffOf(WORSE)).metrics);
    const under = async (gates) => diffOf(WORSE, { segment_by: ["locale"], ...gates });
    expect(await under({ [gate]: value })).toMatchObject({ status: "pass", exit_code: 0 });
    expect(await under({ [gate]: value - 1e-9 })).toMatchObject({ status: "fail", exit_code: 1 });
    expect(await under({ warnings: { [gate]: value - 1e-9 } })).toMatchObject({ status: "warn", exit_code: 0 });
  });

  test("max_latency_p95_increase_ms", async () => {
    const diff = await diffOf(WORSE, { max_latency_p95_increase_ms: 1e6 });
    const { baseline, candidate } = diff.metrics.latency_p95_ms;
    expect(checkOf(diff, "max_latency_p95_increase_ms")).toMatchObject({
      comparison: "<=",
      value: candidate - baseline,
    });
  });
});

test("unlabelled cases do not dilute the rate of newly wrong ones", async () => {
  const diff = await diffOf([[B, B, S], [B, B, B], ...times(8, [null, B, B])], { max_newly_wrong_rate: 0.2 });
  expect(checkOf(diff, "max_newly_wrong_rate")).toMatchObject({ status: "fail", value: 0.5 });
});

test("more errors fail even with no contract", async () => {
  expect(
    await diffOf([
      [B, B, B],
      [B, B, null],
    ]),
  ).toMatchObject({ status: "fail", exit_code: 1 });
  expect(
    (
      await diffOf([
        [B, B, B],
        [B, null, B],
      ])
    ).status,
  ).toBe("pass");
});

test("on_uncertain applies to the paired interval of a drop", async () => {
  const diff = await diffOf(WORSE, { max_accuracy_drop: 0.4 }, { evaluation: { on_uncertain: "fail" } });
  const { status, uncertain, interval } = checkOf(diff, "max_accuracy_drop");
  expect([status, uncertain]).toEqual(["fail", true]);
  expect(interval).toEqual(diff.metrics.accuracy.interval.map((end) => -end).reverse());
});

test("cases are matched by id, and scored by the candidate's label", async () => {
  const baseline = await runRows([
    [B, S, 0.9],
    [B, B, 0.9],
    [B, B, 0.9],
    [B, B, 0.9],
  ]);
  const candidate = await runRows([
    [S, S, 0.9],
    [B, B, 0.9],
  ]);
  const diff = await runDiff(baseline, candidate, { contract: contract({ regression: { max_missing_rate: 0.4 } }) });
  expect(diff.counts).toMatchObject({ matched: 2, only_in_baseline: 2, relabeled: 1, newly_correct: 0 });
  expect(diff.metrics.accuracy).toMatchObject({ baseline: 1, candidate: 1, delta: 0 });
  expect(diff.same_dataset).toBe(false);
  expect(checkOf(diff, "max_missing_rate")).toMatchObject({ status: "fail", value: 0.5 });
  expect(await view(diff)).toContain("2 only in the baseline; 1 relabelled");
});

test("a choice whose options were reordered can be compared", async () => {
  const decision = { name: "team", type: "choice", options: [T, S, B] };
  const rows = [
    [B, B, 0.9],
    [S, T, 0.7],
  ];
  const diff = await runDiff(await runRows(rows), await runRows(rows, { decision }));
  expect(diff.shift).toMatchObject({ answer_flip_rate: 0, max_tv_distance: 0 });
});

test("runs that cannot be compared are refused", async () => {
  const rows = [[B, B, 0.9]];
  const baseline = await runRows(rows);
  const withCase = (item) => runTest(contract(), { ...scripted(rows), dataset: [item] });
  const other = await runRows(rows, { decision: { name: "queue", type: "choice", options: [B, S, T] } });
  await expect(runDiff(baseline, other)).rejects.toThrow("different decisions");
  await expect(runDiff(baseline, await withCase({ id: "x0", input: "text 0" }))).rejects.toThrow(
    "no case id in common",
  );
  await expect(runDiff(baseline, await withCase({ id: "c0", input: "edited" }))).rejects.toThrow("id_from");
  await expect(runDiff(baseline, await runRows(rows, {}, { shard: { index: 1, count: 1 } }))).rejects.toThrow(
    "decguard merge",
  );
  await expect(runDiff(baseline, await runDiff(baseline, baseline))).rejects.toThrow("is a diff");
});

test("a stored diff can be judged by other gates, but not by segments that it lacks", async () => {
  const diff = await diffOf(WORSE);
  const under = (regression) => loadReport(diff, { contract: contract({ regression }) });
  expect((await under({ max_accuracy_drop: 0.1 })).status).toBe("fail");
  await expect(under({ segment_by: ["locale"] })).rejects.toThrow("run decguard diff again");
});
