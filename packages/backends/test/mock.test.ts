import { createHash } from "node:crypto";
import { providerSchemas, reviewBackend } from "@decguard/backends/internal";
import { loadContract } from "@decguard/contracts/internal";
import { expect, test } from "vitest";
import { answerOf, issuesOf, SURE, TEAM } from "./support.js";

const probabilitiesOf = async (settings, options) =>
  (await answerOf({ provider: "mock", ...settings }, options)).result.probabilities;
const OTHER = { billing: 0, shipping: 1, technical: 0 };

test("the first rule that fits answers, and then the default", async () => {
  const rules = [
    { contains: "Charged  twice", probabilities: SURE },
    { contains: '"a":1,"b":2', probabilities: SURE },
  ];
  const settings = { rules: [...rules, { contains: "twice", probabilities: OTHER }], default: OTHER };
  expect(await probabilitiesOf(settings, { input: "I was CHARGED\n twice" })).toEqual(SURE);
  expect(await probabilitiesOf(settings, { input: { b: 2, a: 1 } })).toEqual(SURE);
  expect(await probabilitiesOf(settings, { input: "other" })).toEqual(OTHER);
});

test("otherwise a hash answers, however the labels are shown", async () => {
  const hex = (label) => createHash("sha256").update(`7\x1fHello\x1f${label}`).digest("hex");
  const weights = TEAM.labels.map((label) => Number.parseInt(hex(label).slice(0, 16), 16) / 2 ** 64 + 0.001);
  const plain = await probabilitiesOf({ seed: 7 }, { input: "Hello" });
  expect(plain.shipping).toBeCloseTo(weights[1] / (weights[0] + weights[1] + weights[2]), 14);
  const shown = { labels: ["C) x", "A) y", "B) z"], positions: [2, 0, 1] };
  expect(await probabilitiesOf({ seed: 7 }, { input: "Hello", shown })).toEqual(plain);
  const biased = await probabilitiesOf({ default: SURE, position_bias: 0.25 }, { shown });
  expect(biased).toEqual({ billing: 0.75, shipping: 0, technical: 0.25 });
});

test("its distributions are checked with the contract", async () => {
  const config = {
    provider: "mock",
    rules: [{ contains: "x", probabilities: { billing: 1 } }],
    default: { ...SURE, shipping: 1 },
  };
  expect(await issuesOf(config)).toEqual([
    'rules[0].probabilities: no probability for "shipping"',
    "default: probabilities sum to 2, not to 1 within 0.001",
  ]);
});

test("a default that is spelled out leaves the contract's hash alone", async () => {
  const hashWith = async (settings) => {
    const contract = {
      schema_version: "0.1",
      decision: { name: "d", type: "noul" },
      backend: { provider: "mock", ...settings },
    };
    return (await loadContract(contract, { owners: { backend: reviewBackend } })).hash;
  };
  expect(await hashWith({ seed: 0, rules: [] })).toBe(await hashWith({}));
  expect(await hashWith({ seed: 1 })).not.toBe(await hashWith({}));
});

test("every built-in setting is described for editors", () => {
  expect([...providerSchemas.keys()]).toEqual(["mock", "http", "systemone", "openai", "recorded"]);
  const settings = [...providerSchemas.values()].flatMap(({ shape }) => Object.entries(shape));
  expect(settings.filter(([, schema]) => !schema.description)).toEqual([]);
});
