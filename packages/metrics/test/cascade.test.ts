import { certifyChoices, randomStream, standingsOf } from "@decguard/metrics/internal";
import { expect, test } from "vitest";
import { CASCADE_POPULATIONS, simulateCascades } from "./cascade-guarantee.js";

const simulated = (name) =>
  simulateCascades(
    CASCADE_POPULATIONS.find((population) => population.name === name),
    60,
  );

test.each(CASCADE_POPULATIONS.map(({ name }) => name))(
  "no row misses its target in over 5%% of datasets: %s",
  (name) => {
    expect(simulated(name).broken).toBeLessThanOrEqual(0.05);
  },
);

test("the guarantee leaves a useful coverage", () => {
  expect(simulated("a strong second model, label only").yield).toBeGreaterThan(0.95);
  expect(simulated("a weak and a fair model").yield).toBeGreaterThan(0.35);
});

const target = { maxError: 0.05, confidenceLevel: 0.95 };
const outcomes = (count, confidence, correct) => Array.from({ length: count }, () => ({ confidence, correct }));

test("two models that are each sure of another half automate all of it together", () => {
  const first = [...outcomes(300, 0.9, true), ...outcomes(300, 0.6, false)];
  const second = [...outcomes(300, 0.5, false), ...outcomes(300, 0.8, true)];
  const { models, cascades } = certifyChoices([first, second], [[first, second]], target);
  expect(models.map(({ accepted }) => accepted)).toEqual([300, 300]);
  expect(cascades).toEqual([{ first_threshold: 0.9, second_threshold: 0, accepted: 600, errors: 0, sent_on: 300 }]);
});

test("a first model whose confidence never varies sorts nothing, so it makes no cascade", () => {
  const same = outcomes(500, 0.9, true);
  expect(certifyChoices([same, same], [[same, same]], target).cascades).toEqual([null]);
});

test("Holm's correction is over every pair", () => {
  // The exact p-values are 2 / 2^7, 2 / 2^20 and 2 / 2^6.
  const duels = [
    { first: 0, second: 1, onlyFirst: 7, onlySecond: 0 },
    { first: 0, second: 2, onlyFirst: 20, onlySecond: 0 },
    { first: 1, second: 2, onlyFirst: 6, onlySecond: 0 },
  ];
  const standingOf = standingsOf(duels, 0, 100, 0.95);
  expect(standingOf(0).pValue).toBeNull();
  expect(standingOf(1).pValue).toBeCloseTo(2 * 2 ** -6, 12);
  expect(standingOf(2).pValue).toBeCloseTo(3 * 2 ** -19, 12);
});

test("among six near equals, few datasets call a best model worse or understate how far one is behind", () => {
  const random = randomStream("standings");
  const truth = [0.8, 0.8, 0.8, 0.8, 0.78, 0.77];
  const n = 200;
  let accused = 0;
  let understated = 0;
  for (let dataset = 0; dataset < 400; dataset++) {
    const right = truth.map((accuracy) => Array.from({ length: n }, () => random.next() < accuracy));
    const only = (a, b) => right[a].filter((isRight, row) => isRight && !right[b][row]).length;
    const duels = truth.flatMap((_, first) =>
      truth.flatMap((_, second) =>
        first < second ? { first, second, onlyFirst: only(first, second), onlySecond: only(second, first) } : [],
      ),
    );
    const scores = right.map((rows) => rows.filter(Boolean).length);
    const standingOf = standingsOf(duels, scores.indexOf(Math.max(...scores)), n, 0.95);
    if (truth.some((accuracy, model) => accuracy === 0.8 && (standingOf(model).pValue ?? 1) <= 0.05)) accused++;
    if (truth.some((accuracy, model) => standingOf(model).mayBeWorseBy < 0.8 - accuracy)) understated++;
  }
  expect(accused / 400).toBeLessThanOrEqual(0.05);
  expect(understated / 400).toBeLessThanOrEqual(0.05);
});
