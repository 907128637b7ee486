import { loadContract, loadDataset } from "@decguard/contracts/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { spanAt } from "../src/files/json/json-span.js";

const decision = { name: "d", type: "choice", options: ["pos", "neg"] };
const contract = (more, baseDir = ".") => loadContract({ schema_version: "0.1", decision, ...more }, { baseDir });

async function load(files, options = {}, more = {}) {
  const dataset = { path: Object.keys(files), ...options };
  return (await loadDataset(await contract({ dataset, ...more }, folder(files)()))).cases;
}
const pairs = async (...given) => (await load(...given)).map(({ input, expected }) => [input, expected]);
const refusal = (...given) => load(...given).then(JSON.stringify, ({ message }) => message);
const count = (text, part) => text.split(part).length - 1;

const columns = { input: "text", expected: "label" };
const PAIRS = [
  ["good, really", "pos"],
  ["bad, sadly", "neg"],
  ["fine, thanks", "pos"],
];
const ROWS = PAIRS.map(([text, label]) => ({ text, label }));

describe("with no header", () => {
  const byNumber = { columns: { input: 1, expected: "2" } };

  test.each([
    ["d.tsv", PAIRS.map((row) => row.join("\t")).join("\n")],
    ["d.csv", `\n${PAIRS.map(([text, label]) => `"${text}",${label},`).join("\r\n")}`],
    ["d.csv", PAIRS.map((row) => row.join(";")).join("\n")],
    ["d.csv", `sep=|\n${PAIRS.map((row) => row.join("|")).join("\n")}`],
    ["d.json", JSON.stringify(PAIRS)],
    ["d.jsonl", jsonLines(PAIRS)],
  ])("%s is read by position, and otherwise refused with the setting named once", async (name, content) => {
    expect(await pairs({ [name]: content }, { ...byNumber, header: "no" })).toEqual(PAIRS);
    expect(count(await refusal({ [name]: content }, byNumber), "dataset.header: false")).toBe(1);
  });

  test("a row of the columns' numbers is data, and a bad row has its own line", async () => {
    const options = { header: false, columns: { input: [1, 2] } };
    expect(await pairs({ "d.csv": "1,2\n3,4\n" }, options)).toEqual([
      [{ 1: 1, 2: 2 }, null],
      [{ 1: 3, 2: 4 }, null],
    ]);
    expect(await refusal({ "d.tsv": "a\tb\n\nc\nd\te\n" }, options)).toContain("d.tsv:3: too few cells");
  });

  test("header: true leaves the contract's hash as it is", async () => {
    const { hash } = await contract({ dataset: { path: "d.csv", header: true } });
    expect(hash).toBe((await contract({ dataset: "d.csv" })).hash);
  });
});

describe("a quote that is an ordinary character", () => {
  test.each([
    ["tsv", "\t", ['"Worth it', "broke", "works", "never"]],
    ["tsv", "\t", ['"Wonderful', "dull", 'my 55"', "never", "loved it"]],
    ["tsv", "\t", ['"Wonderful', 'my 55"']],
    ["csv", ",", ['"Wonderful', "dull", 'my 55"', "never", "loved it"]],
    ["csv", ",", ['"Wonderful', 'my 55"']],
    ["csv", ";", ['"Wonderful', "dull", 'my 55"']],
  ])("in %s (%j) with %j swallows no row", async (extension, separator, texts) => {
    const rows = texts.map((text, n) => [text, n % 2 ? "neg" : "pos"]);
    const files = { [`d.${extension}`]: [["text", "label"], ...rows].map((row) => row.join(separator)).join("\n") };
    const message = await refusal(files, { columns });
    expect(message).toContain(`d.${extension}:2: a quote opens a cell`);
    expect(count(message, "dataset.quotes: false")).toBe(1);
    expect(await pairs(files, { columns, quotes: false })).toEqual(rows);
  });

  test("is not suspected in text that merely spans lines, and quotes: true overrules the suspicion", async () => {
    const letter = "Hello, Ann\nBest, Bob";
    expect(await pairs({ "d.csv": `text,label\n"${letter}",pos\nhi,neg` }, { columns })).toHaveLength(2);
    expect(await pairs({ "d.tsv": `text\tlabel\n"${letter}"\tpos` }, { columns })).toEqual([[letter, "pos"]]);
    const tabbed = { "d.tsv": 'text\tlabel\n"a\tb\nc"\tpos' };
    expect(await pairs(tabbed, { columns, quotes: true })).toEqual([["a\tb\nc", "pos"]]);
  });
});

