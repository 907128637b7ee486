import { randomStream } from "@decguard/metrics/internal";
import { loadReport, runCheck, runMerge } from "@decguard/sdk";
import { expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";

const contract = (requirements, production = {}) => ({
  schema_version: "0.1",
  decision: { name: "demo", type: "noul" },
  production: { requirements, ...production },
});
const SCORE = contract({ max_score_psi: 0.25 });
const FEATURE = contract({ max_feature_psi: 0.1 }, { features: ["x"] });

const fileOf = (content, name = "log.jsonl") => folder({ [name]: content })(name);
const record = (yes, x) => ({ probabilities: { yes, no: 1 - yes }, metadata: { x } });
const scores = (values) => fileOf(jsonLines(values.map((value) => record(value))));
const features = (values) => fileOf(jsonLines(values.map((value) => record(0.9, value))));
const times = (count, value) => Array(count).fill(value);
const term = (a, b) => (a - b) * Math.log(a / b);

function draw(seed, count, shape) {
  const random = randomStream(seed);
  return Array.from({ length: count }, () => shape(random.next()));
}

test("a rare event's score that triples fails, though no answer and no confidence bin changes", async () => {
  const month = (factor) => scores(draw(`month ${factor}`, 2000, (u) => factor * (0.002 + 0.03 * u)));
  const gates = contract({ max_confidence_tv_distance: 0.05, max_label_tv_distance: 0.01, max_score_psi: 0.25 });
  const report = await runCheck(gates, { dataset: month(3), baseline: month(1) });
  expect(report.checks.map(({ status }) => status)).toEqual(["pass", "pass", "fail"]);
  expect(report.checks[2].message).not.toContain("noise");
  expect(report.drift.score_psi_floor).toBeCloseTo(9 * (2 / 2000), 5);
  expect(await loadReport(JSON.parse(JSON.stringify(report)))).toEqual(report);
});

test("each segment is held to its own scores and features", async () => {
  const month = (shift) => {
    const of = (locale, by) =>
      draw(locale, 500, (u) => u / 2 + by).map((yes) => ({ ...record(yes), metadata: { locale, x: yes } }));
    return fileOf(jsonLines([...of("en", 0), ...of("it", shift)]));
  };
  const segment_requirements = { max_score_psi: 0.25, max_feature_psi: 0.25 };
  const gates = contract({}, { segments: ["locale"], features: ["x"], segment_requirements });
  for (const baseline of [month(0), await runCheck(gates, { dataset: month(0) })]) {
    const { checks } = await runCheck(gates, { dataset: month(0.3), baseline });
    expect(checks.map(({ gate, status }) => `${gate} ${status}`)).toEqual([
      "segment[locale=en].max_score_psi pass",
      "segment[locale=it].max_score_psi fail",
      "segment[locale=en].max_feature_psi[x] pass",
      "segment[locale=it].max_feature_psi[x] fail",
    ]);
  }
});

test("small samples of one population that break a usual limit are called noise", async () => {
  const sample = (seed) => scores(draw(seed, 60, (u) => u));
  const { checks } = await runCheck(contract({ max_score_psi: 0.1 }), { dataset: sample("a"), baseline: sample("b") });
  expect(checks).toMatchObject([{ status: "fail", message: expect.stringMatching(/chance alone gives .* be noise/) }]);
});

test.each([
  [
    "texts and missing values",
    ["a", "a", "b", null],
    ["a", "b", "b", "b"],
    term(0.5, 0.25) + term(0.25, 0.75) + term(0.25, 1e-4),
  ],
  ["a constant that falls", [3], [5], 2 * term(1, 1e-4)],
  ["numbers beside text", [1, "n/a", "n/a", "n/a"], ["1.0", "n/a"], term(0.25, 0.5) + term(0.75, 0.5)],
])("a feature with %s", async (_, now, past, psi) => {
  const repeated = (values) => features(times(50, values).flat());
  const { drift } = await runCheck(FEATURE, { dataset: repeated(now), baseline: repeated(past) });
  expect(drift.features[0].psi).toBeCloseTo(psi, 10);
});

test("a table with decimal commas has the same features as JSON", async () => {
  const values = draw("x", 200, (u) => Math.round(u * 1e4) / 100);
  const table = `p_yes;x\n${values.map((value) => `0,9;${String(value).replace(".", ",")}\n`).join("")}`;
  const { drift } = await runCheck(FEATURE, { dataset: fileOf(table, "log.csv"), baseline: features(values) });
  expect(drift.features[0].psi).toBe(0);
});

test("parts with many distinct values merge to the same bounded tallies, and such texts never pass", async () => {
  const values = draw("many", 20_000, (u) => (u < 0.5 ? u * 1e6 - 1e5 : `user-${u}`));
  const baseline = features(values);
  const whole = await runCheck(FEATURE, { dataset: features(values), baseline });
  const partOf = (some) => runCheck(FEATURE, { dataset: features(some), partial: true });
  const merged = await runMerge([await partOf(values.slice(500)), await partOf(values.slice(0, 500))], { baseline });
  expect(merged.tallies).toEqual(whole.tallies);
  const [{ numbers, texts }] = whole.tallies.overall.parts.features.spreads;
  expect(Math.max(numbers.values.length, texts.values.length)).toBeLessThanOrEqual(5000);
  expect(whole.checks).toMatchObject([
    { status: "warn", message: expect.stringContaining("too many distinct values") },
    { gate: "baseline.same_records" },
  ]);
});

test("a gate with nothing behind it fails, and says why", async () => {
  const dataset = features(times(100, 1));
  const other = await runCheck(contract({}, { features: ["y"] }), { dataset: features(times(90, 1)) });
  const failure = (why) => [{ status: "fail", message: expect.stringContaining(why) }];
  for (const settings of [SCORE, FEATURE]) {
    const { checks } = await runCheck(settings, { dataset, baseline: other });
    expect(checks).toMatchObject(failure("the baseline was counted without"));
    expect((await runCheck(settings, { dataset })).checks).toMatchObject(failure("no baseline"));
  }
  await expect(runCheck(contract({ max_feature_psi: 0.1 }), { dataset })).rejects.toThrow("needs production.features");
});

test("a feature that one side lacks fails, even if the other side hardly has it", async () => {
  const none = features(times(1000, null));
  const rare = features([1, ...times(999, null)]);
  const outcome = async (dataset, baseline) => (await runCheck(FEATURE, { dataset, baseline })).checks;
  const failure = (why) => [{ status: "fail", message: expect.stringContaining(why) }];
  expect(await outcome(none, rare)).toMatchObject(failure("no record has a value"));
  expect(await outcome(rare, none)).toMatchObject(failure("no record in the baseline has a value"));
  expect(await outcome(none, features(times(900, null)))).toMatchObject(failure("no record has a value"));
});

test("parts that were tallied for different features merge, and the gate fails", async () => {
  const partOf = (settings, count) => runCheck(settings, { dataset: features(times(count, 1)), partial: true });
  const parts = [await partOf(FEATURE, 50), await partOf(contract({}), 60)];
  const { checks } = await runMerge(parts, { contract: FEATURE, baseline: features(times(50, 1)) });
  expect(checks).toMatchObject([{ status: "fail", message: expect.stringContaining("counted without the tally") }]);
});
