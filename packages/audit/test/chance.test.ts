import { describe, expect, test } from "vitest";
import { audit, contextOf, draws, findingOf, times } from "./support.js";

/** A sequence that is evenly spread from 0 to 1, and the same in any language. The figures below are those of SciPy and scikit-learn on it. */
const spread = (row, root) => ((row + 1) * Math.sqrt(root)) % 1;
const near = (value, digits = 6) => expect.closeTo(value, digits);

describe("actual_vs_expected", () => {
  function policies(n, factorAt = () => 1) {
    const rows = times(n, (row) => {
      const weight = 0.5 + 0.5 * spread(row, 2);
      const predicted = 0.05 + 0.11 * spread(row, 3);
      const claims = Number(spread(row, 5) < factorAt(predicted) * predicted * weight);
      return { weight, predicted, expected: claims / weight };
    });
    return contextOf(rows, { task: "regression", weights: rows.map(({ weight }) => weight) });
  }

  test("has Fay and Feuer's interval, overall and in each band", async () => {
    const { metadata } = await findingOf("actual_vs_expected", policies(5000));
    expect(metadata).toMatchObject({ ratio: near(0.9979732), interval: [near(0.8932818, 4), near(1.111574, 4)] });
    expect(metadata.bands).toHaveLength(10);
    expect(metadata.bands[0]).toMatchObject({
      ratio: near(0.9584627),
      interval: [near(0.4436356, 2), near(1.7889083, 2)],
    });
  });

  test("passes the true Poisson model, though chance takes a band past the limit", async () => {
    const { uniform } = draws("poisson");
    const context = policies(20_000);
    const expected = context.predicted.map((rate, row) => {
      let claims = 0;
      for (let product = uniform(); product > Math.exp(-rate * context.weights[row]); product *= uniform()) claims++;
      return claims / context.weights[row];
    });
    const finding = await findingOf("actual_vs_expected", { ...context, expected });
    expect(finding).toMatchObject({ flag: "OK", detail: expect.stringContaining("chance explains") });
  });

  test.each([
    ["a total that few claims put past the limit", policies(500, () => 1.3), "UNCERTAIN"],
    ["the same with many claims", policies(5000, () => 1.3), "ACTUAL_VS_EXPECTED_RISK"],
    ["bands that lean one way", policies(20_000, (rate) => 1 + 4 * (rate - 0.115)), "UNCERTAIN"],
    ["no claim where two were expected", policies(25, () => 0), "UNCERTAIN"],
    ["no claim where 160 were expected", policies(2000, () => 0), "ACTUAL_VS_EXPECTED_RISK"],
  ])("judges %s", async (_, context, flag) => {
    expect((await findingOf("actual_vs_expected", context)).flag).toBe(flag);
  });

  test("finds a bias in a target that can be negative", async () => {
    const predicted = times(500, (row) => 10 * spread(row, 2) - 2);
    const expected = predicted.map((value, row) => value + spread(row, 3));
    const finding = await findingOf("actual_vs_expected", { task: "regression", predicted, expected });
    expect(finding.flag).toBe("ACTUAL_VS_EXPECTED_RISK");
  });
});

describe("calibration", () => {
  const scored = (n, chance, events) => ({
    expected: times(n, (row) => Number(row < events)),
    probabilities: times(n, () => chance),
    labels: [1, 0],
  });

  test.each([
    [20, "UNCERTAIN"],
    [2000, "CALIBRATION_RISK"],
  ])("with an ECE of 0.25 on %i rows is %s", async (n, flag) => {
    const finding = await findingOf("calibration", scored(n, 0.5, 0.75 * n), { max_deviation: 1 });
    expect(finding).toMatchObject({ flag, blocking: true });
  });

  test.each([
    ["1", scored(5000, 0.02, 400)],
    ["0", scored(5000, 0.98, 4600)],
  ])("warns of four times the expected rows of a rare label %s, and blocks only on a limit", async (label, context) => {
    expect(await findingOf("calibration", context, { blocking: true })).toMatchObject({
      flag: "CALIBRATION_RISK",
      blocking: false,
      metadata: {
        value: near(3),
        limit: 0.2,
        actual_vs_expected: {
          labels: [label],
          actual: near(0.08),
          expected: near(0.02),
          interval: [near(3.6399342), near(4.3923093)],
        },
      },
    });
    expect(await findingOf("calibration", context, { max_deviation: 0.5 })).toMatchObject({ blocking: true });
  });

  test.each([
    [scored(200, 0.02, 5), "OK"],
    [scored(200, 0.02, 8), "UNCERTAIN"],
    [scored(10, 0.01, 1), "UNCERTAIN"],
  ])("holds a count of few events against chance (%#)", async (context, flag) => {
    expect((await findingOf("calibration", context)).flag).toBe(flag);
  });
});

