import { readFileSync, writeFileSync } from "node:fs";
import { loadReport, renderPieces, runCheck, runMerge, runSample, runTest, runThreshold } from "@decguard/sdk";
import { describe, expect, it } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { generatedLog, simulate, withConfidentErrors } from "../../production/test/sample-trials.js";

const base = { schema_version: "0.1", decision: { name: "demo", type: "noul" } };
const contractWith = (production = {}, rest = {}) => ({
  ...base,
  production: { segments: ["locale"], window: "day", requirements: { min_accuracy: 0.8 }, ...production },
  ...rest,
});
const contract = contractWith();

const population = generatedLog(3000);
const truthOf = (id) => ["yes", "no"][population[id].truth];
const log = population.map(({ id, distribution: [yes, no] }) => ({
  id,
  input: `text ${id}`,
  probabilities: { yes, no },
  timestamp: `2026-03-0${1 + (id % 2)}T12:00:00Z`,
  metadata: { locale: id % 3 === 0 ? "it" : "en" },
}));

async function drawn(records = log, options = {}) {
  const path = folder({ "log.jsonl": jsonLines(records) });
  const files = { dataset: path("log.jsonl"), output: path("to-label.csv") };
  await runSample(contract, { ...files, size: 300, ...options });
  const [header, ...rows] = readFileSync(files.output, "utf8").trim().split("\n");
  const labelled = (row) => row + truthOf(Number.parseInt(row, 10));
  const save = (lines) => writeFileSync(files.output, [header, ...lines].join("\n"));
  const check = (settings = contract, more = {}) =>
    runCheck(settings, { dataset: files.dataset, outcomes: files.output, ...more });
  return { ...files, path, header, rows, labelled, save, check };
}

describe("drawing a sample", () => {
  it("writes no answer, and weights that add up to the log, in any order of the records", async () => {
    const { header, rows } = await drawn();
    expect(header).toBe("id,input,locale,decguard_weight,outcome");
    expect(rows).toHaveLength(300);
    expect(rows.reduce((sum, row) => sum + Number(row.split(",")[3]), 0)).toBeCloseTo(3000, 1);
    expect((await drawn(log.toReversed())).rows).toEqual(rows);
    expect((await drawn(log, { seed: 1 })).rows).not.toEqual(rows);
  });

  it("gives weights of 1 or more under which the sample has the log's mean confidence", async () => {
    const weights = (await drawn()).rows.map((row) => [Number.parseInt(row, 10), Number(row.split(",")[3])]);
    const sampled = weights.reduce((sum, [id, weight]) => sum + weight * population[id].confidence, 0);
    expect(sampled).toBeCloseTo(
      population.reduce((sum, { confidence }) => sum + confidence, 0),
      1,
    );
    for (const size of [1, 2, 25, 49]) {
      const few = (await drawn(log.slice(0, 50), { size })).rows.map((row) => Number(row.split(",")[3]));
      expect(Math.min(...few)).toBeGreaterThanOrEqual(1);
      expect(few.reduce((sum, weight) => sum + weight)).toBeCloseTo(50, 2);
    }
  });

  it("gives equal weights when it is uniform or takes every record", async () => {
    const weightsOf = ({ rows }) => new Set(rows.map((row) => row.split(",")[3]));
    expect(weightsOf(await drawn(log, { uniform: true }))).toEqual(new Set(["10"]));
    expect(weightsOf(await drawn(log.slice(0, 50)))).toEqual(new Set(["1"]));
  });

  it("refuses a record without an id, and an id on records that differ", async () => {
    await expect(drawn([{ ...log[0], id: " " }])).rejects.toThrow(/no id/);
    await expect(drawn([log[0], { ...log[1], id: 0 }])).rejects.toThrow(/"0" is repeated/);
    expect((await drawn([log[0], log[0]])).rows).toEqual(["0,text 0,it,2,"]);
  });

  it("replaces a sample only until someone labels it", async () => {
    const { dataset, output, rows, labelled, save } = await drawn();
    await runSample(contract, { dataset, output, size: 5 });
    save([rows[0], labelled(rows[1])]);
    await expect(runSample(contract, { dataset, output, size: 5 })).rejects.toThrow(/may hold labels/);
  });

  it("keeps labels that were typed into a new column, wherever it stands", async () => {
    const { dataset, output } = await drawn();
    const withColumn = (cell) => `id,input,my label,locale,decguard_weight,outcome\n1,text 1,${cell},en,2,\n`;
    writeFileSync(output, withColumn("yes"));
    await expect(runSample(contract, { dataset, output, size: 5 })).rejects.toThrow(/may hold labels/);
    writeFileSync(output, withColumn(""));
    expect(await runSample(contract, { dataset, output, size: 5 })).toMatchObject({ size: 5 });
  });

  it("writes the file that the contract names as its dataset, but not over a golden one", async () => {
    const path = folder({ "log.jsonl": jsonLines(log.slice(0, 9)), "golden.csv": "input,expected\nhello,yes\n" });
    const drawTo = (output) => runSample({ ...base, dataset: output }, { dataset: path("log.jsonl"), output, size: 5 });
    expect(await drawTo(path("new.csv"))).toEqual({ size: 5, records: 9 });
    await expect(drawTo(path("golden.csv"))).rejects.toThrow(/may hold labels/);
  });

  it("gets back ids that a spreadsheet would change", async () => {
    const ids = ["007", "7", "1e5", "=A1", "-3", "@a", "2026-03-01", "12345678901234567890", "'x", "y "];
    const { rows, save, check } = await drawn(ids.map((id) => ({ ...log[0], id })));
    save(rows.map((row) => `${row}yes`));
    expect((await check()).outcome_join).toMatchObject({ n_joined: ids.length, n_unmatched: 0 });
  });
});

