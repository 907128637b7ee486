import { readRecords } from "@decguard/production/internal";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, figuresOf, piped, read, record, talliesOf, week } from "./support.js";

const cell = (value) =>
  `"${(typeof value === "object" ? JSON.stringify(value) : String(value)).replaceAll('"', '""')}"`;
const tableOf = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((row) => `${row.map((value) => cell(value ?? "")).join()}\n`)
    .join("");

const LOG = week(60);
const GROUPS = { segments: ["locale"], window: "day" };
const expected = await (async () => {
  const stdin = piped(jsonLines(LOG));
  return (await readRecords(["-"], contract(GROUPS), { stdin })).tallies;
})();

describe("production.columns", () => {
  const columns = {
    probabilities: "calls.-1.scores",
    selected: "decision.label",
    action: "decision.route",
    outcome: "review.label",
    timestamp: "@ts",
    latency_ms: "took",
    id: "request",
    metadata: { locale: "user.lang" },
  };
  const nested = LOG.map((row) => ({
    request: row.id,
    "@ts": row.timestamp,
    calls: [{ scores: {} }, { scores: row.probabilities }],
    decision: { label: row.selected, route: row.action },
    review: row.outcome ? { label: row.outcome } : null,
    took: row.latency_ms,
    user: { lang: row.metadata.locale },
    level: "info",
  }));
  const flattened = LOG.map((row) => ({
    "@ts": row.timestamp,
    ...Object.fromEntries(Object.entries(row.probabilities).map(([label, p]) => [`calls.-1.scores.${label}`, p])),
    "decision.label": row.selected,
    "decision.route": row.action,
    "review.label": row.outcome ?? null,
    took: row.latency_ms,
    "user.lang": row.metadata.locale,
  }));

  test.each([
    ["nested JSON Lines", jsonLines(nested), { rangeBytes: 2000, workers: 2 }],
    ["a JSON list", JSON.stringify(nested), {}],
    ["JSON with dots in its keys", jsonLines(flattened), {}],
    ["a flattened table", tableOf(flattened), { name: "log.csv" }],
    ["a table with JSON in its cells", tableOf(nested), { name: "log.csv" }],
  ])("reads %s", async (_, text, options) => {
    expect(await talliesOf(text, { ...GROUPS, columns }, options)).toEqual(expected);
  });

  test("a table on standard input is known by the given names", async () => {
    const stdin = piped(tableOf(flattened));
    expect((await readRecords(["-"], contract({ ...GROUPS, columns }), { stdin })).tallies).toEqual(expected);
  });

  test("each label may have a name, such as a place in a list", async () => {
    const probabilities = { technical: "p.-1", billing: "p.0", shipping: "p.1" };
    const tallies = await talliesOf([{ p: [0.1, 0.2, 0.7] }], { columns: { probabilities } });
    expect(tallies.selected).toEqual([0, 0, 1]);
  });

  test.each([["score"], [{ yes: "score" }]])("a yes/no decision needs only the positive label's: %j", async (name) => {
    const yesOrNo = contract({ columns: { probabilities: name } });
    yesOrNo.decision = { name: "spam", type: "noul", labels: ["yes", "no"] };
    const path = folder({ "a.csv": "score\n0.9\n0.2\n", "b.jsonl": '{"score": 1.00001}\n', "_c.csv": "score\n1.1\n" });
    expect((await readRecords([path("a.csv"), path("b.jsonl")], yesOrNo)).tallies.selected).toEqual([2, 1]);
    await expect(readRecords([path("_c.csv")], yesOrNo)).rejects.toThrow("score is 1.1, not a number from 0 to 1");
  });

  test("fields with no role are metadata, and a name that is given away is not read twice", async () => {
    const log = [record({ outcome: false, team: "a", model_name: "m" })];
    const columns = { outcome_correct: "outcome", model: "model_name" };
    const own = [record({ outcome_correct: false, model: "m", metadata: { team: "a" } })];
    const segments = ["team", "model"];
    expect(await talliesOf(log, { columns, segments })).toEqual(await talliesOf(own, { segments }));
  });

  test("a name that no record has is refused, and one that a late record or a null has is not", async () => {
    const settings = { columns: { outcome: "review.label" } };
    const unreviewed = Array.from({ length: 40 }, () => record());
    await expect(read(unreviewed, settings)).rejects.toThrow(
      /no record has the field "review.label".*production.columns/,
    );
    await expect(read("p_billing,p_shipping,p_technical\n1,0,0\n", settings, { name: "log.csv" })).rejects.toThrow(
      /no column "review.label".*production.columns/,
    );
    const late = await talliesOf([...unreviewed, record({ review: { label: "billing" } })], settings, {
      rangeBytes: 500,
    });
    expect(late.overall.brier.n).toBe(1);
    expect((await talliesOf([record({ review: null })], settings)).overall.counts.total).toBe(1);
  });

  test("each file must have the name, unless none of its records is judged", async () => {
    const path = folder({
      "new.jsonl": jsonLines([record({ verdict: "billing", timestamp: "2026-03-02T00:00:00Z" })]),
      "old.jsonl": jsonLines([record({ review: "shipping", timestamp: "2026-02-02T00:00:00Z" })]),
    });
    const readAll = (options) => readRecords([path()], contract({ columns: { outcome: "verdict" } }), options);
    await expect(readAll()).rejects.toThrow('old.jsonl: no record has the field "verdict"');
    expect((await readAll({ since: "2026-03-01" })).tallies.overall.brier.n).toBe(1);
  });

  test.each([
    ["outcomes.csv", "id,request,label\n7,r1,billing\n8,r2,\n"],
    ["outcomes.csv", "id,outcome\nr1,billing\n"],
    ["outcomes.jsonl", '{"id": 7, "request": "r1", "label": "billing"}\n{"id": 8, "request": "r2", "label": null}\n'],
    ["outcomes.jsonl", '{"id": "r1", "outcome": "billing"}\n'],
  ])("outcomes have the given names or their own: %s %j", async (name, text) => {
    const log = [record({ request: "r1" }), record({ request: "r2" })];
    const outcomes = folder({ [name]: text })(name);
    const { outcome_join } = await read(log, { columns: { id: "request", outcome: "label" } }, { outcomes });
    expect(outcome_join).toMatchObject({ n_joined: 1, n_unmatched: 0 });
  });

  test.each([
    [{ billing: "a", shipping: "b" }, 'give a name for the label "technical" too'],
    [{ biling: "a" }, '"biling" is not a label; did you mean billing?'],
  ])("the names of probabilities must fit the labels: %j", async (probabilities, message) => {
    await expect(read([{ a: 1 }], { columns: { probabilities } })).rejects.toThrow(message);
  });
});

