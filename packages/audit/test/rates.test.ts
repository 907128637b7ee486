import { expect, test } from "vitest";
import { FAULTS, isBlocked, isFound, SOUND, simulate } from "./scenarios.js";

// The quick form of tools/bench/audit-rates.js: each scenario gets about this many rows in all.
const ROWS = 2000;
const datasetsOf = ({ rows }) => Math.min(10, Math.ceil(ROWS / rows));

test("true models are blocked in at most 5% of datasets", async () => {
  const reports = [];
  for (const scenario of SOUND) reports.push(...(await simulate(scenario, datasetsOf(scenario))));
  expect(reports.filter(isBlocked).length / reports.length).toBeLessThanOrEqual(0.05);
});

test.each(FAULTS)("$check finds its fault: $name", async (scenario) => {
  expect((await simulate(scenario, 1)).map(isFound)).toEqual([true]);
});
