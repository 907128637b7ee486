import { defaultChecks, ModelGate } from "@decguard/audit";
import { randomStream } from "@decguard/metrics/internal";
import { describe, expect, test } from "vitest";

async function findings(context, config = {}) {
  const checks = await defaultChecks({ includePlugins: false, only: ["fairness", "performance"], ...config });
  const report = await new ModelGate({ checks }).run(context);
  return Object.fromEntries(report.findings.map((finding) => [finding.check, finding]));
}

const contextOf = (task, rows, weighted) => ({
  task,
  labels: task === "binary" ? ["yes", "no"] : undefined,
  expected: rows.map(({ expected }) => expected),
  predicted: rows.map(({ predicted }) => predicted),
  protected: { sex: rows.map(({ sex }) => sex) },
  weights: weighted ? rows.map(({ weight }) => weight) : undefined,
});

const random = randomStream("weights");
const ROWS = {
  binary: Array.from({ length: 300 }, (_, n) => {
    const predicted = random.next();
    return {
      predicted,
      expected: random.next() < predicted ** 2 ? "yes" : "no",
      sex: "fm"[n % 2],
      weight: random.int(5),
    };
  }),
  regression: Array.from({ length: 300 }, (_, n) => {
    const predicted = 1 + random.int(9);
    return { predicted, expected: predicted * (0.5 + random.next()), sex: "fm"[n % 2], weight: random.int(5) };
  }),
};
const CHECKS = {
  binary: ["disparate_impact", "equalised_odds", "subgroup_calibration"],
  regression: ["group_mean_gap", "error_parity", "calibration_parity"],
};

test("when only unlabelled rows have weight, a skipped check says so", async () => {
  const rows = [
    { expected: "yes", predicted: 0.9, sex: "f", weight: 0 },
    { expected: null, predicted: 0.2, sex: "m", weight: 1 },
  ];
  const { calibration, performance_thresholds } = await findings(contextOf("binary", rows, true));
  for (const { detail } of [calibration, performance_thresholds])
    expect(detail).toMatch(/^No row with a weight above 0/);
});

describe.each(["binary", "regression"])("in a %s task", (task) => {
  const rows = ROWS[task];

  test("a weight counts as that many rows in every mean and rate, and as fewer in its interval", async () => {
    const weighted = await findings(contextOf(task, rows, true));
    const repeated = await findings(
      contextOf(
        task,
        rows.flatMap((row) => Array(row.weight).fill(row)),
      ),
    );
    const width = ({ metadata: { interval } }) => interval[1] - interval[0];
    for (const check of CHECKS[task]) {
      expect(weighted[check].metadata.value, check).toBeCloseTo(repeated[check].metadata.value, 10);
      expect(width(weighted[check]), check).toBeGreaterThan(1.15 * width(repeated[check]));
    }
    const scores = Object.entries(repeated.performance_thresholds.metadata.metrics).filter(
      ([, value]) => value !== null,
    );
    expect(scores.length).toBeGreaterThanOrEqual(6);
    for (const [name, value] of scores)
      expect(weighted.performance_thresholds.metadata.metrics[name], name).toBeCloseTo(value, 10);
    expect(weighted.calibration.metadata.ece ?? 0).toBeCloseTo(repeated.calibration.metadata.ece ?? 0, 10);
  });

  test("neither the order of the rows nor the unit of the weights changes a figure", async () => {
    const uneven = rows.map((row, n) => ({ ...row, weight: row.weight / (3 + (n % 7)) }));
    const figures = async (some) =>
      Object.values(await findings(contextOf(task, some, true))).map(({ metadata }) => metadata);
    const expected = await figures(uneven);
    expect(await figures(uneven.toReversed())).toEqual(expected);
    expect(await figures(uneven.map((row) => ({ ...row, weight: row.weight * 1024 })))).toEqual(expected);
  });
});

test("a regression's scores are those of scikit-learn, and Gini that of the Lorenz curve", async () => {
  const context = {
    task: "regression",
    expected: [1, 2, 4, 3, 10],
    predicted: [1.5, 2, 2, 5, 8],
    weights: [1, 2, 1, 0.5, 1],
  };
  const { metadata, detail } = (await findings(context)).performance_thresholds;
  const expected = {
    rmse: 1.365150674334655,
    mae: 1.0,
    r2: 0.8069349315068494,
    mape: 0.27878787878787875,
    poisson_deviance: 0.484480251499901,
    gini: 0.36363636363636376,
  };
  for (const [name, value] of Object.entries(expected)) {
    expect(metadata.metrics[name], name).toBeCloseTo(value, 12);
    expect(detail).toContain(name);
  }
});

test.each([
  ["mape", [0, 1, 2], [1, 1, 2], "a target is 0"],
  ["poisson_deviance", [0, 1, 2], [0, 1, 2], "every prediction above 0"],
])("a limit on %s fails where the data cannot give it", async (metric, expected, predicted, why) => {
  const checks = { performance_thresholds: { metric, max_error: 100 } };
  const { performance_thresholds: found } = await findings({ task: "regression", expected, predicted }, { checks });
  expect(found).toMatchObject({ flag: "PERFORMANCE_THRESHOLDS_RISK", detail: expect.stringContaining(why) });
});

test("calibration holds a score to the truth, where errors on the two sides of 0.5 do not cancel", async () => {
  const rows = [0.7, 0.3].flatMap((p) =>
    Array.from({ length: 1000 }, (_, n) => ({ p, good: n < (p - 0.2) * 1000 - 0.5 })),
  );
  const binary = {
    labels: ["good", "bad"],
    probabilities: rows.map(({ p }) => p),
    expected: rows.map(({ good }) => (good ? "good" : "bad")),
  };
  const multiclass = {
    labels: ["good", "fair", "bad"],
    favourable: ["good", "fair"],
    probabilities: rows.map(({ p }) => [p / 2, p / 2, 1 - p]),
    expected: rows.map(({ good }, n) => (good ? ["good", "fair"][n % 2] : "bad")),
  };
  for (const context of [binary, multiclass]) {
    expect((await findings(context)).calibration).toMatchObject({
      flag: "CALIBRATION_RISK",
      metadata: { ece: expect.closeTo(0.2, 9) },
    });
  }
});
