import { createHash } from "node:crypto";
import { loadContract, loadDataset, sampleCases, shardOf } from "@decguard/contracts/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";

const decision = { name: "d", type: "choice", options: ["10", "2", "007", "1.10", "__proto__", "Café"] };
const contract = (more = {}, baseDir = ".") => loadContract({ schema_version: "0.1", decision, ...more }, { baseDir });

async function load(path, content, options = {}, more = {}) {
  return loadDataset(await contract({ dataset: { path, ...options }, ...more }, folder({ [path]: content })()));
}
const casesOf = async (...file) => (await load(...file)).cases;

describe("a dataset", () => {
  const cases = [
    { id: "01", input: " hi, you\r\n", expected: "007", metadata: { tier: "1.0" } },
    { id: "case-2", input: "42", expected: null, metadata: {} },
    { id: "3", input: "bye", expected: "Café", metadata: {} },
  ];
  const written = [cases[0], { input: "42", expected: null }, { id: 3, input: "bye", expected: " CAFE\u0301" }];

  test.each([
    ["d.jsonl", jsonLines(written)],
    ["d.json", JSON.stringify(written, null, 2)],
    ["d.csv", 'id,input,expected,tier\n01," hi, you\r\n",007,1.0\n,42,,\n3,bye,café ,\n'],
  ])("is read from %s, with the hash of its bytes", async (name, content) => {
    const hash = `sha256:${createHash("sha256").update(content).digest("hex")}`;
    expect(await load(name, content)).toEqual({ path: expect.stringContaining(name), hash, cases });
  });

  test("may be given in code", async () => {
    const loaded = await contract();
    expect(await loadDataset(loaded, written)).toMatchObject({ path: null, cases });
    await expect(loadDataset(loaded, [{ input: { n: 1n } }])).rejects.toThrow("cases:1: cannot be written as JSON");
    await expect(loadDataset(loaded)).rejects.toThrow("no dataset");
  });

  test("takes __proto__ as a label, a column and an id", async () => {
    const [read] = await casesOf("d.csv", "id,input,expected,__proto__\n__proto__,hi,__proto__,x\n");
    expect(JSON.stringify(read)).toBe(
      '{"id":"__proto__","input":"hi","expected":"__proto__","metadata":{"__proto__":"x"}}',
    );
  });

  test("meets a segment key in another letter case", async () => {
    const [read] = await casesOf("d.csv", "Input,Locale\nhi,it\n", {}, { evaluation: { segment_by: ["locale"] } });
    expect(read.metadata).toEqual({ locale: "it" });
  });

  test("with id_from has ids that survive edits", async () => {
    const ids = async (...inputs) =>
      (
        await casesOf(
          "d.json",
          inputs.map((input) => ({ input })),
          { id_from: "input" },
        )
      ).map(({ id }) => id);
    const [text, object] = await ids("hi", { a: 1, b: 2 });
    expect(await ids({ b: 2, a: 1 }, "hi", "hi")).toEqual([object, text, `${text}-2`]);
  });
});

describe("with columns", () => {
  const columns = { input: "text", expected: "category", id: "no" };
  const read = [{ id: "7", input: "hi", expected: "2", metadata: { id: "x" } }];

  test("other fields become metadata, in any format", async () => {
    expect(await casesOf("d.tsv", "no\tText\tcategory\tid\n7\thi\t2.0\tx", { columns })).toEqual(read);
    expect(await casesOf("d.json", [{ no: 7, text: "hi", category: 2, id: "x" }], { columns })).toEqual(read);
  });

  test("another path keeps them", async () => {
    const path = folder({ "other.csv": "no,text,category,id\n7,hi,2,x" })("other.csv");
    expect((await loadDataset(await contract({ dataset: { path: "none.csv", columns } }), path)).cases).toEqual(read);
  });

  test("a list makes an object input, with numbers where a whole column holds them", async () => {
    const cases = await casesOf("d.csv", "id;amount;zip\n1.10;1,5;007\n1.1;;123\n", {
      columns: { input: ["id", "amount", "zip"] },
    });
    expect(cases.map(({ id, input }) => [id, input])).toEqual([
      ["1.10", { id: 1.1, amount: 1.5, zip: "007" }],
      ["1.1", { id: 1.1, amount: null, zip: "123" }],
    ]);
  });

  test("one that is missing is an error, and not a dataset without labels", async () => {
    await expect(load("d.csv", "no,text,categry\n1,hi,2", { columns })).rejects.toThrow("did you mean categry?");
    await expect(load("d.json", [{ no: 1, text: "hi" }], { columns })).rejects.toThrow(
      'no row has the field "category"',
    );
    await expect(load("d.csv", "text,label\nhi,2")).rejects.toThrow("dataset.columns.input");
  });
});

