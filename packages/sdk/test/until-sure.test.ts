import { existsSync, writeFileSync } from "node:fs";
import { gatesIn } from "@decguard/metrics/internal";
import {
  CallableBackend,
  countCalls,
  loadReport,
  runCheck,
  runDiff,
  runMerge,
  runTest,
  runThreshold,
} from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkOf, contract, leaning, runRows, scripted, TEAMS, times, view } from "../../../test/support/models.js";

/** `size` cases of all three labels, of which each tenth is answered wrongly. */
const rowsOf = (size, metadata = () => ({})) =>
  Array.from({ length: size }, (_, n) => [TEAMS[n % 3], TEAMS[(n + Number(n % 10 === 0)) % 3], 0.9, metadata(n)]);
const ROWS = rowsOf(2000, (n) => ({ locale: n < 1000 ? "en" : "it" }));
const EASY = { requirements: { min_accuracy: 0.7 } };
const BY_LOCALE = { evaluation: { segment_by: ["locale"] } };

const sure = (sections, options = {}, rows = ROWS) => runRows(rows, sections, { untilSure: true, ...options });
const idsOf = (report) => report.results.map(({ case_id }) => case_id);
const statuses = (report) => report.checks.map(({ gate, status }) => [gate, status]);

/** The options of a run whose model notes each case that it is asked. */
function counting(rows = ROWS) {
  const calls = [];
  const predict = ({ caseId }) => {
    calls.push(caseId);
    return leaning(rows[Number(caseId.slice(1))][1]);
  };
  const backend = () => new CallableBackend(predict, { model: "counted" });
  return { calls, options: (more) => ({ ...scripted(rows), backend: backend(), untilSure: true, ...more }) };
}

describe("a run that stops early", () => {
  test("asks only the cases that it reports, and says so first in every view", async () => {
    const { calls, options } = counting();
    const at = folder();
    const report = await runTest(contract(EASY), options({ output: at("r.json") }));
    expect(report).toMatchObject({ status: "pass", until_sure: { of: 2000, seed: 0 } });
    expect(calls.length).toBeLessThan(200);
    expect(calls.toSorted()).toEqual(idsOf(report).sort());
    expect(await loadReport(at("r.json"))).toEqual(report);

    const extent = `${calls.length} of 2,000 cases`;
    for (const format of ["text", "markdown"]) expect((await view(report, format)).split("\n")[0]).toContain(extent);
    expect((await view(report, "html")).match(/<h1>.*<\/h1>/)[0]).toContain(extent);
    expect(await view(report, "junit")).toMatch(new RegExp(`<testsuite name="team".*\n.*\n.*${extent}`));
    expect(checkOf(report, "max_error_rate")).toMatchObject({ status: "pass", certainty: "counted" });
    expect(checkOf(report, "max_error_rate").message).toContain("counted on the cases asked, outside the guarantee");
  });

  test("follows its seed, and neither concurrency nor the order of the file", async () => {
    const notices = [];
    const one = await sure(EASY, { seed: 7, maxConcurrency: 1, onNotice: (notice) => notices.push(notice) });
    const many = await sure(EASY, { seed: 7, maxConcurrency: 64, dataset: scripted(ROWS).dataset.toReversed() });
    expect(idsOf(many).sort()).toEqual(idsOf(one).sort());
    expect(many.checks).toEqual(one.checks);
    expect(idsOf(await sure(EASY, { seed: 8 }))).not.toEqual(idsOf(one));
    expect(notices).toEqual([]);
  });

  test("at a broken requirement leaves the open gates undecided", async () => {
    const report = await sure({ requirements: { min_accuracy: 0.99, max_ece: 0.5, min_recall: 0.89 } });
    expect(report.results.length).toBeLessThan(200);
    expect(report.checks.map(({ gate, status, certainty }) => [gate, status, certainty])).toEqual([
      ["min_accuracy", "fail", "sure"],
      ["min_recall", "skipped", "undecided"],
      ["max_ece", "skipped", "undecided"],
      ["max_error_rate", "pass", "counted"],
    ]);
    expect(await view(report)).toMatch(/^FAIL .*; 2 undecided\n/);
  });

  test("with a sample speaks for that sample", async () => {
    const report = await sure(EASY, { sample: 600 });
    const sampled = idsOf(await runRows(ROWS, EASY, { sample: 600 }));
    expect(report).toMatchObject({ until_sure: { of: 600 }, dataset: { sample: { of: 2000 } } });
    expect(sampled).toEqual(expect.arrayContaining(idsOf(report)));
  });
});

