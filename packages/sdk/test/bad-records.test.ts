import { gzipSync } from "node:zlib";
import { readRecords } from "@decguard/production/internal";
import { renderPieces } from "@decguard/reports";
import { loadReport, runCheck, runMerge } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";

const contract = (rate, production = {}) => ({
  schema_version: "0.1",
  decision: { name: "demo", type: "noul" },
  production: { max_bad_record_rate: rate, requirements: { min_accuracy: 0.5 }, ...production },
});

const line = (fields = {}) =>
  `${JSON.stringify({ probabilities: { yes: 0.9, no: 0.1 }, outcome: "yes", ...fields })}\n`;
const GOOD = line();
const CUT = `${GOOD.slice(0, 30)}\n`;
const HEADER = "input,p_yes,outcome\n";
const ROW = "hello,0.9,yes\n";

/** Two lines cut short by a restart, and one whose probabilities sum to 0.9. */
const THREE_BAD = [GOOD.slice(0, 20) + GOOD, GOOD.replace("0.9", "0.8"), GOOD.slice(0, 30)]
  .map((bad) => GOOD.repeat(1000) + bad)
  .join("");

const render = async (report, format) => [...(await renderPieces(report, format))].join("");
const fileOf = (content, name = "log.jsonl") => folder({ [name]: content })(name);
const check = (content, settings, { name, ...options } = {}) =>
  runCheck(settings, { dataset: fileOf(content, name), ...options });
const linesOf = ({ dataset }) => dataset.bad_records.first.map((record) => record.line);
const messageOf = (run) => run.then(() => "no error").catch((error) => error.message);
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

describe("with no bad record allowed", () => {
  test("one run names them all, and the setting", async () => {
    const message = await messageOf(check(THREE_BAD, contract(0)));
    expect(message.match(/(?<=log\.jsonl:)\d+/g)).toEqual(["1001", "2002", "3003"]);
    expect(message).toContain("production.max_bad_record_rate");
  });

  test("an endless bad log ends after twenty", async () => {
    async function* stdin() {
      for (;;) yield Buffer.from(CUT.repeat(100));
    }
    const message = await messageOf(runCheck(contract(0), { dataset: "-", stdin }));
    expect(message.match(/<stdin>:\d+/g)).toHaveLength(20);
    expect(message).toContain("and more");
  });
});

