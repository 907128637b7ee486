import {
  CallableBackend,
  loadReport,
  runCalibrate,
  runCheck,
  runCompare,
  runDiff,
  runTest,
  runThreshold,
} from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { contract, leaning, runRows, times, view } from "../../../test/support/models.js";
import { openAiServer } from "../../../test/support/openai-server.js";

const dataset = Array.from({ length: 60 }, (_, n) => ({ id: `c${n}`, input: `case ${n}`, expected: "billing" }));

function runOfVersions(versionOf) {
  const answer = ({ caseId }) => ({ probabilities: leaning("billing"), modelVersion: versionOf(caseId) });
  return runTest(contract(), { dataset, backend: new CallableBackend(answer) });
}

async function runWithMissingLabels() {
  const { url } = await openAiServer(() => [{ token: "A", logprob: 0 }]);
  const decision = { ...contract().decision, description: "Which team?" };
  return runTest(contract({ decision, backend: { provider: "openai", model: "m", url: `${url}/v1` } }), { dataset });
}

/** The gates that warn in a document, once it has been stored and verified. */
async function warningsOf(document) {
  const { checks } = await loadReport(JSON.parse(JSON.stringify(await document)));
  return checks.filter(({ status }) => status === "warn").map(({ gate }) => gate);
}

function checkAgainst(baseline) {
  const records = dataset.map(({ id }) => ({ id, probabilities: leaning("billing"), outcome: "billing" }));
  const log = folder({ "log.jsonl": jsonLines(records) })("log.jsonl");
  return runCheck(contract({ production: { requirements: { max_accuracy_drop: 0.1 } } }), { dataset: log, baseline });
}

describe("what is made from a run repeats its warning", () => {
  test.each([
    ["model_version", () => runOfVersions((caseId) => (caseId === "c9" ? "v2" : "v1"))],
    ["missing_labels", runWithMissingLabels],
  ])("%s", async (gate, run) => {
    const [sound, flawed] = [await runOfVersions(() => "v1"), await run()];
    expect(await warningsOf(flawed)).toEqual([gate]);
    expect(await warningsOf(runDiff(sound, sound))).toEqual([]);
    expect(await warningsOf(runDiff(sound, flawed))).toEqual([`candidate.${gate}`]);
    expect(await warningsOf(runDiff(flawed, sound))).toEqual([`baseline.${gate}`]);
    expect(await warningsOf(runThreshold(sound, { maxError: 0.2 }))).toEqual([]);
    expect(await warningsOf(runThreshold(flawed, { maxError: 0.2 }))).toEqual([gate]);
    expect(await warningsOf(runCalibrate(flawed))).toContain(gate);
    expect(await warningsOf(runCompare([sound, flawed]))).toContain(gate);
    expect(await warningsOf(checkAgainst(sound))).toEqual([]);
    expect(await warningsOf(checkAgainst(flawed))).toEqual([`baseline.${gate}`]);
  });
});

test("a run on a sample with unequal weights is no fair baseline for a log", async () => {
  const weighing = (decguard_weight) => times(30, ["billing", "billing", 0.9, { decguard_weight }]);
  expect(await warningsOf(checkAgainst(await runRows([...weighing(5), ...weighing(5)])))).toEqual([]);
  expect(await warningsOf(checkAgainst(await runRows([...weighing(1), ...weighing(9)])))).toEqual([
    "baseline.fair_sample",
  ]);
});

test("a diff says which run's answers came from a cache", async () => {
  const mocked = contract({ backend: { provider: "mock" } });
  const cache = folder({})("cache");
  const paid = await runTest(mocked, { dataset, cache });
  const text = await view(await runDiff(paid, await runTest(mocked, { dataset, cache })));
  expect(text).toContain("baseline: 0 answers reused from the cache");
  expect(text).toMatch(/candidate: [1-9]\d answers reused from the cache/);
});
