import { CallableBackend, loadReport, runCalibrate, runCompare, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { decguard } from "../../../test/support/decguard.js";
import { folder } from "../../../test/support/folder.js";
import { checkOf, contract, leaning, TEAMS, view } from "../../../test/support/models.js";

const casesOf = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, input: `text ${n}`, expected: TEAMS[n % 3] }));

/** A run of a model that is wrong, or gives no answer, on the cases whose numbers the two functions pick. */
function run(
  name,
  { wrong = () => false, fails = () => false, cost, dataset = casesOf(300), labels = TEAMS, ...options } = {},
) {
  const backend = new CallableBackend(
    ({ caseId }) => {
      const n = Number(caseId.slice(1));
      if (fails(n)) throw new Error("no answer");
      const probabilities = leaning(TEAMS[(n + Number(wrong(n))) % 3], 0.9, labels);
      return { probabilities, metadata: { usage: { cost } } };
    },
    { name },
  );
  const decision = { name: "team", type: "choice", options: labels };
  return runTest(contract({ decision }), { dataset, backend, ...options });
}

/** The same run with a set latency for each answer, read as a report from an older judge so that it is measured again. */
function withLatency(report, latency_ms) {
  const results = report.results.map((row) => ({ ...row, result: { ...row.result, latency_ms } }));
  return { ...report, judge_version: 1, results };
}

const rowsOf = ({ models }) => Object.fromEntries(models.map((model) => [model.name, model]));
const firstLine = async (report) => (await view(report)).split("\n")[0];

test("a sample with unequal weights gets no guarantee, and is pointed out where none is asked for", async () => {
  const dataset = casesOf(300).map((row, n) => ({ ...row, metadata: { decguard_weight: n < 100 ? 1 : 50 } }));
  const reports = [await run("small"), await run("large", { dataset, wrong: (n) => n < 20 })];
  await expect(runCompare(reports, { maxError: 0.2 })).rejects.toThrow("large gives no guarantee");
  const found = await runCompare(reports);
  expect(found.status).toBe("warn");
  expect(checkOf(found, "fair_sample").message).toMatch(/^large: .* no fair sample/);
  expect(await view(await runCalibrate(reports[1]))).toContain("no fair sample");
});

test("a cost that rests on only some of a model's answers says so", async () => {
  const priced = new CallableBackend(
    ({ caseId }) => ({ probabilities: leaning("billing"), metadata: caseId === "c0" ? { usage: { cost: 1 } } : {} }),
    { name: "patchy" },
  );
  const reports = [
    await runTest(contract(), { dataset: casesOf(300), backend: priced }),
    await run("flaky", { cost: 2, fails: (n) => n < 5 }),
  ];
  const text = await view(await runCompare(reports));
  expect(text.match(/the cost of .*/g)).toEqual([
    "the cost of patchy rests on 1 of its 300 answers; the others give none",
  ]);
});