describe("checking with a sample", () => {
  it("weighs its outcomes and no others, and counts labels as evidence", async () => {
    const { rows, labelled, save, check } = await drawn(log.map((record) => ({ ...record, outcome_correct: false })));
    save(rows.map(labelled));
    const weightIfRight = (row) => Number(row.split(",")[3]) * Number(population[Number.parseInt(row, 10)].correct);
    const report = await check();
    expect(report.status).toBe("pass");
    expect(report.metrics.outcomes.accuracy).toBeCloseTo(
      rows.reduce((sum, row) => sum + weightIfRight(row), 0) / 3000,
      5,
    );
    for (const groups of [report.segments, report.windows]) {
      expect(groups[0].metrics.counts.with_correctness + groups[1].metrics.counts.with_correctness).toBe(300);
    }
    const strict = await check(contractWith({}, { evaluation: { min_evidence: 301 } }));
    expect(strict.checks[0]).toMatchObject({ status: "fail", basis: { n: 300, of: 3000 } });
  });

  it("reads the file as Excel saves it again", async () => {
    const { output, header, rows, labelled, save, check } = await drawn();
    save(rows.map(labelled));
    const { accuracy } = (await check()).metrics.outcomes;
    const resaved = [header, ...rows.map(labelled).sort()].join("\r\n").replaceAll(",", ";");
    writeFileSync(output, `\uFEFF${resaved.replace(/\.(\d\d)\d*/g, ",$1")}`);
    const report = await check();
    expect(report.status).toBe("pass");
    expect(report.metrics.outcomes.accuracy).toBeCloseTo(accuracy, 3);
  });

  it("reads weights with decimal commas in a file that commas separate", async () => {
    const { rows, labelled, save, check } = await drawn();
    save(rows.map(labelled));
    const { metrics } = await check();
    save(rows.map((row) => labelled(row.replace(/(\d+)\.(\d+),$/, '"$1,$2",'))));
    expect(await check()).toMatchObject({ status: "pass", metrics });
  });

  it("warns when over a tenth is unlabelled", async () => {
    const { rows, labelled, save, check } = await drawn();
    save(rows.map((row, at) => (at < 30 ? row : labelled(row))));
    expect((await check()).status).toBe("pass");
    save(rows.map((row, at) => (at < 31 ? row : labelled(row))));
    expect((await check()).checks[1]).toMatchObject({ gate: "sample", status: "warn" });
  });

  it("passes no gate with a sample of other records", async () => {
    const { rows, labelled, save, check } = await drawn();
    const doubted = { status: "warn", message: expect.stringContaining("does not stand for these records") };
    save(rows.map(labelled));
    expect((await check(contract, { since: "2026-03-02" })).checks[0]).toMatchObject(doubted);
    save(rows.slice(20).map(labelled));
    expect((await check()).checks[0]).toMatchObject(doubted);
    save([...rows, ...rows].map(labelled));
    expect((await check()).checks[0]).toMatchObject(doubted);
  });

  it("merges parts to the same digits, and opens its report again", async () => {
    const { path, rows, labelled, save, check } = await drawn();
    save(rows.map(labelled));
    const whole = await check(contract, { output: [path("whole.json"), path("whole.html")] });
    const parts = [];
    for (const [name, records] of Object.entries({ a: log.slice(1000), b: log.slice(0, 1000) })) {
      writeFileSync(path(`${name}.jsonl`), jsonLines(records));
      await check(contract, { dataset: path(`${name}.jsonl`), partial: true, output: path(`${name}.json`) });
      parts.push(path(`${name}.json`));
    }
    const { metrics, segments, windows, checks } = whole;
    expect(await runMerge(parts)).toMatchObject({ metrics, segments, windows, checks });
    expect((await loadReport(path("whole.json"))).metrics).toEqual(metrics);
  });

  it("gives a report that is a baseline with the same weighted figures, and the same doubts", async () => {
    const { path, rows, labelled, save, check } = await drawn();
    const drifting = contractWith({ requirements: { max_accuracy_drop: 0.05 } });
    async function driftFrom(baselineRows) {
      save(baselineRows);
      const baseline = await check();
      save(rows.map(labelled));
      await check(drifting, { baseline, output: path("drift.json") });
      return loadReport(path("drift.json"));
    }
    const { checks, drift } = await driftFrom(rows.map(labelled));
    expect(checks).toMatchObject([{ status: "pass", value: 0 }, { gate: "baseline.same_records" }]);
    expect(drift.intervals.accuracy_drop[1]).toBeGreaterThan(0.02);
    expect((await driftFrom(rows.slice(20).map(labelled))).checks[0].message).toContain("does not stand for its");
    const unfinished = rows.map((row, at) => (at < 31 ? row : labelled(row)));
    expect((await driftFrom(unfinished)).checks[0]).toMatchObject({ status: "warn" });
  });

  it("gives a baseline for each segment, whichever of its keys are used", async () => {
    const { path, rows, labelled, save, check } = await drawn();
    save(rows.map(labelled));
    const baseline = await check(contractWith({ segments: ["selected", "model", "locale"] }));
    const wrong = { yes: "no", no: "yes" };
    save(rows.map((row) => (row.includes(",it,") ? row + wrong[truthOf(Number.parseInt(row, 10))] : labelled(row))));
    const gates = {
      segments: ["locale", "selected"],
      requirements: {},
      segment_requirements: { max_accuracy_drop: 0.05 },
    };
    await check(contractWith(gates), { baseline, output: path("drift.json") });
    const { segments, checks } = await loadReport(path("drift.json"));
    for (const { key, value, baseline: before } of segments) {
      const own = baseline.segments.find((segment) => segment.key === key && segment.value === value);
      expect(before.accuracy).toBe(own.metrics.outcomes.accuracy);
    }
    expect(checks.slice(0, 2)).toMatchObject([
      { gate: "segment[locale=en].max_accuracy_drop", status: "pass", value: 0 },
      { gate: "segment[locale=it].max_accuracy_drop", status: "fail" },
    ]);
  });

  it("is worth 550 uniform labels, with intervals that hold", () => {
    const records = generatedLog(5000);
    const settings = { size: 300, trials: 300, metrics: ["accuracy"] };
    const { accuracy } = simulate(records, settings);
    expect(accuracy.worth).toBeGreaterThan(550);
    expect(accuracy.width).toBeLessThan(accuracy.uniformWidth);
    expect(accuracy.coverage).toBeGreaterThanOrEqual(0.93);
    expect(simulate(withConfidentErrors(records, 0.03), settings).accuracy.coverage).toBeGreaterThanOrEqual(0.93);
  });
});

