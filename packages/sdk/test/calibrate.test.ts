import { CallableBackend, loadReport, runCalibrate, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { folder } from "../../../test/support/folder.js";
import { checkOf, contract, runRows, times, view } from "../../../test/support/models.js";

const fraud = (sections = {}) => ({ schema_version: "0.1", decision: { name: "fraud", type: "noul" }, ...sections });

/** A group is a score, and how many of the cases with that score are truly yes and truly no. */
const casesOf = (groups) =>
  groups
    .flatMap(([score, yes, no]) => [...times(yes, [score, "yes"]), ...times(no, [score, "no"])])
    .map(([score, expected], n) => ({ id: `c${n}`, input: String(score), expected }));
const scorer = () => new CallableBackend(({ input }) => ({ yes: Number(input), no: 1 - Number(input) }));
const runScores = (groups, sections = {}) => runTest(fraud(sections), { dataset: casesOf(groups), backend: scorer() });

const OVERCONFIDENT = [
  [1, 48, 2],
  [0.99, 80, 20],
  [0.7, 30, 50],
  [0.2, 15, 65],
  [0.01, 6, 94],
  [0, 1, 49],
];

/** Three-way answers of one confidence. */
const rowsOf = (confidence, right, wrong) => [
  ...times(right, ["billing", "billing", confidence]),
  ...times(wrong, ["shipping", "billing", confidence]),
];

/** The lines that the text view prints for the contract, parsed, or undefined when it prints none. */
async function printed(document) {
  const lines = /^ *calibration:\n.*/m.exec(await view(document));
  return lines ? parse(lines[0]) : undefined;
}

const figuresOf = ({ metrics: { calibration, classification } }) => ({
  ece: calibration.ece,
  nll: calibration.nll,
  brier: calibration.brier,
  accuracy: classification.accuracy,
});

describe("the fit", () => {
  test("of a temperature makes the confidence the share that is right", async () => {
    // Odds of 0.98 to 0.01 against each other label must become 0.8 to 0.1.
    const found = await runCalibrate(await runRows(rowsOf(0.98, 160, 40)));
    expect(found.calibration).toEqual({ default: { temperature: expect.closeTo(Math.log(98) / Math.log(8), 4) } });
    expect(found).toMatchObject({ status: "pass", recommended: true, counts: { fitted: 200, wrong: 40 } });
    expect(found.after.accuracy).toBe(found.before.accuracy);
  });

  test("of a noul decision is scikit-learn's unpenalised logistic regression on the floored log-odds", async () => {
    const { calibration } = await runCalibrate(await runScores(OVERCONFIDENT));
    expect(calibration.default).toEqual({ temperature: expect.closeTo(2.54323, 4), bias: expect.closeTo(-0.75052, 4) });
  });

  test("starts from the raw probabilities of a run that has a calibration", async () => {
    const plain = await runCalibrate(await runScores(OVERCONFIDENT));
    const again = await runCalibrate(await runScores(OVERCONFIDENT, { calibration: plain.calibration }));
    expect(again).toMatchObject({ calibration: plain.calibration, before: plain.before, after: plain.after });
    expect(await view(again)).toContain("fitted from the raw probabilities");
  });

  test("does not depend on the order of the cases", async () => {
    const { calibration, after } = await runCalibrate(await runScores(OVERCONFIDENT));
    const reversed = await runTest(fraud(), { dataset: casesOf(OVERCONFIDENT).toReversed(), backend: scorer() });
    expect(await runCalibrate(reversed)).toMatchObject({ calibration, after });
  });

  test("counts the cases that it leaves out", async () => {
    const rows = [...rowsOf(0.98, 16, 4), [undefined, "billing", 0.9], ...times(2, ["billing", null])];
    const found = await runCalibrate(await runRows(rows));
    expect(found.counts).toEqual({ fitted: 20, wrong: 4, unlabeled: 1, unanswered: 2 });
    expect(await view(found)).toContain("left out: 1 case with no label, and 2 labelled cases with no answer");
  });
});

describe("the printed lines", () => {
  test.each([
    ["choice", contract, () => runRows([...rowsOf(0.98, 160, 40), ...rowsOf(0.8, 50, 50)])],
    ["noul", fraud, () => runScores(OVERCONFIDENT)],
  ])("give a %s run the in-sample figures, which are near the cross-validated ones", async (_, contractWith, run) => {
    const report = await run();
    const found = await runCalibrate(report);
    const mended = await loadReport(report, { contract: contractWith(await printed(found)) });
    expect(found.before).toMatchObject(figuresOf(report));
    expect(found.in_sample).toEqual(figuresOf(mended));
    expect(found.after.nll).toBeGreaterThan(found.in_sample.nll);
    expect(found.after.nll).toBeLessThan(found.in_sample.nll + 0.02);
  });

  test.each(["large", "no", "1.10"])("name the backend %s", async (name) => {
    const rules = [{ contains: "0.01", probabilities: { yes: 0.01, no: 0.99 } }];
    const backends = { [name]: { provider: "mock", rules, default: { yes: 0.99, no: 0.01 } } };
    const report = await runTest(fraud({ backends }), {
      backend: name,
      dataset: casesOf([
        [0.99, 70, 30],
        [0.01, 10, 90],
      ]),
    });
    const lines = await printed(await runCalibrate(report));
    expect(Object.keys(lines.calibration)).toEqual([name]);
    const mended = await loadReport(report, { contract: fraud({ backends, ...lines }) });
    expect(mended.results[0].result.confidence).toBeCloseTo(0.7, 3);
  });
});

describe("it warns", () => {
  test("of no real gain for a model that is calibrated, and prints nothing to paste", async () => {
    const found = await runCalibrate(await runRows(rowsOf(0.8, 160, 40)));
    expect(found).toMatchObject({ status: "warn", exit_code: 0, recommended: false });
    expect(checkOf(found, "gain").message).toMatch(/^no real gain: .*no better/);
    expect(await printed(found)).toBeUndefined();
  });

  test("of a gain that may be chance, and not of the same gain on more cases", async () => {
    const few = await runCalibrate(await runRows(rowsOf(0.88, 120, 30)));
    expect(checkOf(few, "gain").message).toContain("may be chance");
    expect(await view(few)).toContain("To try on more cases");
    expect((await runCalibrate(await runRows(rowsOf(0.88, 800, 200)))).status).toBe("pass");
  });

  test.each([
    ["cases", 30, 20],
    ["wrong answers", 195, 5],
  ])("of too few %s with %i right and %i wrong", async (lacking, right, wrong) => {
    const found = await runCalibrate(await runRows(rowsOf(0.9999, right, wrong)));
    expect(found.recommended).toBe(false);
    expect(checkOf(found, "cases").message).toContain(
      `too few ${lacking}: ${right + wrong} labelled answers with ${wrong}`,
    );
  });

  test.each([
    ["every answer is right", () => runRows(rowsOf(0.7, 120, 0)), "separate these cases"],
    [
      "a cut other than 0.5 parts yes from no",
      () =>
        runScores([
          [0.9, 60, 0],
          [0.7, 0, 60],
        ]),
      "separate these cases",
    ],
    [
      "the cases have one label",
      () =>
        runScores([
          [0.9, 60, 0],
          [0.3, 60, 0],
        ]),
      "separate these cases",
    ],
    ["every case has the same score", () => runScores([[0.9, 70, 50]]), "no temperature fits"],
    [
      "the labels are swapped",
      () =>
        runScores([
          [0.9, 10, 50],
          [0.1, 50, 10],
        ]),
      "labels are not mixed up",
    ],
  ])("that no temperature fits when %s", async (_, run, message) => {
    const found = await runCalibrate(await run());
    expect(found).toMatchObject({ status: "warn", recommended: false });
    expect(checkOf(found, "fit").message).toContain(message);
    expect(await printed(found)).toBeUndefined();
    expect(await loadReport(JSON.parse(JSON.stringify(found)))).toEqual(found);
  });

  test("when decision.threshold no longer suits the probabilities", async () => {
    const decision = { name: "fraud", type: "noul", threshold: 0.9 };
    const found = await runCalibrate(
      await runScores(
        [
          [0.99, 80, 20],
          [0.01, 20, 80],
        ],
        { decision },
      ),
    );
    expect(checkOf(found, "accuracy").message).toContain("from 0.8000 to 0.5000, so choose decision.threshold again");
  });
});

test("a run with no labels or no probabilities is refused", async () => {
  await expect(runCalibrate(await runRows(times(5, [undefined, "billing", 0.9])))).rejects.toThrow("too few cases");
  const backend = new CallableBackend(() => ({ selected: "yes" }), { answers: "label" });
  const labelOnly = await runTest(fraud(), { dataset: casesOf([[0.5, 3, 3]]), backend });
  await expect(runCalibrate(labelOnly)).rejects.toThrow("a calibration needs a probability");
});

test("the stored document gives every view, and its page has the reliability before and after", async () => {
  const output = folder()("calibration.json");
  const found = await runCalibrate(await runScores(OVERCONFIDENT), { output });
  const stored = await loadReport(output);
  expect(stored).toEqual(found);
  for (const format of ["text", "markdown", "junit", "html"]) {
    expect(await view(stored, format), format).toContain(`to ${found.after.nll.toFixed(4)}`);
  }
  const page = await view(stored, "html");
  expect(parse(/<pre><code>(.*?)<\/code>/s.exec(page)[1])).toEqual({ calibration: found.calibration });
  for (const chart of ["Reliability", "Reliability of the score"]) {
    expect(page).toContain(`${chart}, before`);
    expect(page).toContain(`${chart}, after`);
  }
  await expect(loadReport({ ...found, recommended: false })).rejects.toThrow("recommended");
});