describe("with a share allowed", () => {
  test.each([
    ["log.jsonl", THREE_BAD],
    ["log.jsonl.gz", gzipSync(THREE_BAD)],
  ])("they are left out of %s, counted and listed", async (name, content) => {
    const report = await check(content, contract(0.001), { name });
    expect(report.status).toBe("pass");
    expect(linesOf(report)).toEqual([1001, 2002, 3003]);
    expect(report.metrics).toEqual((await check(GOOD.repeat(3000), contract(0))).metrics);
  });

  test("past the limit it is an error that lists the first twenty", async () => {
    const message = await messageOf(check((GOOD + CUT).repeat(25), contract(0.4)));
    expect(message).toMatch(/^25 of 50 records are bad, a rate of 0.5, and production.max_bad_record_rate is 0.4\n/);
    expect(message.match(/log\.jsonl:\d+/g)).toHaveLength(20);
    expect(message).toMatch(/and 5 more$/);
    expect((await check((GOOD + CUT).repeat(25), contract(0.5))).dataset.bad_records.count).toBe(25);
  });

  test("a log of only bad lines has no verdict", async () => {
    await expect(check(CUT.repeat(3), contract(1))).rejects.toThrow(
      "3 of 3 records are bad, so there is none to check",
    );
  });

  test.each(["text", "markdown", "junit", "html"])("the %s view shows them", async (format) => {
    const view = await render(await check(THREE_BAD, contract(0.01)), format);
    expect(view).toContain("3 bad records left out");
    expect(view).toContain("1001");
  });

  test("the report quotes no input", async () => {
    const report = await check(`${GOOD}{"input": secret}\n`, contract(0.5));
    expect(report.dataset.bad_records.first[0].reason).toBe("not valid JSON (Unexpected token)");
  });

  test("a table's cut rows and bad cells count, as does a last line that ends inside a quote", async () => {
    const table = `${HEADER}${ROW}hello,0.\n${ROW}"two\nlines",high,yes\n${ROW}"cut, of`;
    const report = await check(table, contract(0.5), { name: "log.csv" });
    expect(linesOf(report)).toEqual([3, 5, 8]);
    expect(report.metrics.counts.total).toBe(3);
  });

  test.each([
    ["log.jsonl", bytes(line({ input: "é\uFFFD" }), '{"input":"', [0xc3], "\n", GOOD), 2],
    ["log.jsonl.gz", gzipSync(bytes(line({ input: "é\uFFFD" }), '{"input":"', [0xc3], "\n", GOOD)), 2],
    ["log.csv", bytes("\uFEFF", HEADER, "é\uFFFD,0.9,yes\n", [0xc3], ROW, ROW), 3],
  ])("a line of %s that is cut inside a character is one bad record", async (name, content, at) => {
    const { dataset } = await check(content, contract(0.5), { name });
    expect(dataset.bad_records.first).toMatchObject([{ line: at, reason: expect.stringContaining("not UTF-8") }]);
    expect(dataset.n_records).toBe(2);
  });

  test("a pipe may cut a character in two", async () => {
    async function* stdin() {
      for (const byte of Buffer.from(line({ input: "é€😀" }).repeat(100) + CUT)) yield Uint8Array.of(byte);
    }
    expect(linesOf(await runCheck(contract(0.5), { dataset: "-", stdin }))).toEqual([101]);
  });

  test.each([
    ["an unclosed quote", "log.csv", `${HEADER}${ROW.repeat(99)}"open,0.9,yes\n${ROW.repeat(9)}`],
    [
      "a quote that a later one closes",
      "log.csv",
      `${HEADER}${ROW.repeat(99)}a,"0.9,yes\n${ROW.repeat(9)}b,0.9",yes\n`,
    ],
    ["rows with no line breaks", "log.csv", `${HEADER}${ROW.repeat(99)}${ROW.trim().repeat(9)}\n`],
    ["records with no line breaks", "log.jsonl", `${GOOD.repeat(99)}${GOOD.trim().repeat(9)}\n`],
    ["a list on one line", "log.jsonl", `${GOOD.repeat(99)}[${GOOD.trim()},${GOOD.trim()}]\n`],
    ["blocks lost in a crash", "log.jsonl", `${GOOD.repeat(99)}${"\0".repeat(4096)}${GOOD}`],
    ["a list with an unclosed brace", "log.json", `[${`${GOOD},`.repeat(99)}{"a": {${`${GOOD},`.repeat(9)}}}]`],
    ["a gzip file that is cut short", "log.jsonl.gz", gzipSync(GOOD.repeat(999)).subarray(0, -20)],
  ])("%s is never one bad record", async (_, name, content) => {
    await expect(check(content, contract(0.9), { name })).rejects.toMatchObject({ kind: "data" });
  });

  test("a bad record leaves nothing in a tally or a join", async () => {
    const settings = contract(0.5, { segments: ["locale"], window: "day" });
    const outcomes = fileOf('{"id":"b","outcome":"yes"}\n', "outcomes.jsonl");
    const bad = line({ id: "b", latency_ms: 5, metadata: { locale: [] } }) + line({ id: 2 ** 60 });
    const report = await check(GOOD.repeat(2) + bad, settings, { outcomes });
    expect(report.tallies).toEqual((await check(GOOD.repeat(2), settings)).tallies);
    expect(report.outcome_join).toMatchObject({ n_joined: 0, n_unmatched: 1 });
  });

  test("records outside the time range do not thin them out", async () => {
    const on = (day) => line({ timestamp: `2026-03-0${day}T12:00:00Z` });
    const log = on(1).repeat(1000) + on(2).repeat(8) + CUT.repeat(2);
    await expect(check(log, contract(0.01), { since: "2026-03-02" })).rejects.toThrow("2 of 10 records are bad");
  });

  test("parts are held to the limit together", async () => {
    const partOf = (log, name) => check(log, contract(0.02), { name, partial: true });
    const bad = await partOf(CUT.repeat(2), "a.jsonl");
    const whole = await runMerge([bad, await partOf(GOOD.repeat(200) + CUT, "b.jsonl")]);
    expect(linesOf(whole)).toEqual([1, 2, 201]);
    await expect(runMerge([bad, await partOf(GOOD.repeat(8), "b.jsonl")])).rejects.toThrow("2 of 10 records are bad");
  });

  test("a baseline is held to it on its own, and so is a report under a stricter contract", async () => {
    const baseline = fileOf(GOOD.repeat(9) + CUT, "before.jsonl");
    const log = GOOD.repeat(1000);
    await expect(check(log, contract(0.01), { baseline })).rejects.toThrow("1 of 10 baseline records is bad");
    const report = await check(log, contract(0.1), { baseline });
    expect(await render(report, "text")).toContain("1 bad record of the baseline left out (10%)");
    await expect(loadReport(report, { contract: contract(0.01) })).rejects.toThrow("baseline records is bad");
    const own = await check(THREE_BAD, contract(0.01));
    await expect(loadReport(own, { contract: contract(0) })).rejects.toThrow("3 of 3,003 records are bad");
  });
});

test.each([0, 0.5])("threads and ranges do not change the list under a limit of %d", async (rate) => {
  const path = fileOf((GOOD.repeat(37) + CUT).repeat(30));
  const settings = {
    decision: { name: "demo", type: "noul", labels: ["yes", "no"] },
    evaluation: { calibration_bins: 10, probability_tolerance: 0.001 },
    production: { segments: [], ignore_fields: [], max_bad_record_rate: rate },
  };
  const listOf = (options) =>
    readRecords([path], settings, options).then(
      ({ dataset }) => JSON.stringify(dataset.bad_records),
      (error) => error.message,
    );
  const inOrder = await listOf({ workers: 1 });
  expect(inOrder).toContain("760");
  expect(await listOf({ workers: 3, rangeBytes: 1500 })).toBe(inOrder);
});
