import { propertiesSchema } from "@decguard/contracts/internal";
import { describe, expect, test } from "vitest";
import {
  answersIn,
  failingPairs,
  failureCases,
  judgeProperties,
  mergeProperties,
  propertiesBlockSchema,
  propertyGates,
  replayOutcomeSchema,
} from "../src/internal.js";
import { FIRST, flipsWhen, fuzz, noisy, RISK, SECOND, STRICT, stored } from "./harness.js";

const cases = ["my card", "a card now", "the card is late", "no such word", "123", "card card"].map((input, index) => ({
  id: `t/${index}`,
  input,
  expected: index === 1 ? null : "billing",
  metadata: { index },
}));
/** The longer the text, the further a shouted "card" moves it. */
const model = (input) => (input.includes("CARD") ? [0.3 - input.length / 100, 0.65 + input.length / 100, 0.05] : FIRST);
const properties = { option_order: { max_flip_rate: 0, level: "warning" }, letter_case: STRICT };
const run = (more = {}) => fuzz({ model, cases, properties, ...more });
const SHRINK = { fuzz: { minimize: true, max_minimized: 2 }, workers: 1 };
const gatesOf = (block) => propertyGates(block).map(({ gate, level, value }) => [gate, level, value]);

describe("a run", () => {
  test("has summaries, gates, and its failures worst first", async () => {
    const phases = [];
    const { block, count, calls } = await run({ onPhase: (...phase) => phases.push(phase) });
    expect(block.summaries[1]).toEqual({
      property: "letter_case",
      evaluated: 10,
      skipped: 1,
      errored: 0,
      error_rate: 0,
      violations: 4,
      violation_rate: 0.4,
      flips: 4,
      flip_rate: 0.4,
      flaky: 0,
      max_tv_distance: expect.closeTo(0.66, 12),
    });
    expect(gatesOf(block)).toEqual([
      ["option_order.max_flip_rate", "warning", 0],
      ["option_order.max_error_rate", "requirement", 0],
      ["letter_case.max_violation_rate", "requirement", 0.4],
      ["letter_case.max_flip_rate", "requirement", 0.4],
      ["letter_case.max_error_rate", "requirement", 0],
    ]);
    expect(failingPairs(block).map(({ case_id }) => case_id)).toEqual(["t/2", "t/1", "t/5", "t/0"]);
    expect(phases).toEqual([
      ["pairs", 28],
      ["repeats", 4],
    ]);
    expect(calls).toHaveLength(32);
    expect(await count()).toEqual({ pairs: 28, repeats: 5, shrinking: 0, paraphraser: 0 });
  });

  test("never makes more calls than were counted", async () => {
    const settings = { minimize: true, confirm_repeats: 2, max_minimized: 1, max_minimize_calls: 3 };
    const { count, calls } = await run({
      model: noisy(model, 0.0001),
      properties: { letter_case: { max_tv_distance: 0 } },
      fuzz: settings,
    });
    expect(await count()).toEqual({ pairs: 10, repeats: 30, shrinking: 3, paraphraser: 0 });
    expect(calls.length).toSatisfy((made) => made > 40 && made <= 43);
  });

  test("refuses a budget that the pairs alone exceed", async () => {
    await expect(run({ maxCalls: 27 })).rejects.toThrow("the properties need 28 calls, but `maxCalls` leaves 27");
    expect((await run({ maxCalls: 28 })).calls).toHaveLength(28);
  });

  test("has no rate when no case could be changed", async () => {
    const { block } = await run({ properties: { key_order: STRICT } });
    expect(propertyGates(block).map(({ value }) => value)).toEqual([null, null, null]);
  });

  test("counts a failed call as an error, also when it was the original's", async () => {
    const failing = (input) => (input === "my card" || input === "CARD CARD" ? [] : FIRST);
    const { block, summary } = await run({ model: failing, properties: { letter_case: STRICT } });
    expect(summary).toMatchObject({ evaluated: 7, errored: 3, error_rate: 0.3 });
    expect(block.pairs.flatMap(({ error }) => error?.kind ?? [])).toEqual([
      "original_error",
      "original_error",
      "invalid_response",
    ]);
  });

  test.each([
    [{ seesLabels: false, seesInput: true }, ["option_order"], 10],
    [{ seesLabels: false, seesInput: false }, ["option_order", "letter_case"], 0],
  ])("leaves out what a backend with %o cannot see", async (capabilities, names, pairs) => {
    const { block, count } = await run({ capabilities });
    expect(block.not_applicable.map(({ property }) => property)).toEqual(names);
    expect(propertyGates(block).filter(({ property }) => names.includes(property))).toEqual([]);
    expect([block.pairs.length, (await count()).pairs]).toEqual([pairs, pairs]);
  });

  test("saves the changed inputs of invariance failures with their original's label", async () => {
    const always = flipsWhen((input, { labels }) => labels[0] !== "billing" || input.includes("CARD"));
    const { block, context } = await run({ model: always, cases: cases.slice(0, 2) });
    expect(failureCases(block, context.cases)).toEqual([
      { id: "letter_case/t/0/0", input: "MY CARD", expected: "billing", metadata: { index: 0 } },
      { id: "letter_case/t/1/0", input: "A CARD NOW", expected: null, metadata: { index: 1 } },
    ]);
    const falls = { model: ({ n }) => (n > 1 ? FIRST : SECOND), decision: RISK, inputs: [{ n: 1 }] };
    const directional = await fuzz({ ...falls, properties: { monotonic: { field: "n" } } });
    expect(directional.summary.violations).toBe(1);
    expect(failureCases(directional.block, directional.context.cases)).toEqual([]);
  });
});