describe("a run goes to its end, and is then an ordinary one,", () => {
  test.each([
    ["with no gate on an estimate", {}, "no gate is set on an estimate"],
    ["with a gate that has no bounds", { requirements: { min_accuracy: 0.5, max_ece: 0.9 } }, "cannot decide max_ece"],
    ["with such a warning", { ...EASY, warnings: { min_roc_auc: 0.1 } }, "cannot decide min_roc_auc"],
    [
      "when on_uncertain reads an interval that has no bounds",
      { requirements: { max_brier: 1.5 }, evaluation: { on_uncertain: "fail" } },
      "cannot show that max_brier holds",
    ],
  ])("%s", async (_, sections, why) => {
    const notices = [];
    const report = await sure(sections, { onNotice: (notice) => notices.push(notice) });
    const full = await runRows(ROWS, sections);
    expect(report).not.toHaveProperty("until_sure");
    expect([idsOf(report), report.checks, report.dataset]).toEqual([idsOf(full), full.checks, full.dataset]);
    expect(notices).toEqual([expect.stringContaining(why)]);
  });
});

describe("each gate", () => {
  const TO_THE_END = /ece|roc_auc|kappa|latency|cost/;
  const sections = {
    decision: { name: "team", type: "score", levels: TEAMS },
    evaluation: { confidence_threshold: 0.5, segment_by: ["locale"] },
    policy: { routes: [{ when: { confidence_gte: 0.5 }, action: "accept" }, { action: "human_review" }] },
  };
  const gates = gatesIn("test").filter(({ gate, metric }) => metric.needs.type !== "noul" && gate !== "max_error_rate");

  test.each(gates.map(({ gate }) => gate))("%s is decided as in the full run, or waits for it", async (gate) => {
    const rows = ROWS.slice(700, 1300);
    const lenient = { [gate]: gate.startsWith("min_") ? 0.3 : gate === "max_nll" ? 10 : 0.9 };
    for (const place of ["requirements", "segment_warnings"]) {
      const report = await sure({ ...sections, [place]: lenient }, {}, rows);
      expect(statuses(report)).toEqual(statuses(await runRows(rows, { ...sections, [place]: lenient })));
      expect(report.results.length === rows.length).toBe(TO_THE_END.test(gate));
    }
  });

  test("takes a share of the risk, and so does each label and segment", async () => {
    const report = await sure({ ...EASY, ...BY_LOCALE });
    async function lowerBound(more) {
      const judged = await loadReport(report, { contract: contract({ ...EASY, ...BY_LOCALE, ...more }) });
      return checkOf(judged, "min_accuracy").interval[0];
    }
    const bounds = [
      await lowerBound({}),
      await lowerBound({ warnings: { min_recall: { billing: 0.1 } } }),
      await lowerBound({ warnings: { min_recall: 0.1 } }),
      await lowerBound({ segment_warnings: { min_recall: 0.1 } }),
    ];
    expect(bounds).toEqual([...new Set(bounds)].sort((a, b) => b - a));
    expect(await lowerBound({ warnings: { min_accuracy: 0.1, max_ece: 0.1 } })).toBe(bounds[0]);
  });
});

