import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { CallableBackend, loadReport, runMerge, runTest } from "@decguard/sdk";
import { afterEach, describe, expect, test, vi } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { decide, loopbackServer, refuse } from "../../../test/support/loopback-server.js";
import { checkOf, contract, keywords, leaning, TICKETS } from "../../../test/support/models.js";

// One verdict is about one model.

afterEach(() => vi.unstubAllEnvs());

const REMOTE = contract({ backend: { provider: "http", url_env: "MODEL_URL" } });

/** A server that is down for the last case until it is mended, and a run against it with this query. */
async function served() {
  const state = { isDown: true, version: "v1" };
  const { url } = await loopbackServer(({ body }, response) =>
    state.isDown && body.case_id === "t23" ? refuse(response, 503) : { ...decide(body), model_version: state.version },
  );
  function run(query, options) {
    vi.stubEnv("MODEL_URL", `${url}/?${query}`);
    return runTest(REMOTE, { dataset: TICKETS, ...options });
  }
  return { state, run, output: folder()("report.json") };
}

describe("resume", () => {
  test("refuses another query in url_env, but not another key or order, and stores neither", async () => {
    const { state, run, output } = await served();
    await run("model=good&region=eu&api_key=first-secret", { output });
    for (const file of [output, `${output}.journal`]) expect(readFileSync(file, "utf8")).not.toMatch(/secret|=good/);
    state.isDown = false;
    const resume = { output, resume: true };
    await expect(run("model=bad&region=eu&api_key=first-secret", resume)).rejects.toThrow("query of the URL");
    expect((await run("api_key=second-secret&region=eu&model=good", resume)).status).toBe("pass");
  });

  test.each([{ mode: "test" }, { sample: 2 }])(
    "with %j keeps the answers that a wider run paid for",
    async (narrow) => {
      const state = { isDown: true };
      const { url, requests } = await loopbackServer(({ body }, response) =>
        state.isDown && body.case_id === "t23" ? refuse(response, 503) : decide(body),
      );
      const properties = { whitespace: { samples: 1, max_flip_rate: 1 } };
      const output = folder()("report.json");
      const source = contract({ backend: { provider: "http", url }, properties });
      const run = (options) => runTest(source, { dataset: TICKETS, mode: "all", output, ...options });
      await run();
      state.isDown = false;
      const paid = requests.length;
      const notices = [];
      await run({ ...narrow, resume: true, onNotice: (notice) => notices.push(notice) });
      expect(notices).toContainEqual(expect.stringMatching(/^kept the journal, which holds \d+ answers/));
      await run({ resume: true });
      // The case that the outage hit, and its pair.
      expect([requests.length - paid, existsSync(`${output}.journal`)]).toEqual([2, false]);
    },
  );

  test("takes a journal of 0.1.0, and warns when another version then answers", async () => {
    const { state, run, output } = await served();
    await run("model=good", { output });
    const journal = readFileSync(`${output}.journal`, "utf8");
    writeFileSync(`${output}.journal`, journal.replace(/,"fingerprint":"\w+"/, ""));
    Object.assign(state, { isDown: false, version: "v2" });
    const report = await run("model=other", { output, resume: true });
    expect([report.status, checkOf(report, "model_version").message]).toEqual([
      "warn",
      expect.stringContaining('"v1", "v2"'),
    ]);
  });
});

test.each([
  ["model", "model"],
  ["modelVersion", "model_version"],
])("a run warns when the served %s changes, even if only after the cases", async (field, gate) => {
  let calls = 0;
  const backend = new CallableBackend((request) => ({
    probabilities: keywords(request),
    [field]: ++calls > TICKETS.length ? "new" : "old",
  }));
  const source = contract({ properties: { whitespace: { samples: 1, max_flip_rate: 0 } } });
  const report = await runTest(source, { dataset: TICKETS, backend, mode: "all" });
  expect([report.status, checkOf(await loadReport(report), gate).status]).toEqual(["warn", "warn"]);
});

test("a report judged again warns of another URL in url_env, but not of another key or of none", async () => {
  const { state, run } = await served();
  state.isDown = false;
  const report = await run("model=good&api_key=first-secret");
  const ran = process.env.MODEL_URL;
  const statusWith = async (url) => {
    vi.stubEnv("MODEL_URL", url);
    return (await loadReport(report, { contract: REMOTE })).status;
  };
  for (const url of [ran, ran.replace("first", "second"), undefined]) expect(await statusWith(url)).toBe("pass");
  for (const url of [ran.replace("good", "bad"), ran.replace("/?", "/v2?")]) expect(await statusWith(url)).toBe("warn");
});

