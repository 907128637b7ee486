import { jsDivergence, tvDistance } from "@decguard/metrics";
import { maxAbsDelta } from "@decguard/metrics/internal";
import { expect, test } from "vitest";
import { brierScore, negativeLogLikelihood } from "../src/losses.js";

const p = [0.5, 0.5, 0, 0];
const q = [0.25, 0.125, 0.375, 0.25];

test("distances and the expected level", () => {
  expect([tvDistance(p, q), maxAbsDelta(p, q)]).toEqual([0.625, 0.375]);
});

test.each([tvDistance, jsDivergence, maxAbsDelta])("%o is symmetric, 0 for equals, and needs equal lengths", (f) => {
  expect([f(p, q), f(p, p)]).toEqual([f(q, p), 0]);
  expect(() => f(p, [1])).toThrow("4 and 1 labels");
});

test("losses at their extremes", () => {
  expect([brierScore([1, 0], 0), brierScore([1, 0], 1)]).toEqual([0, 2]);
  expect([negativeLogLikelihood([1.0005, 0], 0), negativeLogLikelihood([1, 0], 1)]).toEqual([0, -Math.log(1e-15)]);
});
