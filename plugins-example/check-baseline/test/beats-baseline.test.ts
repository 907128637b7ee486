import { ModelGate } from "@decguard/audit";
import { expect, test } from "vitest";
import { BeatsBaselineCheck } from "../src/index.js";

async function findingOf(context, settings = {}) {
  const check = new BeatsBaselineCheck();
  check.configure(settings);
  return (await new ModelGate({ checks: [check] }).run(context)).findings[0];
}

/** 1,000 loans of which 50 default. The model catches some of those, and raises some false alarms. */
const loans = (caught, falseAlarms) => ({
  expected: Array.from({ length: 1000 }, (_, row) => (row < 50 ? "default" : "repaid")),
  predicted: Array.from({ length: 1000 }, (_, row) =>
    row < caught || row >= 1000 - falseAlarms ? "default" : "repaid",
  ),
});

test.each([
  [40, 5, "OK", 0.7],
  [10, 8, "UNCERTAIN", 0.04],
  [5, 30, "BASELINE_RISK", -0.5],
  [0, 0, "BASELINE_RISK", 0],
])("%i defaults caught with %i false alarms is %s", async (caught, falseAlarms, flag, skill) => {
  expect(await findingOf(loans(caught, falseAlarms))).toMatchObject({
    flag,
    blocking: true,
    metadata: { value: expect.closeTo(skill), baseline: "repaid" },
  });
});

test("min_skill raises the bar", async () => {
  expect((await findingOf(loans(20, 5), { min_skill: 0.6 })).flag).toBe("BASELINE_RISK");
});

test("a regression is compared with the median", async () => {
  const expected = Array.from({ length: 101 }, (_, row) => row);
  const finding = await findingOf({ expected, predicted: expected.map((value) => (value + 50) / 2) });
  expect(finding).toMatchObject({ flag: "OK", metadata: { value: expect.closeTo(0.5), baseline: 50 } });
});

test.each([
  { expected: ["yes", "no"], predicted: ["yes", "no"] },
  { expected: Array(50).fill("yes"), predicted: Array(50).fill("yes") },
  { inputs: ["no labels"] },
])("is skipped with nothing to compare", async (context) => {
  expect((await findingOf(context)).flag).toBe("NOT_APPLICABLE");
});

test("refuses settings that it cannot use", () => {
  expect(() => new BeatsBaselineCheck().configure({ min_skil: 0.1 })).toThrow("unknown setting min_skil");
  expect(() => new BeatsBaselineCheck().configure({ min_skill: "10%" })).toThrow('got "10%"');
});
