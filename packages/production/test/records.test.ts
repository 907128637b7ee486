import { createPolicy } from "@decguard/policy";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseTimestamp } from "../src/records/time.js";
import { read, record, summaryOf, talliesOf } from "./support.js";

const nested = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));
const sizes = (groups) => groups.map(({ key, value, metrics }) => [key, value, metrics.counts.total]);

describe("a record", () => {
  test.each([
    [[1], "this record is a list, not an object"],
    [{ id: 1 }, "no probabilities"],
    [{ probabilities: [0.7, 0.2, 0.1] }, "probabilities must be an object"],
    [{ probabilities: { billing: 0.7, shipping: 0.3 } }, 'no probability for "technical"'],
    [{ probabilities: { billing: 0.7, shipping: 0.3, technical: 0.1 } }, "probabilities sum to 1.1"],
    [{ probabilities: { billing: 1, Billing: 1, shipping: 0, technical: 0 } }, '"Billing" is not one of the labels'],
    [record({ decision: "refund" }), 'decision is "refund", and the contract is for "team"'],
    [record({ decision: 3 }), "decision is 3, not text"],
    [record({ outcom: "billing" }), 'unknown field "outcom"; did you mean outcome?'],
    [record({ trace: 1 }), 'unknown field "trace"; move it into metadata, or list it in production.ignore_fields'],
    [record({ selected: "shipping" }, 0.5), 'selected is "shipping" with probability 0.25, but "billing" has 0.5'],
    [record({ confidence: 0.702 }), 'confidence is 0.702, but the probability of "billing" is 0.7'],
    [record({ outcome: "biling" }), 'outcome: "biling" is not a label; did you mean billing?'],
    [record({ outcome: ["billing"] }), "outcome is a list, not a label"],
    [record({ outcome: "billing", outcome_correct: false }), "outcome_correct is false, but the answer is"],
    [record({ outcome_correct: "false" }), 'outcome_correct is "false", not true or false'],
    [record({ action: "escalate" }), 'action is "escalate", not one of accept, abstain, fallback, human_review'],
    [record({ action: "fallback", fallback: false }), 'fallback is false, but action is "fallback"'],
    [record({ timestamp: "2026-03-01T09:30:00" }), 'timestamp is "2026-03-01T09:30:00", not a time with its offset'],
    [record({ timestamp: 1772357400 }), "timestamp is 1772357400, not a time"],
    [record({ latency_ms: -1 }), "latency_ms is -1, not a number of 0 or more"],
    [record({ cost: "0.1" }), 'cost is "0.1", not a number of 0 or more'],
    [record({ id: {} }), "id is an object, not text or a number"],
    [record({ metadata: "it" }), 'metadata is "it", not an object'],
    [record({ metadata: { locale: ["it"] } }), 'the segment key "locale" is a list'],
    [record({ metadata: { locale: "x".repeat(1001) } }), 'the segment key "locale" has a value of 1001 characters'],
    [record({ input: nested(64) }), "this record nests deeper than 64 levels"],
    [record({ metadata: { deep: nested(63) } }), "this record nests deeper than 64 levels"],
  ])("is refused by its line: %#", async (bad, message) => {
    const reading = read([record(), bad, record({ trace: 2 })], { segments: ["locale"] });
    await expect(reading).rejects.toMatchObject({ kind: "data", message: expect.stringContaining(`:2: ${message}`) });
  });

  test("may say null for whatever it does not know", async () => {
    const fields = "decision selected confidence outcome outcome_correct action fallback timestamp latency_ms cost id";
    const nulls = Object.fromEntries(`${fields} input backend model metadata`.split(" ").map((name) => [name, null]));
    expect(await talliesOf([record(nulls)])).toEqual(await talliesOf([record()]));
  });

  test("may spell a label in another case", async () => {
    const probabilities = { Billing: 0.5, " shipping": 0.25, TECHNICAL: 0.25 };
    expect(await talliesOf([{ probabilities, outcome: "BILLING ", action: "Accept" }])).toEqual(
      await talliesOf([record({ outcome: "billing", action: "accept" }, 0.5)]),
    );
  });

  test("is judged by the label that it selected, when that is within the tolerance of the top", async () => {
    const probabilities = { billing: 0.5, shipping: 0.499, technical: 0.001 };
    const { metrics } = await summaryOf([{ probabilities, selected: "shipping", outcome: "shipping" }]);
    expect([metrics.outcomes.accuracy, metrics.confidence.mean]).toEqual([1, 0.499]);
  });

  test("is read as a policy writes it", async () => {
    const decision = { name: "team", type: "choice", options: ["billing", "shipping", "technical"] };
    const policy = createPolicy({ decision, policy: { routes: [{ action: "abstain" }] } });
    const { metrics } = await summaryOf([policy.record(record().probabilities, { outcome: "billing" })]);
    expect([metrics.outcomes.accuracy, metrics.routing.abstention_rate]).toEqual([1, 1]);
  });

  test("has its ignored fields passed over, known ones too", async () => {
    const log = [record({ trace: { id: 1 }, timestamp: 1772357400 })];
    expect(await talliesOf(log, { ignore_fields: ["trace", "timestamp"] })).toEqual(await talliesOf([record()]));
  });

  test("of another decision can be skipped, whatever its labels", async () => {
    const log = [{ decision: "refund", probabilities: { yes: 1, no: 0 }, amount: 3 }, record({ decision: "team" })];
    const { tallies, dataset } = await read(log, { other_decisions: "skip" });
    expect([tallies.left_out.other_decisions, tallies.overall.counts.total, dataset.n_records]).toEqual([1, 1, 2]);
  });

  test("leaves no text behind", async () => {
    const log = [
      record({ id: "secret", input: "secret", model: "secret", metadata: { note: "secret", locale: "it" } }),
    ];
    expect(JSON.stringify(await read(log, { segments: ["locale"] }))).not.toContain("secret");
    const table = "input,id,p_billing,p_shipping,p_technical\nsecret,secret,1,0,0";
    const evidence = await read(table, { segments: ["input", "id"] }, { name: "log.csv" });
    expect(JSON.stringify(evidence)).not.toContain("secret");
  });
});