describe("judging stored evidence", () => {
  test("trusts no derived field", async () => {
    const { block, context } = await run(SHRINK);
    const edited = propertiesBlockSchema.parse(stored(block));
    const cleared = {
      comparison: null,
      violations: [],
      unconfirmed: ["max_flip_rate"],
      flip: false,
      failed: false,
      flaky: true,
    };
    for (const pair of edited.pairs) for (const part of [pair, pair.reduced ?? {}]) Object.assign(part, cleared);
    expect(judgeProperties({ ...edited, summaries: [], noise: null }, context)).toEqual(stored(block));
    expect(edited.pairs[0].flaky).toBe(true);
    const at = (path) => path.reduce((value, key) => value[key], block);
    expect([...answersIn(block)].map(([result, path]) => at(path) === result)).toEqual(Array(28 + 4 + 4).fill(true));
  });

  const REDUCED = { original_input: "card", steps: [], input: "CARD", labels: [] };
  test.each([
    ['there is no case "ghost"', ({ pairs }) => Object.assign(pairs[0], { case_id: "ghost" })],
    ["a pair is repeated or missing", ({ pairs }) => pairs.push(pairs[0])],
    ["a pair is repeated or missing", ({ pairs }) => pairs.shift()],
    ['option_order has no pair and no skip for "t/0"', ({ pairs }) => pairs.splice(0, 3)],
    ['letter_case has no pair and no skip for "t/4"', ({ skipped }) => skipped.pop()],
    ['"t/0" is listed already', ({ skipped }) => skipped.push({ ...skipped[0], case_id: "t/0" })],
    ["not among the properties that were run", (block) => block.not_applicable.push({ property: "letter_case" })],
    ["needs either a result or an error", ({ pairs }) => delete pairs[0].result],
    ['its result is for the case "t/1"', ({ pairs }) => Object.assign(pairs[0], { result: pairs[3].result })],
    ["not what its steps make", ({ pairs }) => Object.assign(pairs.at(-1), { input: "edited" })],
    ["not what its steps make", ({ pairs }) => pairs[0].labels.reverse()],
    ["not what its steps make", ({ pairs }) => pairs[0].steps[0].positions.fill(7, 2)],
    ["not what their steps make", ({ pairs }) => Object.assign(pairs[0], { reduced: REDUCED })],
    [
      "repeats of each side",
      ({ pairs }) => Object.assign(pairs[0], { repeats: { original: [pairs[0].result], changed: [] } }),
    ],
    ["has no first answer", ({ probes }) => probes.push({ case_id: "ghost" })],
    ["properties.seed: is 9", (block) => Object.assign(block, { seed: 9 })],
  ])("refuses it when %s", async (message, edit) => {
    const { block, context } = await run();
    edit(block);
    expect(() => judgeProperties(block, context)).toThrow(
      expect.objectContaining({ kind: "report", message: expect.stringContaining(message) }),
    );
  });

  test("applies another contract's limits, and fails a property that has no evidence", async () => {
    const { block, context } = await run();
    const other = propertiesSchema.parse({
      letter_case: { max_tv_distance: 0.595, styles: ["lower"] },
      typo: { max_flip_rate: 1 },
    });
    const judged = judgeProperties(block, context, other);
    expect(gatesOf(judged)).toEqual([
      ["typo.max_flip_rate", "requirement", null],
      ["typo.max_error_rate", "requirement", null],
      ["letter_case.max_violation_rate", "requirement", 0.2],
      ["letter_case.max_error_rate", "requirement", 0],
    ]);
    expect(judged.config.letter_case.styles).toEqual(["upper", "lower", "title"]);
    expect(judgeProperties(propertiesBlockSchema.parse(stored(judged)), context)).toEqual(stored(judged));
    expect(judgeProperties(judged, context, propertiesSchema.parse(properties))).toEqual(block);
  });

  test("does not pass one field's pairs off as another's", async () => {
    const { block, context } = await fuzz({
      decision: RISK,
      inputs: [{ a: 1, b: 1 }],
      properties: { monotonic: { field: "a" } },
    });
    const other = propertiesSchema.parse({ monotonic: { field: "b" } });
    expect(() => judgeProperties(block, context, other)).toThrow('the report\'s pairs move "a", not "b"');
  });
});

