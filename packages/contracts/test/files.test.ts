import { gzipSync } from "node:zlib";
import { isDecGuardError, LIMITS, nameFinder, openRows } from "@decguard/contracts/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { NumberColumn } from "../src/files/table/numbers.js";

async function read(name, content, { known = [], chunk = 65_536 } = {}) {
  const stored = Buffer.from(content);
  async function* bytes() {
    for (let start = 0; start < stored.length; start += chunk) yield stored.subarray(start, start + chunk);
  }
  const file = await openRows(name, { known, bytes: bytes() });
  const rows = [];
  for await (const batch of file.batches) rows.push(...batch);
  return { columns: file.columns, rows };
}

/** The header and then each row's cells, or its line and problem. */
async function grid(text, known = []) {
  const { columns, rows } = await read("t.csv", text, { known });
  return [columns, ...rows.map(({ line, cells, problem }) => cells ?? `${line}: ${problem}`)];
}

const KNOWN = ["input", "expected", "id"];
const cells = (...rows) => rows.map((row) => row.split("|"));

describe("the header", () => {
  test.each([
    [
      "under a title as wide as the table",
      "Exported, today\nINPUT , Expected\nhi,a\n",
      cells("input|expected", "hi|a"),
    ],
    ["under a title that is a known name", "Input\ninput,note\nhi,a\n", cells("input|note", "hi|a")],
    ["under sep=", "sep=|\r\ninput|expected\r\na,b|c\r\n", cells("input|expected", "a,b|c")],
    ["of one column, under a title", "My cases\n\ninput\nhi\nid\n", cells("input", "hi", "id")],
    ["of one column whose cells hold commas", "input\nhi, you\nbye, now\n", cells("input", "hi, you", "bye, now")],
    [
      "above data that holds a known name",
      "text,kind\nhi,output\nbye,input\nso,other\n",
      cells("text|kind", "hi|output", "bye|input", "so|other"),
    ],
    ["alone", "input,expected", cells("input|expected")],
  ])("is found %s", async (_, text, expected) => {
    expect(await grid(text, KNOWN)).toEqual(expected);
  });

  test.each([
    ["under padded titles", "Tickets;;\nBy:;export\n;;\na;b;c\nx;y;z\n", cells("a|b|c", "x|y|z")],
    ["under a title with a comma", "Report, Q3\na;b\n1,5;x\n2,5;y\n", cells("a|b", "1,5|x", "2,5|y")],
    ["above decimal commas", "a;b\n1,5;2,5\n3,5;4,5\n", cells("a|b", "1,5|2,5", "3,5|4,5")],
    ["above an unnamed index", ",text\n0,hi\n1,bye\n", cells("column 1|text", "0|hi", "1|bye")],
    ["with unnamed columns", "a,,,b\nw,x,y,z\nk,l,m,n\n", cells("a|column 2|column 3|b", "w|x|y|z", "k|l|m|n")],
    [
      "in one column with some commas",
      "text\nhi, you\nbye, now\nso, then\nno\n",
      cells("text", "hi, you", "bye, now", "so, then", "no"),
    ],
    [
      "above a first row that is too long",
      "a,b\nx,y,z\nk,l\n",
      [["a", "b"], expect.stringContaining("2: too many"), ["k", "l"]],
    ],
    [
      "above rows that are all too short",
      "a,b\nx\ny\n",
      [["a", "b"], expect.stringContaining("2: too few"), expect.stringContaining("3: too few")],
    ],
  ])("with no known name is found %s", async (_, text, expected) => {
    expect(await grid(text)).toEqual(expected);
  });

  test.each([
    ["hi,billing\nbye,shipping\nso,billing\n", 't.csv:1: no header row: "billing" is also a value on line 3'],
    ["hi,0.25\nbye,0.5\n", 't.csv:1: no header row: "0.25" is a number'],
    ["bye,billing\ninput,expected\nso,billing\n", "t.csv:1: data above the header on line 2"],
    ["input,Input\na,b\n", 't.csv:1: the column "input" is repeated'],
    ['\n"input,expected\na,b\n', "t.csv:2: a quote opens a cell"],
    ['"input,expected\n"a",b\n', "t.csv:1: a quote opens a cell"],
    [" \n,,\n", "the file is empty"],
    ["", "the file is empty"],
  ])("of %j is refused", async (text, message) => {
    await expect(grid(text, KNOWN)).rejects.toThrow(message);
  });

  test("may name a column for each of 10,000 long labels, but not run past 1 MB", async () => {
    const names = (length) => Array.from({ length: 10_000 }, (_, n) => `p_${n}`.padEnd(length, "x"));
    const row = names(1).map(() => "0");
    expect(await grid(`${names(50)}\n${row}\n`)).toEqual([names(50), row]);
    await expect(grid(`${names(110)}\n${row}\n`)).rejects.toThrow("does not end within the first 1 MB");
  });
});

