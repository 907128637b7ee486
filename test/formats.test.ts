import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { createPolicy } from "@decguard/policy";
import {
  countCalls,
  exportPolicy,
  loadReport,
  runCheck,
  runMerge,
  runReplay,
  runTest,
  validateContract,
} from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { BIN, decguard } from "./support/decguard.js";
import { folder } from "./support/folder.js";
import { view } from "./support/models.js";

/** Each folder holds what one release wrote, from model-written cases. Its files are never edited. */
const ROOT = "test/fixtures/formats";

/** The kinds of document that each release could write, by their version keys. */
const KINDS = {
  "0.1.0": ["report", "diff", "replay", "check", "audit", "threshold", "run"],
  "0.2.0": ["report", "diff", "replay", "check", "audit", "threshold", "run", "compare", "calibration"],
};

function filesOf(release) {
  const at = (name) => `${ROOT}/${release}/${name}`;
  return { at, stored: (name) => JSON.parse(readFileSync(at(name), "utf8")) };
}

/** A copy of a release's folder, for commands that write. */
function copyOf(release) {
  const at = folder();
  cpSync(`${ROOT}/${release}`, at(), { recursive: true });
  return at;
}

describe.each(readdirSync(ROOT))("what release %s stored still opens", (release) => {
  const { at, stored } = filesOf(release);
  const documents = readdirSync(at("documents")).map((name) => `documents/${name}`);

  test("there is a document of every kind that it had", () => {
    const kinds = new Set(documents.map((name) => Object.keys(stored(name))[0].replace("_version", "")));
    expect(kinds).toEqual(new Set(KINDS[release]));
  });

  test.each(documents)("%s, whole and in every view", async (name) => {
    const [before, now] = [stored(name), JSON.parse(JSON.stringify(await loadReport(at(name))))];
    const { results, tallies, findings, outcomes, changes, curve, result, status } = before;
    const evidence = JSON.parse(
      JSON.stringify({ results, tallies, findings, outcomes, changes, curve, result, status }),
    );
    expect(now).toMatchObject(evidence);
    expect(Object.keys(now)).toEqual(expect.arrayContaining(Object.keys(before)));
    for (const format of ["text", "markdown", "html"]) expect(await view(now, format)).toContain(status.toUpperCase());
  });

  test("the contract, with the same hash, and its dataset, with the same answers and pairs", async () => {
    const before = stored("documents/test.json");
    expect((await validateContract(at("decguard.yaml"))).hash).toBe(before.contract.hash);
    const now = await runTest(at("decguard.yaml"), { mode: "all" });
    const selected = ({ results }) => results.map(({ case_id, result }) => [case_id, result.selected]);
    const sent = ({ properties }) => properties.pairs.map(({ id, input, labels }) => [id, input, labels]);
    expect([now.dataset.hash, selected(now), sent(now)]).toEqual([before.dataset.hash, selected(before), sent(before)]);
  });

  test("its failures replay, its parts merge, and its reports are baselines", async () => {
    const contract = at("decguard.yaml");
    const { outcomes } = await runReplay(at("documents/test.json"), { contract });
    expect(new Set(outcomes.map(({ reproduced, regenerated }) => reproduced && regenerated))).toEqual(new Set([true]));
    const shards = await runMerge([at("documents/shard-1.json"), at("documents/shard-2.json")], { contract });
    expect(shards.metrics.counts).toMatchObject(stored("documents/test.json").metrics.counts);
    const merged = await runMerge([at("documents/partial.json")], { baseline: at("documents/check.json") });
    expect(merged.drift.accuracy_drop).toBe(0);
    expect((await runCheck(contract, { dataset: at("records.jsonl") })).metrics.counts).toMatchObject(
      merged.metrics.counts,
    );
  });

  test("the journal", async () => {
    const output = folder()("report.json");
    cpSync(at("journal.jsonl"), `${output}.journal`);
    expect((await countCalls(at("decguard.yaml"), { output, resume: true })).cases).toBe(0);
    const { results } = await runTest(at("decguard.yaml"), { output, resume: true });
    const recorded = readFileSync(at("journal.jsonl"), "utf8");
    for (const { result } of results) expect(recorded).toContain(`"latency_ms":${result.latency_ms},`);
  });

  test("the exported policies", async () => {
    const { action, route, backend, result } = stored("documents/run.json");
    for (const spec of [stored("policy.json"), (await import(resolve(at("policy.ts")))).default]) {
      expect(createPolicy(spec).route(result.probabilities)).toMatchObject({ action, route, backend });
    }
    expect((await exportPolicy(at("decguard.yaml"), { output: at("policy.json"), check: true })).stale).toBe(false);
  });
});

