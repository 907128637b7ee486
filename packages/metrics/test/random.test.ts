import { randomStream } from "@decguard/metrics/internal";
import { expect, test } from "vitest";

test("the stream never changes, because stored seeds rely on it", () => {
  const random = randomStream(0, "typo", "case-1");
  const draws = [random.next(), random.int(1000), random.pick([..."abcdef"]), random.shuffle([..."abcdef"]).join("")];
  expect(draws).toMatchInlineSnapshot(`
    [
      0.4976810443039281,
      585,
      "d",
      "aecdbf",
    ]
  `);
});

test("keys that would join to the same text have different streams", () => {
  const keys = [["ab", "c"], ["a", "bc"], ["abc"], ["abc", ""], ['a","bc'], [1], ["1"], ["\ud800"], ["\ud801"]];
  expect(new Set(keys.map((key) => randomStream(...key).next())).size).toBe(keys.length);
});

test("every order is equally likely, and the original is left alone", () => {
  const items = Object.freeze(["a", "b", "c"]);
  const counts = new Map();
  for (let key = 0; key < 6000; key++) {
    const order = randomStream(key).shuffle(items).join("");
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(6);
  for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(100);
});

test("there is nothing to pick from an empty list", () => {
  expect(() => randomStream(0).pick([])).toThrow("0 choices");
});