describe("no early pass hides", () => {
  const weakSegment = [...ROWS, ...times(6, ["billing", "shipping", 0.9, { locale: "de" }])];
  const weakLabel = [...times(2000, ["billing", "billing"]), ...times(2000, ["shipping", "shipping"])];
  weakLabel.push(...times(3, ["technical", "billing"]));
  const fewLabelled = ROWS.map(([expected, ...rest], n) => [n % 100 === 1 ? expected : null, ...rest]);

  test.each([
    ["a small weak segment", weakSegment, { ...BY_LOCALE, segment_requirements: { min_accuracy: 0.5 } }, "fail"],
    ["the weakest segment", weakSegment, { ...BY_LOCALE, requirements: { min_segment_accuracy: 0.5 } }, "fail"],
    ["a rare label's recall", weakLabel, { requirements: { min_recall: 0.5 } }, "fail"],
    ["a rare label in a mean", weakLabel, { requirements: { min_balanced_accuracy: 0.7 } }, "fail"],
    ["a rare label's F1", weakLabel, { requirements: { min_macro_f1: 0.7 } }, "fail"],
    ["a broken warning", ROWS, { ...EASY, warnings: { min_accuracy: 0.93 } }, "warn"],
    ["too few labelled cases", fewLabelled, { requirements: { min_accuracy: 0.1 } }, "warn"],
    ["too little evidence", ROWS, { ...EASY, evaluation: { min_evidence: 2001 } }, "fail"],
    [
      "an interval that reaches the limit",
      ROWS,
      { requirements: { min_accuracy: 0.888 }, evaluation: { on_uncertain: "fail" } },
      "fail",
    ],
    [
      "segments that are too small to gate",
      rowsOf(2000, (n) => ({ locale: n < 1700 ? "en" : `x${n}` })),
      { ...BY_LOCALE, segment_requirements: { min_accuracy: 0.5 } },
      "warn",
    ],
    ["a key that no case has", rowsOf(2000), { ...BY_LOCALE, segment_requirements: { min_accuracy: 0.5 } }, "fail"],
  ])("%s", async (_, rows, sections, status) => {
    expect((await runRows(rows, sections)).status).toBe(status);
    for (const seed of [1, 2, 3]) expect((await sure(sections, { seed }, rows)).status).toBe(status);
  });

  test("while enough evidence, a clear interval and a segment too small to gate do not keep a run going", async () => {
    const evaluation = { segment_by: ["locale"], min_segment_size: 7, min_evidence: 200, on_uncertain: "fail" };
    const report = await sure({ evaluation, requirements: { min_segment_accuracy: 0.5 } }, {}, weakSegment);
    expect(report).toMatchObject({ status: "pass", dataset: { n_cases: 575 } });
  });
});

describe("errors", () => {
  const rows = ROWS.map(([expected, selected], n) => [expected, n % 5 === 1 ? null : selected]);

  test("end a run once the full run cannot keep their limit", async () => {
    const report = await sure({ requirements: { min_accuracy: 0.875 } }, {}, rows);
    expect(report.results).toHaveLength(50);
    expect(checkOf(report, "max_error_rate")).toMatchObject({ status: "fail", certainty: "sure" });
  });

  test("do not end it while they only look too many", async () => {
    const report = await sure({ requirements: { min_accuracy: 0.8, max_error_rate: 0.15 } }, {}, rows);
    expect(checkOf(report, "min_accuracy")).toMatchObject({ status: "pass", certainty: "sure" });
    expect(checkOf(report, "max_error_rate")).toMatchObject({ status: "fail", certainty: "counted" });
  });
});