describe.each(readdirSync(ROOT).filter((release) => release !== "0.1.0"))("what else release %s stored", (release) => {
  const { at, stored } = filesOf(release);
  const outputOf = async (line, cwd) =>
    JSON.parse((await decguard([...line.split(" "), "-f", "json"], { cwd })).stdout);

  test("the cache answers every case", async () => {
    const line = "test fraud.yaml --module models.mjs#large --backend large --cache cache --cache-key one";
    const { cache, results } = await outputOf(line, copyOf(release)());
    const answers = (rows) => rows.map(({ result }) => [result.probabilities, result.latency_ms]);
    expect(cache).toMatchObject({ reused: results.length, change: null });
    expect(answers(results)).toEqual(answers(stored("documents/large.json").results));
  });

  test("the exported policies of version 2", async () => {
    const { action, route, backend, result } = stored("documents/run-2.json");
    for (const spec of [stored("policy-2.json"), (await import(resolve(at("policy-2.ts")))).default]) {
      const policy = createPolicy(spec);
      expect(spec.policy_version).toBe("2");
      expect(policy.route(result.probabilities)).toMatchObject({ action, route, backend });
      // Only the fallback's own calibration lifts 0.65 over the limit of 0.7.
      expect(policy.afterFallback.route({ fraud: 0.65, honest: 0.35 }).action).toBe("accept");
    }
    const options = { output: at("policy-2.json"), withQuestion: true, check: true };
    expect((await exportPolicy(at("fraud.yaml"), options)).stale).toBe(false);
  });

  test("a labelled sample keeps its weights, and a report with segments is a baseline", async () => {
    const before = stored("documents/labelled.json");
    const now = await runCheck(at("fraud.yaml"), {
      dataset: at("fraud-log.csv"),
      baseline: at("documents/first-days.json"),
      outcomes: at("labelled.csv"),
    });
    expect(now.metrics.outcomes.accuracy).toBeCloseTo(before.metrics.outcomes.accuracy, 12);
    expect(now.checks.map(({ gate }) => gate)).toEqual(expect.arrayContaining(before.checks.map(({ gate }) => gate)));
  });

  test("saved cases and saved failures are datasets", async () => {
    const before = stored("documents/test.json");
    const byId = ({ results }) => Object.fromEntries(results.map((row) => [row.case_id, [row.input, row.expected]]));
    expect(byId(await runTest(at("decguard.yaml"), { dataset: at("saved-cases.csv") }))).toEqual(byId(before));
    const { results } = await runTest(at("decguard.yaml"), { dataset: at("saved-failures.jsonl") });
    expect(results).toHaveLength(readFileSync(at("saved-failures.jsonl"), "utf8").trim().split("\n").length);
  });

  test("the command lines that wrote its files still write them", () => {
    const copy = copyOf(release);
    for (const written of ["documents", "cache", "saved-failures.jsonl"]) rmSync(copy(written), { recursive: true });
    const script = `decguard() { "$NODE" "$BIN" "$@"; }; . ./write.sh`;
    const env = { ...process.env, NODE: process.execPath, BIN };
    const { status, stderr } = spawnSync("sh", ["-c", script], { cwd: copy(), env, encoding: "utf8" });
    expect(status, stderr).toBe(0);
    expect(readdirSync(copy("documents"))).toEqual(readdirSync(at("documents")));
  }, 600_000);
});