describe("a table's row", () => {
  test.each([
    ['a 5" screen,x', ['a 5" screen', "x"]],
    ['"Hi" she said,x', ['"Hi" she said', "x"]],
    ["hi,x,,", ["hi", "x"]],
    ["hi", "3: too few cells: 1, and the header has 2"],
    ["hi, you,x", expect.stringContaining("3: too many cells: 3")],
    ['"hi,x\n"bye",y', expect.stringContaining("3: a quote opens a cell")],
    ["input,note", "3: this row repeats the header; remove it"],
  ])("%j", async (row, expected) => {
    expect((await grid(`input,note\nfirst,x\n${row}\n`, KNOWN)).slice(2)).toEqual([expected]);
  });

  test("that a stray comma has shifted into an empty last column is refused", async () => {
    const rows = await grid("input,note\nhi,\nhello, world,\nbye,x\n", KNOWN);
    expect(rows[2]).toContain("3: too many cells");
  });

  test("that is ragged 20,000 times over ends the reading", async () => {
    await expect(grid(`input,note\nhi,x\n${" \n".repeat(1e6)}`, KNOWN)).rejects.toThrow(
      "t.csv:20003: none of the 20000 rows",
    );
  });

  test("with a quote that never closes names the line where it opens", async () => {
    await expect(grid('input,note\n"a\r\nb",x\n\n"hi,x\nbye,y\n', KNOWN)).rejects.toThrow("t.csv:5: a quote opens");
  });
});

