import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { MessageChannel } from "node:worker_threads";
import { byLabel, fuzzSchema, propertiesSchema } from "@decguard/contracts/internal";
import { randomStream } from "@decguard/metrics/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { failingPairs, judgeProperties } from "../src/internal.js";
import { changesOf } from "../src/plan.js";
import { rulesOf } from "../src/setup.js";
import { shrink } from "../src/shrink/search.js";
import shrinkOverPort from "../src/shrink-worker.js";
import { applySteps } from "../src/steps.js";
import { FIRST, flipsWhen, fuzz, SECOND, STRICT, stored, TEAMS } from "./harness.js";

const WORDS = Array.from(
  { length: 40 },
  (_, index) => `word${"abcdefghij"[index % 10]}${"wxyz"[Math.floor(index / 10)]}`,
);
const WEATHER = { ...STRICT, fragments: ["The weather was mild."] };
const invoiceAndWeather = flipsWhen((input) => input.includes("invoice") && input.includes("weather"));

/** The search alone, in this thread, on the first pair that `model` flips. */
function searchFor(name, settings, input, model, { labels = TEAMS.options, textField = undefined, budget = 100 } = {}) {
  const properties = propertiesSchema.parse({ [name]: { ...STRICT, ...settings } });
  const rule = rulesOf(properties, fuzzSchema.parse({ text_field: textField }), { labels }).get(name);
  const ask = ({ input, shown = { labels, positions: [...labels.keys()] } }) => ({
    probabilities: byLabel(model(input, shown), labels),
  });
  const original = ask({ input });
  const flips = ({ request }) => ask(request).probabilities[labels[0]] < 0.5;
  const { steps, request } = changesOf(rule, 0, { case_id: "t", input }).find(flips);
  const failure = { input, steps, original, changed: ask(request) };
  return { job: { rule, failure, reason: "max_flip_rate", margin: 0, budget }, ask };
}

async function minimal(...search) {
  const { job, ask } = searchFor(...search);
  const { smallest, exhausted, calls } = await shrink(job, async (request) => ask(request));
  const { input, shown } = applySteps(smallest.input, smallest.steps, job.rule);
  return { from: smallest.input, to: shown?.labels ?? input, exhausted, calls };
}