describe("a stopped report", () => {
  const under = async (sections) => loadReport(await sure(EASY), { contract: contract(sections) });

  test.each([
    ["limits that its cases decide", { requirements: { min_accuracy: 0.5 } }, "pass", undefined],
    ["a limit that they do not", { requirements: { min_accuracy: 0.8 } }, "fail", "until_sure"],
    ["such a warning", { ...EASY, warnings: { max_ece: 0.9 } }, "warn", "until_sure"],
    ["no gate", {}, "fail", "until_sure"],
    ["an audit", { ...EASY, audit: {} }, "fail", "audit"],
  ])("is judged under %s", async (_, sections, status, gate) => {
    const report = await under(sections);
    expect(report.status).toBe(status);
    expect(report.checks.find((check) => check.status === "fail" || check.status === "warn")?.gate).toBe(gate);
  });

  test("is not judged on segments that it did not count", async () => {
    await expect(under({ ...BY_LOCALE, segment_requirements: { min_accuracy: 0.1 } })).rejects.toThrow(
      'does not know the segments of "locale"',
    );
  });

  test("certifies nothing, and is no side of a diff, baseline or part", async () => {
    const [report, full] = [await sure(EASY), await runRows(ROWS, EASY)];
    const at = folder({ "log.jsonl": jsonLines([{ probabilities: leaning("billing") }]) });
    const refusal = /stopped early, after \d+ of 2,000 cases.*test again without `untilSure`/;
    await expect(runThreshold(report, { maxError: 0.5 })).rejects.toThrow(refusal);
    await expect(runDiff(report, full)).rejects.toThrow(refusal);
    await expect(runDiff(full, report)).rejects.toThrow(refusal);
    await expect(runCheck(contract(), { dataset: at("log.jsonl"), baseline: report })).rejects.toThrow(refusal);
    await expect(runMerge([report])).rejects.toThrow("not a shard");
  });

  test.each([
    ["its mark", (report) => delete report.until_sure],
    ["the size of the full run", (report) => Object.assign(report.until_sure, { of: 300, segments: [] })],
    ["a segment", (report) => report.until_sure.segments[0].sizes.pop()],
    ["a result", (report) => report.results.pop()],
  ])("is refused with an edit to %s", async (_, edit) => {
    const at = folder();
    const report = await sure({ ...EASY, ...BY_LOCALE });
    edit(report);
    writeFileSync(at("r.json"), JSON.stringify(report));
    await expect(loadReport(at("r.json"))).rejects.toThrow("damaged or was edited");
  });
});

describe("the options beside it", () => {
  test.each([
    [EASY, { mode: "all" }, 'mode "all"'],
    [EASY, { mode: "fuzz" }, 'mode "fuzz"'],
    [EASY, { shard: { index: 1, count: 2 } }, "`shard`"],
    [{ ...EASY, audit: {} }, {}, "an audit"],
  ])("are refused if they need every case (%#)", async (sections, more, other) => {
    const { calls, options } = counting();
    for (const command of [runTest, countCalls]) {
      await expect(command(contract(sections), options(more))).rejects.toThrow(`cannot be used with ${other}`);
    }
    expect(calls).toEqual([]);
  });

  test("maxCalls ends an undecided run, which resumes to the same report and pays for nothing twice", async () => {
    const close = contract({ requirements: { min_accuracy: 0.85 } });
    const output = folder()("r.json");
    const { calls, options } = counting();
    await expect(runTest(close, options({ output, maxCalls: 100 }))).rejects.toThrow(
      "75 of 2,000 cases do not decide min_accuracy; the next look needs 113 model calls in all, and `maxCalls` is 100",
    );
    expect([calls.length, existsSync(output)]).toEqual([75, false]);
    const resumed = await runTest(close, options({ output, resume: true }));
    expect(calls.toSorted()).toEqual(idsOf(resumed).sort());
    expect(resumed.checks).toEqual((await runTest(close, counting().options())).checks);
  });

  test("maxCalls refuses at once a run that cannot pass within it", async () => {
    const { calls, options } = counting();
    await expect(runTest(contract(EASY), options({ maxCalls: 49 }))).rejects.toThrow("needs 50 model calls");
    await expect(runTest(contract(), options({ maxCalls: 500 }))).rejects.toThrow("needs 2000 model calls");
    expect(calls).toEqual([]);
  });

  test("a dry run gives the most calls that there can be", async () => {
    const { options } = counting();
    expect(await countCalls(contract(EASY), options())).toMatchObject({ cases: 2000, most: 2000 });
    expect(await countCalls(contract(EASY), options({ maxCalls: 500 }))).toMatchObject({ most: 500 });
  });
});