describe("disparate_impact", () => {
  const approving = (first, second, n = 5000) => ({
    predicted: times(2 * n, (row) => (row < n ? row < first * n : row - n < second * n)),
    protected: { group: times(2 * n, (row) => (row < n ? "a" : "b")) },
  });

  test("warns of a ratio under four fifths, even where the check blocks", async () => {
    expect(await findingOf("disparate_impact", approving(0.09, 0.03), { blocking: true })).toMatchObject({
      flag: "DISPARATE_IMPACT_RISK",
      blocking: false,
      metadata: { value: near(1 / 3), limit: 0.8, gap: near(0.06), ratio_interval: [near(0.2783867), near(0.3993325)] },
    });
  });

  test.each([
    [{ min_ratio: 0.8, blocking: true }, approving(0.09, 0.03), "DISPARATE_IMPACT_RISK", true],
    [{ blocking: true }, approving(0.6, 0.3), "DISPARATE_IMPACT_RISK", true],
    [{}, approving(0.03, 0), "DISPARATE_IMPACT_RISK", false],
    [{ min_ratio: 0.2 }, approving(0.09, 0.03), "OK", false],
    [{}, approving(0.03, 0.02, 1000), "UNCERTAIN", false],
    [{}, approving(0.03, 0.03, 1000), "OK", false],
    [{ min_ratio: 0.8 }, approving(0.03, 0.03, 1000), "UNCERTAIN", false],
  ])("with %j judges the ratio (%#)", async (settings, context, flag, blocking) => {
    expect(await findingOf("disparate_impact", context, settings)).toMatchObject({ flag, blocking });
  });

  test.each(["disparate_impact", "equalised_odds"])(
    "%s points to the threshold when one label is predicted",
    async (check) => {
      const context = { ...approving(0, 0), expected: times(10_000, (row) => row % 10 === 0) };
      expect(await findingOf(check, context)).toMatchObject({
        flag: "UNCERTAIN",
        detail: expect.stringContaining("threshold"),
      });
    },
  );
});

describe("split_overlap", () => {
  const { uniform, pick } = draws("overlap");
  const below = (bound) => Math.floor(bound * uniform());
  const people = (n, first = 0) =>
    times(n, (row) => ({
      id: first + row,
      region: pick(["n", "s", "e"]),
      age: 18 + below(50),
      children: below(4),
      owns: below(2),
    }));
  const reference = people(2000);

  test("lets independent rows of coarse features through, and knows what chance gives", async () => {
    const { flag, metadata } = await findingOf("split_overlap", { inputs: people(1000, 2000), reference });
    expect(flag).toBe("OK");
    // With 1,200 equally likely rows: 1 − 1.2 (1 − (1 − 1/1200)^1000), and 1 − (1 − 1/1200)^2000.
    expect(Math.abs(metadata.repeated_by_chance - 0.3213)).toBeLessThan(0.02);
    expect(Math.abs(metadata.overlap_by_chance - 0.8113)).toBeLessThan(0.02);
  });

  const incomes = times(500, () => ({ income: Math.round(1e7 * uniform()) / 100, region: pick(["n", "s"]) }));
  const half = people(500, 2000);
  test.each([
    ["coarse rows that are all there twice", { inputs: [...half, ...half] }],
    [
      "a tenth of coarse rows that have a reference row's id",
      { inputs: [...people(900, 2000), ...reference.slice(0, 100)], reference },
    ],
    ["one row that was copied many times", { inputs: [...incomes, ...times(100, () => incomes[0])] }],
    [
      "rows of an oversampled reference",
      { inputs: incomes.slice(0, 100), reference: [...incomes, ...incomes].slice(90) },
    ],
    [
      "counted rows that overlap",
      { inputs: times(200, (x) => ({ x: 900 + x })), reference: times(1000, (x) => ({ x })) },
    ],
    ["baskets that repeat", { inputs: times(400, (row) => ({ basket: { [`sku${row % 300}`]: 1 } })) }],
  ])("still finds %s", async (_, context) => {
    expect((await findingOf("split_overlap", context)).flag).toBe("SPLIT_OVERLAP_RISK");
  });

  test("is skipped for a table of just ids and groups", async () => {
    const context = { inputs: times(100, (id) => ({ id, group: id % 2 })), protected: ["group"] };
    expect((await findingOf("split_overlap", context)).flag).toBe("NOT_APPLICABLE");
  });
});

