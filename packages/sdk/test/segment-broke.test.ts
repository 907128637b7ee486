import { readFileSync, writeFileSync } from "node:fs";
import { loadReport, runCheck, runMerge, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { view } from "../../../test/support/models.js";

const LOCALES = ["de", "en", "it"];

/** 100 records a day for each locale. `outcomes` gives how many are right and how many wrong, or nothing for no record. */
function log(outcomes = () => [90, 10], { days = 14, locales = LOCALES } = {}) {
  const rows = ["timestamp,locale,p_yes,p_no,outcome"];
  for (let day = 1; day <= days; day++) {
    for (const locale of locales) {
      const counts = outcomes(day, locale);
      for (let row = 0; counts && row < 100; row++) {
        const outcome = row < counts[0] ? "yes" : row < counts[0] + counts[1] ? "no" : "";
        rows.push(`2026-03-${String(day).padStart(2, "0")}T12:00:00Z,${locale},0.9,0.1,${outcome}`);
      }
    }
  }
  return folder({ "log.csv": `${rows.join("\n")}\n` })("log.csv");
}

const contract = (production = {}) => ({
  schema_version: "0.1",
  decision: { name: "demo", type: "noul" },
  production: { segments: ["locale"], window: "day", ...production },
});
const broke = (day, locale) => (locale === "it" && day >= 9 ? [50, 50] : [90, 10]);
const statuses = ({ checks }) => Object.fromEntries(checks.map(({ gate, status }) => [gate, status]));
const DROP = { segment_requirements: { max_accuracy_drop: 0.05, max_label_tv_distance: 0.1 } };

describe("since when", () => {
  test("warns once outcomes have stopped for over 14 days, in the whole log or in a segment", async () => {
    async function unwatched(isStopped) {
      const dataset = log((day, locale) => (isStopped(day, locale) ? [0, 0] : [90, 10]), { days: 25 });
      const { checks } = await runCheck(contract({ on_change: "fail" }), { dataset });
      return checks.filter(({ status }) => status !== "pass").map(({ status, message }) => `${status}: ${message}`);
    }
    expect(await unwatched((day) => day > 11)).toEqual([]);
    expect(await unwatched((day) => day > 10)).toEqual([
      "warn: 4,500 of 7,500 records came after the last outcome, and are not watched for accuracy",
    ]);
    expect(await unwatched((day, locale) => day > 10 && locale === "it")).toEqual([
      expect.stringContaining("warn: 1,500 of 7,500 records came after the last outcome in their segment of locale"),
    ]);
  });

  test("says that a segment is past a limit only if it is", async () => {
    const report = await runCheck(contract({ segment_requirements: { min_accuracy: 0.8 } }), { dataset: log(broke) });
    expect(await view(report, "text")).toContain("locale=it is past a limit");
    const untallied = await loadReport(report, { contract: contract({ segment_requirements: { min_macro_f1: 0 } }) });
    expect(untallied.status).toBe("fail");
    expect(await view(untallied, "text")).not.toContain("past a limit");
  });

  test("ties the locale to the day, in every view and after loading", async () => {
    const output = folder()("report.json");
    const dataset = log((day, locale) => (day === 3 ? undefined : broke(day, locale)));
    const report = await runCheck(contract({ requirements: { min_accuracy: 0.5 } }), {
      dataset,
      baseline: log(),
      output,
    });
    const change = { metric: "accuracy", since: "2026-03-09", until: null, before: 0.9 };
    expect(report.changes).toMatchObject([
      { key: "locale", value: "it", after: 0.5, ...change },
      { key: null, ...change },
    ]);
    expect(report.gaps).toEqual([{ key: null, value: null, since: "2026-03-03", until: "2026-03-04", windows: 1 }]);
    expect(report.status).toBe("pass");
    for (const format of ["text", "markdown", "junit", "html"]) {
      const text = (await view(await loadReport(output), format)).replaceAll("\\", "");
      expect(text).toContain("locale=it: accuracy 0.90 → 0.50 since 2026-03-09");
      expect(text).toContain("no record for 1 day from 2026-03-03");
      expect(text).toContain("0.900 → 0.715");
    }
    const edited = JSON.parse(readFileSync(output, "utf8"));
    edited.tallies.timeline.segments[2].tally[9][3]++;
    writeFileSync(output, JSON.stringify(edited));
    await expect(loadReport(output)).rejects.toThrow("tallies.timeline.segments");
  });

  test.each(["warn", "fail"])("on_change: %s, also when it cannot look", async (level) => {
    const statusOf = async (dataset, more) =>
      (await runCheck(contract({ on_change: level, ...more }), { dataset })).status;
    expect(await statusOf(log())).toBe("pass");
    expect(await statusOf(log(broke))).toBe(level);
    expect(await statusOf(log(), { window: undefined })).toBe(level);
    expect(await statusOf(log(undefined, { days: 4 }))).toBe(level);
  });

  test("complaints that arrive before confirmations are no change, and hide no real one", async () => {
    const check = (recent) =>
      runCheck(contract({ on_change: "fail" }), { dataset: log((day) => (day > 10 ? recent : [90, 10])) });
    const late = await check([15, 10]);
    expect([late.status, late.changes]).toEqual(["pass", []]);
    expect(late.unwatched[0]).toContain("outcomes have yet to arrive");
    expect((await check([15, 40])).status).toBe("fail");
  });

  test("a steady accuracy among outcomes that are no fair sample only warns", async () => {
    const rows = ["timestamp,p_yes,p_no,outcome"];
    for (let row = 0; row < 1400; row++) {
      rows.push(`2026-03-${10 + (row % 7)}T12:00:00Z,${row % 2 === 0 ? "0.55,0.45,yes" : "0.99,0.01,"}`);
    }
    const dataset = folder({ "log.csv": rows.join("\n") })("log.csv");
    const report = await runCheck(contract({ segments: [], on_change: "fail" }), { dataset });
    expect(report.status).toBe("warn");
    expect(report.unwatched).toEqual([expect.stringContaining("no fair sample")]);
  });

  test("a segment that falls silent has a gap", async () => {
    const { gaps } = await runCheck(contract(), {
      dataset: log((day, locale) => (locale === "it" && day > 10 ? undefined : [90, 10])),
    });
    expect(gaps).toEqual([{ key: "locale", value: "it", since: "2026-03-11", until: "2026-03-15", windows: 4 }]);
  });

  test("parts merge to the same digits, and one without a timeline does not pass", async () => {
    const settings = contract({ on_change: "fail" });
    const whole = await runCheck(settings, { dataset: log(broke) });
    const parts = await Promise.all(
      LOCALES.map((locale) => runCheck(settings, { dataset: log(broke, { locales: [locale] }), partial: true })),
    );
    const merged = await runMerge(parts.toReversed());
    expect([merged.tallies, merged.changes]).toEqual([whole.tallies, whole.changes]);
    delete parts[0].tallies.timeline;
    const { checks } = await runMerge(parts.slice(0, 2));
    expect(checks).toMatchObject([{ status: "fail", message: expect.stringContaining("without the tally") }]);
  });
});

describe("which segment", () => {
  test("each is gated against its own baseline, given as records or as a report", async () => {
    const records = log(undefined, { locales: ["DE", "fr", "it"] });
    for (const baseline of [records, await runCheck(contract(), { dataset: records })]) {
      const report = await runCheck(contract(DROP), { dataset: log(broke), baseline });
      expect(statuses(report)).toMatchObject({
        "segment[locale=de].max_accuracy_drop": "pass",
        "segment[locale=it].max_accuracy_drop": "fail",
        "segment[locale=it].max_label_tv_distance": "pass",
        "segment[locale].max_accuracy_drop": "warn",
      });
      expect(report.segments[2].drift.accuracy_drop).toBeCloseTo(0.1714, 4);
      expect([report.new_segments, report.gone_segments]).toEqual([
        [{ key: "locale", value: "en" }],
        [{ key: "locale", value: "fr" }],
      ]);
    }
  });

  test("a test report is a baseline for each segment", async () => {
    const cases = LOCALES.map((locale) => JSON.stringify({ input: locale, expected: "yes", metadata: { locale } }));
    const dataset = folder({ "cases.jsonl": cases.join("\n") })("cases.jsonl");
    const baseline = await runTest({ ...contract(), backend: { provider: "mock" } }, { dataset });
    const { segments } = await runCheck(contract(DROP), { dataset: log(), baseline });
    expect(segments.map((segment) => segment.baseline.records)).toEqual([1, 1, 1]);
  });

  test("the gate fails with no baseline, and with one that has no segments", async () => {
    for (const baseline of [undefined, await runCheck(contract({ segments: [] }), { dataset: log() })]) {
      const report = await runCheck(contract(DROP), { dataset: log(), baseline });
      expect(statuses(report)["segment[locale].max_accuracy_drop"]).toBe("fail");
    }
  });
});

test("a report grows with its records, and not with groups times bins", async () => {
  const dataset = log(undefined, { days: 2 });
  const check = (bins) => runCheck({ ...contract(), evaluation: { calibration_bins: bins } }, { dataset });
  const [few, many] = [await check(10), await check(1000)];
  const sizeOf = ({ segments, windows, tallies }) => JSON.stringify([segments, windows, tallies]).length;
  expect(sizeOf(many)).toBeLessThan(1.1 * sizeOf(few));
  expect(many.segments[0].metrics.calibration.reliability).toMatchObject([{ upper: 0.9, count: 200 }]);
  expect(few.segments[0].metrics.confidence.histogram).toHaveLength(10);
  expect(many.metrics.confidence.histogram).toHaveLength(1000);
});
