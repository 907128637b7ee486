import { symlinkSync } from "node:fs";
import { PassThrough } from "node:stream";
import { gzipSync } from "node:zlib";
import { readRecords } from "@decguard/production/internal";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, piped, read, record, talliesOf, week } from "./support.js";

const MB = 1024 * 1024;
const SETTINGS = { segments: ["locale"], window: "day" };
const log = week(120);
const text = jsonLines(log);
const table = [
  "id,timestamp,p_billing,p_shipping,p_technical,selected,action,outcome,latency_ms,locale,channel",
  ...log.map(({ id, timestamp, probabilities, selected, action, outcome, latency_ms, metadata }) =>
    [
      id,
      timestamp,
      ...Object.values(probabilities),
      selected,
      action,
      outcome,
      latency_ms,
      ...Object.values(metadata),
    ].join(),
  ),
].join("\n");

describe("the same records give the same tallies", () => {
  test.each([
    ["log.ndjson", `\uFEFF${text.replaceAll("\n", "\r\n \r\n")}`],
    ["LOG.JSONL", text.replaceAll("\n", "\r").trim()],
    ["lines.json", text],
    ["list.jsonl", JSON.stringify(log, null, 2)],
    ["log.jsonl.gz", gzipSync(text)],
    ["log.csv", table],
    ["log.csv.gz", gzipSync(table)],
    ["log.tsv", table.replaceAll(",", "\t")],
    [
      "excel.csv",
      `March\r\n${table.replaceAll(",", ";").replaceAll(".", ",").replace("p_billing", " P_Billing")}\r\n;;;`,
    ],
  ])("from %s", async (name, content) => {
    const { tallies, dataset } = await read(content, SETTINGS, { name });
    expect(tallies).toEqual(await talliesOf(log, SETTINGS));
    expect(dataset).toMatchObject({ bytes: Buffer.byteLength(content), n_records: 120 });
  });

  test.each([
    ["JSON Lines", text],
    ["a list", JSON.stringify(log)],
    ["a table", table],
  ])("from %s on standard input", async (_, content) => {
    const { tallies, dataset } = await readRecords(["-"], contract(SETTINGS), { stdin: piped(content) });
    expect(tallies).toEqual(await talliesOf(log, SETTINGS));
    const fingerprint = expect.objectContaining({ bytes: content.length });
    expect(dataset.files).toEqual([{ path: "-", bytes: content.length, n_records: 120, fingerprint }]);
  });

  test("from a folder, which tells what it did not read", async () => {
    const path = folder({
      "day=1/part-0.json": jsonLines(log.slice(0, 50)),
      "day=2/part-0.json.gz": gzipSync(jsonLines(log.slice(50))),
      "day=2/part-1.json": "",
      "_temporary/part-0.json": text,
      ".part-0.json": text,
      "app.jsonl.bak": text,
    });
    const { tallies, dataset } = await readRecords([path()], contract(SETTINGS));
    expect(tallies).toEqual(await talliesOf(log, SETTINGS));
    expect(dataset.files.map((file) => file.n_records)).toEqual([50, 70, 0]);
    expect(dataset.skipped_files).toEqual([path("app.jsonl.bak")]);
  });
});

test("a file's fingerprint is that of its content, for any ranges, threads and packing", async () => {
  const printOf = async (...args) => (await read(...args)).dataset.files[0].fingerprint;
  const whole = await printOf(text);
  expect(whole).toMatchObject({ bytes: text.length, varied: true });
  expect(await printOf(gzipSync(text), {}, { name: "log.jsonl.gz" })).toEqual(whole);
  for (const rangeBytes of [1, 700, 4096]) expect(await printOf(text, {}, { workers: 1, rangeBytes })).toEqual(whole);
  expect(await printOf(text, {}, { workers: 2, rangeBytes: 3000 })).toEqual(whole);
  expect((await printOf(text.replace(/\n$/, "\r"))).checksums).not.toBe(whole.checksums);
});