describe("rows inside a JSON object", () => {
  const splits = { version: 1, train: [{ text: "other", label: "neg" }], sets: { test: ROWS } };

  test.each([0, 2])("are named by rows_at, with an indent of %i", async (indent) => {
    const files = { "d.json": JSON.stringify(splits, null, indent) };
    expect(await pairs(files, { columns, rows_at: "sets.test" })).toEqual(PAIRS);
    expect(await refusal(files, { columns })).toMatch(/^.*the lists "train", "sets.test".*dataset\.rows_at$/);
    expect(await refusal(files, { columns, rows_at: "trian" })).toContain("did you mean train?");
  });

  test("keep their lines, and are not chosen from two lists of one name", async () => {
    const options = { columns, rows_at: "test" };
    const bad = '{\n"test": [\n{"text": "a"},\n{"text": "b", "label": "?"}]}';
    expect(await refusal({ "d.json": bad }, options)).toContain('d.json:4: expected: "?"');
    expect(await refusal({ "d.json": '{"test": [{}], "test": [{}]}' }, options)).toContain("repeated");
    expect(await refusal({ "d.json": bad.slice(0, -2) }, options)).toContain("cut short");
  });

  test("may stand beside files that need no rows_at", async () => {
    const files = { "a.json": JSON.stringify(splits), "b.jsonl": jsonLines([{ input: "saved", expected: "pos" }]) };
    expect(await pairs(files, { columns, rows_at: "train" })).toEqual([
      ["other", "neg"],
      ["saved", "pos"],
    ]);
  });

  test("are found wherever they stand, whatever is around them", () => {
    const around = fc.tuple(fc.jsonValue(), fc.jsonValue(), fc.array(fc.jsonValue()), fc.nat(2));
    fc.assert(
      fc.property(around, ([before, after, rows, indent]) => {
        const text = JSON.stringify({ before, 'a":': [before, { "b.c": rows, after }], after }, null, indent);
        const { start, end } = spanAt(text, 'a":.-1.b.c');
        expect(JSON.stringify(JSON.parse(text.slice(start, end)))).toBe(JSON.stringify(rows));
      }),
      { seed: 1 },
    );
  });
});

describe("a dotted path", () => {
  const paths = { input: "data.text", expected: "votes.-1" };
  const table = (cell) => `data,votes\n"${cell.replaceAll('"', '""')}","[""neg"", ""pos""]"\n`;

  test("reads nested JSON, a cell of JSON and a column of that very name alike", async () => {
    const files = {
      "a.jsonl": jsonLines([{ data: { text: "hi" }, votes: ["neg", "pos"] }]),
      "b.csv": table('{"text": "hi"}'),
      "c.csv": "Data.Text,votes.-1\nhi,pos\n",
    };
    expect(await pairs(files, { columns: paths })).toEqual(Array(3).fill(["hi", "pos"]));
  });

  test("that finds nothing is an error, and not a dataset without labels", async () => {
    const files = { "d.csv": table('{"text": "hi"}') };
    expect(await refusal(files, { columns: { ...paths, expected: "votes.2" } })).toContain('field "votes.2"');
    expect(await refusal({ "d.csv": table('{"text": "hi') }, { columns: paths })).toContain("not valid JSON");
    const nested = { "d.jsonl": jsonLines([{ input: { text: "hi" } }]) };
    expect(await refusal(nested, { columns: { input: "input.txt" } })).toContain('field "input.txt"');
  });

  test("is offered once for inputs that are lists", async () => {
    const chats = jsonLines(Array(3).fill({ input: [{ role: "user", content: "hi" }] }));
    expect(count(await refusal({ "d.jsonl": chats }), "dataset.columns.input")).toBe(1);
    expect(count(await refusal({ "d.jsonl": jsonLines(ROWS) }), "dataset.columns")).toBe(1);
  });

  test("may be a segment key", async () => {
    const files = { "d.jsonl": jsonLines([{ data: { text: "hi", lang: "it" }, votes: ["pos"] }]) };
    const [{ metadata }] = await load(files, { columns: paths }, { evaluation: { segment_by: ["data.lang"] } });
    expect(metadata["data.lang"]).toBe("it");
  });
});