describe("merge", () => {
  const shard = (index) => ({ shard: { index, count: 2 } });

  test("refuses shards whose url_env differs, and warns when only the served version does", async () => {
    const { state, run } = await served();
    state.isDown = false;
    const first = await run("model=good&api_key=one-secret", shard(1));
    await expect(runMerge([first, await run("model=bad", shard(2))])).rejects.toThrow("url_env");
    expect((await runMerge([first, await run("model=good&api_key=two-secret", shard(2))])).status).toBe("pass");
    state.version = "v2";
    expect((await runMerge([first, await run("model=good", shard(2))])).status).toBe("warn");
  });

  test("a shard that records no origin hides no difference between the others, in any order", async () => {
    const { state, run } = await served();
    state.isDown = false;
    const third = (query, index) => run(query, { shard: { index, count: 3 } });
    const { origin: _, ...old } = await third("model=a", 1);
    const [second, other, same] = [await third("model=b", 2), await third("model=c", 3), await third("model=b", 3)];
    await expect(runMerge([old, second, other])).rejects.toThrow("url_env");
    await expect(runMerge([other, old, second])).rejects.toThrow("url_env");
    expect((await runMerge([old, second, same])).origin).toEqual(second.origin);
  });

  test.each([1, 2])("the contract's dataset counts for the whole when shard %i had it from a flag", async (flagged) => {
    const at = folder({ "a.jsonl": jsonLines(TICKETS), "b.jsonl": jsonLines(TICKETS.slice(1)) });
    const source = (dataset) => contract({ backend: { provider: "mock" }, dataset });
    const part = (index) =>
      runTest(source("a.jsonl"), {
        baseDir: at(),
        dataset: index === flagged ? at("a.jsonl") : undefined,
        ...shard(index),
      });
    const parts = [await part(1), await part(2)];
    const gapsUnder = async (dataset) => (await runMerge(parts, { contract: source(dataset), baseDir: at() })).gaps;
    expect(await gapsUnder("a.jsonl")).toBeUndefined();
    expect(await gapsUnder("b.jsonl")).toMatchObject([{ gate: "dataset" }]);
  });

  const typo = { samples: 1, max_flip_rate: 1 };
  const base = contract({ backend: { provider: "mock" }, properties: { typo, whitespace: typo } });
  const run = (index, sections, options) =>
    runTest({ ...base, ...sections }, { dataset: TICKETS, mode: "all", minimize: false, ...shard(index), ...options });

  test.each([
    [{ backend: { provider: "mock", seed: 1 } }, {}, "the backend differs in seed"],
    [{ decision: { ...base.decision, description: "Who?" } }, {}, "the question differs in description"],
    [{ evaluation: { probability_tolerance: 0.1 } }, {}, "probability_tolerance differs"],
    [{ properties: { typo: { ...typo, edits: 2 }, whitespace: typo } }, {}, "set of properties differs"],
    [{}, { seed: 1 }, "seed or set of properties differs"],
    [{}, { properties: ["typo"] }, "set of properties differs"],
    [{}, { minimize: true }, "set of properties differs"],
    [{}, { sample: 20 }, "the sample differs"],
    [{}, { mode: "fuzz" }, "the mode differs"],
  ])("refuses a shard with %j and %j, whichever contract is to judge", async (sections, options, message) => {
    const parts = [await run(1), await run(2, sections, options)];
    await expect(runMerge(parts, { contract: base })).rejects.toThrow(message);
  });

  test("refuses shards of other recorded answers, wherever and whenever the file was written", async () => {
    function shardOf(index, label) {
      const at = folder({ "p.jsonl": jsonLines(TICKETS.map(({ id }) => ({ id, probabilities: leaning(label) }))) });
      const source = contract({ backend: { provider: "recorded", path: "p.jsonl" } });
      return runTest(source, { dataset: TICKETS, baseDir: at(), ...shard(index) });
    }
    const first = await shardOf(1, "billing");
    expect((await runMerge([first, await shardOf(2, "billing")])).status).toBe("pass");
    await expect(runMerge([first, await shardOf(2, "shipping")])).rejects.toThrow("the backend differs in path");
  });

  test("takes shards with other gates, once a contract is chosen", async () => {
    const strict = {
      requirements: { min_accuracy: 0.99 },
      properties: { typo: { ...typo, max_flip_rate: 0 }, whitespace: typo },
    };
    const parts = [await run(1), await run(2, strict, { maxConcurrency: 1 })];
    await expect(runMerge(parts)).rejects.toThrow("choose the one that judges");
    const merged = await runMerge(parts, { contract: { ...base, ...strict } });
    expect(merged.checks).toEqual((await run(1, strict, { shard: undefined })).checks);
  });
});
