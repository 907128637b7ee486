import { readFileSync } from "node:fs";
import { jsDivergence, wilsonInterval } from "@decguard/metrics";
import { holds } from "@decguard/metrics/internal";
import { describe, expect, test } from "vitest";
import { binomialUpperBound, mcnemarP } from "../src/intervals/binomial.js";
import { tQuantile } from "../src/intervals/quantiles.js";
import { measured, scored } from "./scoring.js";

const reference = JSON.parse(readFileSync(new URL("fixtures/reference-values.json", import.meta.url), "utf8"));
const close = (actual, expected) => expect(Math.abs((actual ?? Number.NaN) - expected)).toBeLessThan(1e-9);

describe.each(reference.sets)("$name", ({ type, probabilities, expected, values }) => {
  const rows = probabilities.map((p, row) => ({ p, selected: p.indexOf(Math.max(...p)), expected: expected[row] }));
  const answers = rows.map(({ p, selected, expected }) => scored({ distribution: p, selected }, expected));
  const tally = (bins) => measured({ labels: probabilities[0].length, type, bins }, answers);

  test.each(["accuracy", "macro_f1", "ordinal_mae", "quadratic_kappa", "roc_auc", "brier", "nll"])("%s", (name) => {
    const value = tally(10).values[name];
    if (name in values) close(value, values[name]);
    else expect(value).toBeNull();
    expect(name in tally(10).intervals).toBe(name in values);
  });

  test.each([10, 15])("ECE in %i bins", (bins) => close(tally(bins).values.ece, values[`ece_${bins}`]));

  test("Wilson interval", () => {
    const correct = rows.filter((row) => row.selected === row.expected).length;
    const interval = wilsonInterval(correct, rows.length);
    for (const end of [0, 1]) close(interval[end], values.accuracy_wilson_95[end]);
    expect(tally(10).intervals.accuracy).toEqual(interval);
  });

  test("coverage", () => {
    const covered = rows.filter((row) => holds(row.p[row.selected], ">=", 0.8));
    close(covered.length / rows.length, values["coverage_0.8"]);
  });
});

test.each(reference.js_divergence)("JS divergence of $p and $q", ({ p, q, value }) => close(jsDivergence(p, q), value));

test.each(reference.mcnemar)("McNemar for $newly_wrong against $newly_correct", (row) => {
  close(mcnemarP(row.newly_wrong, row.newly_correct), row.p);
});

test.each(reference.binomial_upper_bound)("upper bound for $errors in $n", ({ errors, n, risk, value }) => {
  close(binomialUpperBound(errors, n, risk), value);
});

test.each(reference.t_quantile_975)("t quantile with $df df", ({ df, value }) => close(tQuantile(0.975, df), value));
