import { expect, test } from "vitest";
import { EnglishParaphraser } from "../src/index.js";

const reword = (text, { count = 1, seed = 0, ...settings } = {}) =>
  EnglishParaphraser.fromConfig({ provider: "english", ...settings }).paraphrase(text, { count, seed });

test.each([
  ["I don’t recognise this payment.", "I do not recognize this payment."],
  ["How do I tell that it was not cancelled?", "How can I tell that it wasn't canceled?"],
  ["I CAN'T PAY", "I CANNOT PAY"],
  ["Why doesn't my card work? I am stuck.", "Why doesn't my card work? I'm stuck."],
])("%s", async (text, expected) => {
  expect(await reword(text)).toEqual([expected]);
});

test("a text with no known phrase gets no paraphrase, and parts of words do not count", async () => {
  expect(await reword("This notice is about Colorado.")).toEqual([]);
  expect(await reword("")).toEqual([]);
});

test("paraphrases are distinct, and the seed fixes them", async () => {
  const text = "I want to know why it did not arrive. Can you look right away?";
  const five = await reword(text, { count: 5 });
  expect(new Set([text, ...five]).size).toBe(6);
  expect(await reword(text, { count: 5 })).toEqual(five);
  expect(await reword(text, { count: 5, seed: 1 })).not.toEqual(five);
});

test("a team can add its own synonyms", async () => {
  const synonyms = [
    ["refund", "money back"],
    ["C++", "cpp"],
  ];
  expect(await reword("Refund for the c++ course", { synonyms })).toEqual(["Money back for the cpp course"]);
});

test("wrong settings are refused", () => {
  expect(() => reword("x", { synonims: [] })).toThrow("synonims: unknown field; did you mean synonyms?");
  expect(() => reword("x", { synonyms: [["alone"]] })).toThrow("synonyms[0]: needs 2 or more");
});
