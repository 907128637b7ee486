import { appendFileSync, renameSync } from "node:fs";
import { relative } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { loadReport, runCheck, runMerge, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { checkOf, contract, leaning, times } from "../../../test/support/models.js";

const record = (outcome, fields = {}) => ({ probabilities: leaning("billing"), outcome, ...fields });
const alike = (count, outcome) => jsonLines(times(count, record(outcome)));
const numbered = (from, to) =>
  jsonLines(Array.from({ length: to - from }, (_, n) => record("billing", { id: from + n })));
const RIGHT = alike(80, "billing");
const WRONG = alike(20, "shipping");

const under = (production = {}) => contract({ production: { requirements: { min_accuracy: 0.85 }, ...production } });
const part = (dataset, options = {}, source = under()) => runCheck(source, { dataset, partial: true, ...options });
const pipedPart = (text) => part("-", { stdin: () => Readable.from([Buffer.from(text)]) });
const merge = async (...parts) => runMerge(await Promise.all(parts));

/** The report without what 0.1.0 did not store. */
function asReleased(report) {
  const old = structuredClone(report);
  for (const file of old.dataset.files) delete file.fingerprint;
  delete old.dataset.unread_files;
  return { ...old, judge_version: 1 };
}

describe("merge counts each file once", () => {
  const logs = () =>
    folder({ "logs/a.jsonl": RIGHT, "logs/b.jsonl": WRONG, "copy.jsonl": RIGHT, "a.jsonl.gz": gzipSync(RIGHT) });

  test("however it was named, grouped or packed", async () => {
    const at = logs();
    const a = await part(at("logs/a.jsonl"));
    const week = await merge(a, part(at("logs/b.jsonl")));
    expect(week).toMatchObject({ status: "fail", metrics: { outcomes: { accuracy: 0.8 } } });
    const again = [at("logs"), relative(".", at("logs/a.jsonl")), at("copy.jsonl"), at("a.jsonl.gz")];
    for (const other of [week, await pipedPart(RIGHT), ...(await Promise.all(again.map((path) => part(path))))]) {
      await expect(merge(other, a)).rejects.toThrow(/part \d counts the same files as part \d: .*logs.a\.jsonl/);
    }
  });

  test("also after it grew, or grew and was rotated", async () => {
    const at = folder({ "a.jsonl": RIGHT, "app.jsonl": numbered(0, 50) });
    const before = [await part(at("a.jsonl")), await part(at("app.jsonl"))];
    appendFileSync(at("a.jsonl"), WRONG);
    await expect(merge(part(at("a.jsonl")), before[0])).rejects.toThrow("a.jsonl was read before and after it grew");
    appendFileSync(at("app.jsonl"), numbered(50, 51));
    renameSync(at("app.jsonl"), at("app.jsonl.1"));
    await expect(merge(before[1], part(at("app.jsonl.1")))).rejects.toThrow("app.jsonl.1 begins with the records of");
  });

  test("and warns of a file that begins with another of an unrelated name", async () => {
    const at = folder({ "monday.jsonl": numbered(0, 50), "week.jsonl": numbered(0, 300) });
    const whole = await merge(part(at("monday.jsonl")), part(at("week.jsonl")));
    expect(whole.status).toBe("warn");
    expect(checkOf(whole, "repeated_files").message).toMatch(/week\.jsonl begins with the records of .*monday/);
  });

  test("but takes empty files, and logs that are only alike, without a word", async () => {
    const header = "p_billing,p_shipping,p_technical\n";
    const files = { "a.jsonl": RIGHT, "b.jsonl": alike(9, "billing"), "c.jsonl": "", "d.jsonl": "" };
    const at = folder({ ...files, "e.csv": header, "f.csv": header });
    const parts = [...Object.keys(files), "e.csv", "f.csv"].map((name) => part(at(name)));
    expect(await merge(...parts)).toMatchObject({ status: "pass", dataset: { n_records: 89 } });
  });

  test("two alike pipes are one only when chance cannot explain it", async () => {
    expect((await merge(pipedPart(RIGHT), pipedPart(RIGHT))).status).toBe("pass");
    await expect(merge(pipedPart(numbered(0, 50)), pipedPart(numbered(0, 50)))).rejects.toThrow("standard input");
  });

  test("by path, size, count and tallies when a part has no fingerprint", async () => {
    const at = logs();
    const old = async (path) => asReleased(await part(path));
    expect((await merge(old(at("logs/a.jsonl")), part(at("logs/b.jsonl")))).dataset.n_records).toBe(100);
    await expect(merge(old(at("logs")), part(at("logs/a.jsonl")))).rejects.toThrow("a.jsonl; leave one out");
    await expect(merge(old(at("copy.jsonl")), old(at("logs/a.jsonl")))).rejects.toThrow("copy.jsonl");

    // Two jobs may each have a file of one name and size.
    const job = async (cost) => {
      const report = await old(folder({ "log.jsonl": jsonLines([record("billing", { cost })]) })("log.jsonl"));
      report.dataset.files[0].path = "log.jsonl";
      return report;
    };
    expect((await merge(job(1), job(2))).dataset.n_records).toBe(2);
  });

  test("one check of a file and its copy warns", async () => {
    const at = logs();
    const report = await runCheck(under(), { dataset: [at("logs"), at("a.jsonl.gz")] });
    expect(report.status).toBe("warn");
    expect(checkOf(report, "repeated_files").message).toContain("a.jsonl.gz has the same content as");
  });
});

describe("the same records in another format", () => {
  const row = (n) => [(500 + n) / 1000, (500 - n) / 1000, 0];
  const rows = (from, to) => Array.from({ length: to - from }, (_, n) => row(from + n));
  const asJson = (some) =>
    jsonLines(
      some.map(([billing, shipping, technical]) =>
        record("billing", { probabilities: { billing, shipping, technical } }),
      ),
    );
  const asTable = (some) => `p_billing,p_shipping,p_technical,outcome\n${some.map((p) => `${p},billing`).join("\n")}`;
  const logs = () =>
    folder({
      "log.jsonl": asJson(rows(0, 200)),
      "export.csv": asTable(rows(0, 200).reverse()),
      "next.csv": asTable(rows(1, 201)),
    });

  test("are a warning, in one check and in a merge", async () => {
    const at = logs();
    const dataset = [at("log.jsonl"), at("export.csv")];
    for (const report of [await runCheck(under(), { dataset }), await merge(...dataset.map((path) => part(path)))]) {
      const { message } = checkOf(await loadReport(report), "repeated_files");
      expect(message).toMatch(/export\.csv has the same answers as .*log\.jsonl/);
    }
    expect((await runCheck(under(), { dataset: [at("log.jsonl"), at("next.csv")] })).status).toBe("pass");
  });

  test("are no baseline for themselves, nor is their report", async () => {
    const at = logs();
    const source = under({ requirements: { max_accuracy_drop: 0.1 } });
    const against = (baseline) => runCheck(source, { dataset: at("log.jsonl"), baseline });
    const sound = await against(at("next.csv"));
    expect(sound.status).toBe("pass");
    for (const baseline of [at("log.jsonl"), at("export.csv"), sound]) {
      expect(checkOf(await against(baseline), "baseline.same_records").status).toBe("warn");
    }
  });
});

describe("merged parts were read alike", () => {
  const logs = () =>
    folder({
      "a.jsonl": RIGHT,
      "b.jsonl": WRONG,
      "late.jsonl": jsonLines([record(null, { id: 1 })]),
      "outcomes.csv": "id,outcome\n1,shipping\n",
    });

  test.each([
    [{ ignore_fields: ["outcome"] }, 'ignore_fields ["outcome"], not []'],
    [{ other_decisions: "skip" }, 'other_decisions "skip", not "error"'],
  ])("%j in one part is refused, whatever the contract", async (setting, message) => {
    const at = logs();
    const parts = [await part(at("a.jsonl")), await part(at("b.jsonl"), {}, under(setting))];
    await expect(runMerge(parts, { contract: under() })).rejects.toThrow(`part 2 was counted under ${message}`);
  });

  test("a contract cannot judge fields that were ignored", async () => {
    const blind = await part(logs()("b.jsonl"), {}, under({ ignore_fields: ["outcome"] }));
    await expect(runMerge([blind], { contract: under() })).rejects.toThrow("as the contract says");
    const wider = under({ ignore_fields: ["trace_id", "outcome"] });
    expect((await runMerge([blind], { contract: wider })).dataset.n_records).toBe(20);
  });

  test("gates may differ", async () => {
    const at = logs();
    const lax = under({ requirements: { min_accuracy: 0.5 } });
    const parts = [await part(at("a.jsonl")), await part(at("b.jsonl"), {}, lax)];
    expect((await runMerge(parts, { contract: lax })).status).toBe("pass");
    expect((await runMerge(parts, { contract: under() })).status).toBe("fail");
  });

  test("outcomes go to every part that lacks some", async () => {
    const at = logs();
    const outcomes = at("outcomes.csv");
    await expect(merge(part(at("a.jsonl"), { outcomes }), part(at("late.jsonl")))).rejects.toThrow("part 2 without");
    const whole = await merge(part(at("a.jsonl")), part(at("late.jsonl"), { outcomes }));
    expect(whole.metrics.counts.with_outcome).toBe(81);
  });
});

describe("a folder", () => {
  test.each(["app.jsonl.1", "app.jsonl.2.gz", "app.jsonl.gz.3", "app.jsonl-20260301", "app.NDJSON.2026-03-01_09.gz"])(
    "has its rotated log %s read",
    async (name) => {
      const at = folder({ "app.jsonl": RIGHT, [name]: name.includes(".gz") ? gzipSync(WRONG) : WRONG });
      expect(await runCheck(under(), { dataset: at() })).toMatchObject({ status: "fail", dataset: { n_records: 100 } });
    },
  );

  test.each([
    ["app.log", `started\n${WRONG}`],
    ["app.log.1.gz", gzipSync(WRONG)],
    ["app.jsonl.bak", WRONG],
    ["labels.log", '{"selected":"billing"}'],
    ["labels.txt", "id,selected\n1,billing\n"],
    ["part-00000", "id,p_billing,p_shipping,p_technical\n1,1,0,0\n"],
    ["part-0.orc", Buffer.from("ORC\0\xff", "latin1")],
    ["_old.jsonl", WRONG],
    ["_archive/app.jsonl", WRONG],
  ])("warns of %s, in a check, a merge and a baseline", async (name, content) => {
    const at = folder({ "app.jsonl": RIGHT, [name]: content });
    const warning = { status: "warn", message: expect.stringContaining(at(name)) };
    expect(checkOf(await runCheck(under(), { dataset: at() }), "unread_files")).toMatchObject(warning);
    expect(checkOf(await merge(part(at()), pipedPart(numbered(0, 1))), "unread_files")).toMatchObject(warning);
    const drifted = await runCheck(under(), { dataset: at("app.jsonl"), baseline: at() });
    expect(checkOf(await loadReport(drifted), "baseline.unread_files")).toMatchObject(warning);
  });

  test("is quiet about what holds no records", async () => {
    const at = folder({
      "app.jsonl": RIGHT,
      "README.md": WRONG,
      "notes.txt": "The probabilities are rounded.",
      "app.log": "",
      _SUCCESS: "",
      _committed_1: '{"added":["app.jsonl"]}',
      "_manifest.json": '{"files":1}',
      ".app.jsonl.crc": "\0",
      "_temporary/0/app.jsonl": WRONG,
    });
    expect((await runCheck(under(), { dataset: at() })).status).toBe("pass");
  });

  test("whose rotated log 0.1.0 skipped warns when its report is opened", async () => {
    const old = asReleased(await runCheck(under(), { dataset: folder({ "app.jsonl": RIGHT })() }));
    old.dataset.skipped_files = ["README.md", "app.jsonl.1"];
    expect(checkOf(await loadReport(old), "unread_files").message).toContain("went unread: app.jsonl.1;");
  });
});

describe("a repeated key", () => {
  const twice = (fields) => `${JSON.stringify(record("shipping")).slice(0, -1)},${fields}}\n`;

  test.each(["log.jsonl", "log.jsonl.gz"])("is refused in %s, except in a field that is ignored", async (name) => {
    const log = (text) => folder({ [name]: name.endsWith("gz") ? gzipSync(text) : text })(name);
    const source = under({ ignore_fields: ["trace"] });
    const traced = twice('"trace":1,"trace":{"a":1,"a":2}');
    await expect(part(log(traced + twice('"trace":1,"outcome":"billing"')), {}, source)).rejects.toThrow(
      `${name}:2: the key "outcome" is repeated`,
    );
  });

  test("is refused in an outcome and in a case", async () => {
    const at = folder({
      "log.jsonl": RIGHT,
      "outcomes.jsonl": '{"id":1,"outcome":"shipping","outcome":"billing"}',
      "cases.jsonl": '{"input":"x","expected":"shipping","expected":"billing"}',
    });
    await expect(part(at("log.jsonl"), { outcomes: at("outcomes.jsonl") })).rejects.toThrow(':1: the key "outcome"');
    const source = contract({ backend: { provider: "mock" } });
    await expect(runTest(source, { dataset: at("cases.jsonl") })).rejects.toThrow(':1: the key "expected"');
  });
});