/** Rows whose label has nothing to do with the fields that `fieldsOf` does not tie to it. */
const labelled = (n, fieldsOf, rate = 0.5) =>
  contextOf(
    times(n, (row) => {
      const expected = Number(spread(row, 7) < rate);
      return { expected, predicted: 0.01 + 0.98 * spread(row, 11), input: fieldsOf(expected, row) };
    }),
  );

describe("target_leakage", () => {
  const day = (row, year = 2025) => new Date(Date.UTC(year, 0, 1) + spread(row, 2) * 3e10).toISOString();

  test.each([
    ["a date being filled", (label, row) => (label ? day(row) : null), "presence"],
    ["a date that is NA otherwise", (label, row) => (label ? day(row) : "NA"), "presence"],
    [
      "a number beside pandas' <NA>",
      (label, row) => (row % 10 === 3 ? "<NA>" : `${1000 * label + row / 1000}`),
      "value",
    ],
    ["a note being filled", (label, row) => (label ? `the file was closed, see ${row}` : ""), "presence"],
    ["a date's value", (label, row) => day(row, 2024 + label), "value"],
    ["a date with the day first", (label, row) => `${1 + (row % 28)}/${1 + (row % 11)}/${2024 + label}`, "value"],
    ["a numeric code", (label, row) => (label ? 2 : 1 + 2 * (row % 2)), "value"],
  ])("finds a leak in %s", async (_, leakOf, by) => {
    const context = labelled(300, (label, row) => ({ age: row % 50, leak: leakOf(label, row) }));
    expect(await findingOf("target_leakage", context)).toMatchObject({
      flag: "TARGET_LEAKAGE_RISK",
      metadata: { feature: "leak", by, value: near(1, 1) },
    });
  });

  test.each([
    ["a copy of six positives", labelled(600, (label) => ({ leak: label }), 0.01), "TARGET_LEAKAGE_RISK"],
    ["a copy on 20 rows", labelled(20, (label) => ({ leak: label })), "TARGET_LEAKAGE_RISK"],
    ["a strong feature on 30 rows", labelled(30, (label, row) => ({ x: label + 1.5 * spread(row, 3) })), "UNCERTAIN"],
    ["the same on 1,000", labelled(1000, (label, row) => ({ x: label + 1.5 * spread(row, 3) })), "TARGET_LEAKAGE_RISK"],
  ])("judges %s", async (_, context, flag) => {
    expect((await findingOf("target_leakage", context)).flag).toBe(flag);
  });

  test("has scikit-learn's AUC, and Wilson's lower bound", async () => {
    const { metadata } = await findingOf(
      "target_leakage",
      labelled(200, (label, row) => ({ x: label + 1.5 * spread(row, 3) }), 0.2),
    );
    expect(metadata).toMatchObject({ value: near(0.9076286), least_power: near(0.7645981) });
  });
});

