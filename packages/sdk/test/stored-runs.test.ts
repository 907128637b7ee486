import { CallableBackend, loadReport, runMerge, runReplay, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { checkOf, contract, keywords, TICKETS } from "../../../test/support/models.js";

const SECTIONS = {
  evaluation: { segment_by: ["locale"] },
  requirements: { min_accuracy: 0.9 },
  properties: {
    letter_case: { styles: ["upper"], max_flip_rate: 0 },
    typo: { max_tv_distance: 0.1, level: "warning" },
  },
  audit: { protected: ["locale"], min_group_size: 5, include_plugins: false },
};

const run = (source, options = {}) =>
  runTest(source, { dataset: TICKETS, backend: new CallableBackend(keywords), ...options });
const untimed = (value) =>
  JSON.parse(JSON.stringify(value, (key, member) => (/^(latency|created_at)/.test(key) ? undefined : member)));

describe("merge", () => {
  const shards = (source, count, options = {}) =>
    Promise.all(Array.from({ length: count }, (_, n) => run(source, { ...options, shard: { index: n + 1, count } })));

  test("three shards, in any order, equal one run: metrics, pairs, shrunk examples, findings and checks", async () => {
    const path = folder({ "decguard.json": contract(SECTIONS) })("decguard.json");
    const parts = await shards(path, 3, { mode: "all" });
    for (const part of parts) expect(part).toMatchObject({ status: "partial", exit_code: 0, checks: [] });
    expect(untimed(await runMerge(parts.toReversed()))).toEqual(untimed(await run(path, { mode: "all" })));
  });

  test("shards may be empty, and may be of a sample", async () => {
    const merged = await runMerge(await shards(contract(), 8, { sample: 3 }));
    expect(untimed(merged)).toEqual(untimed(await run(contract(), { sample: 3 })));
  });

  test("a shard may hold only errors, but the whole may not", async () => {
    const answering = (ids) =>
      new CallableBackend((request) =>
        ids.includes(request.caseId) ? keywords(request) : Promise.reject(new Error("no")),
      );
    const merged = await runMerge(await shards(contract(), 3, { backend: answering(["t0"]) }));
    expect(untimed(merged)).toEqual(untimed(await run(contract(), { backend: answering(["t0"]) })));
    await expect(runMerge(await shards(contract(), 3, { backend: answering([]) }))).rejects.toThrow(
      "every case failed",
    );
  });

  test("another contract judges the whole", async () => {
    const merged = await runMerge(await shards(contract(), 2), {
      contract: contract({ requirements: { max_ece: 0 } }),
    });
    expect(merged).toMatchObject({ status: "fail", exit_code: 1 });
  });

  test("a missing, repeated or foreign shard is refused", async () => {
    const [one, two, three] = await shards(contract(), 3);
    const third = (source, options) => run(source, { shard: { index: 3, count: 3 }, ...options });
    const relabelled = { ...two, shard: { ...two.shard, index: 3 } };
    const moved = { ...three, shard: { ...three.shard, positions: three.shard.positions.map(() => 0) } };
    for (const [last, message] of [
      [[], "missing shard 3/3"],
      [[three, three], "shard 3/3 is repeated"],
      [[relabelled], "do not belong"],
      [[moved], "each of the run's 24 cases once"],
      [[await run(contract())], "a whole report"],
      [[await third(contract({ warnings: { max_ece: 1 } }))], "the contract differs"],
      [[await third(contract(), { dataset: TICKETS.slice(1) })], "the dataset differs"],
      [
        [await third(contract(), { backend: new CallableBackend(keywords, { model: "other" }) })],
        "the backend differs",
      ],
      [[await third(contract(), { shard: { index: 3, count: 4 } })], "the number of shards differs"],
    ]) {
      await expect(runMerge([one, two, ...last])).rejects.toThrow(message);
    }
    await expect(runMerge([])).rejects.toThrow("no part");
    await expect(runMerge([one, two, three], { baseline: one })).rejects.toThrow("for production checks");
  });
});

describe("another contract judges a stored report", () => {
  const under = (report, sections) => loadReport(report, { contract: contract(sections) });

  test("by its gates, settings and property limits, and the result verifies", async () => {
    const report = await run(contract(SECTIONS), { mode: "all" });
    expect(report.status).toBe("fail");
    const lenient = await under(report, {
      evaluation: { confidence_threshold: 0.95 },
      warnings: { min_coverage: 0.5 },
      properties: { letter_case: { styles: ["upper"], max_flip_rate: 0.7 } },
    });
    expect(checkOf(lenient, "min_coverage")).toMatchObject({ status: "warn", value: 0 });
    expect(checkOf(lenient, "letter_case.max_flip_rate").status).toBe("pass");
    expect(checkOf(lenient, "typo.max_violation_rate")).toBeUndefined();
    expect(await loadReport(lenient, { failOnWarn: true })).toMatchObject({ status: "warn", exit_code: 1 });
  });

  test("what it requires and the report has no evidence for fails", async () => {
    const report = await run(contract());
    const typo = { max_flip_rate: 1 };
    expect((await under(report, { properties: { typo } })).status).toBe("fail");
    expect((await under(report, { properties: { typo: { ...typo, level: "warning" } } })).status).toBe("warn");
    expect((await under(report, { audit: { require: ["pii_leakage"] } })).status).toBe("fail");
    const audited = await run(contract({ audit: { only: ["calibration"] } }));
    expect((await under(audited, { audit: { only: ["calibration"], require: ["pii_leakage"] } })).status).toBe("fail");
  });

  test("a fuzz report under a contract with no property has nothing checked, which is no pass", async () => {
    const report = await run(contract(SECTIONS), { mode: "fuzz", minimize: false });
    expect(await under(report, {})).toMatchObject({ status: "fail", checks: [{ message: "no property was checked" }] });
  });

  test("a stricter audit limit is applied to the stored answers", async () => {
    const audit = (max_ece) => ({ only: ["calibration"], checks: { calibration: { max_ece } } });
    const report = await run(contract({ audit: audit(0.2) }));
    expect(report.status).toBe("pass");
    expect((await under(report, { audit: audit(0.001) })).findings).toMatchObject([
      { flag: "UNCERTAIN", metadata: { limit: 0.001 } },
    ]);
  });

  test("but not for another decision", async () => {
    const decision = { name: "team", type: "choice", options: ["billing", "shipping"] };
    await expect(under(await run(contract()), { decision })).rejects.toThrow("different decisions");
  });
});

describe("replay", () => {
  const source = contract({ properties: SECTIONS.properties });
  const replay = async (answer, options = {}) =>
    runReplay(await run(source, { mode: "fuzz", properties: ["letter_case"] }), {
      contract: source,
      backend: new CallableBackend(answer),
      ...options,
    });

  test("fails while the defect is there, and passes once it is mended", async () => {
    const again = await replay(keywords);
    expect(again).toMatchObject({ status: "fail", exit_code: 1, contract_changed: false });
    expect(again.outcomes.map(({ reproduced, regenerated }) => reproduced && regenerated)).toEqual(
      Array(16).fill(true),
    );
    const mended = await replay((request) => keywords({ ...request, input: request.input.toLowerCase() }), {
      contract: contract(),
    });
    expect(mended).toMatchObject({ status: "pass", exit_code: 0, contract_changed: true });
  });

  test("fails when only the shrunk example still does", async () => {
    const longOnly = (request) =>
      keywords({ ...request, input: request.input.length > 9 ? request.input.toLowerCase() : request.input });
    const { exit_code, checks } = await replay(longOnly);
    expect([exit_code, checks[0].message]).toEqual([1, "still fails, but only when shrunk"]);
  });

  test("of one pair", async () => {
    expect((await replay(keywords, { ids: ["letter_case/t1/0"] })).outcomes).toMatchObject([
      { id: "letter_case/t1/0" },
    ]);
    await expect(replay(keywords, { ids: ["letter_case/t99/0"] })).rejects.toThrow("letter_case/t99/0");
  });

  test("a backend that cannot answer is exit code 2, not a mended defect", async () => {
    expect(await replay(() => Promise.reject(new Error("down")))).toMatchObject({ status: "fail", exit_code: 2 });
  });

  test("needs pairs and a contract", async () => {
    await expect(runReplay(await run(source))).rejects.toThrow("has no pairs");
    await expect(replay(keywords, { contract: undefined })).rejects.toThrow("`contract`");
  });
});
