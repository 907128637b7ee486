import { mergeEvidence, readRecords, requireCountedUnder, verifyEvidence } from "@decguard/production/internal";
import { describe, expect, test } from "vitest";
import { jsonLines } from "../../../test/support/folder.js";
import { contract, piped, read, record, week } from "./support.js";

const SETTINGS = { segments: ["locale", "channel"], window: "day" };
const fromPipe = (log, settings) => readRecords(["-"], contract(settings), { stdin: piped(jsonLines(log)) });
const merge = (...all) => mergeEvidence(all.map((evidence, index) => ({ name: `part-${index}.json`, evidence })));

describe("verification", async () => {
  const stored = JSON.stringify(await fromPipe(week(200), SETTINGS));

  test.each([
    [(t) => t.overall.counts.total++, "tallies.overall.confidence.bins, added up, is 200, but counts.total is 201"],
    [(t) => t.overall.counts.covered++, "tallies.overall.counts.covered is 1"],
    [(t) => t.overall.counts.fell_back--, 'tallies.segments of "locale", added up: tally.counts.fell_back'],
    [(t) => t.overall.calibration.filled[0].correct--, "added up: tally.calibration.filled[0].correct"],
    [(t) => Object.assign(t.overall.calibration.filled[0], { correct: 999 }), "tallies.overall cannot be read: bin"],
    [(t) => Object.assign(t.overall.calibration.filled[0], { confidence: "0" }), "mean confidence is 0"],
    [(t) => Object.assign(t.overall.confidence, { sum: "1p9" }), "tallies.overall.confidence.sum: mean is 2.56"],
    [(t) => Object.assign(t.overall, { cost: "lots" }), 'tallies.overall cannot be read: "lots"'],
    [(t) => t.overall.confidence.bins.push([10, 1]), "10 is not the position of one of 10 bins"],
    [(t) => t.overall.confidence.bins.reverse(), "tallies.overall.confidence.bins[0][0] is 9"],
    [(t) => t.overall.nll.n--, "tallies.overall.nll.n"],
    [(t) => t.selected[1]++, "tallies.selected, added up, is 201"],
    [(t) => t.selected.push(0), "tallies.selected.length is 4"],
    [(t) => t.segments.pop(), 'tallies.segments of "channel", added up: tally.counts.total'],
    [(t) => t.segments.push(t.segments[0]), 'tallies.segments[8].value repeats "de"'],
    [(t) => t.settings.segments.pop(), 'tallies.segments[5].key is "channel"'],
    [(t) => t.windows.splice(0), 'tallies.windows of "day"'],
    [
      (t) => Object.assign(t.windows[2].tally.counts, { abstained: 99 }),
      "tallies.windows[2].tally.counts.abstained is 99",
    ],
    [(t) => t.settings.calibration_bins++, "tallies.overall.calibration.bins is 10, but the settings have 11"],
    [(t) => t.left_out.before_since++, "dataset.n_records is 200, but the tallies give 201"],
    [(_, e) => e.dataset.bytes++, "dataset.bytes"],
    [(_, e) => Object.assign(e, { outcome_join: { n_joined: 200 } }), "outcome_join.n_joined is 200"],
  ])("names the field that was changed: %#", (edit, message) => {
    const evidence = JSON.parse(stored);
    verifyEvidence(evidence, "report.json");
    edit(evidence.tallies, evidence);
    const error = expect.objectContaining({ kind: "report", message: expect.stringContaining(message) });
    expect(() => verifyEvidence(evidence, "report.json")).toThrow(error);
  });

  test("passes values at the edges", async () => {
    const log = [
      {
        probabilities: { billing: 1.0005, shipping: 0, technical: 0 },
        outcome: "shipping",
        latency_ms: 0,
        cost: 1e308,
      },
      record({ outcome: "billing", fallback: true, latency_ms: 1e308, cost: 1e308 }, 0.7 + 5e-13),
    ];
    const evidence = JSON.parse(JSON.stringify(await read(log, { evaluation: { calibration_bins: 1000 } })));
    expect(() => verifyEvidence(evidence, "report.json")).not.toThrow();
  });
});

describe("merging", () => {
  test.each([
    [{ segments: ["locale"] }, {}, 'segments ["locale"], not []'],
    [{ window: "day" }, {}, 'window "day", not null'],
    [{ evaluation: { confidence_threshold: 0.8 } }, {}, "confidence_threshold 0.8, not null"],
    [{ labels: ["shipping", "billing", "technical"] }, {}, "labels"],
    [{}, { since: "2026-03-02" }, 'since "2026-03-02T00:00:00.000Z", not null'],
  ])("refuses parts that were counted otherwise: %#", async (settings, options, message) => {
    const parts = [await read([record()]), await read([record()], settings, options)];
    expect(() => merge(...parts)).toThrow(`part-1.json was counted under ${message}`);
  });

  test("refuses the same files twice, but not two alike partitions", async () => {
    const [file, partition] = [await read([record()]), await fromPipe([record()])];
    expect(() => merge(file, partition, file)).toThrow("part-2.json counts the same files as part-0.json");
    expect(merge(partition, partition).tallies.overall.counts.total).toBe(2);
    expect(() => merge()).toThrow("no partial report");
  });
});

test("a contract judges only tallies that it would have counted the same way", async () => {
  const { settings } = (await read([], SETTINGS, { since: "2026-03-02" })).tallies;
  expect(() => requireCountedUnder(settings, contract(SETTINGS), "a.json")).not.toThrow();
  expect(() => requireCountedUnder(settings, contract(), "a.json")).toThrow("a.json was counted under segments");
});
