import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { randomStream } from "@decguard/metrics/internal";
import { mergeEvidence, readRecords, verifyEvidence } from "@decguard/production/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, figuresOf, piped, read, record, talliesOf, week } from "./support.js";

const SETTINGS = { segments: ["locale", "shop"], window: "day", evaluation: { confidence_threshold: 0.8 } };
// More combinations of locale and shop than get a cell of their own.
const log = week(3000).map((row, index) => ({
  ...row,
  cost: 10 ** ((index % 23) - 11) / 3,
  metadata: { ...row.metadata, shop: index % 70 },
}));

describe("tallies are the same to the last digit", () => {
  test("for any number of workers and any order of rows", async () => {
    const expected = JSON.stringify(await talliesOf(log, SETTINGS, { workers: 1 }));
    for (const workers of [2, 3]) {
      expect(JSON.stringify(await talliesOf(log, SETTINGS, { workers, rangeBytes: 20_000 }))).toBe(expected);
    }
    expect(JSON.stringify(await talliesOf(randomStream("rows").shuffle(log), SETTINGS))).toBe(expected);
  });

  test("for files of any kind that workers share", async () => {
    const [a, b, c] = [0, 1000, 2000].map((start) => jsonLines(log.slice(start, start + 1000)));
    const path = folder({ "a.jsonl": a, "c.jsonl.gz": gzipSync(c) });
    const options = { workers: 3, rangeBytes: 1e6, stdin: piped(b) };
    const { tallies } = await readRecords([path("a.jsonl"), "-", path("c.jsonl.gz")], contract(SETTINGS), options);
    expect(tallies).toEqual(await talliesOf(log, SETTINGS));
  });

  test("for ten stored parts, one of them empty", async () => {
    const parts = [];
    for (let part = 0; part < 10; part++) {
      const stdin = piped(jsonLines(log.filter((_, index) => index % 9 === part)));
      const evidence = JSON.parse(JSON.stringify(await readRecords(["-"], contract(SETTINGS), { stdin })));
      verifyEvidence(evidence, "part");
      parts.push({ name: `part ${part}`, evidence });
    }
    const [merged, whole] = [mergeEvidence(parts), await read(log, SETTINGS)];
    verifyEvidence(merged, "merged");
    expect(JSON.stringify(merged.tallies)).toBe(JSON.stringify(whole.tallies));
    expect(figuresOf(merged.tallies)).toEqual(figuresOf(whole.tallies));
    expect(merged.dataset).toMatchObject({ bytes: whole.dataset.bytes, n_records: 3000 });
  });
});

describe("byte ranges", () => {
  const settings = contract({ labels: ["é", "語"], segments: ["k"] });
  const line = (k) => JSON.stringify({ probabilities: { é: 1, 語: 0 }, metadata: { k } });
  const lineBreak = fc.constantFrom("\n", "\r\n", "\r");
  const key = fc.string({ unit: fc.constantFrom("a", "ß", "語", "😀", "\u2028", "\uFEFF"), maxLength: 6 });
  // A blank line holds a space, or a CR before it and an LF after it would be one line break.
  const rows = fc.array(fc.tuple(fc.option(key, { freq: 4 }), lineBreak), { minLength: 1, maxLength: 8 });
  const textOf = (rows) => rows.map(([k, end]) => (k === null ? " " : line(k)) + end).join("");

  async function cut(path, text, rangeBytes) {
    writeFileSync(path, text);
    return readRecords([path], settings, { workers: 1, rangeBytes });
  }
  const counts = ({ tallies }) => new Map(tallies.segments.map(({ value, tally }) => [value, tally.counts.total]));

  test("can be cut at every byte: inside a character, inside a CRLF and at a line's end", async () => {
    const path = folder()("log.jsonl");
    const text = `\uFEFF${line("😀語")}\r\n${line("é")}\r\r\n${line("😀語")}\n${line("é")}`;
    for (let rangeBytes = 1; rangeBytes <= Buffer.byteLength(text); rangeBytes++) {
      expect(Object.fromEntries(counts(await cut(path, text, rangeBytes)))).toEqual({ "😀語": 2, é: 2 });
      await expect(cut(path, `${text}\r\n{}`, rangeBytes)).rejects.toThrow("log.jsonl:6: no probabilities");
    }
  });

  test("lose no record and repeat none", async () => {
    const path = folder()("log.jsonl");
    const property = fc.asyncProperty(rows, fc.integer({ min: 1, max: 200 }), async (rows, rangeBytes) => {
      const expected = new Map();
      for (const [k] of rows) if (k !== null) expected.set(k, (expected.get(k) ?? 0) + 1);
      expect(counts(await cut(path, textOf(rows), rangeBytes))).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("name the first bad line", async () => {
    const path = folder()("log.jsonl");
    const property = fc.asyncProperty(
      rows,
      rows,
      fc.integer({ min: 1, max: 200 }),
      async (before, after, rangeBytes) => {
        const reading = cut(path, `${textOf(before)}{}\n${textOf(after)}{`, rangeBytes);
        await expect(reading).rejects.toThrow(`log.jsonl:${before.length + 1}: no probabilities`);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each(["\r\n", "\r", "\n"])("keep count where a block of 64 KB ends near %j", async (end) => {
    const path = folder()("log.jsonl");
    for (let length = 65_533; length <= 65_538; length++) {
      const text = `${line("a").replace(/}$/, `${" ".repeat(length - Buffer.byteLength(line("a")))}}`)}${end}${line("b")}${end}{}`;
      for (const rangeBytes of [1, 1e6]) await expect(cut(path, text, rangeBytes)).rejects.toThrow(":3: no prob");
    }
  });

  test("name the first bad line when a later one is found sooner", async () => {
    // The worker takes the second range, and starts only after this thread has reached the end.
    const text = jsonLines(log.with(150, record({ cost: -1 })).with(2900, {}));
    await expect(read(text, {}, { workers: 2, rangeBytes: 30_000 })).rejects.toThrow("log.jsonl:151: cost is -1");
    await expect(read(`{}\n${text}`, {}, { workers: 2, rangeBytes: 30_000 })).rejects.toThrow("log.jsonl:1: no prob");
  });
});

test("a small file loads no pool, and a cut one does", () => {
  const path = folder({ "log.jsonl": jsonLines(log) });
  const script = (options) => `
    import { createRequire } from "node:module";
    import { readRecords } from ${JSON.stringify(new URL("../dist/internal.js", import.meta.url).href)};
    await readRecords([${JSON.stringify(path("log.jsonl"))}], ${JSON.stringify(contract())}, ${JSON.stringify(options)});
    console.log(Object.keys(createRequire(import.meta.url).cache).some((file) => file.includes("piscina")));`;
  function loadsPool(options) {
    writeFileSync(path("run.mjs"), script(options));
    return JSON.parse(execFileSync(process.execPath, [path("run.mjs")], { encoding: "utf8" }));
  }
  expect([loadsPool({ workers: 4 }), loadsPool({ workers: 2, rangeBytes: 1e5 })]).toEqual([false, true]);
});