describe("shards", () => {
  test("merge into the unsharded block, shrunk examples and probes included", async () => {
    const whole = await run(SHRINK);
    const shards = await Promise.all(
      [1, 0].map((odd) => run({ ...SHRINK, cases: cases.filter((_, index) => index % 2 === odd) })),
    );
    const merged = mergeProperties(
      shards.map(({ block }) => block),
      whole.context,
    );
    expect(stored(merged)).toEqual(stored(whole.block));
  });

  test("must be all there, once, and of one seed", async () => {
    const [whole, part, other] = [await run(), await run({ cases: cases.slice(1) }), await run({ fuzz: { seed: 1 } })];
    expect(() => mergeProperties([part.block], whole.context)).toThrow('no pair and no skip for "t/0"');
    expect(() => mergeProperties([whole.block, part.block], whole.context)).toThrow("repeated");
    expect(() => mergeProperties([whole.block, other.block], whole.context)).toThrow("differ in properties.fuzz");
  });
});

describe("replay", () => {
  const brief = (outcomes) =>
    outcomes.map(({ reproduced, regenerated, reduced }) => [reproduced, regenerated, reduced?.failed]);

  test("sends full and reduced examples again, and tells a mended model from one that is not", async () => {
    const { replay } = await run(SHRINK);
    const outcomes = await replay();
    expect(brief(outcomes)).toEqual([
      [true, true, true],
      [true, true, true],
      [true, true, undefined],
      [true, true, undefined],
    ]);
    expect(outcomes.map((outcome) => replayOutcomeSchema.parse(outcome))).toEqual(outcomes);
    expect((await replay(() => FIRST)).some(({ reproduced }) => reproduced)).toBe(false);
    const halfMended = await replay(flipsWhen((input) => input === "CARD"));
    expect(halfMended[0]).toMatchObject({ reproduced: true, full: { failed: false }, reduced: { input: "CARD" } });
  });

  test("sends labels as they were shown, and notices a pair that the seed does not give", async () => {
    const biased = flipsWhen((_input, { labels }) => labels[0] === "shipping");
    const { block, replay } = await run({ model: biased, properties: { option_order: STRICT } });
    expect(brief(await replay())).toEqual(Array(6).fill([true, true, undefined]));
    expect((await replay(biased, { block: { ...block, seed: 1 } })).some(({ regenerated }) => !regenerated)).toBe(true);
  });

  test("does not blame a mended model for its noise", async () => {
    const settings = { properties: { letter_case: { max_tv_distance: 0.001 } }, fuzz: { confirm_repeats: 5 } };
    const { replay } = await run({ ...settings, model: noisy(model, 0.02) });
    const outcomes = await replay(noisy(() => FIRST, 0.02));
    expect(outcomes.map(({ reproduced, full }) => [reproduced, full.flaky])).toEqual(Array(4).fill([false, true]));
  });

  test("takes ids, and says what stands in its way", async () => {
    const { replay } = await run();
    const ids = ["letter_case/t/0/0"];
    expect(await replay(() => [], { ids })).toMatchObject([
      { id: ids[0], reproduced: false, error: { kind: "invalid_response" } },
    ]);
    await expect(replay(model, { ids: ["letter_case/t/0/7"] })).rejects.toThrow("did you mean letter_case/t/0/0?");
    await expect(replay(model, { capabilities: { seesInput: false } })).rejects.toThrow("does not read the input");
  });
});