describe("exact minima", () => {
  test("the one word that matters among 40, wherever it stands", async () => {
    for (const place of WORDS.keys()) {
      const text = `${WORDS.with(place, "invoice").join(" ")}.`;
      const { from, to, exhausted, calls } = await minimal("irrelevant_context", WEATHER, text, invoiceAndWeather);
      expect([from, to.replace("The weather was mild.", "").trim(), exhausted]).toEqual(["invoice", "invoice", false]);
      expect(calls).toBeLessThan(30);
    }
  });

  test("any words that matter together are kept, and no others", async () => {
    const needed = fc.uniqueArray(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 3 });
    const law = fc.asyncProperty(needed, async (words) => {
      const model = flipsWhen((input) => [...words, "weather"].every((word) => input.includes(word)));
      const { from } = await minimal("irrelevant_context", WEATHER, WORDS.join(" "), model, { budget: 300 });
      expect(from).toBe(WORDS.filter((word) => words.includes(word)).join(" "));
    });
    await fc.assert(law, { seed: 1, numRuns: 40 });
  });

  const labels = [..."abcdefgh"];
  const padded = (distribution) => labels.map((_, position) => distribution[position] ?? 0);
  const onLabels = (defect) => (_input, shown) => padded(defect(shown.labels.join("")) ? SECOND : FIRST);
  test.each([
    ["any other label first", (order) => order[0] !== "a", "bacdefgh"],
    ["one label first", (order) => order[0] === "f", "fabcdegh"],
    ["one label last", (order) => order[7] === "c", "abdefghc"],
    ["two labels out of order", (order) => order.indexOf("e") < order.indexOf("d"), "abcedfgh"],
  ])("orders: %s", async (_name, defect, expected) => {
    const { to, exhausted } = await minimal("option_order", { samples: 40 }, "x", onLabels(defect), { labels });
    expect([to.join(""), exhausted]).toEqual([expected, false]);
  });

  test("labels", async () => {
    const model = onLabels((shown) => shown.includes("C"));
    const { to } = await minimal("label_format", { styles: ["upper"] }, "x", model, { labels });
    expect(to.join("")).toBe("abCdefgh");
  });

  test("restoring a label never makes two alike", async () => {
    const aliases = { billing: ["shipping"], shipping: ["billing"] };
    const model = flipsWhen((_input, shown) => shown.labels[0] === "shipping");
    const { to } = await minimal("label_format", { styles: [], aliases }, "x", model);
    expect(to).toEqual(["shipping", "billing", "technical"]);
  });

  test("edits", async () => {
    const tabbed = flipsWhen((input) => input.includes("new\tcard"));
    const settings = { edits: 5, samples: 40 };
    expect(await minimal("whitespace", settings, "Where is my new card, please?", tabbed)).toMatchObject({
      from: "new card",
      to: "new\tcard",
    });
    const shouted = flipsWhen((input) => input.includes("CARD"));
    expect(await minimal("letter_case", {}, "Hello. Where is my card? Thanks.", shouted)).toMatchObject({
      from: "card",
      to: "CARD",
    });
  });

  test("an edited word whose neighbours can only go together", async () => {
    const model = flipsWhen((input) => input.includes("RATE") && input.includes("the") === input.includes("today"));
    expect(await minimal("letter_case", {}, "the rate today", model)).toMatchObject({ from: "rate", to: "RATE" });
  });

  test("repeats", async () => {
    const twice = flipsWhen((input) => input.split("weather").length > 2);
    const { to } = await minimal("repeated_context", { ...WEATHER, repeats: 7 }, "Hello", twice);
    expect(to.split("weather")).toHaveLength(3);
  });

  test("object keys", async () => {
    const input = { a: 1, sex: "f", b: 2, region: "north", c: 3, note: "One. Two words." };
    const unfair = flipsWhen(({ sex, region }) => sex === "m" && region === "north");
    expect(await minimal("counterfactual", { fields: { sex: ["f", "m"] } }, input, unfair)).toMatchObject({
      from: { sex: "f", region: "north" },
      to: { sex: "m", region: "north" },
    });
    const ordered = flipsWhen((shown) => /"c".*"b"/.test(JSON.stringify(shown)));
    const { from, to } = await minimal("key_order", { samples: 20 }, input, ordered);
    expect(JSON.stringify([from, to])).toBe('[{"b":2,"c":3},{"c":3,"b":2}]');
    const shouted = flipsWhen(({ note }) => note.includes("WORDS"));
    const inField = await minimal("letter_case", {}, input, shouted, { textField: "note" });
    expect([inField.from, inField.to]).toEqual([{ note: "words" }, { note: "WORDS" }]);
  });

  test("Chinese words, also far into a long text", async () => {
    const model = flipsWhen((input) => input.includes("信用卡") && input.includes("weather"));
    const text = `${"请问今天可以处理这个问题，".repeat(200)}我的信用卡还没有到。`;
    expect((await minimal("irrelevant_context", WEATHER, text, model)).from).toBe("信用卡");
  });

  test("whatever the text and the model, the result still fails and is no longer", async () => {
    const text = fc.string({
      unit: fc.constantFrom("abc", "Déf ", " ", ". ", "\n", "卡", "👍🏽", "'", "!"),
      maxLength: 12,
    });
    const name = fc.constantFrom("whitespace", "unicode_form", "typo", "letter_case", "irrelevant_context");
    const law = fc.asyncProperty(text, name, fc.nat(), async (rest, name, salt) => {
      const input = `${rest} word ${rest}`;
      const { job, ask } = searchFor(
        name,
        {},
        input,
        flipsWhen((shown) => shown !== input),
        { budget: 1000 },
      );
      const erratic = async (request) => ask({ input: randomStream(salt, request.input).int(2) ? input : "other" });
      const { smallest, exhausted } = await shrink(job, erratic);
      expect([exhausted, smallest.original.probabilities.billing, smallest.changed.probabilities.billing]).toEqual([
        false,
        0.8,
        0.1,
      ]);
      expect(smallest.input.length).toBeLessThanOrEqual(input.length);
      for (const { at, from = "" } of smallest.steps) expect(smallest.input.startsWith(from, at)).toBe(true);
    });
    await fc.assert(law, { seed: 1, numRuns: 300 });
  });

  test("the shorter original keeps its label, and all but 0.1 of its confidence", async () => {
    const model = (input) => {
      const p = 0.6 + (input.includes("invoice") ? 0.2 : 0) + (input.includes("late") ? 0.1 : 0);
      return input.includes("weather") ? SECOND : [p, 1 - p, 0];
    };
    expect((await minimal("irrelevant_context", WEATHER, "my invoice is late again", model)).from).toBe("invoice");
  });

  test("a worker's search asks over its port", async () => {
    const { job, ask } = searchFor("irrelevant_context", WEATHER, "my invoice", invoiceAndWeather);
    const { port1, port2: port } = new MessageChannel();
    port1.on("message", (request) => port1.postMessage({ result: ask(request) }));
    expect((await shrinkOverPort({ job, port })).smallest.input).toBe("invoice");
    port1.close();
    await once(port, "close");
  });
});

