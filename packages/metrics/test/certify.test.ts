import { certifyThreshold, randomStream } from "@decguard/metrics/internal";
import { expect, test } from "vitest";
import { binomialUpperBound } from "../src/intervals/binomial.js";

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
