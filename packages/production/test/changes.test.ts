import { expect, test } from "vitest";
import { Timeline } from "../src/tallies/timeline.js";
import { alarmRate, dayOf, power, STEADY, shifted, simulatedChanges } from "./shifts.js";

test.each(Object.entries(STEADY))("a steady log shows no change: %s", (_, options) => {
  expect(alarmRate({ segments: 10, ...options }, 20)).toBeLessThanOrEqual(0.05);
});

test("a fall of 30 points is found and dated", () => {
  expect(power({ isEven: true }, 20)).toBeGreaterThanOrEqual(0.9);
});

test("among many short series whose days differ, none looks calm by luck", () => {
  expect(alarmRate({ outcomes: 1000, wobble: 0.03, days: 14 }, 15)).toBe(0);
});

test("one cell too many is refused, with what to do", () => {
  const timeline = new Timeline([]);
  const record = { selected: 0, confidence: 1 };
  for (let window = 0; window < 2_000_000; window++) timeline.add(window, record);
  timeline.add(0, record);
  expect(() => timeline.add(-1, record)).toThrow(/more than 2,000,000 pairs .* longer production.window/);
});

const fall = { accuracy: -0.3 };

test.each([
  ["broke, then recovered", { shift: shifted(fall, 20, 25) }, "accuracy", [20, 25]],
  ["broke twice", { shift: (day) => (day % 30 >= 10 && day % 30 < 18 ? fall : {}) }, "accuracy", [10, 18, 40, 48]],
  ["confidence", { shift: shifted({ confidence: -0.05 }, 40) }, "confidence", [40]],
  ["the mix of answers, once", { shift: shifted({ share: 0.2 }, 40) }, "answer_share", [40]],
  ["in a log of one week", { days: 7, rhythm: 0, shift: shifted(fall, 3) }, "accuracy", [3]],
  ["by the hour", { window: "hour", days: 15, shift: shifted(fall, 12.5) }, "accuracy", [12.5]],
  ["by the week", { window: "week", days: 70, shift: shifted(fall, 49) }, "accuracy", [49]],
])("tells what shifted, and when: %s", (_, options, metric, days) => {
  const changes = simulatedChanges(1, { segments: 2, outcomes: 2400, ...options }).filter(
    ({ value }) => value === "s0",
  );
  expect(changes.map(dayOf).sort((a, b) => a - b)).toEqual(days);
  expect(new Set(changes.map((change) => change.metric))).toEqual(new Set([metric]));
});