describe("combined_leakage", () => {
  const pairs = (n, task, targetOf, others = () => ({})) =>
    contextOf(
      times(n, (row) => {
        const a = 2 * spread(row, 2) - 1;
        const b = 2 * spread(row, 3) - 1;
        return {
          input: { a, b, noise: spread(row, 5), ...others(row) },
          expected: targetOf(a, b),
          predicted: targetOf(a, b),
        };
      }),
      { task },
    );

  test("finds what target_leakage, one feature at a time, cannot", async () => {
    const context = labelled(2000, (label, row) => ({
      due: 1000 * spread(row, 2),
      paid: 1000 * spread(row, 2) - 50 * label,
    }));
    expect(await audit(context, { only: ["target_leakage", "combined_leakage"] })).toMatchObject([
      { flag: "OK", detail: expect.stringContaining("one at a time") },
      {
        flag: "COMBINED_LEAKAGE_RISK",
        blocking: false,
        metadata: { features: ["due", "paid"], value: 1 },
      },
    ]);
  });

  test.each([
    ["exactly one of two signs", "binary", (a, b) => a > 0 !== b > 0],
    ["a circle", "binary", (a, b) => a * a + b * b < 0.6],
    ["a product", "regression", (a, b) => a * b],
    ["a weighted sum", "regression", (a, b) => a + 1.1 * b],
    ["four quarters", "multiclass", (a, b) => `${a > 0} ${b > 0}`],
  ])("finds %s", async (_, task, targetOf) => {
    expect(await findingOf("combined_leakage", pairs(1000, task, targetOf))).toMatchObject({
      flag: "COMBINED_LEAKAGE_RISK",
      metadata: { features: ["a", "b"] },
    });
  });

  test("has scikit-learn's AUC of a difference", async () => {
    const context = labelled(500, (label, row) => ({
      a: 100 * spread(row, 2),
      b: 100 * spread(row, 2) + label + 1.4 * spread(row, 3),
    }));
    expect((await findingOf("combined_leakage", context)).metadata.value).toBeCloseTo(0.9218868, 2);
  });

  test("is not fooled by two columns of rare values, which fit anything that they were made from", async () => {
    const context = labelled(300, (_, row) => ({ first: `a${row % 17}`, second: `b${row % 19}` }));
    expect((await findingOf("combined_leakage", context)).flag).toBe("OK");
  });

  test("says how much it examined", async () => {
    const many = (_, row) =>
      Object.fromEntries(times(32, (index) => [`x${index}`, `v${Math.floor(3 * spread(row, index + 0.3))}`]));
    expect((await findingOf("combined_leakage", labelled(100, many))).detail).toContain(
      "the strongest 30 of 32 features",
    );
    const long = labelled(10_500, (_, row) => ({ a: `v${row % 3}`, b: `v${row % 5}` }));
    expect((await findingOf("combined_leakage", long)).detail).toContain("on 10,000 rows of 10,500");
  });
});

describe("proxy_correlation", () => {
  const withProxy = (n, fieldsOf) => {
    const groups = times(n, (row) => (spread(row, 2) < ((row % 40) % 3) / 2 ? "b" : "a"));
    return { inputs: groups.map(fieldsOf), protected: { group: groups } };
  };

  test("finds a numeric code with no trend, and gives each proxy a finding", async () => {
    const context = withProxy(2000, (_, row) => ({ area: `Z${row % 40}`, zip: 10_001 + (row % 40) }));
    const found = (feature) => ({
      flag: "PROXY_CORRELATION_RISK",
      metadata: { attribute: "group", feature, measure: "cramers_v", value: near(0.809834) },
    });
    expect(await audit(context, { only: ["proxy_correlation"] })).toMatchObject([found("area"), found("zip")]);
  });

  test("finds codes that hardly recur, and lets a mild trend be", async () => {
    const fine = withProxy(2000, (_, row) => ({ zip: 1000 * (row % 40) + Math.floor(row / 40) }));
    expect((await findingOf("proxy_correlation", fine)).flag).toBe("PROXY_CORRELATION_RISK");
    const { normal } = draws("trend");
    const mild = withProxy(2000, (group) => ({ age: Math.round(10 * normal() + (group === "b" ? 50 : 40)) }));
    expect(await findingOf("proxy_correlation", mild)).toMatchObject({
      flag: "OK",
      metadata: { measure: "eta_squared" },
    });
  });
});

test.each([
  [30, "UNCERTAIN"],
  [3000, "FEATURE_DRIFT_RISK"],
])("a mean that moved by 0.4 sd on %i rows is %s", async (rows, flag) => {
  const [reference, inputs] = [0, 0.2].map((shift) => times(rows, (row) => ({ x: (row % 2) + shift })));
  expect((await findingOf("feature_drift", { inputs, reference }, { max_psi: 100 })).flag).toBe(flag);
});

test("feature_drift seldom sees a risk in two small samples of one population, and still finds a large move", async () => {
  const { normal, pick } = draws("small drift");
  const sample = (shift = 0) => times(30, () => ({ a: normal() + shift, b: normal(), c: pick(["x", "y", "z"]) }));
  async function risksAmong(tables, shift) {
    const context = () => ({ inputs: sample(shift), reference: sample() });
    const audits = await Promise.all(times(tables, () => audit(context(), { only: ["feature_drift"] })));
    return audits.filter((findings) => findings.some(({ flag }) => flag === "FEATURE_DRIFT_RISK")).length;
  }
  expect(await risksAmong(60, 0)).toBeLessThanOrEqual(5);
  expect(await risksAmong(5, 1.5)).toBe(5);
});