test("a saved failure keeps its label and id where only those columns are renamed", async () => {
  const options = { columns: { expected: "label", id: "no" } };
  const failure = { id: "typo/7/0", input: "godo", expected: "pos", metadata: {} };
  const rows = [{ no: 7, input: "good", label: "pos" }, failure];
  expect((await load({ "d.jsonl": jsonLines(rows) }, options))[1]).toEqual(failure);
  expect(await load({ "d.jsonl": jsonLines([failure]) }, options)).toEqual([failure]);
});

test.each([
  [columns, { text: "bad", Label: "neg" }, '"Label" is spelled "label"'],
  [{ input: ["text", "label"] }, { "text ": "bad", label: "neg" }, '"text " is spelled "text"'],
])("a JSON row that spells a named field in another way is refused: %#", async (columns, row, why) => {
  expect(await refusal({ "d.jsonl": jsonLines([ROWS[0], row]) }, { columns })).toContain(`d.jsonl:2: the field ${why}`);
});

test.each([
  ["label, text\npos, good\nneg, bad\n", [expect.stringContaining('each cell of "text" starts with a space')]],
  ["label,text\npos, good\nneg,bad\n", []],
])("an input keeps its spaces, with a note if one follows every separator: %#", async (content, expected) => {
  const loaded = await contract({ dataset: { path: "d.csv", columns } }, folder({ "d.csv": content })());
  const notes = [];
  const { cases } = await loadDataset(loaded, undefined, (note) => notes.push(note));
  expect(cases[0].input).toBe(" good");
  expect(notes).toEqual(expected);
});

describe("two fields of one name", () => {
  const byTier = { evaluation: { segment_by: ["tier"] } };

  test.each([
    ["d.csv", "text,label,tier,tier\nhi,pos,a,b\n", { tier: "a", "tier (column 4)": "b" }, "is repeated"],
    [
      "d.jsonl",
      jsonLines([{ ...ROWS[0], tier: "a", metadata: { tier: "b" } }]),
      { tier: "a", "metadata.tier": "b" },
      "differs",
    ],
  ])("are both kept from %s, unless the contract uses the name", async (name, content, metadata, why) => {
    expect((await load({ [name]: content }, { columns }))[0].metadata).toEqual(metadata);
    expect(await refusal({ [name]: content }, { columns }, byTier)).toContain(`"tier" ${why}`);
  });
});

describe("a column of amounts", () => {
  const options = { columns: { input: ["text", "amount"] } };
  const table = (...amounts) => `text;amount\n${amounts.map((amount) => `a;${amount}\n`).join("")}`;

  test.each([
    [["1", "n/a", "2"], ['d.csv:3: "n/a" is not a plain number']],
    [["$1", "$2"], ['d.csv:2: "$1" is not a plain number']],
    [["1,5", "2"], []],
    [["007", "12"], []],
    [["red", "blue", "2"], []],
  ])("%j gives the notes %j", async (amounts, notes) => {
    const loaded = await contract({ dataset: { path: "d.csv", ...options } }, folder({ "d.csv": table(...amounts) })());
    const seen = [];
    await loadDataset(loaded, undefined, (note) => seen.push(note));
    expect(seen).toEqual(notes.map((note) => expect.stringContaining(note)));
  });

  test("is refused with spaces between thousands, or with its total, which the mere word is not", async () => {
    expect(await refusal({ "d.csv": table("1,5", "1 300,25") }, options)).toContain("could group thousands");
    expect(await refusal({ "d.csv": `${table("1,5", 2)}Total;3,5` }, options)).toContain(
      "d.csv:4: this row is the total",
    );
    expect(await load({ "d.csv": `${table("1,5", 2)}Total;9` }, options)).toHaveLength(3);
  });
});

