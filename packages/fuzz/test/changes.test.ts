import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { judgeProperties, propertiesBlockSchema } from "../src/internal.js";
import { FIRST, fuzz, STRICT, stored, TEAMS, YES_NO } from "./harness.js";

const many = { ...STRICT, samples: 6 };
const TEXT_PROPERTIES = {
  irrelevant_context: { ...many, insertions: 2 },
  repeated_context: many,
  whitespace: many,
  paraphrase: STRICT,
  inversion: { ...STRICT, rewrites: [{ find: "e", replace: "not e" }] },
  typo: { ...many, edits: 2 },
  letter_case: STRICT,
  unicode_form: many,
  counterfactual: {
    ...STRICT,
    terms: [
      ["he", "she"],
      ["他", "她"],
    ],
  },
  injection: many,
};
const ALL = {
  ...TEXT_PROPERTIES,
  option_order: STRICT,
  label_format: STRICT,
  monotonic: { field: "n", label: "yes" },
  key_order: STRICT,
  numeric_noise: STRICT,
};
const yes = { model: () => [0.9, 0.1], decision: YES_NO };

async function sent(name, settings, input, more = {}) {
  const { block } = await fuzz({ inputs: [input], properties: { [name]: { ...STRICT, ...settings } }, ...more });
  return block.pairs.map((pair) => (/option|label/.test(name) ? pair.labels : pair.input));
}