describe("a labelled sample as a golden dataset", () => {
  it("is noted as no fair sample in JSON Lines too, unless it was drawn evenly", async () => {
    const path = folder({ "log.jsonl": jsonLines(log) });
    async function reportOn(output, uniform) {
      await runSample(contract, { dataset: path("log.jsonl"), output, size: 40, uniform });
      writeFileSync(output, readFileSync(output, "utf8").replaceAll('"outcome":null', '"outcome":"yes"'));
      const dataset = { path: output, columns: { expected: "outcome" } };
      return runTest({ ...base, backend: { provider: "mock" }, dataset });
    }
    const goal = { maxError: 0.5 };
    await expect(runThreshold(await reportOn(path("a.jsonl"), false), goal)).rejects.toThrow(/no fair sample/);
    await expect(runThreshold(await reportOn(path("b.jsonl"), true), goal)).resolves.toHaveProperty("status");
  });

  it("has its cells back, and gives no guarantee", async () => {
    const { output, rows, labelled, save } = await drawn(log.map((record) => ({ ...record, input: `=${record.id}` })));
    save(rows.map(labelled));
    const golden = {
      ...base,
      backend: { provider: "mock" },
      dataset: { path: output, columns: { expected: "outcome" } },
    };
    const report = await runTest(golden);
    expect(report.results[0].input).toBe(`=${report.results[0].case_id}`);
    expect([...(await renderPieces(report, "text"))].join("")).toMatch(/no\s+fair\s+sample/);
    await expect(runThreshold(report, { maxError: 0.5 })).rejects.toThrow(/no guarantee/);
  });
});

