import { BackendError, BackendTimeout } from "@decguard/backends";
import { CallableBackend, loadReport, runCheck, runDiff, runMerge, runTest } from "@decguard/sdk";
import { expect, test } from "vitest";
import { folder, jsonLines } from "./support/folder.js";
import { decide, loopbackServer } from "./support/loopback-server.js";
import { checkOf, contract, keywords, leaning, TICKETS } from "./support/models.js";

const GATE = "max_latency_p95_ms";
const WAIT_MS = 40;
const isSlow = (caseId) => ["t1", "t3", "t5"].includes(caseId);
const SECTIONS = {
  evaluation: { segment_by: ["locale"], min_segment_size: 1 },
  requirements: { [GATE]: WAIT_MS / 2, max_error_rate: 0.2 },
  segment_requirements: { [GATE]: WAIT_MS / 2 },
};

/** Three of the 24 calls end in `error`, after a wait. */
function failingWith(error) {
  return new CallableBackend(async (request) => {
    if (!isSlow(request.caseId)) return keywords(request);
    await new Promise((resolve) => setTimeout(resolve, WAIT_MS + 2));
    throw error;
  });
}
const run = (options = {}, error = new BackendTimeout("late")) =>
  runTest(contract(SECTIONS), { dataset: TICKETS, backend: failingWith(error), ...options });

function expectCounted(report) {
  expect(checkOf(report, GATE)).toMatchObject({ status: "fail", basis: { n: 24, of: 24 } });
  expect(report.metrics.latency.p95).toBeGreaterThanOrEqual(WAIT_MS);
}

test("a call that outlasts timeout_s counts in latency at the time that it took", async () => {
  const { url } = await loopbackServer(({ body }) => (isSlow(body.case_id) ? undefined : decide(body)));
  const backend = { provider: "http", url, timeout_s: 1 };
  const report = await runTest(contract({ ...SECTIONS, backend }), { dataset: TICKETS });
  expectCounted(report);
  expect(report.results[1].latency_ms).toBeGreaterThanOrEqual(1000);
});

test("in a stored report, its segments, merged shards and a resumed run", async () => {
  const output = folder()("report.json");
  await run({ output });
  const report = await loadReport(output);
  expectCounted(report);
  expect(report.checks).toContainEqual(
    expect.objectContaining({ gate: expect.stringMatching(/^segment.*latency/), status: "fail" }),
  );
  expectCounted(
    await runMerge([await run({ shard: { index: 1, count: 2 } }), await run({ shard: { index: 2, count: 2 } })]),
  );
  expectCounted(await run({ output, resume: true }));
});

test("a latency gate warns of the timeouts that resuming replaced, in every route", async () => {
  const at = folder();
  const gated = contract({ requirements: { [GATE]: 60_000 }, regression: { max_latency_p95_increase_ms: 60_000 } });
  async function resumed(name, shard) {
    const options = { dataset: TICKETS, output: at(name), shard };
    await runTest(gated, { ...options, backend: failingWith(new BackendTimeout("late")) });
    const again = await runTest(gated, { ...options, resume: true, backend: failingWith(new BackendTimeout("late")) });
    expect(again.replaced_timeouts).toBeUndefined();
    return runTest(gated, { ...options, resume: true, backend: new CallableBackend(keywords) });
  }
  const report = await resumed("whole.json");
  const shards = [await resumed("1.json", { index: 1, count: 2 }), await resumed("2.json", { index: 2, count: 2 })];
  const diff = await runDiff(report, report, { contract: gated });
  for (const document of [report, await runMerge(shards), diff]) {
    const stored = await loadReport(document);
    expect([stored.status, checkOf(stored, "replaced_timeouts").message]).toEqual([
      "warn",
      expect.stringContaining("3 cases"),
    ]);
  }
  expect((await loadReport(report, { contract: contract() })).status).toBe("pass");
});

test("a gateway's timeout counts too, and another error does not", async () => {
  expectCounted(await run({}, new BackendError("gateway", { status: 504 })));
  const refused = await run({}, new BackendError("refused", { status: 400 }));
  expect(checkOf(refused, GATE).basis).toEqual({ n: 21, of: 24 });
});

test("in a diff, and in a baseline", async () => {
  const slow = await run();
  const { p95 } = slow.metrics.latency;
  const diff = await runDiff(await run({ backend: new CallableBackend(keywords) }), slow);
  expect(diff.metrics.latency_p95_ms.candidate).toBe(p95);

  const at = folder({ "log.jsonl": jsonLines([{ probabilities: leaning("billing"), latency_ms: 5 }]) });
  await runCheck(contract(), { dataset: at("log.jsonl"), baseline: slow, output: at("check.json") });
  const { tallies } = (await loadReport(at("check.json"))).baseline;
  expect(tallies).toMatchObject({ timed_out: 3, overall: { counts: { total: 21 } } });
  expect(tallies.overall.latency_ms.histogram.max).toBe(slow.metrics.latency.max);
});