describe("on the pool", () => {
  const inputs = [3, 11, 20, 28, 33, 39, 7].map((place) => WORDS.with(place, "invoice").join(" "));
  const properties = { irrelevant_context: WEATHER, repeated_context: WEATHER };
  const run = (more) => fuzz({ model: invoiceAndWeather, inputs, properties, fuzz: { minimize: true }, ...more });
  const reducedIn = ({ pairs }) => pairs.flatMap(({ reduced }) => reduced ?? []);

  test("a closure's worst failures shrink to the same examples at any concurrency and worker count", async () => {
    let calls = 0;
    const uneven = (input) => setTimeout(calls++ % 3).then(() => invoiceAndWeather(input));
    const one = await run({ workers: 1, evaluation: { max_concurrency: 1 } });
    const several = await run({ model: uneven, workers: 3, evaluation: { max_concurrency: 16 } });
    expect(stored(several.block)).toEqual(stored(one.block));
    expect(judgeProperties(one.block, one.context)).toEqual(one.block);

    const shrunk = failingPairs(one.block).filter(({ reduced }) => reduced);
    expect(new Set(shrunk.map(({ property, case_id }) => property + case_id)).size).toBe(10);
    for (const { reduced } of shrunk)
      expect(reduced).toMatchObject({ original_input: "invoice", exhausted: false, failed: true });
  });

  test("the calls that are left are shared out, and a search that runs out says so", async () => {
    const { pairs, repeats } = await (await run({ fuzz: {} })).count();
    const { block, calls } = await run({ maxCalls: pairs + repeats + 45 });
    expect(calls.length).toBeLessThanOrEqual(pairs + repeats + 45);
    expect(reducedIn(block).map(({ calls, exhausted, failed }) => [calls, exhausted, failed])).toEqual(
      Array(10).fill([4, true, true]),
    );
  });

  test("a smaller pair must break the same limit, and one that the model refuses is passed over", async () => {
    const model = (input) => {
      if (input === "big invoice") throw new Error("too short");
      if (!input.includes("weather")) return FIRST;
      return input.includes("big") && input.includes("invoice") ? SECOND : [0.5, 0.45, 0.05];
    };
    const { block } = await run({ model, inputs: ["a big invoice"], properties: { repeated_context: WEATHER } });
    expect(reducedIn(block)).toMatchObject([
      { original_input: "a big invoice", steps: [{ op: "insert" }], flip: true },
    ]);
  });

  test("an interrupt while shrinking ends the run", async () => {
    const stop = new AbortController();
    const model = (input) => {
      if (input.length < 200) stop.abort();
      return invoiceAndWeather(input);
    };
    await expect(run({ model, signal: stop.signal })).rejects.toMatchObject({ kind: "interrupted" });
  });
});