describe("production.timezone", () => {
  const hourOf = async (timestamp, timezone) => {
    const { windows } = figuresOf(await talliesOf([record({ timestamp })], { timezone, window: "hour" }));
    return windows[0].value;
  };

  test.each([
    ["2026-03-02 09:30:00", "UTC", "2026-03-02T09:00:00Z"],
    ["2026-03-02T09:29:59.999999", "+05:30", "2026-03-02T03:00:00Z"],
    ["20260302T0930", "-0800", "2026-03-02T17:00:00Z"],
    ["2026-03-02", "America/New_York", "2026-03-02T05:00:00Z"],
    ["2026-03-02T09:30:00+09:00", "Europe/Rome", "2026-03-02T00:00:00Z"],
    ["2026-03-29 01:59:59.999", "Europe/Rome", "2026-03-29T00:00:00Z"],
    ["2026-03-29 03:00", "Europe/Rome", "2026-03-29T01:00:00Z"],
    ["2026-10-25 02:59", "Europe/Rome", "2026-10-25T00:00:00Z"],
    ["2026-10-25 03:00", "Europe/Rome", "2026-10-25T02:00:00Z"],
    ["2026-10-04 02:30", "Australia/Lord_Howe", "2026-10-03T15:00:00Z"],
  ])("%s in %s is in the hour from %s", async (timestamp, timezone, hour) => {
    expect(await hourOf(timestamp, timezone)).toBe(hour);
  });

  test("a time that the clocks skipped is refused", async () => {
    await expect(hourOf("2026-03-29 02:00", "Europe/Rome")).rejects.toThrow("the clocks of Europe/Rome skipped");
  });

  test.each([
    ["2026-03-02", "Asia/Tokyo", "2026-03-01T15:00:00.000Z"],
    ["2026-03-02 09:00", "Asia/Tokyo", "2026-03-02T00:00:00.000Z"],
    ["2026-03-02T09:00Z", "Asia/Tokyo", "2026-03-02T09:00:00.000Z"],
    ["2026-09-06", "America/Santiago", "2026-09-06T04:00:00.000Z"],
  ])("a range from %s in %s starts at %s", async (since, timezone, instant) => {
    expect((await talliesOf([record()], { timezone }, { since })).settings.since).toBe(instant);
  });
});

describe("a refusal names the setting that would read the log", () => {
  const rounded = { probabilities: { billing: 0.34, shipping: 0.33, technical: 0.32 } };
  test.each([
    [record({ confidence: 0.5 }), "production.ignore_fields", { ignore_fields: ["confidence"] }],
    [rounded, "evaluation.probability_tolerance", { evaluation: { probability_tolerance: 0.02 } }],
    [record({ timestamp: "2026-03-01 10:00:00" }), "production.timezone", { timezone: "UTC" }],
    [record({ timestamp: 1772359200 }), "production.ignore_fields", { ignore_fields: ["timestamp"] }],
    [{ scores: record().probabilities }, "production.columns", { columns: { probabilities: "scores" } }],
    [record({ outcomes: "billing" }), "production.columns", { columns: { outcome: "outcomes" } }],
  ])("%j: %s", async (row, setting, remedy) => {
    const { message } = await read([row, row]).catch((error) => error);
    expect(message.split(setting)).toHaveLength(2);
    expect((await talliesOf([row, row], remedy)).overall.counts.total).toBe(2);
  });
});

test("True and False stand for the labels 1 and 0, and for no others", async () => {
  const table = (outcomes) => `p_1,p_0,outcome\n0.9,0.1,${outcomes[0]}\n0.2,0.8,${outcomes[1]}\n`;
  const count = (text) => talliesOf(text, { labels: ["1", "0"] }, { name: "log.csv" });
  expect(await count(table(["True", "False"]))).toEqual(await count(table([1, 0])));
  const levels = [{ probabilities: { 0: 0, 1: 1, 2: 0 }, outcome: true }];
  await expect(read(levels, { labels: ["0", "1", "2"] })).rejects.toThrow("true is not a label");
});
