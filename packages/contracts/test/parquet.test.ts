import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { openRows } from "@decguard/contracts/internal";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { parquetFixture } from "../../../test/support/parquet.js";

const bytesOf = (name) => readFileSync(parquetFixture(name));
const LOG = bytesOf("pandas/log-snappy.parquet");
const PART = bytesOf("pandas/cases/locale=it/part-0.parquet");

async function rowsOf(path, options) {
  const rows = [];
  for await (const batch of (await openRows(path, options)).batches) rows.push(...batch);
  return rows;
}

const valuesOf = async (...args) => (await rowsOf(...args)).map(({ value }) => value);
const columnsOf = async (name, options) => (await openRows(parquetFixture(name), options)).columns;

describe("Parquet values", () => {
  test("each type is what JSON would hold, with every digit", async () => {
    const [values, nulls] = await valuesOf(parquetFixture("pandas/types.parquet"));
    expect(Object.entries(values)).toEqual([
      ["int64", -7],
      ["long", "9007199254740993"],
      ["unsigned", "18446744073709551615"],
      ["float32", 0.7],
      ["tiny32", 1.2345678e-30],
      ["nan", null],
      ["decimal", -0.07],
      ["long_decimal", "12345678901234567890123"],
      ["millis", "2026-03-02T09:30:05.005Z"],
      ["naive", "2026-03-02T09:30:05.123456"],
      ["nanos", "1969-12-31T23:59:59.999999999Z"],
      ["date", "2026-03-02"],
      ["time", "09:30:05.123456"],
      ["text", " é\n"],
      ["bytes", "/wA="],
      ["uuid", "00000000-0000-0000-0000-000000000001"],
      ["list", [[1, null], [], null]],
      ["messages", [{ "a.b": "2026-03-02" }]],
      ["struct", expect.anything()],
      ["map", expect.anything()],
      ["__proto__", true],
    ]);
    expect(JSON.stringify(values.struct)).toBe('{"10":null,"__proto__":0.25}');
    expect(JSON.stringify(values.map)).toBe('{"10":0.75,"__proto__":0.25}');
    expect(Object.values(nulls)).toEqual(Object.keys(values).map(() => null));
  });

  test("lists and maps in Spark's legacy layout", async () => {
    const rows = await valuesOf(parquetFixture("spark/legacy-lists"));
    expect(rows).toEqual([{ numbers: [1, 2], structs: [{ a: 1 }], map: { k: 1 } }]);
  });

  test("a map's repeated key is its row's problem", async () => {
    const [, second] = await rowsOf(parquetFixture("pandas/repeated-key.parquet"));
    expect(second).toEqual({ line: 2, problem: 'column "probabilities": the key "10" is repeated; keep one of them' });
  });
});

describe("Parquet columns", () => {
  test("pandas' unnamed index is left out unless it is asked for", async () => {
    const name = "pandas/log-zstd-float32.parquet";
    expect(await columnsOf(name)).not.toContain("__index_level_0__");
    expect(await columnsOf(name, { known: ["__index_level_0__"] })).toContain("__index_level_0__");
  });

  test("a named index that pandas keeps in the footer is a column, and a known name matches in any case", async () => {
    const options = { known: ["expected"], wanted: ["id", "expected"] };
    expect(await valuesOf(parquetFixture("pandas/cases.parquet"), options)).toEqual([
      { id: 10, expected: "billing" },
      { id: 20, expected: "shipping" },
      { id: 30, expected: "technical" },
      { id: 40, expected: null },
    ]);
  });

  test("a repeated column is refused only when it is used", async () => {
    const name = "pandas/repeated-column.parquet";
    expect(await columnsOf(name, { known: ["input"] })).toEqual(["input", "note"]);
    await expect(columnsOf(name, { known: ["note"] })).rejects.toThrow('the column "note" is repeated');
  });
});

describe("a folder of parts", () => {
  test.each(["spark/log", "duckdb/log"])(
    "%s has its partition as a column, and its rows numbered through",
    async (name) => {
      const rows = await rowsOf(parquetFixture(name));
      expect(rows.map(({ line }) => line)).toEqual(Array.from({ length: 48 }, (_, row) => row + 1));
      expect(new Set(rows.map(({ value }) => value.locale))).toEqual(new Set(["it", "en/GB", null]));
    },
  );

  test("Spark's markers and checksums are among the files that are passed over", () => {
    expect(readdirSync(parquetFixture("spark/log"))).toEqual(expect.arrayContaining(["_SUCCESS", "._SUCCESS.crc"]));
  });

  test("a partition is a number only where no digit is lost, and a file's own column wins", async () => {
    const path = folder({ "year=2026/zip=007/_ok=true/input=x/part": PART, "_temporary/0/part.parquet": "" });
    const rows = await valuesOf(path());
    expect(rows).toHaveLength(2);
    expect(rows[0]).toMatchObject({ year: 2026, zip: "007", _ok: true, input: "refund me" });
  });

  test("its hash follows the parts' bytes and partitions, and not their names", async () => {
    async function hashOf(name) {
      const hash = createHash("sha256");
      await rowsOf(folder({ [name]: PART })(), { hash });
      return hash.digest("hex");
    }
    expect(await hashOf("a=1/x.parquet")).toBe(await hashOf("a=1/y.parquet"));
    expect(await hashOf("a=1/x.parquet")).not.toBe(await hashOf("a=2/x.parquet"));
  });

  test.each([
    [{ _SUCCESS: "" }, "it is a folder with no Parquet file"],
    [{ "a.parquet": PART, "b.csv": "input\nx\n" }, "b.csv is not one"],
    [{ "a.parquet": PART, "b.parquet": "" }, "b.parquet: the file is empty"],
    [{ "a.parquet": PART, "_delta_log/0.json": "{}" }, "it is a Delta Lake table"],
    [{ "data/a.parquet": PART, "metadata/v1.metadata.json": "{}" }, "it is an Iceberg table"],
  ])("is refused where rows would be lost or stale: %#", async (files, message) => {
    await expect(rowsOf(folder(files)())).rejects.toThrow(message);
  });
});

describe("Parquet files", () => {
  test.each([
    ["log.PARQUET", LOG],
    ["log.pq", LOG],
    ["000000_0", LOG],
    ["log.csv", LOG],
    ["log.parquet.gzip", LOG],
    ["log.parquet.gz", LOG],
    ["packed.parquet.gz", gzipSync(LOG)],
  ])("are read under the name %s", async (name, bytes) => {
    const expected = await valuesOf(parquetFixture("pandas/log-snappy.parquet"));
    expect(await valuesOf(folder({ [name]: bytes })(name))).toEqual(expected);
  });

  test("a table whose first column is called PAR1 is text", async () => {
    expect((await openRows(folder({ "t.csv": "PAR1,b\nx,y\n" })("t.csv"))).format).toBe("table");
  });

  test.each([
    ["", "the file is empty"],
    ["input,expected\n", "it is not a Parquet file"],
    [LOG.subarray(0, 4), "it is cut short"],
    [LOG.subarray(0, -1), "it is cut short"],
    [Buffer.concat([LOG.subarray(0, 100), LOG.subarray(-8)]), "the footer of the Parquet file is damaged"],
    [Buffer.from(LOG).fill(0, 5, 200), 'column "id": its data is damaged'],
    [Buffer.concat([LOG, PART]), "damaged"],
  ])("a broken one is refused by name: %#", async (bytes, message) => {
    const reading = rowsOf(folder({ "t.parquet": bytes })("t.parquet"));
    await expect(reading).rejects.toMatchObject({ kind: "data", message: expect.stringContaining(message) });
  });
});
