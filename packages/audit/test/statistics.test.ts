import { describe, expect, test } from "vitest";
import { amountRows, audit, classRows, contextOf, draws, findingOf, times } from "./support.js";

/** Raise it to measure, rather than only to guard. */
const DATASETS = Number(process.env.DATASETS ?? 40);

async function shareFlagged(contextFor, only, datasets = DATASETS) {
  let flagged = 0;
  for (let seed = 0; seed < datasets; seed++) {
    const findings = await audit(contextFor(seed), { only });
    expect(findings.filter(({ flag }) => flag !== "NOT_APPLICABLE").length).toBeGreaterThan(0);
    if (findings.some(({ flag }) => flag.endsWith("_RISK"))) flagged++;
  }
  return flagged / datasets;
}

describe.each([
  ["2 small groups", [40, 40]],
  ["2 equal groups", [500, 500]],
  ["2 very unequal groups", [2000, 30]],
  ["50 equal groups", times(50, () => 40)],
  ["50 very unequal groups", times(50, (index) => (index === 0 ? 1500 : 30 + (index % 5)))],
])("with %s", (name, sizes) => {
  test("a fair and calibrated classifier is a fairness risk in at most 5% of datasets", async ({ annotate }) => {
    const share = await shareFlagged((seed) => contextOf(classRows(sizes, undefined, `${name} ${seed}`)), ["fairness"]);
    await annotate(`flagged: ${share}`);
    expect(share).toBeLessThanOrEqual(0.05);
  });

  test("so is a fair regression of claims that are mostly zero and now and then huge", async ({ annotate }) => {
    const claims = ({ predicted }, uniform) => ({
      expected: uniform() < 0.1 ? -10 * predicted * Math.log(1 - uniform()) : 0,
    });
    const contextFor = (seed) => contextOf(amountRows(sizes, claims, `${name} ${seed}`), { task: "regression" });
    const share = await shareFlagged(contextFor, ["fairness"]);
    await annotate(`flagged: ${share}`);
    expect(share).toBeLessThanOrEqual(0.05);
  });
});

test("a true gap of 0.25 between two groups of 500 is flagged in at least 95% of datasets", async ({ annotate }) => {
  // Rates around a half are the noisiest.
  const gap = ({ group }, uniform) => ({ predicted: uniform() < (group === "g0" ? 0.625 : 0.375) ? "yes" : "no" });
  const share = await shareFlagged(
    (seed) => contextOf(classRows([500, 500], gap, seed)),
    ["disparate_impact"],
    3 * DATASETS,
  );
  await annotate(`flagged: ${share}`);
  expect(share).toBeGreaterThanOrEqual(0.95);
});

describe.each([
  [
    "classifier",
    (seed) =>
      classRows([300, 200, 40, 5], ({ group, p }) => ({ p: Math.round(p * (group === "g1" ? 12 : 20)) / 20 }), seed),
  ],
  [
    "regression",
    (seed) => amountRows([300, 200, 40, 5], ({ predicted }) => ({ predicted: Math.round(predicted / 7) * 7.1 }), seed),
  ],
])("no finding of a %s changes", (_, rowsFor) => {
  const [rows, training] = [rowsFor("now"), rowsFor("training")];
  const findingsOf = (rows, training) =>
    audit(contextOf(rows, { reference: training.map(({ input }) => input) }), {
      checks: { performance_thresholds: { min_score: 0.6 } },
    });

  test("when the rows are shuffled", async () => {
    const { shuffle } = draws("shuffle");
    const expected = await findingsOf(rows, training);
    for (let round = 0; round < 5; round++)
      expect(await findingsOf(shuffle(rows), shuffle(training))).toEqual(expected);
  });

  test.each([(x) => x * 1000, (x) => x * 1e-9, (x) => x * 1.8 + 32])(
    "when a feature has another unit",
    async (convert) => {
      const converted = (some) =>
        some.map((row) => {
          const fields = Object.entries(row.input).map(([name, value]) => [
            name,
            typeof value === "number" ? convert(value) : value,
          ]);
          return { ...row, input: Object.fromEntries(fields) };
        });
      expect(await findingsOf(converted(rows), converted(training))).toEqual(await findingsOf(rows, training));
    },
  );
});

test.each([
  ["yes and no", "yes", "no", {}],
  ["1 and 0", 1, 0, {}],
  ["true and false", true, false, {}],
  ["named labels", "good", "bad", { labels: ["good", "bad"] }],
  ["no target", 1, 0, { task: "binary", expected: undefined }],
])("with %s, probabilities in place of labels give the same gap", async (_, positive, negative, others) => {
  const rows = classRows([500, 500], ({ group, p, expected }) => ({
    p: group === "g1" ? p * 0.6 : p,
    expected: expected === "yes" ? positive : negative,
  }));
  const findingWith = (answer) =>
    findingOf(
      "disparate_impact",
      contextOf(rows, { probabilities: undefined, predicted: rows.map(answer), ...others }),
    );
  const fromLabels = await findingWith(({ p }) => (p >= 0.5 ? positive : negative));
  expect(fromLabels.flag).toBe("DISPARATE_IMPACT_RISK");
  expect(await findingWith(({ p }) => p)).toEqual(fromLabels);
});