describe("outcomes that are no fair sample", () => {
  function checkWith(hasOutcome, hasAction = true) {
    const records = Array.from({ length: 2000 }, (_, id) => {
      const isUnsure = id < 200;
      return {
        probabilities: isUnsure ? { yes: 0.55, no: 0.45 } : { yes: 0.95, no: 0.05 },
        action: hasAction ? (isUnsure ? "human_review" : "accept") : null,
        outcome: hasOutcome(id) ? (id % 7 === 0 ? "no" : "yes") : null,
      };
    });
    const settings = { ...base, production: { requirements: { min_accuracy: 0.5, max_fallback_rate: 1 } } };
    return runCheck(settings, { dataset: folder({ "log.jsonl": jsonLines(records) })("log.jsonl") });
  }

  it("warns on the gates that rest on them, with each action's share and accuracy", async () => {
    const [accuracy, fallback] = (await checkWith((id) => id < 200)).checks;
    expect([accuracy.status, fallback.status]).toEqual(["warn", "pass"]);
    expect(accuracy.message).toContain(
      "accept: 0% of 1,800 labelled; human_review: 100% of 200 labelled, accuracy 0.855",
    );
    expect(accuracy.message).toContain("decguard sample");
  });

  it("does not give the accuracy of reviewed decisions as that of all, today or in a baseline", async () => {
    const all = Array.from({ length: 2000 }, (_, id) => ({
      id,
      probabilities: id < 200 ? { yes: 0.55, no: 0.45 } : { yes: 0.95, no: 0.05 },
      action: id < 200 ? "human_review" : "accept",
      outcome: id % (id < 200 ? 2 : 20) === 0 ? "no" : "yes",
    }));
    const path = folder({
      "all.jsonl": jsonLines(all),
      "log.jsonl": jsonLines(all.map((record) => ({ ...record, outcome: null }))),
      "reviewed.jsonl": jsonLines(all.slice(0, 200).map(({ id, outcome }) => ({ id, outcome }))),
    });
    const settings = { ...base, production: { requirements: { min_accuracy: 0.85, max_accuracy_drop: 0.05 } } };
    const report = await runCheck(settings, {
      dataset: path("log.jsonl"),
      outcomes: path("reviewed.jsonl"),
      baseline: path("all.jsonl"),
      output: path("report.json"),
    });
    const text = [...(await renderPieces(report, "text"))].join("");
    expect(text).toContain("accept: 0% of 1,800 labelled; human_review: 100% of 200 labelled, accuracy 0.500");
    expect(text).toMatch(/accuracy +0\.500 .* of the labelled records only/);
    expect(report.checks[1].message).toContain("no fair sample");

    const { checks } = await runCheck(settings, { dataset: path("all.jsonl"), baseline: path("report.json") });
    expect(checks.map(({ status }) => status)).toEqual(["pass", "warn"]);
    expect(checks[1].message).toContain("the baseline's outcomes are no fair sample");
  });

  it("sees it in one segment of a log that is fair as a whole, today or in a baseline", async () => {
    const logWith = (hidesReviews) =>
      Array.from({ length: 4000 }, (_, id) => {
        const locale = id < 400 ? "it" : "en";
        const action = id % 4 === 0 ? "human_review" : "accept";
        const isHidden = hidesReviews && locale === "it" && action === "human_review";
        return { probabilities: { yes: 0.9, no: 0.1 }, action, outcome: isHidden ? null : "yes", metadata: { locale } };
      });
    const path = folder({ "unfair.jsonl": jsonLines(logWith(true)), "fair.jsonl": jsonLines(logWith(false)) });
    const gates = { window: undefined, segment_requirements: { min_accuracy: 0.8, max_accuracy_drop: 0.05 } };
    async function warningsOf(dataset, baseline) {
      await runCheck(contractWith(gates), { dataset: path(dataset), baseline: path(baseline), output: path("r.json") });
      const report = await loadReport(path("r.json"));
      expect([...(await renderPieces(report, "text"))].join("")).not.toContain("past a limit");
      return report.checks.filter(({ status }) => status !== "pass");
    }
    const detail = "no fair sample: accept: 100% of 300 labelled, accuracy 1.000; human_review: 0% of 100 labelled";
    expect(await warningsOf("unfair.jsonl", "fair.jsonl")).toMatchObject([
      { gate: "segment[locale=it].min_accuracy", status: "warn", message: expect.stringContaining(detail) },
      { gate: "segment[locale=it].max_accuracy_drop", status: "warn" },
    ]);
    expect(await warningsOf("fair.jsonl", "unfair.jsonl")).toMatchObject([
      {
        gate: "segment[locale=it].max_accuracy_drop",
        message: expect.stringContaining(`in the baseline are ${detail}`),
      },
    ]);
  });

  it("sees it in the confidences of a log without actions", async () => {
    expect((await checkWith((id) => id < 200 || id % 2 === 0, false)).checks[0].message).toContain("confidence up to");
  });

  it("lets an even share pass, and a difference of less than a factor of 1.5", async () => {
    expect((await checkWith((id) => id % 10 === 0)).status).toBe("pass");
    expect((await checkWith((id) => id < 200 || id % 4 > 0)).status).toBe("pass");
  });
});

describe("a sample that lost its weights", () => {
  const without = (line) => line.split(",").toSpliced(3, 1).join(",");
  const rewrite = ({ output }, lines) => writeFileSync(output, lines.join("\n"));

  it("is refused, whether they were renamed or deleted, under any seed and sorted by a segment", async () => {
    const sample = await drawn(log, { seed: 5, size: 40 });
    const rows = sample.rows.map(sample.labelled);
    const byLocale = rows.toSorted((a, b) => a.split(",")[2].localeCompare(b.split(",")[2]));
    const renamed = [sample.header.replace("decguard_weight", "w"), ...rows];
    for (const lines of [renamed, [sample.header, ...byLocale].map(without)]) {
      rewrite(sample, lines);
      await expect(sample.check()).rejects.toThrow(
        /to-label.csv: these rows are a sample .* decguard_weight is missing/,
      );
    }
  });

  it("serves as plain outcomes if they were all equal", async () => {
    const sample = await drawn(log, { uniform: true });
    rewrite(sample, [sample.header, ...sample.rows.map(sample.labelled)].map(without));
    expect(await sample.check()).toMatchObject({ status: "pass", outcome_join: { n_joined: 300 } });
  });
});