describe("the models", () => {
  test("the first line names the cheapest that cannot be told from the best, and how much worse it might be", async () => {
    const reports = [
      await run("large", { cost: 0.01, wrong: (n) => n < 15 }),
      await run("tiny", { cost: 0.0001, wrong: (n) => n < 90 }),
      await run("small", { cost: 0.001, wrong: (n) => n >= 3 && n < 21 }),
    ];
    const found = await runCompare(reports);
    expect(found).toMatchObject({
      status: "pass",
      best: "large",
      price_order: ["tiny", "small", "large"],
      cascades: [],
    });
    expect(found.models.map(({ name, accuracy, tied_with_best }) => [name, accuracy, tied_with_best])).toEqual([
      ["large", 0.95, true],
      ["tiny", 0.7, false],
      ["small", 0.94, true],
    ]);
    expect(rowsOf(found).small).toMatchObject({ threshold: null, coverage: null, cost_per_1000: expect.closeTo(1) });
    // Bonett and Price for 6 against 3 in 300, at z = 2.394 for three pairs: 3/302 + 2.394 × √((11/302 − (3/302)²) / 302).
    expect(rowsOf(found).small.may_be_worse_by).toBeCloseTo(0.0362, 4);
    expect(await firstLine(found)).toBe(
      "PASS  team: small is the cheapest model that cannot be told from the best, large; its accuracy might be up to 3.7 points worse",
    );
    expect(rowsOf(await runCompare(reports.toReversed()))).toEqual(rowsOf(found));
  });

  test("a tie on 20 cases is a warning", async () => {
    const dataset = casesOf(20);
    const found = await runCompare([
      await run("small", { dataset, wrong: (n) => n < 4 }),
      await run("large", { dataset }),
    ]);
    expect(found).toMatchObject({ status: "warn", exit_code: 0, cheapest_tied: "small" });
    expect(await firstLine(found)).toMatch(/up to 3\d\.\d points worse, so 20 cases cannot settle the choice/);
  });

  test("failing on the hard cases does not pay", async () => {
    const hard = (n) => n % 10 === 0;
    const found = await runCompare(
      [await run("shy", { fails: hard }), await run("bold", { wrong: (n) => n % 100 === 0 })],
      {
        maxError: 0.1,
      },
    );
    expect(found.best).toBe("bold");
    expect(rowsOf(found).shy).toMatchObject({ accuracy: 0.9, errors: 30, tied_with_best: false, coverage: 0.9 });
    expect(rowsOf(found).shy.macro_f1).toBeCloseTo(180 / 190, 12);
  });

  test("a row is beaten only by one that is no less accurate, no dearer and no slower", async () => {
    const wrong = (n) => n < 30;
    const found = await runCompare([
      withLatency(await run("good", { cost: 0.002 }), 50),
      withLatency(await run("beaten", { cost: 0.003, wrong }), 60),
      withLatency(await run("fast", { cost: 0.003, wrong: (n) => n < 40 }), 10),
      withLatency(await run("cheap", { cost: 0.001, wrong }), 90),
      withLatency(await run("untimed", { cost: 0.009, wrong }), null),
    ]);
    expect(found.models.map(({ beaten_by }) => beaten_by)).toEqual([null, "good", null, null, null]);
  });

  test("unless every model has a cost, the arguments are in the order of price", async () => {
    const found = await runCompare([await run("a", { cost: 9 }), await run("b"), await run("c", { cost: 1 })]);
    expect(found).toMatchObject({ price_order: ["a", "b", "c"], best: "a", cheapest_tied: "a" });
    expect(await view(found)).toContain("no cost is known for b, so");
  });

  test("a run from the cache costs what its answers did", async () => {
    const at = folder();
    const priced = contract({ backend: { provider: "mock" } });
    const options = { dataset: casesOf(30), cache: at("cache"), cacheKey: "v1" };
    const model = () =>
      new CallableBackend(() => ({ probabilities: leaning("billing"), metadata: { usage: { cost: 0.002 } } }), {
        model: "m",
        modelVersion: "1",
      });
    const paid = await runTest(priced, { ...options, backend: model() });
    const cached = await runTest(priced, { ...options, backend: model() });
    expect(cached.cache.reused).toBeGreaterThan(0);
    expect((await runCompare([paid, cached])).models.map((row) => row.cost_per_1000)).toEqual([2, 2]);
  });
});

describe("names", () => {
  test.each([
    [
      ["small.json", "very large!.json"],
      ["small", "very-large"],
    ],
    [
      ["a/report.json", "b/report.json"],
      ["a", "b"],
    ],
    [
      ["模型.json", "其他.json"],
      ["default-1", "default-2"],
    ],
  ])("reports of one backend in %j are %j", async (files, names) => {
    const text = JSON.stringify(await run("default"));
    const at = folder(Object.fromEntries(files.map((file) => [file, text])));
    expect((await runCompare(files.map((file) => at(file)))).models.map(({ name }) => name)).toEqual(names);
  });

  test("a file's name never takes that of another backend", async () => {
    const text = JSON.stringify(await run("default"));
    const at = folder({ "large.json": text, "other.json": text });
    const { models } = await runCompare([at("large.json"), at("other.json"), await run("large")]);
    expect(models.map(({ name }) => name)).toEqual(["default-1", "default-2", "large"]);
  });

  test("a file that is named twice counts once", async () => {
    const at = folder({ "a.json": JSON.stringify(await run("a")) });
    const notices = [];
    const found = await runCompare([at("a.json"), await run("b"), at("a.json")], {
      onNotice: (text) => notices.push(text),
    });
    expect(found.models).toHaveLength(2);
    expect(notices).toEqual([expect.stringContaining("counts once")]);
    await expect(runCompare([at("a.json"), at("a.json")])).rejects.toThrow("two or more different reports");
  });
});

