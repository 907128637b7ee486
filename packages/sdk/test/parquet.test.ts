import { readFileSync } from "node:fs";
import { loadReport, runAudit, runCheck, runMerge, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { parquetFixture } from "../../../test/support/parquet.js";

const decision = { name: "team", type: "choice", options: ["billing", "shipping", "technical"] };
const contract = (settings) => ({ schema_version: "0.1", decision, ...settings });

const CASES = `id,input,Expected,p_billing,p_shipping,p_technical,locale
10,refund me,billing,0.8,0.1,0.1,it
20, where is it? ,shipping,0.1,0.8,0.1,en
30,it crashes,technical,0.6,0.1,0.3,it
40,charged twice,,0.7,0.2,0.1,en
`;

describe.each(["pandas/cases.parquet", "pandas/cases"])("%s", (name) => {
  test("is a dataset and recorded answers, as the same table in CSV is", async () => {
    const run = (path) =>
      runTest(
        contract({ dataset: path, backend: { provider: "recorded", path }, evaluation: { segment_by: ["locale"] } }),
      );
    const fromCsv = await run(folder({ "cases.csv": CASES })("cases.csv"));
    const fromParquet = await run(parquetFixture(name));
    expect(fromParquet.metrics.classification.accuracy).toBe(2 / 3);
    expect(fromParquet.metrics).toEqual(fromCsv.metrics);
    expect(fromParquet.results.map(({ case_id }) => case_id).sort()).toEqual(["10", "20", "30", "40"]);
  });
});

describe("a folder of parts", () => {
  const partsOf = (...names) =>
    folder(
      Object.fromEntries(
        names.map((name) => [`t/${name}.parquet`, readFileSync(parquetFixture(`pandas/parts/${name}.parquet`))]),
      ),
    );
  const run = (path, columns) => runTest(contract({ dataset: { path, columns }, backend: { provider: "mock" } }));
  const check = (dataset, outcome) => runCheck(contract({ production: { columns: { outcome } } }), { dataset });

  test.each([
    ["labelled", "renamed", "expected"],
    ["nested", "nested-renamed", "review.label"],
    ["nested", "renamed", "review.label"],
  ])("%s and %s is refused, as one lacks %s", async (having, lacking, name) => {
    const parts = partsOf(having, lacking)("t");
    const message = new RegExp(`/${lacking}.parquet: no (column|record has the field) "${name.split(".")[0]}`);
    await expect(run(parts, { expected: name })).rejects.toThrow(message);
    await expect(check(parts, name)).rejects.toThrow(message);
    await expect(runAudit(parts, { target: "input", prediction: "p_billing", protected: [name] })).rejects.toThrow(
      message,
    );
  });

  test("may differ in a column that nothing names", async () => {
    expect((await run(partsOf("renamed", "nested")("t"))).dataset.n_cases).toBe(4);
  });

  test("is not read beside one of its own parts", async () => {
    const at = partsOf("labelled", "blank");
    await expect(run([at("t"), at("t/blank.parquet")])).rejects.toThrow("would count twice");
    await expect(check([at("t"), at("t/blank.parquet")], "expected")).rejects.toThrow("would count double");
  });

  test("has no label where the text is empty, as in CSV", async () => {
    const parts = partsOf("blank")("t");
    expect((await run(parts)).results.map(({ expected }) => expected)).toEqual(["billing", null]);
    const table = folder({ "t.csv": "p_billing,p_shipping,p_technical,expected\n0.8,0.1,0.1,billing\n0.1,0.8,0.1,\n" });
    expect((await check(parts, "expected")).metrics).toEqual((await check(table("t.csv"), "expected")).metrics);
  });
});

describe("a check", () => {
  const requirements = { max_accuracy_drop: 0 };
  const tokyo = parquetFixture("pandas/log-tokyo.parquet");
  const part = (dataset, production) => runCheck(contract({ production }), { dataset, partial: true });

  test("takes a folder of parts as its baseline, and stores the settings that it read the log with", async () => {
    const production = {
      requirements,
      timezone: "Asia/Tokyo",
      columns: { cost: "latency_ms", metadata: { a: "locale" } },
    };
    const output = folder()("report.json");
    await runCheck(contract({ production }), { dataset: tokyo, baseline: parquetFixture("spark/log"), output });
    const report = await loadReport(output);
    expect(report.production).toMatchObject(production);
    expect(report.drift.accuracy_drop).toBe(0);
  });

  test.each([
    [{ timezone: "UTC" }, 'timezone "UTC", not "Asia/Tokyo"'],
    [{ timezone: "Asia/Tokyo", columns: { cost: "latency_ms" } }, 'columns {"cost":"latency_ms"}, not unset'],
  ])("does not merge parts that were read in different ways: %j", async (other, message) => {
    const parts = [await part(tokyo, { timezone: "Asia/Tokyo" }), await part(parquetFixture("log.csv"), other)];
    await expect(runMerge(parts)).rejects.toThrow(message);
  });

  test.each(["Europe/Roma", "BST", "+25:00"])("refuses the time zone %s", async (timezone) => {
    await expect(part(tokyo, { timezone })).rejects.toThrow("production.timezone");
  });
});

describe("an audit", () => {
  const findings = ({ checks }) => checks.map(({ name, status, value }) => ({ name, status, value }));

  test("finds in Parquet what it finds in the same table as CSV", async () => {
    const options = { target: "fallback", prediction: "p_billing", protected: ["locale"], only: ["calibration"] };
    const run = (name) => runAudit(parquetFixture(name), { ...options, reference: parquetFixture(name) });
    const expected = findings(await run("log.csv"));
    expect(expected.length).toBeGreaterThan(0);
    expect(findings(await run("pandas/log-snappy.parquet"))).toEqual(expected);
  });

  test("allows a probability that rounding left just over 1, and no more", async () => {
    const table = (p) => folder({ "t.csv": `y,p_yes\nyes,${p}\nno,0.2\nyes,0.7\nno,0.4\n` })("t.csv");
    const run = (p) => runAudit(table(p), { target: "y", prediction: "p_yes", only: ["calibration"] });
    expect((await run(1.00001)).status).toBe((await run(1)).status);
    await expect(run(1.1)).rejects.toThrow("1.1 is not a probability from 0 to 1");
  });
});
