import { readFileSync } from "node:fs";
import { readRecords } from "@decguard/production/internal";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { parquetFixture } from "../../../test/support/parquet.js";
import { contract, piped } from "./support.js";

const SETTINGS = { segments: ["locale"], window: "hour", evaluation: { confidence_threshold: 0.7 } };
const check = (path, settings = {}, options = {}) =>
  readRecords([path], contract({ ...SETTINGS, ...settings }), options);
const talliesOf = async (name, ...rest) => (await check(parquetFixture(name), ...rest)).tallies;

const LOG = readFileSync(parquetFixture("pandas/log-snappy.parquet"));
const expected = await talliesOf("log.jsonl");

describe("a log in Parquet", () => {
  test.each([
    "log.csv",
    "pandas/log-snappy.parquet",
    "pandas/log-gzip.parquet",
    "pandas/log-zstd-float32.parquet",
    "pandas/log-structs.parquet",
    "duckdb/log-maps.parquet",
    "duckdb/log",
    "spark/log",
  ])("%s gives the tallies of the same log in JSON Lines", async (name) => {
    expect(expected.overall.counts.total).toBe(48);
    expect(await talliesOf(name)).toEqual(expected);
  });

  test("timestamps that are not adjusted to UTC need production.timezone", async () => {
    const name = "pandas/log-tokyo.parquet";
    await expect(talliesOf(name)).rejects.toThrow(
      /tokyo.parquet:1: timestamp is "2026-03-02T09:00:00".*production.timezone/,
    );
    expect(await talliesOf(name, { timezone: "Asia/Tokyo" })).toEqual(expected);
  });

  test.each(["pandas/outcomes.parquet", "spark/log", "log.csv"])(
    "ids past 2^53 join the outcomes in %s",
    async (name) => {
      const outcomes = parquetFixture(name);
      expect(await talliesOf("pandas/log-no-outcomes.parquet", {}, { outcomes })).toEqual(expected);
    },
  );

  test("threads, ranges and a pipe count each row group once, under one fingerprint", async () => {
    const path = parquetFixture("pandas/log-snappy.parquet");
    const whole = await check(path);
    const cut = await check(path, {}, { rangeBytes: 700, workers: 2 });
    const fromPipe = await check("-", {}, { stdin: piped(LOG) });
    expect(cut).toEqual(whole);
    expect(fromPipe.tallies).toEqual(expected);
    expect(fromPipe.dataset.files).toEqual([{ ...whole.dataset.files[0], path: "-" }]);
  });

  test("a bad record has the number of its row in the file, whichever range holds it", async () => {
    const settings = { columns: { cost: "outcome" } };
    const reading = talliesOf("pandas/log-snappy.parquet", settings, { rangeBytes: 700 });
    await expect(reading).rejects.toThrow("log-snappy.parquet:2: cost is");
  });

  test("a folder's parts need no extension, and one may have no rows", async () => {
    const empty = readFileSync(parquetFixture("pandas/log-no-rows.parquet"));
    const { tallies, dataset } = await check(folder({ "000000_0": LOG, "1.parquet": empty, _SUCCESS: "" })());
    expect(tallies).toEqual(expected);
    expect(dataset.unread_files).toEqual([]);
  });

  test.each([
    [{ "a.parquet": LOG, "b.parquet": "" }, "b.parquet: the file is empty"],
    [{ "a.parquet": LOG, "b.parquet": LOG.subarray(0, 3000) }, "b.parquet: the Parquet file has no footer"],
    [{ "a.parquet": LOG, "_delta_log/0.json": "{}" }, "it is a Delta Lake table"],
    [
      { "a.parquet": readFileSync(parquetFixture("pandas/outcomes.parquet")) },
      /no column "p_billing".*production.columns/,
    ],
  ])("is refused where records would be lost or stale: %#", async (files, message) => {
    await expect(check(folder(files)())).rejects.toThrow(message);
  });
});
