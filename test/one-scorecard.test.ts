import { CATALOGUE, gatesIn, metricsIn } from "@decguard/metrics/internal";
import { loadReport, runAudit, runCheck, runDiff, runMerge, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "./support/folder.js";
import { checkOf, view } from "./support/models.js";
import { DECISIONS, POLICY, predictions } from "./support/predictions.js";

const fileOf = (log) => folder({ "log.jsonl": jsonLines(log) })("log.jsonl");

describe.each(Object.values(DECISIONS))("a $type decision", (decision) => {
  const gatesOf = (use) => gatesIn(use).filter(({ metric }) => (metric.needs.type ?? decision.type) === decision.type);
  const limits = (use) => Object.fromEntries(gatesOf(use).map(({ gate }) => [gate, gate.startsWith("min") ? 0 : 1]));
  const contract = {
    schema_version: "0.1",
    decision,
    backends: { large: { provider: "mock" } },
    evaluation: { confidence_threshold: 0.7, segment_by: ["channel"] },
    policy: POLICY,
    requirements: limits("test"),
    segment_requirements: limits("test"),
    regression: limits("diff"),
    production: {
      segments: ["channel"],
      requirements: { ...limits("check"), ...limits("drift") },
      segment_warnings: limits("check"),
    },
  };
  const [first, second] = [predictions(decision), predictions(decision, { noise: 1.5 })];
  const testOf = ({ dataset, backend }) => runTest(contract, { dataset, backend });
  /** A run measures its own latency, so no log can have the same. */
  const shared = (use, other) =>
    gatesOf(use).filter(({ metric }) => metricsIn(other).includes(metric) && metric !== CATALOGUE.latency_p95_ms);
  const near = ({ value }, { measure }) => expect.closeTo(value, measure.part.costly ? 3 : 12);

  test("has the same value for every metric in a test and in a log, overall and by segment", async () => {
    const [golden, checked] = [await testOf(first), await runCheck(contract, { dataset: fileOf(first.log) })];
    expect(shared("test", "check").length).toBeGreaterThanOrEqual(17);
    for (const { gate, metric } of shared("test", "check")) {
      for (const name of [gate, `segment[channel=app].${gate}`]) {
        expect(checkOf(golden, name).value, name).toBeTypeOf("number");
        expect(checkOf(checked, name).value, name).toEqual(near(checkOf(golden, name), metric));
      }
    }
    expect(checked.metrics.classification.per_label).toEqual(golden.metrics.classification.per_label);
    for (const document of [golden, checked])
      expect(await loadReport(JSON.parse(JSON.stringify(document)))).toEqual(document);
  });

  test("has the same value in an audit table, or the check fails and says what a table lacks", async () => {
    const golden = await testOf(first);
    const table = folder({ "table.csv": first.table })("table.csv");
    const lacking = [];
    for (const { gate, metric } of gatesOf("test").filter(({ metric }) => metricsIn("audit").includes(metric))) {
      const limit = metric.better === "higher" ? { min_score: 0 } : { max_error: 100 };
      const checks = { performance_thresholds: { metric: metric.name, ...limit } };
      const audit = { only: ["performance_thresholds"], checks };
      const config = folder({ "audit.yaml": { decision, audit } })("audit.yaml");
      const { findings, status } = await runAudit(table, { target: "truth", prediction: "answer", config });
      const { value } = findings[0].metadata;
      if (value === null) lacking.push([metric.needs.setting ?? metric.needs.rows, status, findings[0].detail]);
      else expect(value, gate).toBeCloseTo(checkOf(golden, gate).value, 12);
    }
    const beyondATable = expect.stringMatching(/^(confidence_threshold|policy|accept_route|latency|cost)$/);
    expect(lacking).toEqual(Array(10).fill([beyondATable, "fail", expect.stringContaining("a table does not have")]));
  });

  test("has the same value in the audit of a test", async () => {
    const audit = { only: ["performance_thresholds"], checks: { performance_thresholds: { min_score: 0 } } };
    const golden = await runTest({ ...contract, audit }, { dataset: first.dataset, backend: first.backend });
    const { metrics } = golden.findings[0].metadata;
    for (const { gate, metric } of gatesOf("test").filter(({ metric }) => metricsIn("audit").includes(metric))) {
      expect(metrics[metric.name], gate).toBe(checkOf(golden, gate).value);
    }
  });

  test("has the same change in a diff and against a baseline, of either kind", async () => {
    const [before, after] = [await testOf(first), await testOf(second)];
    const diff = await runDiff(before, after, { contract });
    const drifts = [];
    for (const baseline of [fileOf(first.log), before]) {
      drifts.push(await runCheck(contract, { dataset: fileOf(second.log), baseline }));
    }
    for (const { gate, metric } of shared("diff", "drift")) {
      const change = checkOf(diff, gate);
      if (metric.measure.paired)
        expect(change.interval[0] < change.value && change.value < change.interval[1], gate).toBe(true);
      for (const drift of drifts) expect(checkOf(drift, gate).value, gate).toEqual(near(change, metric));
    }
    const accuracy = ({ metrics }) => metrics.classification.accuracy;
    expect(checkOf(diff, "max_accuracy_drop").value).toBeCloseTo(accuracy(before) - accuracy(after), 12);
    expect(checkOf(diff, "max_roc_auc_drop").value).toBeGreaterThan(0.03);
    expect(checkOf(diff, "max_cost_per_call_increase").value).toBeCloseTo(0.0015, 12);
  });

  test("merges from parts to the same digits, and fails only the gates whose tally a part lacks", async () => {
    const halves = [first.log.slice(0, 100), first.log.slice(100)].map(fileOf);
    const partOf = (source, dataset) => runCheck(source, { dataset, partial: true });
    const whole = await runCheck(contract, { dataset: halves });
    const parts = [await partOf(contract, halves[0]), await partOf(contract, halves[1])];
    expect((await runMerge(parts)).tallies).toEqual(whole.tallies);

    const ungated = { ...contract, production: { segments: ["channel"] } };
    const mixed = await runMerge([await partOf(ungated, halves[0]), parts[1]], { contract });
    for (const gate of ["min_accuracy", "min_macro_f1", "segment[channel=app].max_brier"]) {
      expect(checkOf(mixed, gate)).toEqual(checkOf(whole, gate));
    }
    const untallied = { value: null, message: expect.stringContaining("counted without the tally") };
    expect(checkOf(mixed, "min_roc_auc")).toMatchObject({ ...untallied, status: "fail" });
    expect(checkOf(mixed, "segment[channel=app].min_macro_f1")).toMatchObject({ ...untallied, status: "warn" });
    expect(await loadReport(JSON.parse(JSON.stringify(mixed)))).toEqual(mixed);
  });
});

describe("scores that are all 0.2 too high", () => {
  const rows = [0.7, 0.3].flatMap((p) =>
    Array.from({ length: 1000 }, (_, n) => ({ p, yes: n < (p - 0.2) * 1000 - 0.5 })),
  );
  const log = rows.map(({ p, yes }) => ({ probabilities: { yes: p, no: 1 - p }, outcome: yes ? "yes" : "no" }));
  const base = { schema_version: "0.1", decision: DECISIONS.noul };
  const check = (production, records = log) => runCheck({ ...base, production }, { dataset: fileOf(records) });

  test("hold max_ece with a warning that names max_positive_ece, unless that gate is set", async () => {
    const table = ["id,input,expected,p_yes", ...rows.map(({ p, yes }, n) => `${n},text,${yes ? "yes" : "no"},${p}`)];
    const path = folder({ "scored.csv": table.join("\n") })("scored.csv");
    const golden = await runTest({
      ...base,
      backend: { provider: "recorded", path },
      dataset: path,
      requirements: { max_ece: 0.05 },
    });
    const onlyRightOrWrong = log.map(({ probabilities, outcome }) => ({
      probabilities,
      outcome_correct: probabilities[outcome] > 0.5,
    }));
    const requirements = { max_ece: 0.05 };
    for (const report of [golden, await check({ requirements }), await check({ requirements }, onlyRightOrWrong)]) {
      expect(checkOf(report, "max_ece").status).toBe("pass");
      expect(checkOf(report, "max_positive_ece")).toMatchObject({ status: "warn", value: expect.closeTo(0.2, 9) });
      expect(report.status).toBe("warn");
      expect(await view(report, "html")).toContain("Reliability of the score");
    }
    expect((await check({ requirements, warnings: { max_positive_ece: 0.3 } })).status).toBe("pass");
    expect((await check({ requirements: { max_positive_ece: 0.05 } })).status).toBe("fail");
  });

  test("warn in a segment too", async () => {
    const records = log.map((record) => ({ ...record, metadata: { shop: "a" } }));
    const report = await check({ segments: ["shop"], segment_requirements: { max_ece: 0.05 } }, records);
    expect(checkOf(report, "segment[shop=a].max_positive_ece").status).toBe("warn");
  });
});

test("values that differ only in case or outer spaces are one group in every command, and the output says so", async () => {
  const { dataset, backend, log } = predictions(DECISIONS.choice, { count: 240 });
  const spelled = (rows) =>
    rows.map((row, n) => ({ ...row, metadata: { lang: ["en", "en", "EN", " en ", "de", ""][n % 6] } }));
  const contract = {
    schema_version: "0.1",
    decision: DECISIONS.choice,
    evaluation: { segment_by: ["lang"] },
    production: { segments: ["lang"] },
    audit: { protected: ["lang"], only: ["disparate_impact"] },
  };
  const golden = await runTest(contract, { dataset: spelled(dataset), backend });
  const checked = await runCheck(contract, { dataset: fileOf(spelled(log)) });
  const diff = await runDiff(golden, golden);
  const sizes = { de: 40, en: 160, "<missing>": 40 };
  const sizesOf = (groups) => Object.fromEntries(groups.map((g) => [g.value, g.size ?? g.metrics.counts.total]));
  expect([golden.metrics.segments, checked.segments, diff.segments].map(sizesOf)).toEqual([sizes, sizes, sizes]);
  expect(golden.findings[0].metadata.groups).toMatchObject({
    de: { n: 40 },
    en: { n: 160, spellings: ["en", " en ", "EN"] },
  });
  expect(checked.tallies.segments.map(({ value }) => value)).toEqual(["", " en ", "EN", "de", "en"]);
  for (const document of [golden, checked, diff]) {
    expect(await view(document)).toContain('joined as one group: lang=en ("en", " en ", "EN")\n');
  }
});

test("a log can be divided by the selected label and by the action", async () => {
  const { log } = predictions(DECISIONS.noul);
  const contract = {
    schema_version: "0.1",
    decision: DECISIONS.noul,
    production: { segments: ["selected", "action"] },
  };
  const { segments } = await runCheck(contract, { dataset: fileOf(log.map(({ selected: _, ...record }) => record)) });
  expect(segments).toHaveLength(5);
  for (const { key, value, metrics } of segments) {
    expect(metrics.counts.total).toBe(log.filter((record) => record[key] === value).length);
  }
});

test("a test's segment gate breaks on a key that no case has, and skips the labels that a segment lacks", async () => {
  const { dataset, backend } = predictions(DECISIONS.choice);
  const byTruth = dataset.map((row) => ({ ...row, metadata: { truth: row.expected } }));
  const run = (segment_by) =>
    runTest(
      {
        schema_version: "0.1",
        decision: DECISIONS.choice,
        evaluation: { segment_by },
        segment_requirements: { min_recall: 0.1 },
      },
      { dataset: byTruth, backend },
    );
  expect((await run(["truth"])).status).toBe("pass");
  expect(checkOf(await run(["truth", "truht"]), "segment[truht].min_recall")).toMatchObject({
    status: "fail",
    value: null,
  });
});