describe("a bad case", () => {
  const nested = (levels) => `{"input": ${'{"a":'.repeat(levels)}1${"}".repeat(levels)}}`;

  test.each([
    ["{oops", "not valid JSON"],
    ['"hi"', "a case must be an object"],
    ['{"input": "hi", "expeced": "2"}', 'unknown field "expeced"; did you mean expected?'],
    ['{"expected": "2"}', "no input"],
    ['{"input": [1]}', "input must be text or an object"],
    ['{"input": "hi", "metadata": 1}', "metadata must be an object"],
    ['{"input": "hi", "expected": "3"}', 'expected: "3" is not a label; the labels are 10, 2,'],
    ['{"input": "hi", "id": "case-1"}', 'the id "case-1" is repeated; it is first used on line 1'],
    ['{"input": "hi", "id": 12345678901234567890}', "id is too large"],
    ['{"input": "hi", "id": true}', "id must be text or a number"],
    ['{"input": {"amounts": [1e999]}}', "holds a number too large to store"],
    ['{"input": "hi", "metadata": {"size": -1e999}}', "holds a number too large to store"],
    [nested(65), "nested more than 64 levels"],
  ])("%s names its line", async (row, message) => {
    await expect(load("d.jsonl", `${nested(64)}\n\n${row}\n`)).rejects.toThrow(`d.jsonl:3: ${message}`);
  });

  test("is shown with the first 20 and a count", async () => {
    const { message, kind } = await load("d.jsonl", "{}\n".repeat(23)).catch((error) => error);
    expect(kind).toBe("data");
    expect(message).toMatch(/d\.jsonl:20: no input\n {2}and 3 more$/);
  });

  test.each([
    ["d.json", "[]"],
    ["d.jsonl", "\n"],
    ["d.csv", "input\n"],
  ])("an empty %s is an error", async (name, content) => {
    await expect(load(name, content)).rejects.toThrow("the dataset is empty");
  });
});

describe("a sample", () => {
  const casesWith = (labels) => labels.map((expected, n) => ({ id: `c${n}`, input: "", expected, metadata: {} }));

  test("keeps the size, the mix and the order, whatever the order of the file", () => {
    const labels = fc.array(fc.constantFrom("a", "a", "b", "null", null), { minLength: 1, maxLength: 60, size: "max" });
    fc.assert(
      fc.property(labels, fc.integer({ min: 1, max: 60 }), fc.nat(), (labels, size, seed) => {
        const cases = casesWith(labels);
        const sample = sampleCases(cases, size, seed);
        expect(sample).toHaveLength(Math.min(size, cases.length));
        expect(sampleCases(cases.toReversed(), size, seed)).toEqual(sample.toReversed());
        for (const label of new Set(labels)) {
          const count = (list) => list.filter(({ expected }) => expected === label).length;
          expect(Math.abs(count(sample) - (count(cases) * sample.length) / cases.length)).toBeLessThan(1);
        }
      }),
      { seed: 1 },
    );
  });

  test("depends on the seed", () => {
    const cases = casesWith(Array(100).fill("a"));
    expect(sampleCases(cases, 10, 0)).not.toEqual(sampleCases(cases, 10, 1));
  });
});

test("shards are numbered from 1, about equal, and fixed by the id", () => {
  const sizes = [0, 0, 0, 0];
  for (let n = 0; n < 4000; n++) sizes[shardOf(`case-${n}`, 4) - 1]++;
  expect(sizes.map((size) => Math.abs(size - 1000) < 100)).toEqual([true, true, true, true]);
  // SHA-256 of "abc" starts with ba7816bf8f01.
  expect(shardOf("abc", 1000)).toBe((0xba7816bf8f01 % 1000) + 1);
});