describe("whatever way a file is saved and split into chunks", () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab1 ,;\t"\n\r\\[]{}é😀\u2028'), maxLength: 8 });
  const saving = {
    bom: fc.constantFrom("", "\ufeff"),
    eol: fc.constantFrom("\n", "\r\n", "\r"),
    gaps: fc.boolean(),
    ended: fc.boolean(),
    gz: fc.constantFrom("", ".GZ"),
    chunk: fc.integer({ min: 1, max: 40 }),
  };
  /** The file, and the line on which each of `records` starts. */
  function save(records, { bom, eol, gaps, ended, gz }, filler = "") {
    const between = gaps ? eol + filler + eol : eol;
    const whole = bom + records.join(between) + (ended ? eol : "");
    const lines = records.map(
      (_, n) =>
        records
          .slice(0, n)
          .map((record) => record + between)
          .join("")
          .split(/\r\n|\n|\r/).length,
    );
    return { content: gz ? gzipSync(whole) : whole, lines };
  }

  test("a table gives the same cells and their lines", async () => {
    const way = fc.record({
      ...saving,
      separator: fc.constantFrom(",", ";", "\t"),
      extension: fc.constantFrom("csv", "TSV"),
      title: fc.constantFrom([], ["Monthly export"], ["Tickets", "Made today"]),
      padding: fc.nat(2),
      quoteAll: fc.boolean(),
      emptyRow: fc.boolean(),
      known: fc.constantFrom([], KNOWN),
    });
    const table = fc.array(
      fc.tuple(
        text,
        text.map((cell) => `x${cell}`),
      ),
      { minLength: 1, maxLength: 6 },
    );
    await fc.assert(
      fc.asyncProperty(table, way, async (table, way) => {
        const { separator, title, quoteAll, padding } = way;
        const write = (cell) =>
          quoteAll || /["\r\n]/.test(cell) || cell.includes(separator) ? `"${cell.replaceAll('"', '""')}"` : cell;
        const records = [["input", "expected"], ...table].map(
          (row) => row.map(write).join(separator) + separator.repeat(padding),
        );
        const { content, lines } = save([...title, ...records], way, way.emptyRow ? separator : "");
        expect(await read(`t.${way.extension}${way.gz}`, content, way)).toEqual({
          columns: ["input", "expected"],
          rows: table.map((cells, n) => ({ line: lines[title.length + 1 + n], cells })),
        });
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("JSON gives the same values and their lines", async () => {
    const way = fc.record({ ...saving, list: fc.boolean(), extension: fc.constantFrom("json", "jsonl", "NDJSON") });
    const values = fc.array(fc.record({ input: text, more: fc.array(fc.array(text)) }), { minLength: 1, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(values, way, async (values, way) => {
        const items = values.map((value, n) => JSON.stringify(value) + (way.list && n < values.length - 1 ? "," : ""));
        const { content, lines } = save(way.list ? ["[", ...items, "]"] : items, way, " ");
        const { rows } = await read(`t.${way.extension}${way.gz}`, content, way);
        expect(rows).toEqual(values.map((value, n) => ({ line: lines[n + Number(way.list)], value })));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("rows past the part that the header is sought in keep their cells and lines", async () => {
    const filler = `${"x".repeat(1024 * 1024 - 30)},a\r\n`;
    const { rows } = await read("t.csv", `input,note\r\n${filler}${'"é\r\n""",😀\r\n\r\n'.repeat(20)}`, { chunk: 7 });
    expect(rows.slice(1)).toEqual(Array.from({ length: 20 }, (_, n) => ({ line: 3 + 3 * n, cells: ['é\r\n"', "😀"] })));
  });
});

describe("a file that cannot be read", () => {
  test.each([
    ["t.xlsx", "", "CSV UTF-8"],
    ["t.txt", "", "must end in"],
    ["t.csv", Buffer.from("input\ncafé", "latin1"), "not UTF-8"],
    ["t.csv.gz", "input\nhi", "not valid gzip"],
    ["t.jsonl.gz", gzipSync("{}\n").subarray(0, 14), "cut short"],
    ["t.json", '[{"a": 1},\n{"a": 2}', "t.json:2: the list is not closed"],
    ["t.json", "[{}]\n[{}]", "t.json:2: text after the end"],
  ])("%s, case %#, names the cause", async (name, content, message) => {
    await expect(read(name, content)).rejects.toThrow(message);
  });

  test("because it is missing says so", async () => {
    await expect(openRows(folder()("none.csv"))).rejects.toThrow("no such file");
  });

  test("is a DecGuardError, whatever its bytes", async () => {
    const soup = fc
      .array(fc.constantFrom(...',;\t"\n\r[]{}:\\ 1\0', "input", "sep=", "\ufeff"))
      .map((parts) => parts.join(""));
    const name = fc.constantFrom("t.csv", "t.tsv", "t.json", "t.jsonl.gz", "t.csv.gz");
    await fc.assert(
      fc.asyncProperty(name, fc.oneof(fc.uint8Array(), soup, soup), fc.boolean(), (name, content, zip) =>
        read(name, zip && name.endsWith("gz") ? gzipSync(content) : content, { known: KNOWN, chunk: 3 }).then(
          Boolean,
          isDecGuardError,
        ),
      ),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("a row of more than 16 MB", () => {
  const problems = (...file) =>
    read(...file).then(
      ({ rows }) => rows.map(({ problem }) => problem),
      ({ message }) => [message],
    );
  const json = (size) => `"${"é".repeat(100)}${"x".repeat(size - 202)}"`;

  test.each([
    ["t.jsonl", (size) => `${json(size)}\r\n`],
    ["t.json", (size) => `[${json(size)}]`],
    ["t.csv", (size) => `input\n${"x".repeat(size)}\n`],
  ])("is refused in %s, and one of 16 MB is read", async (name, make) => {
    expect(await problems(name, make(LIMITS.rowBytes))).toEqual([undefined]);
    expect(await problems(name, make(LIMITS.rowBytes + 1))).toEqual([expect.stringContaining("larger than 16 MB")]);
  });

  test("is refused after decompression, even when it is all blank", async () => {
    const blank = gzipSync(Buffer.alloc(3 * LIMITS.rowBytes, " "), { level: 1 });
    await expect(read("t.jsonl.gz", blank)).rejects.toThrow("larger than 16 MB");
  });
});

test.each([
  [["Billing", "other"], " BILLING ", 0],
  [["café", "other"], "cafe\u0301", 0],
  [["a", "A"], "A", 1],
  [["ab", "Ab"], "AB", undefined],
  [["10", "2"], "2.0", 1],
  [["10", "2"], 2, 1],
  [["0.5", "1"], "0,5", 0],
  [["1", "1000"], "1,000", undefined],
  [["1.1", "2"], "1.10", undefined],
  [["1.1", "1.10"], 1.1, undefined],
  [["007", "2"], "7", undefined],
  [["true", "false"], false, 1],
  [["a", "b"], "__proto__", undefined],
])("among %j, %j is number %s", (names, value, position) => {
  expect(nameFinder(names)(value)).toBe(position);
});

describe("a column of numbers", () => {
  const column = (cells, options = {}) =>
    new NumberColumn({ path: "t.csv", separator: ";" }, "n", options).readAll(cells, [2, 3, 4]);

  test("is read with either decimal mark", () => {
    expect(column(["-1.5", " ", "2e3"])).toEqual([-1.5, null, 2000]);
    expect(column(["1,234", "0,125"])).toEqual([1.234, 0.125]);
    expect(column(["1,000"], { probability: true })).toEqual([1]);
  });

  test.each(["+1", "007", "9007199254740993", "1.", "1e999", "0x10", "-", "e5", "NaN"])(
    "stays text with %s in it",
    (cell) => {
      expect(column(["1", cell])).toBeUndefined();
    },
  );

  test("stays text with a million digits before a letter", () => {
    expect(column([`${"1".repeat(1e6)}x`])).toBeUndefined();
  });

  test.each([
    [["1.5", "2,5"], 't.csv:3: column "n": "2,5" and "1.5" on line 2 mix decimal marks'],
    [["12", "1,234"], "could group thousands"],
    [["1,5", "1.234,5"], "could group thousands"],
  ])("%j is refused", (cells, message) => {
    expect(() => column(cells)).toThrow(message);
  });
});

describe("nothing in a file goes unread", () => {
  const member = (n) => gzipSync(`{"n":${n}}\n`);

  test("gzip members are all read, with any padding between them and in chunks of any size", async () => {
    const paddings = fc.array(fc.constantFrom(0, 1, 2, 512), { minLength: 1, maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(paddings, fc.constantFrom(1, 7, member(0).length, 65_536), async (zeros, chunk) => {
        const content = Buffer.concat(zeros.flatMap((count, n) => [member(n), Buffer.alloc(count)]));
        const { rows } = await read("t.jsonl.gz", content, { chunk });
        expect(rows.map(({ value }) => value.n)).toEqual([...zeros.keys()]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("padding after a member that unpacks to many chunks loses none of them", async () => {
    const large = gzipSync('{"n":0}\n'.repeat(50_000));
    const { rows } = await read("t.jsonl.gz", Buffer.concat([large, Buffer.alloc(9), large]));
    expect(rows).toHaveLength(100_000);
  });

  test.each([
    ["a member whose first byte is zero", [Buffer.alloc(1), member(1).subarray(1)], "damaged"],
    ["text", [Buffer.from('{"n":1}\n')], "damaged"],
    ["text after padding", [Buffer.alloc(100), Buffer.from('{"n":1}\n')], "damaged"],
    ["half a member after padding", [Buffer.alloc(100), member(1).subarray(0, 14)], "cut short"],
    ["one stray byte", [Buffer.from("x")], "cut short"],
  ])("gzip that ends in %s is refused", async (_, tail, message) => {
    for (const chunk of [1, member(0).length, 65_536]) {
      await expect(read("t.jsonl.gz", Buffer.concat([member(0), ...tail]), { chunk })).rejects.toThrow(message);
    }
  });

  test.each([
    ['{"a":1,"a":1}', "a"],
    ['{"a" :1, "b":{"a":2}, "a"\t:3}', "a"],
    ['{"a":1,"\\u0061":2}', "a"],
    ['{"a":[{"b":1},{"c":1,"c":2}]}', "c"],
    ['{"__proto__":1,"__proto__":2}', "__proto__"],
    ['{"":1,"":2}', ""],
    [`{"a":${"[".repeat(50_000)}${"]".repeat(50_000)},"b":1,"b":2}`, "b"],
  ])("a repeated key is its row's problem: %#", async (row, key) => {
    const problem = `the key "${key}" is repeated; keep one of them`;
    expect((await read("t.jsonl", `{}\n${row}`)).rows[1]).toEqual({ line: 2, problem });
    expect((await read("t.json", `[{},\n${row}]`)).rows[1]).toEqual({ line: 2, problem });
  });

  test("a key is called repeated exactly when it is, whatever the text around it holds", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a":\\ {},'), maxLength: 4 });
    const value = fc.oneof(text, fc.dictionary(text, text), fc.array(fc.dictionary(text, text), { maxLength: 2 }));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(text, value)), fc.constantFrom(":", " : "), async (entries, colon) => {
        const row = `{${entries.map((entry) => entry.map((side) => JSON.stringify(side)).join(colon))}}`;
        const repeats = new Set(entries.map(([key]) => key)).size < entries.length;
        expect((await read("t.jsonl", row)).rows[0].problem !== undefined).toBe(repeats);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("a row of data above the header is no title, though its last cell is empty", async () => {
    const table = "c0,hello,yes,\nid,input,expected,note\nc1,hi,yes,x\n";
    await expect(grid(table, KNOWN)).rejects.toThrow("t.csv:1: data above the header on line 2");
  });
});