test("feature_drift finds a column that emptied and a spread that tripled, each with its PSI", async () => {
  const reference = times(2000, (row) => ({ income: spread(row, 2), ratio: spread(row, 3), same: spread(row, 5) }));
  const inputs = reference.map((input, row) => ({
    ...input,
    income: row < 200 ? input.income : null,
    ratio: 3 * input.ratio - 1,
  }));
  expect(await audit({ inputs, reference }, { only: ["feature_drift"] })).toMatchObject([
    {
      flag: "FEATURE_DRIFT_RISK",
      detail: expect.stringContaining("from 0% to 90%"),
      metadata: { feature: "income", psi: near(10.2664486) },
    },
    { flag: "FEATURE_DRIFT_RISK", metadata: { feature: "ratio", psi: near(1.2798521), spread_ratio: near(3) } },
  ]);
});

test.each([
  ["a rare field that no input fills", 3, { note: null }, "UNCERTAIN"],
  ["a common one", 300, { note: null }, "FEATURE_CONTRACT_RISK"],
  ["a rare column that is gone", 3, {}, "FEATURE_CONTRACT_RISK"],
])("feature_contract judges %s", async (_, filled, fields, flag) => {
  const reference = times(1000, (row) => ({ x: row, note: row < filled ? "seen" : null }));
  const inputs = times(100, (x) => ({ x, ...fields }));
  expect((await findingOf("feature_contract", { inputs, reference })).flag).toBe(flag);
});

test("no check makes a whole column of a field that one row has", async () => {
  // As whole columns, these fields would have 25 million cells on each side.
  const baskets = (from) =>
    times(5000, (row) => ({ basket: { [`sku${from + row}`]: 1 }, size: spread(from + row, 2) }));
  const context = {
    inputs: baskets(0),
    reference: baskets(5000),
    expected: times(5000, (row) => row % 2),
    protected: { group: times(5000, (row) => row % 3) },
  };
  const before = process.memoryUsage().heapUsed;
  const findings = await audit(context);
  expect(process.memoryUsage().heapUsed - before).toBeLessThan(150e6);
  expect(findings.filter(({ flag }) => flag.endsWith("_RISK"))).toEqual([]);
});

test.each(["inf", "-Inf", "#DIV/0!", Infinity])("one cell of %s does not hide a leak in its column", async (cell) => {
  const rows = times(200, (row) => {
    const ratio = row === 7 ? cell : (row % 2) + spread(row, 2) / 2;
    return { input: { ratio }, expected: row % 2, p: spread(row, 3) };
  });
  expect((await findingOf("target_leakage", contextOf(rows))).flag).toBe("TARGET_LEAKAGE_RISK");
});

test("a timestamp is examined, and so is not called free text", async () => {
  const rows = times(200, (row) => {
    const when = new Date(1.7e12 + 1e10 * spread(row, 2)).toISOString().replace("T", " ");
    return { input: { when }, expected: row % 2, p: spread(row, 3) };
  });
  const { flag, detail } = await findingOf("target_leakage", contextOf(rows));
  expect([flag, detail.includes("free text")]).toEqual(["OK", false]);
});

test("a gap that is floating-point noise reads as 0%", async () => {
  const rows = times(200, (row) => ({ group: `g${row % 2}`, expected: row + 0.5, predicted: 1 + spread(row, 2) }));
  const expectedLoss = rows.map(({ predicted }) => predicted * 0.7);
  const { detail } = await findingOf("loss_ratio_parity", contextOf(rows, { task: "regression", expectedLoss }));
  expect(detail).toContain("a gap of 0% of its overall mean (95% interval 0% to 0%)");
});

test("independent tables that were sorted and then numbered do not overlap", async () => {
  const { pick } = draws("sorted tables");
  const table = () =>
    times(1000, () => pick(["a", "b", "c", "d"]))
      .sort()
      .map((region, index) => ({ index, region }));
  const context = { inputs: table(), reference: table(), predicted: times(1000, (row) => row % 2) };
  expect((await findingOf("split_overlap", context)).flag).toBe("OK");
});
