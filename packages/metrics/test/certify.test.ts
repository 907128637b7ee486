import { certifyEachGroup, certifyRecall, certifyThreshold, randomStream } from "@decguard/metrics/internal";
import { describe, expect, test } from "vitest";
import { binomialUpperBound } from "../src/intervals/binomial.js";
import { LABEL_POPULATIONS, RECALL_POPULATIONS, simulatePerLabel, simulateRecall } from "./guarantees.js";

const certify = (cases, maxError) => certifyThreshold(cases, { maxError, confidenceLevel: 0.95 });
const group = (confidence, n, wrong = 0) => Array.from({ length: n }, (_, i) => ({ confidence, correct: i >= wrong }));

/** The share of datasets whose threshold truly breaks the target, and the mean coverage. */
function simulate({ datasets, n, target, confidence, errorAt, trueError }) {
  const random = randomStream("certify", n, target);
  let broken = 0;
  let coverage = 0;
  for (let dataset = 0; dataset < datasets; dataset++) {
    const cases = Array.from({ length: n }, () => {
      const c = confidence(random.next());
      return { confidence: c, correct: random.next() >= errorAt(c) };
    });
    const result = certify(cases, target);
    if (result.threshold !== null && trueError(result.threshold) > target) broken++;
    coverage += result.coverage;
  }
  return { broken: broken / datasets, coverage: coverage / datasets };
}

test("a calibrated model keeps its target and most of its coverage", () => {
  const { broken, coverage } = simulate({
    datasets: 200,
    n: 2000,
    target: 0.1,
    confidence: (u) => 0.34 + 0.66 * Math.cbrt(u),
    errorAt: (c) => 1 - c,
    trueError: (threshold) => {
      const b = (threshold - 0.34) / 0.66;
      return 0.66 * (1 - (0.75 * (1 - b ** 4)) / (1 - b ** 3));
    },
  });
  expect(broken).toBeLessThanOrEqual(0.05);
  expect(coverage).toBeGreaterThanOrEqual(0.58);
});

test("the guarantee holds where every threshold just misses the target", () => {
  const flat = () => 0.1001;
  const options = { datasets: 400, n: 200, target: 0.1, confidence: (u) => u, errorAt: flat, trueError: flat };
  expect(simulate(options).broken).toBeLessThanOrEqual(0.05);
});

test("the guarantee holds where the most confident answers are the worst", () => {
  const { broken, coverage } = simulate({
    datasets: 100,
    n: 1000,
    target: 0.1,
    confidence: (u) => u,
    errorAt: (c) => (c > 0.9 ? 0.15 : c > 0.3 ? 0.01 : 0.25),
    trueError: (t) =>
      (0.15 * (1 - Math.max(t, 0.9)) + 0.01 * Math.max(0, 0.9 - Math.max(t, 0.3)) + 0.25 * Math.max(0, 0.3 - t)) /
      (1 - t),
  });
  expect(broken).toBeLessThanOrEqual(0.05);
  expect(coverage).toBeGreaterThan(0.2);
});

test("a model that says 1.00 and is wrong 2% of the time has no threshold for 1%", () => {
  const result = certify(group(1, 5000, 100), 0.01);
  expect(result).toMatchObject({ threshold: null, coverage: 0, accepted: 0, error_upper_bound: null });
  expect(result.reason).toEqual({ kind: "too_often_wrong", lowest_error_rate: 0.02 });
  expect(result.curve).toHaveLength(1);
});

test("a few lucky answers at the top do not turn a poor model into a lack of cases", () => {
  expect(certify([...group(0.99, 3), ...group(0.9, 300, 90)], 0.05).reason.kind).toBe("too_often_wrong");
});

test.each([0, 1, 50, 148])("%i faultless cases are too few for a target of 0.02, and 149 would do", (n) => {
  expect(certify(group(0.9, n), 0.02).reason).toEqual({ kind: "too_few_cases", cases_needed: 149 });
  expect(certify(group(0.9, 149), 0.02).threshold).toBe(0.9);
});

