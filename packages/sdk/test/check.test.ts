import { Readable } from "node:stream";
import { loadReport, runCheck, runDiff, runMerge } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkOf, contract, leaning, runRows, times, view } from "../../../test/support/models.js";

/** Five locales of 1,000 records. Each is right 90% of the time, and `it` as often as is given. */
const log = (italian = 0.9) =>
  ["de", "en", "es", "fr", "it"].flatMap((locale) =>
    Array.from({ length: 1000 }, (_, n) => ({
      id: `${locale}${n}`,
      probabilities: leaning("billing"),
      outcome: n < 1000 * (locale === "it" ? italian : 0.9) ? "billing" : "shipping",
      action: n % 10 === 0 ? "abstain" : n % 10 < 3 ? "fallback" : "accept",
      latency_ms: 64,
      timestamp: `2026-03-0${1 + (n % 3)}T12:00:00Z`,
      metadata: { locale },
    })),
  );

const fileOf = (records) => folder({ "log.jsonl": jsonLines(records) })("log.jsonl");
const under = (production, evaluation = { confidence_threshold: 0.8 }) =>
  contract({ evaluation, production: { segments: ["locale"], ...production } });

test("one locale that loses five points fails its gate and leads the view, while the average passes", async () => {
  const source = under({
    window: "day",
    requirements: { min_accuracy: 0.88 },
    segment_requirements: { min_accuracy: 0.88 },
  });
  const report = await runCheck(source, { dataset: fileOf(log(0.85)) });
  expect(report.checks.filter(({ status }) => status !== "pass")).toMatchObject([
    { gate: "segment[locale=it].min_accuracy", value: 0.85 },
  ]);
  expect(report.exit_code).toBe(1);
  expect(await view(report)).toMatch(/^FAIL {2}team: locale=it is past a limit/);
  expect((await runCheck(source, { dataset: fileOf(log()) })).status).toBe("pass");
});

describe("each gate holds at its value and fails just past it", () => {
  test.each([
    ["min_accuracy", 0.88],
    ["max_error_rate", 0.12],
    ["max_ece", 0.02],
    ["max_brier", 0.88 * 0.015 + 0.12 * 1.715],
    ["max_nll", -0.88 * Math.log(0.9) - 0.12 * Math.log(0.05)],
    ["max_abstention_rate", 0.1],
    ["max_fallback_rate", 0.2],
    ["max_latency_p95_ms", 64],
    ["max_accuracy_drop", 0.02],
    ["max_ece_increase", 0.02],
    ["min_estimated_accuracy", 0.9],
  ])("%s", async (gate, value) => {
    const report = await runCheck(under({}), { dataset: fileOf(log(0.8)), baseline: fileOf(log()) });
    const status = async (level, limit) =>
      (await loadReport(report, { contract: under({ [level]: { [gate]: limit } }) })).status;
    const past = value + (gate.startsWith("min") ? 1e-9 : -1e-9);
    expect([
      await status("requirements", value),
      await status("requirements", past),
      await status("warnings", past),
    ]).toEqual(["pass", "fail", "warn"]);
  });

  test("coverage and the two distances", async () => {
    const today = [
      ...times(3, { probabilities: leaning("billing") }),
      { probabilities: leaning("shipping", 0.5) },
      { probabilities: leaning("shipping") },
    ];
    const requirements = { min_threshold_coverage: 0.9, max_confidence_tv_distance: 0.1, max_label_tv_distance: 0.5 };
    const { checks } = await runCheck(under({ requirements }), { dataset: fileOf(today), baseline: fileOf(log()) });
    expect(checks.map(({ status, value }) => [status, value])).toEqual([
      ["fail", 0.8],
      ["fail", expect.closeTo(0.2)],
      ["pass", expect.closeTo(0.4)],
    ]);
  });
});

test.each([
  [{ requirements: { max_accuracy_drop: 1 } }, "max_accuracy_drop", "pass --baseline"],
  [{ requirements: { min_accuracy: 0 } }, "min_accuracy", "no record with an outcome"],
  [
    { segments: ["selected"], segment_requirements: { min_accuracy: 0 } },
    "segment[selected].min_accuracy",
    "no group has 1 record with an outcome",
  ],
  [
    { segments: ["selected"], min_segment_size: 4, segment_requirements: { min_threshold_coverage: 0 } },
    "segment[selected].min_threshold_coverage",
    "4 records",
  ],
])("a gate with nothing behind it fails: %j", async (production, gate, why) => {
  const report = await runCheck(under(production), {
    dataset: fileOf(times(3, { probabilities: leaning("billing") })),
  });
  expect(checkOf(report, gate)).toMatchObject({ status: "fail", message: expect.stringContaining(why) });
});

test("segment gates on a key that no record has do not simply pass", async () => {
  const source = under({ segments: ["local"], segment_requirements: { min_accuracy: 0.5 } });
  expect(checkOf(await runCheck(source, { dataset: fileOf(log()) }), "segment[local].min_accuracy").status).toBe(
    "fail",
  );
});

