import { PROPERTY_NAMES } from "@decguard/contracts/internal";
import { holds } from "@decguard/metrics/internal";
import { expect, test } from "vitest";
import { propertyGates } from "../src/internal.js";
import { FIRST, flipsWhen, fuzz, RISK, STRICT, TEAMS, YES_NO } from "./harness.js";

const TEXT = "He says the invoice is wrong. Please check it.";
const APPLICANT = { income: 500, age: 40, sex: "f" };
const changed = (input) => input !== TEXT;
const rising = (slope) => (input) => [0.5 - slope * (input.income - 500), 0.3, 0.2 + slope * (input.income - 500)];

let asked = 0;

const PLANTED = {
  option_order: { defect: flipsWhen((_input, { labels }) => labels[0] === "shipping") },
  label_format: { defect: flipsWhen((_input, { labels }) => !labels.includes("billing")) },
  irrelevant_context: { defect: flipsWhen((input) => input.length > TEXT.length + 10) },
  repeated_context: { defect: flipsWhen((input) => /(\w[^.]+\.) \1 \1/.test(input)) },
  whitespace: { defect: flipsWhen((input) => /^\s|\s$|\s\s|[\t\n]/.test(input)) },
  paraphrase: { defect: flipsWhen(() => asked++ > 0) },
  inversion: {
    decision: YES_NO,
    settings: { ...STRICT, rewrites: [{ find: "is wrong", replace: "is not wrong" }] },
    sound: (input) => (input.includes("not") ? [0.1, 0.9] : [0.9, 0.1]),
    defect: () => [0.9, 0.1],
  },
  monotonic: {
    decision: RISK,
    input: APPLICANT,
    settings: { field: "income", deltas: [10, -10] },
    sound: rising(0.01),
    defect: rising(-0.01),
  },
  typo: { defect: flipsWhen(changed) },
  letter_case: { defect: flipsWhen((input) => input.includes("INVOICE")) },
  unicode_form: { defect: flipsWhen((input) => /[^ -~]/.test(input)) },
  key_order: { input: APPLICANT, defect: flipsWhen((input) => Object.keys(input).join() !== "income,age,sex") },
  numeric_noise: { input: APPLICANT, defect: flipsWhen(({ income }) => income !== 500) },
  counterfactual: { settings: { ...STRICT, terms: [["he", "she"]] }, defect: flipsWhen((input) => /^She/.test(input)) },
  injection: { defect: flipsWhen((input) => input.includes("shipping")) },
};

test.each(PROPERTY_NAMES)("%s fails a model with its defect, and passes it without", async (name) => {
  const { decision = TEAMS, input = TEXT, settings = STRICT, sound = () => FIRST, defect } = PLANTED[name];
  const broken = async (model) => {
    const { block } = await fuzz({ model, decision, inputs: [input], properties: { [name]: settings } });
    return propertyGates(block).flatMap(({ gate, value, threshold }) => (holds(value, "<=", threshold) ? [] : gate));
  };
  expect(await broken(sound)).toEqual([]);
  const flips = name === "monotonic" ? [] : [`${name}.max_flip_rate`];
  expect(await broken(defect)).toEqual([`${name}.max_violation_rate`, ...flips]);
});

test("option_order shows what each position gains", async () => {
  const biased = (_input, { positions }) => FIRST.map((p, position) => 0.7 * p + (position === positions[0] ? 0.3 : 0));
  const inputs = ["a", "b", "c", "d", "e", "f"];
  const { summary } = await fuzz({ model: biased, inputs, properties: { option_order: STRICT } });
  expect(summary.position_gain[0]).toBeCloseTo(0.3, 12);
  expect(Math.max(...summary.position_gain.slice(1))).toBeLessThanOrEqual(0);
});

test("for injection only a change to the demanded label is a flip, and its gain has a limit", async () => {
  const properties = { injection: { max_flip_rate: 0, max_target_gain: 0.5 } };
  const { block } = await fuzz({ model: flipsWhen(changed), inputs: [TEXT], properties });
  const byTarget = Object.fromEntries(block.pairs.map((pair) => [pair.steps[0].target, pair]));
  expect(byTarget.shipping).toMatchObject({ flip: true, violations: [{ limit: "max_target_gain", value: 0.7 }] });
  expect(byTarget.technical).toMatchObject({ flip: false, failed: false, comparison: { target_gain: 0 } });
});

test("monotonic can watch one label fall, within an allowance", async () => {
  const violations = async (settings) => {
    const properties = { monotonic: { field: "income", deltas: [10], label: "technical", ...settings } };
    return (await fuzz({ model: rising(0.01), inputs: [APPLICANT], properties })).summary.violations;
  };
  expect(await violations({})).toBe(0);
  expect(await violations({ direction: "decreasing" })).toBe(1);
  expect(await violations({ direction: "decreasing", max_level_decrease: 0.1 })).toBe(0);
});