test("the number of cases asked for is enough at the same error rates", () => {
  const dataset = (scale) => [...group(0.95, 100 * scale, scale), ...group(0.6, 100 * scale, 40 * scale)];
  const { reason } = certify(dataset(1), 0.03);
  expect(reason.kind).toBe("too_few_cases");
  expect(certify(dataset(Math.ceil(reason.cases_needed / 200)), 0.03).threshold).toBe(0.95);
});

test("confidences that a route cannot tell apart stay together", () => {
  const result = certify([...group(0.93, 400), ...group(1 - 0.07, 100, 50), ...group(1.0004, 400)], 0.02);
  expect(result).toMatchObject({ threshold: 1, accepted: 400, errors: 0, reason: null });
  expect(result.error_upper_bound).toBeCloseTo(binomialUpperBound(0, 400, 0.025), 12);
  expect(result.curve.map((point) => point.accepted)).toEqual([400, 900]);
});

test("the curve is short, ends at all cases and ignores their order", () => {
  const random = randomStream("curve");
  const cases = Array.from({ length: 100_000 }, () => {
    const confidence = random.next();
    return { confidence, correct: random.next() < confidence };
  });
  const result = certify(cases, 0.05);
  const accepted = cases.filter(({ confidence }) => confidence >= result.threshold);
  expect(result.accepted).toBe(accepted.length);
  expect(result.errors).toBe(accepted.filter(({ correct }) => !correct).length);
  expect(result.curve.length).toBeLessThan(400);
  expect(result.curve.at(-1).coverage).toBe(1);
  expect(certify(random.shuffle(cases), 0.05)).toEqual(result);
});

test.each([0, 1, Number.NaN])("a target of %d is refused", (target) => {
  expect(() => certify([], target)).toThrow("maxError");
});

describe("the advice after a refusal", () => {
  const ranked = (n, isWrong) =>
    Array.from({ length: n }, (_, rank) => ({ confidence: 1 - rank / 1e4, correct: !isWrong(rank) }));
  const copies = (cases, count) => Array.from({ length: count }, () => cases).flat();

  test("asks for the fewest copies of the cases that certify, also where only a small top part is good", () => {
    const cases = ranked(600, (rank) => (rank < 60 ? rank === 10 : rank % 10 === 0));
    expect(certify(cases, 0.05).reason).toEqual({ kind: "too_few_cases", cases_needed: 3000 });
    expect(certify(copies(cases, 4), 0.05).threshold).toBeNull();
    expect(certify(copies(cases, 5), 0.05).threshold).not.toBeNull();
  });

  test.each([
    [40, 0.2, 0.05],
    [200, 0.1, 0.05],
    [1000, 0.07, 0.05],
  ])("seldom asks for more than %i cases of a model that is wrong at %d throughout", (n, rate, target) => {
    const random = randomStream("advice", n);
    const kinds = Array.from(
      { length: 100 },
      () =>
        certify(
          ranked(n, () => random.next() < rate),
          target,
        ).reason?.kind,
    );
    expect(kinds.filter((kind) => kind !== "too_often_wrong").length).toBeLessThanOrEqual(20);
  });

  test("gives no number for an error that is a hair under the target", () => {
    expect(certify(group(0.9, 10_000, 499), 0.05).reason).toEqual({
      kind: "too_often_wrong",
      lowest_error_rate: 0.0499,
    });
  });

  test("names the lowest target of two digits that is certified", () => {
    const cases = group(0.9, 400, 40);
    expect(certify(cases, 0.02).certifiable_target).toBe(0.13);
    expect(certify(cases, 0.13)).toMatchObject({ threshold: 0.9, certifiable_target: null });
    expect(certify(cases, 0.12).threshold).toBeNull();
    expect(certify(group(0.9, 5, 5), 0.02).certifiable_target).toBeNull();
  });
});

