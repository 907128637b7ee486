import { mergeEvidence, readRecords } from "@decguard/production/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { IdTable } from "../src/outcomes/id-table.js";
import { contract, piped, read, record, talliesOf, week } from "./support.js";

function join(log, outcomes, { name = "outcomes.jsonl", ...options } = {}) {
  const path = folder({ [name]: Array.isArray(outcomes) ? jsonLines(outcomes) : outcomes });
  return read(log, {}, { outcomes: path(name), ...options });
}

test.each([1, 2])("late outcomes give what logged ones do, on %i threads", async (workers) => {
  const log = week(2000);
  const known = log.filter(({ outcome }) => outcome).map(({ id, outcome }) => ({ id, outcome, reviewer: "r" }));
  const bare = log.map((row) => ({ ...row, outcome: null }));
  const evidence = await join(bare, [{ id: "x", outcome_correct: true }, ...known], { workers, rangeBytes: 50_000 });
  expect(evidence.tallies).toEqual(await talliesOf(log));
  expect(evidence.outcome_join).toMatchObject({ n_joined: known.length, n_outcomes: known.length + 1, n_unmatched: 1 });
});

test("an outcome reaches every record with its id, as text or as a number", async () => {
  const log = [
    record({ id: 7 }),
    record({ id: "7" }),
    record({ id: "007" }),
    record({ id: 8 }),
    record({ id: 9 }),
    record(),
  ];
  const table = "ID;Outcome;outcome_correct\n7;billing;\n7;;true\n8;;FALSE\n9;;\n";
  const { tallies, outcome_join } = await join(log, table, { name: "outcomes.csv" });
  expect(tallies.overall).toMatchObject({ calibration: { filled: [{ count: 3, correct: 2 }] }, brier: { n: 2 } });
  expect(outcome_join).toMatchObject({ n_joined: 3, n_outcomes: 2, n_unmatched: 0 });
});

test("an outcome whose record is outside the time range is neither joined nor unmatched", async () => {
  const log = [record({ id: 1, timestamp: "2026-03-01T00:00Z" })];
  const { outcome_join } = await join(log, [{ id: 1, outcome: "billing" }], { since: "2026-03-02" });
  expect(outcome_join).toMatchObject({ n_joined: 0, n_unmatched: 0 });
});

test.each([
  [
    {},
    [{ outcome: "billing" }, { outcome: "shipping" }],
    'outcomes.jsonl:2: id "1" has the outcome "shipping" here and "billing" on an earlier line',
  ],
  [{}, [{ outcome_correct: true }, { outcome_correct: false }], 'outcomes.jsonl:2: id "1" has a wrong answer here'],
  [
    {},
    [{ outcome: "shipping" }, { outcome_correct: true }],
    "log.jsonl:1: with the outcomes for id 1, outcome_correct is true",
  ],
  [
    { outcome: "billing" },
    [{ outcome: "shipping" }],
    'log.jsonl:1: id 1 has the outcome "billing" here and "shipping" in the outcomes',
  ],
  [
    { outcome: "billing" },
    [{ outcome_correct: false }],
    "log.jsonl:1: id 1 has a right answer here and outcome_correct false",
  ],
  [{ outcome_correct: true }, [{ outcome: "shipping" }], "log.jsonl:1: with the outcomes for id 1"],
  [{}, [{ id: null, outcome: "billing" }], "outcomes.jsonl:1: no id"],
  [{}, [{ label: "billing" }], "outcomes.jsonl:1: no outcome or outcome_correct"],
  [{}, [{ outcome: "sales" }], 'outcomes.jsonl:1: outcome: "sales" is not a label'],
  [{}, [{ outcome: "billing", decision: "refund" }], 'outcomes.jsonl:1: decision is "refund"'],
  [{}, [{ id: 2 ** 60, outcome: "billing" }], "too large for a JSON number to keep its digits"],
])("conflicts and bad rows are refused: %#", async (logged, outcomes, message) => {
  const reading = join(
    [record({ id: 1, ...logged })],
    outcomes.map((row) => ({ id: 1, ...row })),
  );
  await expect(reading).rejects.toThrow(message);
});

test("a table with no outcome column is refused", async () => {
  await expect(join([], "id,label\n1,billing", { name: "a.csv" })).rejects.toThrow("a.csv:2: no outcome or");
});

test("outcomes may lie in the folder of records, or come through a pipe", async () => {
  const outcomes = jsonLines([{ id: 1, outcome: "billing" }]);
  const path = folder({ "log.jsonl": jsonLines([record({ id: 1 })]), "outcomes.jsonl": outcomes });
  const inFolder = await readRecords([path()], contract(), { outcomes: path("outcomes.jsonl") });
  const fromPipe = await readRecords([path("log.jsonl")], contract(), { outcomes: "-", stdin: piped(outcomes) });
  expect([inFolder.outcome_join.n_joined, fromPipe.outcome_join.n_joined]).toEqual([1, 1]);
  await expect(readRecords(["-"], contract(), { outcomes: "-" })).rejects.toThrow("cannot hold both");
});

test("merged parts do not claim to know how many outcomes matched nothing", async () => {
  const outcomes = [1, 2].map((id) => ({ id, outcome: "billing" }));
  const parts = [];
  for (const id of [1, 2]) parts.push({ name: `part ${id}`, evidence: await join([record({ id })], outcomes) });
  expect(mergeEvidence(parts.slice(1)).outcome_join).toMatchObject({ n_joined: 1, n_outcomes: 2, n_unmatched: 1 });
  expect(mergeEvidence(parts).outcome_join).toMatchObject({ n_joined: 2, n_outcomes: null, n_unmatched: null });
});

test("the table of ids behaves as a map", () => {
  // The last two pairs have equal FNV-1a hashes.
  const id = fc.oneof(
    fc.string({ unit: "binary", maxLength: 20 }),
    fc.constantFrom("", "costarring", "liquid", "declinate", "macallums"),
  );
  const property = fc.property(fc.array(id, { size: "large", maxLength: 200 }), fc.array(id), (added, others) => {
    const [table, map] = [new IdTable(), new Map()];
    for (const [value, key] of added.entries()) {
      table.set(table.add(key), value);
      map.set(key, value);
    }
    const found = (key) => (table.find(key) < 0 ? undefined : table.get(table.find(key)));
    const keys = [...added, ...others];
    expect([table.state.size, keys.map(found)]).toEqual([map.size, keys.map((key) => map.get(key))]);
  });
  fc.assert(property, { seed: 1 });
});

test("threads change neither a draw nor what its labels give", async () => {
  const log = week(2000);
  const draw = { size: 50, seed: 0, uniform: false };
  const inPieces = { workers: 2, rangeBytes: 20_000 };
  const { leaders } = await read(log, {}, { draw, workers: 1 });
  expect(leaders).toHaveLength(51);
  expect((await read(log, {}, { draw, ...inPieces })).leaders).toEqual(leaders);

  const labels = leaders.map(({ id }) => ({ id, decguard_weight: 40, outcome_correct: true }));
  const { sample } = (await join(log, labels, { workers: 1 })).outcome_join;
  expect(sample.records).toHaveLength(51);
  expect((await join(log, labels, inPieces)).outcome_join.sample).toEqual(sample);
});
