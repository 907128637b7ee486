import { describe, expect, test } from "vitest";
import { answersIn, judgeProperties, propertyGates } from "../src/internal.js";
import { FIRST, flipsWhen, fuzz, noisy, RISK, SECOND, STRICT } from "./harness.js";

const inputs = Array.from({ length: 40 }, (_, index) => `The invoice number ${index} is wrong again`);
/** Well inside the noise, so that most first answers break them. */
const TIGHT = {
  max_tv_distance: 0.01,
  max_js_divergence: 0.0005,
  max_abs_delta: 0.01,
  max_confidence_delta: 0.01,
  max_flip_rate: 0,
};
const properties = { whitespace: TIGHT, letter_case: TIGHT, option_order: TIGHT, paraphrase: TIGHT };
const CONFIRM = { confirm_repeats: 5 };

test.each([
  ["sure", FIRST, 0],
  ["sure", FIRST, 1],
  ["torn", [0.45, 0.45, 0.1], 2],
  ["certain", [1, 0, 0], 3],
])("a %s model with noise of 0.02 is flaky, and has no violation", async (_name, answer, seed) => {
  const { block } = await fuzz({ model: noisy(() => answer, 0.02, seed), inputs, properties, fuzz: CONFIRM });
  for (const { violations, flips, flaky, evaluated } of block.summaries) {
    expect([violations, flips]).toEqual([0, 0]);
    expect(flaky).toBeGreaterThan(evaluated / 2);
  }
  const gates = propertyGates(block).filter(({ metric }) => metric === "violation_rate");
  expect(gates.map(({ flaky }) => flaky > 0)).toEqual([true, true, true, true]);
});

test("noise on many labels adds up to no violation either", async () => {
  const options = Array.from({ length: 30 }, (_, index) => `l${index}`);
  const model = noisy(() => options.map(() => 1 / 30), 0.02);
  const decision = { name: "d", type: "choice", options };
  const { summary } = await fuzz({ model, decision, inputs, properties: { whitespace: STRICT }, fuzz: CONFIRM });
  expect(summary).toMatchObject({ violations: 0, flips: 0, flaky: 80 });
});

test("a defect under that noise is caught for every limit, and no other property is blamed", async () => {
  const model = noisy(
    flipsWhen((input) => input.includes("INVOICE")),
    0.02,
  );
  const { block } = await fuzz({ model, inputs, properties, fuzz: CONFIRM });
  const failed = block.pairs.filter(({ failed }) => failed);
  expect(failed.map(({ id }) => id)).toEqual(inputs.map((_, index) => `letter_case/t${index + 1}/0`));
  for (const { flip, violations } of failed) {
    expect(flip).toBe(true);
    expect(violations.map(({ limit }) => limit).slice(0, 3)).toEqual([
      "max_tv_distance",
      "max_js_divergence",
      "max_abs_delta",
    ]);
  }
});

test("so are a loss of confidence and a fall in level", async () => {
  const model = noisy(({ n }) => (n > 1 ? [0.9, 0.05, 0.05] : [0.5, 0.1, 0.4]), 0.02);
  const monotonic = { field: "n", max_confidence_delta: 0.05 };
  const { block } = await fuzz({ model, decision: RISK, inputs: [{ n: 1 }], properties: { monotonic }, fuzz: CONFIRM });
  expect(block.pairs[0].violations.map(({ limit }) => limit)).toEqual(["max_level_decrease", "max_confidence_delta"]);
});

test("noise does not lead the shrinker away from the defect", async () => {
  const model = noisy(
    flipsWhen((input) => input.includes("INVOICE")),
    0.02,
  );
  const settings = { letter_case: { max_tv_distance: 0.01 } };
  const { block } = await fuzz({
    model,
    inputs: inputs.slice(0, 5),
    properties: settings,
    fuzz: { ...CONFIRM, minimize: true },
  });
  const examples = block.pairs.flatMap(({ reduced }) => reduced?.input ?? []);
  expect(examples).toEqual(Array(5).fill("INVOICE"));
  // Each failing first answer has its 10 repeats, and each reduced example its 2 answers.
  const repeated = block.pairs.filter(({ repeats }) => repeats).length;
  expect([...answersIn(block)]).toHaveLength(block.pairs.length + 10 * repeated + 2 * 5);
});