describe("a threshold for each label", () => {
  const thresholds = (...groups) =>
    certifyEachGroup(groups, { maxError: 0.05, confidenceLevel: 0.95 }).map(({ threshold }) => threshold);

  test.each(LABEL_POPULATIONS)("keeps the guarantee for all at once: $name", (population) => {
    expect(simulatePerLabel(population, 60).broken).toBeLessThanOrEqual(0.05);
  });

  // 0.95 ** 59 is just under 0.05, and 0.95 ** 72 just under 0.025.
  test("divides the risk among the labels that could be certified, and no others", () => {
    expect(thresholds(group(0.9, 59), group(0.8, 20), [])).toEqual([0.9, null, null]);
    expect(thresholds(group(0.9, 71), group(0.8, 71))).toEqual([0.9, null]);
    expect(thresholds(group(0.9, 72), group(0.8, 72))).toEqual([0.9, 0.8]);
    expect(thresholds(group(0.9, 93, 1))).toEqual([0.9]);
    expect(thresholds(group(0.9, 93, 1), group(0.8, 93, 1))).toEqual([null, null]);
  });
});

describe("a cut for recall", () => {
  const cut = (own, unanswered = 0, others = []) =>
    certifyRecall({ own, others, unanswered }, { maxMissed: 0.1, confidenceLevel: 0.95 });
  const hundredths = (n) => Array.from({ length: n }, (_, rank) => (rank + 1) / 100);

  test.each(RECALL_POPULATIONS)("keeps the guarantee: $name", (population) => {
    expect(simulateRecall(population, 100).broken).toBeLessThanOrEqual(0.05);
  });

  // Of 100 cases missed at a rate of 0.1, at most 4 are missed with a chance of 0.024, and at most 5 with 0.058.
  test("is the highest that the exact test allows, with unanswered cases as misses", () => {
    expect(cut(hundredths(100), 0, [0.01, 0.5])).toMatchObject({ threshold: 0.05, errors: 4, accepted: 97 });
    expect(cut(hundredths(97), 3)).toMatchObject({ threshold: 0.02, errors: 4 });
    expect(cut(hundredths(95), 5)).toMatchObject({ threshold: null, reason: { kind: "too_few_cases" } });
    expect(cut(hundredths(80), 20).reason).toEqual({ kind: "too_often_wrong", lowest_error_rate: 0.2 });
  });

  test("takes every case that ties with it", () => {
    const tied = [0.1, ...new Array(9).fill(0.2), ...new Array(90).fill(0.9)];
    expect(cut(tied, 0, [0.2, 0.3 - 0.1])).toMatchObject({ threshold: 0.2, errors: 1, accepted: 101 });
  });

  test("after a refusal, offers only a target whose cut leaves an answer out", () => {
    const cases = { own: [0, 0, 0, ...hundredths(17)], others: [0, 0.5], unanswered: 0 };
    const under = (maxMissed) => certifyRecall(cases, { maxMissed, confidenceLevel: 0.95 });
    // Of 20 cases missed at a rate of 0.34, at most 3 are missed with a chance of 0.054, and at 0.35 with 0.044.
    expect(under(0.1).certifiable_target).toBe(0.35);
    expect(under(0.34).threshold).toBe(0);
    expect(under(0.35).threshold).toBe(0.01);
    expect(cut([0, 0, 0]).certifiable_target).toBeNull();
    expect(cut([0.4, 0.4, 0.4], 0, [0.4, 0.9]).certifiable_target).toBeNull();
  });

  test("takes 29 cases at least", () => {
    expect(cut(hundredths(28))).toMatchObject({ reason: { cases_needed: 29 }, certifiable_target: 0.11 });
    expect(cut(hundredths(29)).threshold).toBe(0.01);
    expect(cut([])).toMatchObject({ threshold: null, certifiable_target: null });
  });
});