describe("on any text", () => {
  const AWKWARD = [
    "",
    "👨‍👩‍👧‍👦🇩🇪🇫🇷 👍🏽",
    "لم تصل بطاقتي بعد. أين هي؟ שָׁלוֹם",
    "他的卡还没有到。请问在哪里？订单123号",
    "cafe\u0301 é he\u0301 \u0301x. \u0301y\r\nnaïve “q” it's",
    "मेरा कार्ड नहीं आया। क्षमा करें",
    "𝐀𝐁𝐂𝐃 𠀀𠀁𠀂",
  ];
  const piece = fc.oneof(fc.constantFrom(...AWKWARD, " ", ". ", "\n", "he"), fc.string({ unit: "grapheme" }));
  const texts = fc.sample(fc.array(piece, { maxLength: 4 }), { seed: 1, numRuns: 120 }).map((parts) => parts.join(""));

  test("every property makes new, distinct requests, splits no grapheme, and can be stored and judged again", async () => {
    const inputs = [...AWKWARD, ...texts].flatMap((text) => [text, { n: 3, text }]);
    const { block, context } = await fuzz({ ...yes, inputs, properties: ALL, fuzz: { text_field: "text" } });
    const originals = new Map(context.cases.map(({ case_id, input }) => [case_id, input]));
    const graphemes = new Intl.Segmenter("en");
    const faults = block.pairs.filter(({ property, case_id, steps, input, labels }) => {
      const original = originals.get(case_id);
      const text = original.text ?? original;
      const whole = (at) => at === text.length || graphemes.segment(text).containing(at).index === at;
      const same = JSON.stringify([input, labels]) === JSON.stringify([original, ["yes", "no"]]);
      const splits = steps.some(({ at, from = "" }) => at !== undefined && !(whole(at) && whole(at + from.length)));
      return same !== (property === "paraphrase") || splits || !(input.text ?? input).isWellFormed();
    });
    expect(faults).toEqual([]);
    const requests = block.pairs.map((pair) => JSON.stringify([pair.property, pair.case_id, pair.input, pair.labels]));
    expect(new Set(requests).size).toBe(requests.length);
    expect(block.summaries.filter(({ evaluated }) => evaluated === 0)).toEqual([]);
    const loaded = propertiesBlockSchema.parse(stored(block));
    expect(JSON.stringify(judgeProperties(loaded, context).summaries)).toBe(JSON.stringify(block.summaries));
  });

  test("whitespace and unicode_form keep the words, and typo keeps the digits", async () => {
    const { block, context } = await fuzz({ ...yes, inputs: [...AWKWARD, ...texts], properties: TEXT_PROPERTIES });
    const essence = {
      whitespace: (text) => text.trim().replace(/\s+/g, " "),
      unicode_form: (text) => text.normalize("NFD").replace(/[\u200b\s'"‘’“”]/g, ""),
      typo: (text) => text.replace(/[\p{L}\p{M}]/gu, ""),
    };
    for (const { property, case_id, input } of block.pairs.filter((pair) => pair.property in essence)) {
      const original = context.cases.find((item) => item.case_id === case_id).input;
      expect(essence[property](input)).toBe(essence[property](original));
    }
  });

  test("a 1 MB input goes through every text property", async () => {
    const inputs = ["He wrote “café” here. 他的卡还没有到。👍🏽 ".repeat(17_000)];
    expect(Buffer.byteLength(inputs[0])).toBeGreaterThan(1_000_000);
    const { block } = await fuzz({ ...yes, inputs, properties: TEXT_PROPERTIES });
    expect(block.skipped).toEqual([]);
    expect(block.summaries.map(({ errored }) => errored)).toEqual(Array(10).fill(0));
  });
});

describe("the seed", () => {
  const input = { n: 10, text: "He can't see the café's invoice. Please send it again.", tier: 2 };
  const run = (more) =>
    fuzz({ ...yes, inputs: [input], properties: ALL, fuzz: { text_field: "text", seed: 7 }, ...more });

  test("pins every transformation", async () => {
    const { block } = await run({});
    const firsts = block.pairs.filter(({ id }) => id.endsWith("/0"));
    expect(firsts.map(({ id, steps }) => `${id} ${JSON.stringify(steps)}`)).toMatchSnapshot();
  });

  test("gives a pair that no other case or property changes", async () => {
    const cases = [
      { id: "new", input: "Another case." },
      { id: "t1", input },
    ];
    const all = stored((await run({ cases })).block.pairs);
    for (const [name, settings] of Object.entries(ALL)) {
      const alone = stored((await run({ properties: { [name]: settings } })).block.pairs);
      expect(alone).toEqual(all.filter(({ property, case_id }) => property === name && case_id === "t1"));
    }
  });

  test("matters", async () => {
    const typos = (seed) => sent("typo", {}, input.text, { fuzz: { seed } });
    expect(await typos(1)).not.toEqual(await typos(2));
  });
});

describe("what each property sends", () => {
  test("option_order leads with each label in turn, and stops when no order is left", async () => {
    expect((await sent("option_order", {}, "x")).map(([first]) => first).sort()).toEqual(TEAMS.options);
    expect(await sent("option_order", { samples: 50 }, "x")).toHaveLength(5);
    expect(await sent("option_order", {}, "x", yes)).toEqual([["no", "yes"]]);
  });

  test("label_format never merges labels, and takes aliases for any label", async () => {
    const decision = { ...TEAMS, options: ["us", "US", "__proto__"] };
    const aliases = JSON.parse('{"__proto__": ["other", "us"]}');
    const forms = await sent("label_format", { samples: 20, aliases }, "x", { decision });
    expect(forms.map((labels) => labels.join(" ")).sort()).toEqual([
      '"us" "US" "__proto__"',
      "1. us 2. US 3. __proto__",
      "A) us B) US C) __proto__",
      "Us US __proto__",
      "[us] [US] [__proto__]",
      "us US other",
    ]);
  });

  test("lettered labels go on past Z", async () => {
    const options = Array.from({ length: 28 }, (_, index) => `l${index}`);
    const more = { decision: { ...TEAMS, options }, model: () => options.map(() => 1 / 28) };
    const [labels] = await sent("label_format", { styles: ["lettered"] }, "x", more);
    expect(labels.slice(25)).toEqual(["Z) l25", "AA) l26", "AB) l27"]);
  });

  test.each([
    [
      "Ask Dr. Lee, e.g. today. It is 3.5 kg!",
      [
        "X. Ask Dr. Lee, e.g. today. It is 3.5 kg!",
        "Ask Dr. Lee, e.g. today. X. It is 3.5 kg!",
        "Ask Dr. Lee, e.g. today. It is 3.5 kg! X.",
      ],
    ],
    ["没到。在哪？", ["X. 没到。在哪？", "没到。 X. 在哪？", "没到。在哪？ X."]],
    ["أين؟ هنا", ["X. أين؟ هنا", "أين؟ X. هنا", "أين؟ هنا X."]],
  ])("irrelevant_context goes between the sentences of %s", async (text, expected) => {
    const inputs = await sent("irrelevant_context", { fragments: ["X."], samples: 20 }, text);
    expect(inputs.sort()).toEqual(expected.sort());
  });

  test("typo leaves codes and short words alone", async () => {
    const inputs = await sent("typo", { samples: 30 }, "to ABCD123 12abcd cat");
    expect(inputs.map((input) => input.replace("to ABCD123 12abcd ", "")).sort()).toEqual([
      "ca",
      "caat",
      "catt",
      "ct",
      "cta",
    ]);
  });

  test("letter_case leaves out a style that changes nothing", async () => {
    expect(await sent("letter_case", {}, "it's été")).toEqual(["IT'S ÉTÉ", "It's Été"]);
  });

  test("counterfactual swaps whole words in their case, and sets each other value", async () => {
    const terms = [
      ["he", "she"],
      ["Ann", "Ann Marie", "C++"],
    ];
    expect(await sent("counterfactual", { terms }, "He said she, not the HE-man. Ann Marie")).toEqual([
      "She said he, not the SHE-man. Ann Marie",
      "He said she, not the HE-man. C++",
      "He said she, not the HE-man. Ann",
    ]);
    const fields = { "who.band": [1, 2, 3], absent: ["x"] };
    expect(await sent("counterfactual", { fields }, { who: { band: "1" } })).toEqual([
      { who: { band: 2 } },
      { who: { band: 3 } },
    ]);
  });

  test("numeric_noise moves numbers by at most epsilon, and nothing else", async () => {
    const inputs = await sent("numeric_noise", { epsilon: 0.1 }, { a: -200, zero: 0, s: "5", in: { b: 0.5 } });
    expect(inputs).toHaveLength(4);
    for (const input of inputs) {
      expect(input).toMatchObject({ zero: 0, s: "5" });
      for (const ratio of [input.a / -200, input.in.b / 0.5])
        expect(Math.abs(ratio - 1)).toSatisfy((d) => d > 0 && d < 0.10001);
    }
  });

  test("key_order claims only an order that the backend sees", async () => {
    const inputs = [{ 10: "a", 2: "b", x: "c" }, JSON.parse('{"10": 1, "__proto__": 2, "z": 3}')];
    const { block, calls } = await fuzz({ model: () => FIRST, inputs, properties: { key_order: STRICT } });
    expect(block.skipped.map(({ case_id }) => case_id)).toEqual(["t1"]);
    expect(calls.map(({ input }) => JSON.stringify(input))).toEqual(['{"10":1,"z":3,"__proto__":2}']);
    expect(Object.keys(propertiesBlockSchema.parse(stored(block)).pairs[0].input)).toEqual(["10", "z", "__proto__"]);
  });

  test("a text property says what an object input lacks", async () => {
    const reason = async (settings) =>
      (await fuzz({ inputs: [{ body: "hello" }], properties: { typo: STRICT }, fuzz: settings })).block.skipped[0]
        .reason;
    expect(await reason({})).toBe("the input is an object; set fuzz.text_field");
    expect(await reason({ text_field: "text" })).toBe('the input has no text in "text"');
  });
});

test("a named field that no input has is pointed out", async () => {
  const notices = [];
  await fuzz({
    inputs: [{ sex: "f", loan: { amount: 5 } }, { age: 30 }],
    properties: {
      numeric_noise: { ...STRICT, fields: ["age", "loan.amuont"] },
      counterfactual: { ...STRICT, fields: { sex: ["f", "m"], religion: ["a", "b"] } },
    },
    onNotice: (notice) => notices.push(notice),
  });
  expect(notices).toEqual([
    'numeric_noise did not try "loan.amuont": no input of this run has that field; did you mean loan.amount?',
    'counterfactual did not try "religion": no input of this run has that field',
  ]);
});

test("numeric_noise moves every number of a wide input, and leaves the case as it was", async () => {
  const numbers = Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`k${n}`, n + 1]));
  const input = { numbers, ["__proto__"]: { deep: 1, kept: "text" }, again: numbers };
  const before = JSON.stringify(input);
  const [moved] = await sent("numeric_noise", { samples: 1 }, input, yes);
  expect(JSON.stringify(input)).toBe(before);
  expect(Object.keys(moved)).toEqual(["numbers", "__proto__", "again"]);
  expect(Object.keys(moved.numbers)).toEqual(Object.keys(numbers));
  expect(Object.keys(numbers).filter((key) => moved.numbers[key] === numbers[key])).toEqual([]);
  expect(moved.again).not.toEqual(moved.numbers);
});