describe("segments", () => {
  test("have a group for each scalar, and last one for the missing", async () => {
    const log = ["it", 2, "2", true, null, undefined, "__proto__"].map((tier) => record({ metadata: { tier } }));
    const { segments } = await summaryOf([...log, record()], { segments: ["tier", "constructor"] });
    expect(sizes(segments)).toEqual([
      ["tier", "2", 2],
      ["tier", "__proto__", 1],
      ["tier", "it", 1],
      ["tier", "true", 1],
      ["tier", "<missing>", 3],
      ["constructor", "<missing>", 8],
    ]);
  });

  test("can be by model, from the record or its metadata", async () => {
    const log = [record({ model: "a" }), record({ metadata: { model: "a" } }), record({ model: 3 })];
    const { segments } = await summaryOf(log, { segments: ["model"] });
    expect(sizes(segments)).toEqual([
      ["model", "3", 1],
      ["model", "a", 2],
    ]);
  });

  test("end at 10,000 groups for a key", async () => {
    const log = Array.from({ length: 10_001 }, (_, user) => record({ metadata: { user } }));
    await expect(read(log, { segments: ["user"] })).rejects.toThrow(
      'the segment key "user" has more than 10,000 values',
    );
  });

  test("work with labels and keys that JavaScript treats specially", async () => {
    const settings = { labels: ["10", "2", "__proto__"], segments: ["__proto__"] };
    const json = '{"probabilities":{"2":0.25,"10":0.25,"__proto__":0.5},"outcome":2,"metadata":{"__proto__":"x"}}';
    const tallies = await talliesOf(json, settings);
    expect([tallies.selected, tallies.segments[0].value]).toEqual([[0, 0, 1], "x"]);
    const table = "p_2,p_10,p___proto__,outcome,__proto__\n0.25,0.25,0.5,2.0,x";
    expect(await talliesOf(table, settings, { name: "log.csv" })).toEqual(tallies);
  });
});

