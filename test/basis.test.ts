import { CallableBackend, runAudit, runCheck, runDiff, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "./support/folder.js";
import { checkOf, contract, leaning, runRows, times, view } from "./support/models.js";

const [B, S] = ["billing", "shipping"];
const numbered = (count, item) => Array.from({ length: count }, (_, n) => item(n));
const check = (sections, log, options = {}) =>
  runCheck(contract(sections), { dataset: folder({ "log.jsonl": jsonLines(log) })("log.jsonl"), ...options });
const record = (fields = {}, label = B) => ({ probabilities: leaning(label), ...fields });

describe("a gate that holds on a sliver of its rows warns, and says so in every view", () => {
  const log = numbered(1000, (n) =>
    record(n === 0 ? { outcome: B, latency_ms: 5, action: "accept", timestamp: "2026-03-02T10:00Z" } : {}),
  );

  test.each([
    ["min_accuracy", 0.9],
    ["max_latency_p95_ms", 100],
    ["max_accept_error_rate", 0.1],
    ["min_recall", { [B]: 0.9 }, `min_recall[${B}]`],
    ["min_precision", { [B]: 0.9 }, `min_precision[${B}]`],
  ])("%s in a log", async (gate, limit, name = gate) => {
    const report = await check({ production: { requirements: { [gate]: limit } } }, log);
    expect(checkOf(report, name)).toMatchObject({ status: "warn", basis: { n: 1, of: 1000 } });
    for (const format of ["text", "markdown", "html", "junit"])
      expect(await view(report, format)).toContain("on 1 of 1,000 records");
  });

  test("records that a time range leaves out for want of a timestamp", async () => {
    const production = {
      segments: ["selected"],
      requirements: { max_latency_p95_ms: 100 },
      segment_warnings: { min_accuracy: 0 },
    };
    const report = await check({ production }, log, { since: "2026-03-01" });
    expect(checkOf(report, "max_latency_p95_ms")).toMatchObject({ status: "warn", basis: { n: 1, of: 1000 } });
    expect(checkOf(report, "segment[selected].min_accuracy")).toMatchObject({
      status: "warn",
      basis: { n: 1, of: 1000 },
    });
  });

  test("a baseline with hardly an outcome", async () => {
    const baseline = folder({ "old.jsonl": jsonLines(log) })("old.jsonl");
    const report = await check(
      { production: { requirements: { max_accuracy_drop: 0.1 } } },
      times(50, record({ outcome: B })),
      { baseline },
    );
    expect(checkOf(report, "max_accuracy_drop")).toMatchObject({ status: "warn", basis: { n: 1, of: 1000 } });
  });

  test("a property that applies to one case", async () => {
    const dataset = numbered(200, (n) => ({ input: n === 0 ? "he wrote" : `they wrote ${n}` }));
    const backend = new CallableBackend(({ input }) => leaning(input.endsWith("7") ? S : B));
    const properties = { counterfactual: { max_flip_rate: 0, terms: [["he", "she"]] } };
    const report = await runTest(contract({ properties }), { dataset, backend, mode: "fuzz" });
    expect(checkOf(report, "counterfactual.max_flip_rate")).toMatchObject({ status: "warn", basis: { n: 1, of: 200 } });
  });

  test("a diff with one case in common, whichever run is the small one", async () => {
    const [all, one] = [await runRows(times(200, [B, B])), await runRows([[B, B]])];
    const gated = contract({ regression: { max_answer_flip_rate: 0, max_accuracy_drop: 0 } });
    for (const diff of [await runDiff(all, one, { contract: gated }), await runDiff(one, all, { contract: gated })]) {
      expect(diff.checks).toMatchObject(times(3, { status: "warn", basis: { n: 1, of: 200 } }));
    }
  });

  test("an audit of a table with hardly a target", async () => {
    const at = folder({
      "table.csv": ["y,p", "1,0.9", "0,0.1", ...times(998, ",0.9")].join("\n"),
      "audit.yaml": { audit: { only: ["performance"], checks: { performance_thresholds: { min_score: 0.9 } } } },
    });
    const report = await runAudit(at("table.csv"), { target: "y", prediction: "p", config: at("audit.yaml") });
    expect(checkOf(report, "performance_thresholds")).toMatchObject({ status: "warn", basis: { n: 2, of: 1000 } });
  });
});

test.each([
  [29, 291, "warn"],
  [29, 290, "pass"],
  [30, 3000, "pass"],
  [3, 3, "pass"],
])("%i labels among %i cases: %s", async (labelled, cases, status) => {
  const rows = numbered(cases, (n) => [n < labelled ? B : null, B]);
  const found = checkOf(await runRows(rows, { requirements: { min_accuracy: 0.9 } }), "min_accuracy");
  expect(found).toMatchObject({ status, basis: { n: labelled, of: cases } });
  expect(found.message.includes(` on ${labelled} of `)).toBe(labelled < cases);
});

test("a rare label, a small segment and a policy that accepts little rest on their own rows", async () => {
  const rows = [...times(990, [B, B, 0.6, { shop: "big" }]), ...times(10, [S, S, 0.99, { shop: "small" }])];
  const report = await runRows(rows, {
    evaluation: { segment_by: ["shop"], confidence_threshold: 0.9 },
    policy: { routes: [{ when: { confidence_gte: 0.9 }, action: "accept" }, { action: "human_review" }] },
    requirements: {
      min_recall: { [S]: 0.9 },
      min_precision: { [S]: 0.9 },
      max_accept_error_rate: 0,
      min_selective_accuracy: 1,
    },
    segment_requirements: { min_accuracy: 0.9 },
  });
  expect(report.status).toBe("pass");
  const small = report.checks.filter(({ gate }) => gate !== "max_error_rate" && !gate.includes("big"));
  expect(small.map(({ basis }) => basis)).toEqual(times(5, { n: 10, of: 10 }));
});

test("min_evidence fails a requirement that rests on fewer rows, and leaves a warning alone", async () => {
  const rows = [...times(40, [B, B]), ...times(9, [S, S])];
  const gates = { min_accuracy: 0.9, min_recall: { [B]: 0.9, [S]: 0.9 } };
  const report = await runRows(rows, { evaluation: { min_evidence: 10 }, requirements: gates, warnings: gates });
  expect(report.checks.filter(({ status }) => status !== "pass")).toMatchObject([
    {
      gate: `min_recall[${S}]`,
      level: "requirement",
      status: "fail",
      message: expect.stringContaining("min_evidence is 10"),
    },
  ]);
  const strict = { evaluation: { min_evidence: 50 }, production: { requirements: { min_accuracy: 0.5 } } };
  expect((await runDiff(report, report, { contract: contract(strict) })).status).toBe("fail");
  expect((await check(strict, times(49, record({ outcome: B })))).status).toBe("fail");
  expect((await check(strict, times(50, record({ outcome: B })))).status).toBe("pass");
});

describe("each segment key is checked on its own, in every command", () => {
  const metadata = (n) => ({
    channel: "web",
    shop: `s${n >> 1}`,
    region: n < 80 ? "north" : `r${n}`,
    tier: n < 96 ? "a" : "b",
  });
  const statuses = async (keys) => {
    const sections = {
      evaluation: { segment_by: keys },
      regression: { max_segment_accuracy_drop: 0.1 },
      production: { segments: keys, min_segment_size: 5, segment_requirements: { min_accuracy: 0.8 } },
    };
    const rows = numbered(100, (n) => [B, B, 0.9, metadata(n)]);
    const weakest = await runRows(rows, { ...sections, requirements: { min_segment_accuracy: 0.8 } });
    const documents = [
      weakest,
      await runRows(rows, { ...sections, segment_requirements: { min_accuracy: 0.8 } }),
      await runDiff(weakest, weakest, { contract: contract(sections) }),
      await check(
        sections,
        numbered(100, (n) => record({ outcome: B, metadata: metadata(n) })),
      ),
    ];
    return documents.map(({ status, checks }) => [status, checks.find((found) => found.status !== "pass")?.message]);
  };

  test.each([
    ["chanel", "fail", '"chanel"'],
    ["shop", "fail", '"shop"'],
    ["region", "warn", "20 of 100"],
    ["tier", "pass", "tier=b had fewer than 5"],
  ])("beside a sound key, %s gives %s", async (key, status, words) => {
    expect(await statuses(["channel", key])).toEqual(times(4, [status, expect.stringContaining(words)]));
  });

  test("with no segment gate, a misspelt key is a note", async () => {
    const report = await runRows(times(10, [B, B]), { evaluation: { segment_by: ["chanel"] } });
    expect(report.status).toBe("pass");
    expect(await view(report)).toContain("no case has the segment key chanel");
  });
});

describe("a fairness check is uncertain, and names the group,", () => {
  async function finding(lines) {
    const table = folder({ "table.csv": ["g,y,p", ...lines].join("\n") })("table.csv");
    return (await runAudit(table, { target: "y", prediction: "p", protected: ["g"], only: ["equalised_odds"] }))
      .findings[0];
  }
  const fair = (group) => numbered(1000, (n) => (n % 2 ? `${group},yes,yes` : `${group},no,no`));

  test.each([
    ["when a sizeable group has no labels", [...fair("a"), ...fair("c"), ...times(40, "b,,no")]],
    ["when that leaves one group", [...fair("a"), ...times(1000, "b,,no")]],
    ["when a group has only one of its two rates", [...fair("a"), ...times(1000, "b,no,no")]],
  ])("%s", async (_, lines) => {
    expect(await finding(lines)).toMatchObject({ flag: "UNCERTAIN", detail: expect.stringContaining('"b"') });
  });

  test("but not for a handful of rows", async () => {
    expect((await finding([...fair("a"), ...fair("c"), ...times(5, "b,,no")])).flag).toBe("OK");
  });
});

test("a check with no production gate warns that requirements are not read there", async () => {
  const report = await check({ requirements: { min_accuracy: 0.9 } }, times(100, record({ outcome: S })), {
    failOnWarn: true,
  });
  expect(report).toMatchObject({
    status: "warn",
    exit_code: 1,
    checks: [{ message: expect.stringContaining("top-level requirements") }],
  });
});

test("a diff with no gate warns when the candidate is worse by more than chance, and only then", async () => {
  const run = (wrong) => runRows(numbered(100, (n) => [B, n < wrong ? S : B]));
  const [perfect, slightlyWorse, worse] = [await run(0), await run(3), await run(20)];
  expect((await runDiff(perfect, worse)).status).toBe("warn");
  expect((await runDiff(perfect, worse, { contract: contract() })).status).toBe("warn");
  expect(
    (await runDiff(perfect, worse, { contract: contract({ regression: { max_accuracy_drop: 0.3 } }) })).status,
  ).toBe("pass");
  const onLatency = contract({ regression: { warnings: { max_latency_p95_increase_ms: 5000 } } });
  expect(checkOf(await runDiff(perfect, worse, { contract: onLatency }), "regression").status).toBe("warn");
  expect((await runDiff(perfect, slightlyWorse)).status).toBe("pass");
  expect((await runDiff(worse, perfect)).status).toBe("pass");
});

describe("a segment gate on recall or precision", () => {
  const row = (shop, expected, selected) => ({ expected, selected, metadata: { shop } });
  async function bothCommands(gates, rows, size = 5) {
    const log = rows.map(({ expected, selected, metadata }) => record({ outcome: expected, metadata }, selected));
    const dataset = rows.map(({ expected, selected, metadata }, n) => ({
      input: `${selected} ${n}`,
      expected,
      metadata,
    }));
    const backend = new CallableBackend(({ input }) => leaning(input.split(" ")[0]));
    const evaluation = { segment_by: ["shop"], min_segment_size: size };
    return [
      await runTest(contract({ evaluation, segment_requirements: gates }), { dataset, backend }),
      await check({ production: { segments: ["shop"], min_segment_size: size, segment_requirements: gates } }, log),
    ];
  }

  test.each(["a", "a].max_x[b"])("is a minimum, also by label and in the segment %s", async (shop) => {
    const rows = (selected) => [...times(20, row(shop, B, selected)), ...times(20, row(shop, S, S))];
    for (const [selected, status] of [
      [B, "pass"],
      [S, "fail"],
    ]) {
      for (const report of await bothCommands({ min_recall: { [B]: 0.9 } }, rows(selected))) {
        expect(checkOf(report, `segment[shop=${shop}].min_recall[${B}]`)).toMatchObject({ comparison: ">=", status });
      }
    }
  });

  test("warns of a label that is too rare in every group", async () => {
    const rows = numbered(10, (shop) => [...times(4, row(shop, B, S)), ...times(40, row(shop, S, S))]).flat();
    for (const [gate, limit] of [
      ["min_recall", 0.9],
      ["min_precision", 0.9],
    ]) {
      for (const report of await bothCommands({ [gate]: limit }, rows)) {
        expect(checkOf(report, `segment[shop].${gate}[${B}]`)).toMatchObject({
          status: "warn",
          basis: { n: 0, of: 40 },
        });
      }
    }
  });

  test("stays quiet when a group simply has no case of a label", async () => {
    const rows = [...times(20, row("a", B, B)), ...times(20, row("b", S, S))];
    for (const report of await bothCommands({ min_recall: 0.9 }, rows)) expect(report.status).toBe("pass");
  });
});

test("a segment key that hardly a record has warns, and one that many lack does not", async () => {
  const production = { segments: ["shop"], segment_requirements: { min_accuracy: 0.9 } };
  const log = (keyed) => numbered(200, (n) => record({ outcome: B, metadata: n < keyed ? { shop: "a" } : {} }));
  const rare = await check({ production }, log(1));
  expect(checkOf(rare, "segment[shop].min_accuracy")).toMatchObject({ status: "warn", basis: { n: 1, of: 200 } });
  expect((await check({ production }, log(60))).status).toBe("pass");
});

test("outcomes that find no record warn, although the log has some of its own", async () => {
  const log = numbered(100, (n) => record({ id: `r${n}`, outcome: n < 40 ? B : null }));
  const outcomesOf = (id) => folder({ "o.jsonl": jsonLines([{ id, outcome: B }]) })("o.jsonl");
  const gates = { production: { requirements: { min_accuracy: 0.9 } } };
  expect(checkOf(await check(gates, log, { outcomes: outcomesOf("R50") }), "outcomes").status).toBe("warn");
  expect((await check(gates, log, { outcomes: outcomesOf("r50") })).status).toBe("pass");
});