test("a steady model's failure stands, however narrow, and even on a tie", async () => {
  const model = (input) => (input === "abc" ? [0.5, 0.5, 0] : [0.4899, 0.5101, 0]);
  const { summary } = await fuzz({ model, inputs: ["abc"], properties: { letter_case: TIGHT }, fuzz: CONFIRM });
  expect(summary).toMatchObject({ evaluated: 2, violations: 2, flips: 2, flaky: 0 });
});

test("repeats that fail, or that the budget does not reach, excuse nothing", async () => {
  const settings = { properties: { letter_case: { ...STRICT, styles: ["upper"] } }, fuzz: CONFIRM };
  let calls = 0;
  const breaksDown = () => (++calls === 2 ? SECOND : calls === 12 ? [] : FIRST);
  const broken = await fuzz({ ...settings, model: breaksDown, inputs: ["abc"] });
  expect(broken.block.pairs).toMatchObject([{ failed: true, repeats: { error: { kind: "invalid_response" } } }]);

  const short = await fuzz({ ...settings, model: noisy(() => FIRST, 0.3), inputs, maxCalls: 40 + 25 });
  expect(short.calls).toHaveLength(60);
  expect(short.block.pairs.filter(({ repeats }) => repeats)).toHaveLength(2);
  expect(short.summary.violations).toBeGreaterThan(30);
});

test("without repeats, a run with failures probes five originals and reports the noise", async () => {
  const run = (model) => fuzz({ model, inputs, properties: { letter_case: TIGHT } });
  const { block, context } = await run(noisy(() => FIRST, 0.02));
  expect(block.noise).toMatchObject({ repeated: 5, differed: 5 });
  expect(judgeProperties({ ...block, noise: null }, context).noise).toEqual(block.noise);
  const steady = await run(flipsWhen((input) => input.includes("INVOICE")));
  expect(steady.block.noise).toEqual({ repeated: 5, differed: 0, max_tv_distance: 0 });
  expect((await run(() => FIRST)).block).toMatchObject({ probes: [], noise: null });
});

describe.each([2, 3, 5])("with %i repeats", (confirm_repeats) => {
  const many = Array.from({ length: 150 }, (_, index) => `case number ${index}`);
  const upper = { letter_case: { max_flip_rate: 0, max_tv_distance: 0.02, styles: ["upper"] } };
  const run = (model) => fuzz({ model, inputs: many, properties: upper, fuzz: { confirm_repeats } });
  const shouted = (input) => input.startsWith("CASE");
  const TORN = [0.45, 0.45, 0.1];

  test.each([0.005, 0.08])("flips that every repeat confirms stand, under noise of %f", async (deviation) => {
    const { summary } = await run(noisy(flipsWhen(shouted), deviation));
    expect(summary).toMatchObject({ flips: 150, violations: 150, flaky: 0 });
  });

  test("so does a single one", async () => {
    const model = flipsWhen((input) => input === "CASE NUMBER 7");
    expect((await run(noisy(model, 0.002))).summary).toMatchObject({ flips: 1, violations: 1, flaky: 0 });
  });

  test("and a narrow one, which no interval could prove", async () => {
    const model = (input) => (shouted(input) ? [0.42, 0.53, 0.05] : [0.53, 0.42, 0.05]);
    expect((await run(noisy(model, 0.02))).summary.flips).toBeGreaterThan(145);
  });

  test("and a few among many that are noise", async () => {
    const real = (input) => /number 1\d$/i.test(input);
    const { block } = await run(noisy((input) => (real(input) ? flipsWhen(shouted)(input) : TORN), 0.02));
    const failed = block.pairs.filter(({ failed }) => failed).map(({ input }) => input);
    expect(failed).toEqual(many.filter(real).map((input) => input.toUpperCase()));
  });

  test.each([0, 1, 2])("noise alone stays excused, though some pairs fail every time (seed %i)", async (seed) => {
    const { summary } = await run(noisy(() => TORN, 0.03, seed));
    expect(summary).toMatchObject({ flips: 0, violations: 0 });
    expect(summary.flaky).toBeGreaterThan(75);
  });
});