test("a small group is listed and not gated, or has its ECE floor pointed out", async () => {
  const dataset = fileOf([
    ...log(),
    ...log(0.5)
      .slice(4499, 4501)
      .map((record) => ({ ...record, metadata: { locale: "mt" } })),
  ]);
  const segment_requirements = { max_ece: 0.3 };
  const listed = await runCheck(under({ min_segment_size: 3, segment_requirements }), { dataset });
  expect(listed.status).toBe("pass");
  expect(await view(listed)).toMatch(/locale=mt .* too few to gate/);
  const gated = await runCheck(under({ min_segment_size: 2, segment_requirements }), { dataset });
  expect(checkOf(gated, "segment[locale=mt].max_ece").message).toMatch(/cannot tell.*ECE floor/);
});

test("a report holds no input, and is the next baseline, as is a test report", async () => {
  const at = folder();
  const records = log().map((record) => ({ ...record, input: "my secret" }));
  const first = await runCheck(under({}), { dataset: fileOf(records), output: at("week.json") });
  expect(await view(first, "json")).not.toContain("my secret");
  const golden = await runRows(times(10, ["billing", "billing", 0.9]), {}, { output: at("test.json") });
  const against = (baseline) => runCheck(under({}), { dataset: fileOf(log(0.8)), baseline });
  expect(await against(at("week.json"))).toMatchObject({
    baseline: { kind: "production_report" },
    drift: { accuracy_drop: expect.closeTo(0.02) },
  });
  expect(await against(at("test.json"))).toMatchObject({
    baseline: { kind: "test_report" },
    drift: { accuracy_drop: expect.closeTo(0.12) },
  });
  expect(await view(await against(first))).toContain("assumes that calibration has held");
  await expect(against(await runDiff(golden, golden))).rejects.toThrow("is a diff");
  await expect(against(fileOf([]))).rejects.toThrow("has no record");
});

test("ten parts, one of them empty, merge to the very same report, from a file or standard input", async () => {
  const source = under({ window: "day", segment_requirements: { min_accuracy: 0.88 } });
  const records = log(0.85);
  const baseline = fileOf(log());
  let lines = "";
  for (let part = 0; part < 10; part++) {
    const stdin = () => Readable.from([Buffer.from(jsonLines(records.filter((_, n) => n % 9 === part)))]);
    const partial = await runCheck(source, { dataset: "-", stdin, partial: true });
    expect(partial).toMatchObject({ status: "partial", exit_code: 0 });
    lines += await view(partial, "json");
  }
  expect(lines.trimEnd().split("\n")).toHaveLength(10);
  const { metrics, segments, windows, drift, checks } = await runCheck(source, { dataset: fileOf(records), baseline });
  const parts = folder({ "parts.jsonl": lines })("parts.jsonl");
  const whole = { status: "fail", metrics, segments, windows, drift, checks };
  expect(await runMerge([parts], { baseline })).toMatchObject(whole);
  expect(
    await runMerge(["-"], { baseline, contract: source, stdin: () => Readable.from([Buffer.from(lines)]) }),
  ).toMatchObject(whole);
  await expect(loadReport(parts)).rejects.toThrow("decguard merge");
});

test("what cannot be judged is refused", async () => {
  const dataset = fileOf(log());
  const part = (source, records = dataset) => runCheck(source, { dataset: records, partial: true });
  await expect(runCheck(under({}), { dataset, since: "2027-01-01" })).rejects.toThrow(
    "no record to check; left out: 5,000",
  );
  await expect(runMerge([await part(under({}), fileOf([]))])).rejects.toThrow("no record to check");
  await expect(runCheck(under({}), { dataset, partial: true, baseline: dataset })).rejects.toThrow("`runMerge`");
  await expect(runCheck(under({}), { dataset, output: dataset })).rejects.toThrow("it is the input");
  await expect(
    runMerge([await part(under({})), await part(under({ warnings: { max_ece: 1 } }), fileOf(log(0.5)))]),
  ).rejects.toThrow("different contracts");
  await expect(loadReport(await part(under({})), { contract: under({ segments: ["plan"] }) })).rejects.toThrow(
    "check them again",
  );
});

test("the view says what was joined and what was left out", async () => {
  const at = folder({ "outcomes.csv": "id,outcome\nde1,billing\nnobody,billing\n" });
  const dataset = fileOf(log().map(({ outcome: _, ...record }) => record));
  const text = await view(
    await runCheck(under({ segments: ["lang"] }), { dataset, outcomes: at("outcomes.csv"), since: "2026-03-02" }),
  );
  expect(text).toMatch(
    /left out: 1,670 before since\n.*1 outcome joined.*1 matched no record\n.*no record has the segment key lang/,
  );
});