describe("time", () => {
  const at = (...timestamps) => timestamps.map((timestamp) => record({ timestamp }));

  test("is read as the platform reads it", () => {
    const dates = fc.date({ min: new Date("1001-01-01"), max: new Date("9998-01-01"), noInvalidDate: true });
    const offsets = fc.constantFrom("Z", "+00:00", "+05:45", "-11:30");
    const property = fc.property(dates, offsets, (date, offset) => {
      const text = date.toISOString().replace("Z", offset);
      expect(parseTimestamp(text)).toBe(Date.parse(text));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([
    ["2026-03-01 09:30:00 UTC", "2026-03-01T09:30:00Z"],
    ["2026-03-01T09:30Z", "2026-03-01T09:30:00Z"],
    ["2026-03-01 09:30:00.123999+02", "2026-03-01T07:30:00.123Z"],
    ["2026-03-01 09:30:00,5 -0130", "2026-03-01T11:00:00.500Z"],
    ["2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"],
    ["2000-02-29T00:00:00Z", "2000-02-29T00:00:00Z"],
  ])("%s is %s", (text, meant) => expect(parseTimestamp(text)).toBe(Date.parse(meant)));

  test.each(["2026-02-29", "2100-02-29", "2026-04-31", "2026-13-01", "2026-00-10", "2026-01-00"])(
    "has no day %s",
    (day) => expect(parseTimestamp(`${day}T00:00:00Z`)).toBeUndefined(),
  );

  test.each([
    ["hour", ["2026-03-01T23:00:00Z", "2026-03-02T00:00:00Z", "2026-03-08T23:00:00Z"], [1, 1, 1]],
    ["day", ["2026-03-01", "2026-03-02", "2026-03-08"], [1, 1, 1]],
    ["week", ["2026-02-23", "2026-03-02"], [1, 2]],
  ])("falls into windows of one %s in UTC", async (window, starts, counts) => {
    const log = at("2026-03-08T23:59:59Z", "2026-03-02T00:30:00+01:00", null, "2026-03-02T00:00:00Z");
    expect(sizes((await summaryOf(log, { window })).windows)).toEqual([
      ...starts.map((start, index) => [window, start, counts[index]]),
      [window, "<missing>", 1],
    ]);
  });

  test("is kept from --since up to --until, and the rest is counted", async () => {
    const log = at(
      "2026-03-01T23:59:59.999Z",
      "2026-03-02T00:00Z",
      "2026-03-03T00:59+01:00",
      "2026-03-03T00:00Z",
      null,
    );
    const tallies = await talliesOf(log, {}, { since: "2026-03-02", until: "2026-03-03 01:00+01:00" });
    expect(tallies.overall.counts.total).toBe(2);
    expect(tallies.left_out).toEqual({ other_decisions: 0, before_since: 1, after_until: 1, no_timestamp: 1 });
    expect(tallies.settings).toMatchObject({ since: "2026-03-02T00:00:00.000Z", until: "2026-03-03T00:00:00.000Z" });
  });

  test.each([
    [{ since: "yesterday" }, '`since`: cannot read "yesterday"'],
    [{ until: "2026-03-02T10:00" }, '`until`: cannot read "2026-03-02T10:00"'],
    [{ since: "2026-03-02", until: "2026-03-02" }, "for one day give the next day"],
    [{ workers: 0 }, "`workers` is 0"],
  ])("a bad option is a usage error: %j", async (options, message) => {
    await expect(read([], {}, options)).rejects.toMatchObject({
      kind: "usage",
      message: expect.stringContaining(message),
    });
  });
});