describe("the cases", () => {
  test("only those that ask and expect the same in every report are compared, and the rest are counted", async () => {
    const dataset = casesOf(300).map((row, n) => (n === 5 ? { ...row, expected: null } : row));
    const changed = dataset.with(1, { ...dataset[1], input: "edited" }).with(2, { ...dataset[2], expected: "billing" });
    const reports = [
      await run("a", { dataset: dataset.slice(0, 298), wrong: (n) => n < 4 }),
      await run("b", { dataset: changed.toReversed() }),
      await run("c", { dataset: dataset.slice(1) }),
    ];
    for (const order of [reports, reports.toReversed()]) {
      const found = await runCompare(order);
      expect(found.cases).toEqual({ compared: 294, not_shared: 3, edited: 1, relabeled: 1, unlabeled: 1 });
      expect(rowsOf(found).a.accuracy).toBe(293 / 294);
      expect(found.status).toBe("pass");
      expect(await view(found)).toContain("left out: 3 that some report lacks, 1 whose input differs");
    }
  });

  test("few in common are a warning, and none an error", async () => {
    const part = (name, from, to) => run(name, { dataset: casesOf(300).slice(from, to) });
    const [early, middle, late] = [await part("a", 0, 150), await part("b", 50, 250), await part("c", 150, 300)];
    expect(checkOf(await runCompare([early, middle]), "shared_cases").message).toContain("only 100 of the 150");
    await expect(runCompare([early, late])).rejects.toThrow(/report 1 and report 2: .* no case id in common/);
    await expect(runCompare([middle, early, late])).rejects.toThrow("no case id is in all of the reports");
  });

  test("other labels are a warning, and nothing is certified across them", async () => {
    const reports = [await run("a"), await run("b", { labels: ["other", ...TEAMS] })];
    const found = await runCompare(reports);
    expect(found.models.map(({ accuracy }) => accuracy)).toEqual([1, 1]);
    expect(checkOf(found, "labels").status).toBe("warn");
    await expect(runCompare(reports, { maxError: 0.1 })).rejects.toThrow("one set of labels");
    const reordered = [reports[0], await run("b", { labels: TEAMS.toReversed() })];
    expect(await runCompare(reordered, { maxError: 0.1 })).toMatchObject({ status: "pass" });
  });

  test("a shard, a run that stopped early and one without labels are refused", async () => {
    const whole = await run("a");
    const shard = await run("b", { shard: { index: 1, count: 2 } });
    await expect(runCompare([whole, shard])).rejects.toThrow("run decguard merge first");
    const stopped = await runTest(contract({ requirements: { min_accuracy: 0.99 } }), {
      dataset: casesOf(300),
      backend: new CallableBackend(() => leaning("billing")),
      untilSure: true,
    });
    await expect(runCompare([whole, stopped], { maxError: 0.5 })).rejects.toThrow("stopped early");
    const dataset = casesOf(9).map(({ id, input }) => ({ id, input }));
    await expect(runCompare([await run("a", { dataset }), await run("b", { dataset })])).rejects.toThrow(
      "9 have no expected label",
    );
  });

  test("a report from 0.1.0 compares with a copy of itself", async () => {
    const path = "test/fixtures/formats/0.1.0/documents/test.json";
    const found = await runCompare([path, await loadReport(path)], { maxError: 0.9 });
    expect(found.models.map(({ tied_with_best }) => tied_with_best)).toEqual([true, true]);
  });
});

test("the command exits with 1 when nothing can be certified, and says what could be", async () => {
  const at = folder({
    "a.json": JSON.stringify(await run("a", { wrong: (n) => n % 5 === 0 })),
    "b.json": JSON.stringify(await run("b", { wrong: (n) => n % 20 === 0 })),
  });
  const compare = (...flags) => decguard(["compare", "a.json", "b.json", ...flags], { cwd: at() });
  const refused = await compare("--max-error", "0.01", "-o", "refused.json");
  expect(refused.code).toBe(1);
  const [, percent] = /b comes nearest: .*an error of ([\d.]+)% could be certified/s.exec(refused.stdout);
  expect(await loadReport(at("refused.json"))).toMatchObject({ models: [{ threshold: null }, { coverage: 0 }] });
  expect((await compare("--max-error", String(percent / 100))).code).toBe(0);
  expect((await compare("--max-error", String(percent / 100), "--confidence-level", "0.9999")).code).toBe(1);
  expect((await compare("--max-error", "5")).code).toBe(2);
});
