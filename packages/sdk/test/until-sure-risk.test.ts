import { expect, test } from "vitest";
import { errorRate, median, population, stopOf } from "./stopping.js";

const atLeast = (limit) => ({ requirements: { min_accuracy: limit } });

test("the simulation stops where a run does", async () => {
  const run = population(1000, 800);
  for (const limit of [0.7, 0.8, 0.9]) {
    const full = await run(atLeast(limit));
    for (const seed of [1, 2]) {
      const { results, status } = await run(atLeast(limit), { untilSure: true, seed });
      expect(stopOf(full, seed)).toEqual({ asked: results.length, passed: status === "pass" });
    }
  }
});

// The promise at this level is 20%. The test asks for 5%, which a run that spent its whole risk at every look misses.
test.each([0.799, 0.8, 0.801])("a limit of %d on a truth of 0.8 is misjudged within the risk", async (limit) => {
  const full = await population(1000, 800)({ ...atLeast(limit), evaluation: { confidence_level: 0.8 } });
  expect(full.status).toBe(limit > 0.8 ? "fail" : "pass");
  expect(errorRate(full, 200)).toBeLessThanOrEqual(0.05);
});

test.each([
  [0.85, 300],
  [0.9, 1400],
  [0.96, 700],
])("a limit of %d on 10,000 cases with an accuracy of 0.9294 takes at most %d of them", async (limit, most) => {
  const full = await population(10_000, 9294)(atLeast(limit));
  const asked = Array.from({ length: 31 }, (_, index) => stopOf(full, index + 1).asked);
  expect(median(asked)).toBeLessThanOrEqual(most);
});