describe("a table", () => {
  const header = "p_billing;p_shipping;p_technical";
  const csv = { name: "log.csv" };

  test("spells true and false in several ways", async () => {
    const flags = ["TRUE", "1", "yes", "False", "0", ""];
    const content = `${header};outcome_correct\n${flags.map((flag) => `1;0;0;${flag}`).join("\n")}`;
    expect((await talliesOf(content, {}, csv)).overall.calibration.filled).toMatchObject([{ count: 5, correct: 3 }]);
  });

  test("may have decimal commas in one column and points in another, where that is plain", async () => {
    const { overall } = await talliesOf(`${header};latency_ms\n0,5;0,5;0;5.500\n1;0;0;2.5`, {}, csv);
    expect(overall.latency_ms.histogram).toMatchObject({ min: 2.5, max: 5.5 });
  });

  test.each([
    ["p_billing;p_shiping;p_technical\n1;0;0", 'no column "p_shipping"'],
    [`${header}\n1;0;0\n1;;0`, 'log.csv:3: no probability for "shipping"'],
    [`${header}\n1;0;0\n1;0;0\n1;0`, "log.csv:4: too few cells"],
    [`${header}\n100%;0;0`, 'log.csv:2: p_billing is "100%", not a plain number'],
    [`${header};fallback\n1;0;0;maybe`, 'log.csv:2: fallback is "maybe", not true or false'],
    [`${header};latency_ms\n1;0;0;1,234`, 'log.csv:2: column "latency_ms": "1,234" could group thousands'],
    [
      `${header};latency_ms\n1;0;0;5.500\n0,5;0,5;0;80`,
      'log.csv:2: column "latency_ms": "5.500" could group thousands',
    ],
  ])("is refused with the cause: %#", (content, message) => expect(read(content, {}, csv)).rejects.toThrow(message));
});

describe("sources", () => {
  test("may hold no record", async () => {
    const { tallies, dataset } = await readRecords(["-"], contract(SETTINGS), { stdin: piped("") });
    expect([dataset.n_records, tallies.overall.counts.total, tallies.segments]).toEqual([0, 0, []]);
  });

  test.each([
    ["JSON Lines", `${text.split("\n", 1)}\n{oops\n`],
    ["a table", "p_billing,p_shipping,p_technical\n1,0,oops\n"],
  ])("a bad row of %s on standard input is placed there", async (_, content) => {
    await expect(readRecords(["-"], contract(SETTINGS), { stdin: piped(content) })).rejects.toThrow(/^<stdin>:2: /);
  });

  test("must exist, and be given once", async () => {
    const path = folder({ "logs/a.jsonl": text, "notes/read.me": "", "log.xlsx": "" });
    symlinkSync(path("logs/a.jsonl"), path("link.jsonl"));
    const reading = (...names) => readRecords(names.map(path), contract());
    await expect(reading()).rejects.toThrow("no records to read");
    await expect(reading("b.jsonl")).rejects.toThrow("b.jsonl: no such file or folder");
    await expect(reading("notes")).rejects.toThrow("notes holds no .jsonl");
    await expect(reading("log.xlsx")).rejects.toThrow("a spreadsheet's own format");
    await expect(reading("logs", "link.jsonl")).rejects.toThrow("link.jsonl is given twice (also as");
    await expect(readRecords(["-", "-"], contract())).rejects.toThrow("- is given twice;");
  });

  test("name the line of bad JSON, and of text that is not UTF-8", async () => {
    await expect(read(`${text}\n{"id":`)).rejects.toThrow("log.jsonl:122: not valid JSON");
    await expect(read(gzipSync(`${text}\n{"id":`), {}, { name: "a.jsonl.gz" })).rejects.toThrow(":122: not valid JSON");
    const latin1 = Buffer.from(text + jsonLines([record({ input: "café" }), {}]), "latin1");
    await expect(read(latin1)).rejects.toThrow("log.jsonl:121: this line is not UTF-8 text");
  });

  test("take a row of 16 MB and no more, also after unpacking", async () => {
    const line = (bytes) =>
      JSON.stringify(record({ input: "x".repeat(bytes - JSON.stringify(record({ input: "" })).length) }));
    expect((await read(`${text}${line(16 * MB)}\r\n${text}`)).dataset.n_records).toBe(241);
    const refusal = ":121: this row is larger than 16 MB";
    await expect(read(`${text}${line(16 * MB + 1)}\n${text}`)).rejects.toThrow(refusal);
    const huge = `${text}${line(19 * MB)}\n${text}`;
    await expect(read(huge, {}, { workers: 1, rangeBytes: MB })).rejects.toThrow(refusal);
    await expect(read(gzipSync(huge, { level: 1 }), {}, { name: "bomb.jsonl.gz" })).rejects.toThrow(refusal);
  });

  test("report progress up to their size", async () => {
    const seen = [];
    await read(log, {}, { workers: 1, rangeBytes: 5000, onProgress: (progress) => seen.push(progress) });
    expect(seen[0].records).toBeLessThan(120);
    expect(seen.at(-1)).toEqual({ records: 120, bytes: text.length, totalBytes: text.length });
  });

  test("stop at a signal, even a pipe that stays silent", async () => {
    const [controller, stdin] = [new AbortController(), new PassThrough()];
    stdin.write(text);
    const options = { stdin, signal: controller.signal, onProgress: () => controller.abort() };
    await expect(readRecords(["-"], contract(), options)).rejects.toMatchObject({ kind: "interrupted" });
    await expect(read(log, {}, { signal: AbortSignal.abort() })).rejects.toMatchObject({ kind: "interrupted" });
  });
});