test("the refusal of repeated ids names the setting once", async () => {
  expect(count(await refusal({ "a.csv": "id,input\n1,a\n1,b\n1,c\n" }), "dataset.columns.id")).toBe(1);
});

describe("several files", () => {
  const LABELLED = "input,expected\na,pos\n";

  test("are read as one, with ids by position running on", async () => {
    const cases = await load({ "a.csv": "input\na\nb\n", "b.jsonl": '{"input": "c"}' });
    expect(cases.map(({ id, input }) => `${id} ${input}`)).toEqual(["case-1 a", "case-2 b", "case-3 c"]);
  });

  test("count once each, and may not share an id, be copies or be empty", async () => {
    expect(await load({ "a.csv": "input\na\n" }, { path: ["a.csv", "./a.csv"] })).toHaveLength(1);
    expect(await refusal({ "a.csv": "input\na\n", "b.csv": "input\na\n" })).toContain("b.csv is a copy of");
    expect(await refusal({ "a.csv": "input\na\n", "b.csv": "input\n" })).toContain("b.csv: the dataset is empty");
    expect(await refusal({ "a.csv": "id,input\n1,a\n", "b.csv": "id,input\n1,b\n" })).toMatch(
      /b\.csv:2: the id "1" is repeated; it is first used on line 2 of .*a\.csv/,
    );
  });

  test.each([
    ["b.csv", "input,gold\nb,neg\n", 'its "gold" looks like the labels'],
    ["b.csv", "input\nb\n", "add that column and leave it empty"],
    ["b.jsonl", '{"input": "b", "metadata": {"gold": "neg"}}', 'its "gold" looks like the labels'],
  ])("may not lack the labels that another has: %s %j", async (name, content, advice) => {
    for (const files of [
      { "a.csv": LABELLED, [name]: content },
      { [name]: content, "a.csv": LABELLED },
    ]) {
      expect(await refusal(files)).toMatch(
        new RegExp(`${name} has no "expected".*${advice}.*dataset.columns.expected`),
      );
    }
  });

  test("may be unlabelled by an empty column, or with a notice as JSON", async () => {
    const saved = '{"input": "c", "metadata": {"decguard_selected": "pos"}}';
    const files = { "a.csv": LABELLED, "b.csv": "input,expected\nb,\n", "c.jsonl": saved };
    const notices = [];
    const loaded = await contract({ dataset: Object.keys(files) }, folder(files)());
    const { cases } = await loadDataset(loaded, undefined, (notice) => notices.push(notice));
    expect(cases.map(({ expected }) => expected)).toEqual(["pos", null, null]);
    expect(notices).toEqual([expect.stringMatching(/c\.jsonl has no "expected".*unlabelled/)]);
  });

  test.each(["[a.csv, b.csv]", "{ path: [a.csv, b.csv] }"])(
    "as %s belong to the file that names them",
    async (list) => {
      const at = folder({
        "base/common.yaml": `dataset: ${list}`,
        "base/a.csv": "text\na\n",
        "base/b.csv": "text\nb\n",
      });
      const loaded = await contract({ extends: "base/common.yaml", dataset: { columns: { input: "text" } } }, at());
      expect((await loadDataset(loaded)).cases.map(({ input }) => input)).toEqual(["a", "b"]);
    },
  );
});
