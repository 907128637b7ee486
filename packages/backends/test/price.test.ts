import { createBackend, usageOf } from "@decguard/backends/internal";
import { describe, expect, test } from "vitest";
import { withPrice } from "../src/price.js";
import { issuesOf, SURE, TEAM } from "./support.js";

const resultWith = (usage) => ({ probabilities: SURE, model_version: null, metadata: { a: 1, usage } });
const costOf = (usage, price) => usageOf([withPrice({ result: resultWith(usage) }, price).result]).cost;

test.each([
  ["input_tokens", "output_tokens", "cost"],
  ["prompt_tokens", "completion_tokens", "total_cost"],
  ["inputTokens", "outputTokens", "totalCost"],
  ["promptTokens", "completionTokens", "cost"],
  ["promptTokenCount", "candidatesTokenCount", "cost"],
  ["prompt_token_count", "candidates_token_count", "cost"],
])("usage is read as %s, %s and %s", (input, output, cost) => {
  const result = resultWith({ [input]: 100, [output]: 2, [cost]: 0.25 });
  expect(usageOf([result, result])).toMatchObject({ input_tokens: 200, output_tokens: 4, cost: 0.5 });
});

test("a figure that is given in two spellings counts once", () => {
  expect(usageOf([resultWith({ input_tokens: 7, prompt_tokens: 7 })]).input_tokens).toBe(7);
});

describe("a price", () => {
  const price = { input_per_million: 2, output_per_million: 10, per_call: 0.001 };

  test.each([
    [{ prompt_tokens: 500, completion_tokens: 100 }, price, 0.003],
    [{ input_tokens: 500, output_tokens: 100, cost: 0.5 }, price, 0.5],
    [{ input_tokens: 500, output_tokens: 100, cost: 0 }, price, 0],
    [{ input_tokens: 500 }, price, null],
    [undefined, price, null],
    [{ input_tokens: 500 }, { input_per_million: 2, output_per_million: 0 }, 0.001],
    [undefined, { per_call: 0.02 }, 0.02],
    [{ input_tokens: 1e5 }, { input_per_million: 1, per_call: 0.2 }, 0.3],
    [{ input_tokens: 500 }, undefined, null],
  ])("turns %j at %j into %s", (usage, price, cost) => {
    expect(costOf(usage, price)).toBe(cost);
  });

  test("changes nothing that it is given, and applies to a partial answer too", () => {
    const answer = { selected: "billing", metadata: { a: 1, usage: { input_tokens: 3 } } };
    const priced = withPrice({ answer }, { per_call: 1 });
    expect(priced).toEqual({ answer: { ...answer, metadata: { a: 1, usage: { input_tokens: 3, cost: 1 } } } });
    expect(answer.metadata.usage).toEqual({ input_tokens: 3 });
  });

  test.each(["mock", "http", "systemone", "openai"])("is no part of the identity of %s", async (provider) => {
    const config = { provider, model: "m", ...(provider !== "mock" && { url: "http://127.0.0.1" }) };
    const context = { name: "default", decision: TEAM, baseDir: "." };
    const plain = await createBackend(config, context);
    const priced = await createBackend({ ...config, price }, context);
    expect(priced.price).toEqual(price);
    expect([priced.identity(), priced.fingerprint?.()]).toEqual([plain.identity(), plain.fingerprint?.()]);
  });

  test.each([
    [{}, "price: needs input_per_million, output_per_million or per_call"],
    [{ per_call: -1 }, "price.per_call: must be at least 0"],
    [{ per_call: 1, input_per_milion: 1 }, "did you mean input_per_million?"],
  ])("%j is refused", async (price, message) => {
    expect(await issuesOf({ provider: "mock", price })).toEqual([expect.stringContaining(message)]);
  });
});
