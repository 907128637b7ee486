import { appendFileSync, cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { randomStream } from "@decguard/metrics/internal";
import { CallableBackend, countCalls, loadReport, renderPieces, runMerge, runTest } from "@decguard/sdk";
import { describe, expect, test, vi } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { loopbackServer, refuse } from "../../../test/support/loopback-server.js";

const casesOf = (count) =>
  Array.from({ length: count }, (_, i) => ({ id: `case-${i}`, input: `secret words ${i}`, expected: "yes" }));
const yes = (p, more = {}) => ({ probabilities: { yes: p, no: 1 - p }, ...more });

/** A served model that a test can change, and a way to run against it that says how many calls that took. */
async function setUp({ backend = {}, ...sections } = {}) {
  const model = { answer: () => yes(0.9) };
  const { url, requests } = await loopbackServer(({ body }, response) => model.answer(body, response));
  const at = folder();
  const contract = (more) => ({
    schema_version: "0.1",
    decision: { name: "d", type: "noul" },
    backend: { provider: "http", url, ...backend },
    ...sections,
    ...more,
  });
  const optionsOf = (options) => ({ dataset: casesOf(60), cache: at("cache"), ...options });
  async function run(options = {}, more = {}) {
    const before = requests.length;
    const notices = [];
    const report = await runTest(contract(more), optionsOf({ onNotice: (text) => notices.push(text), ...options }));
    return { report, notices, calls: requests.length - before };
  }
  return { model, at, run, requests, url, count: (options) => countCalls(contract(), optionsOf(options)) };
}

const textIn = (path) => readdirSync(path).map((name) => readFileSync(`${path}/${name}`, "utf8"));

test("a rerun pays only for the spot check, and an added case for one call more", async () => {
  const { run, count } = await setUp({ backend: { price: { per_call: 0.5 } } });
  const first = await run();
  expect([first.calls, first.report.usage.cost, first.report.cache.reused]).toEqual([60, 30, 0]);

  expect(await count()).toMatchObject({ cases: 0, spotCheck: 10, most: 10 });
  const second = await run({ maxCalls: 10 }, { requirements: { max_cost_per_call: 0.4 } });
  expect([second.calls, second.report.usage.cost, second.report.status]).toEqual([10, 5, "fail"]);
  expect(second.report.results).toEqual(first.report.results);
  expect(second.report.cache).toMatchObject({ reused: 60, spot_checks: 10, change: null });

  await expect(run({ dataset: casesOf(61), maxCalls: 10 })).rejects.toThrow("needs 11 model calls, 10 of them for");
  expect((await run({ dataset: casesOf(61), spotCheck: 3 })).calls).toBe(4);
  const trusting = await run({ dataset: casesOf(61), spotCheck: 0, maxCalls: 0 });
  expect([trusting.calls, trusting.report.usage.cost]).toEqual([0, 0]);
});

test("every view says how many answers were reused and how old they are, also once the report is stored", async () => {
  const { run, at } = await setUp();
  vi.setSystemTime(Date.now() - 3.5 * 86_400_000);
  await run().finally(() => vi.useRealTimers());
  await run({ output: at("report.json") });
  const report = await loadReport(at("report.json"));
  for (const format of ["text", "markdown", "junit", "html"]) {
    const view = [...(await renderPieces(report, format))].join("");
    expect(view, format).toContain("60 answers reused from the cache, the oldest 3 days old");
  }
});

describe("the spot check", () => {
  test.each([
    ["another version", () => yes(0.9, { model_version: "2" }), 'its version was not named and is "2"'],
    ["another model", () => yes(0.9, { model: "b" }), "its name was"],
    ["other answers", () => yes(0.1), "10 of 10 answers that were asked again moved, by up to 0.80"],
    ["answers that all lean a little further", () => yes(0.93), "moved, by up to 0.03"],
    ["a change to a fifth of the dataset", ({ case_id }) => yes(case_id.slice(5) < 12 ? 0.2 : 0.9), "2 of 10"],
  ])("finds %s, and no later run uses the old answers", async (_, answer, change) => {
    const { run, model } = await setUp();
    await run({ dataset: casesOf(70) });
    model.answer = answer;
    const changed = await run();
    expect([changed.calls, changed.report.cache.reused]).toEqual([60, 0]);
    expect(changed.notices).toEqual([expect.stringContaining(change)]);
    expect(changed.report.results.map(({ result }) => result.probabilities.yes)).toEqual(
      casesOf(60).map(({ id }) => answer({ case_id: id }).probabilities.yes),
    );
    expect((await run({ dataset: casesOf(70), spotCheck: 0 })).calls).toBe(10);
  });

  test("lets a noisy model keep its cache, also where noise flips the label", async () => {
    const { run, model } = await setUp();
    const random = randomStream(1);
    model.answer = () => yes(0.49 + 0.02 * random.next());
    const first = await run();
    for (let round = 0; round < 5; round++) expect((await run()).report.results).toEqual(first.report.results);
  });

  test("takes one failed call for a blip, a lasting one for a change, and no answer for no verdict", async () => {
    const { run, model } = await setUp();
    await run();
    let calls = 0;
    model.answer = (_, response) => (calls++ === 0 ? refuse(response, 503) : yes(0.9));
    expect((await run()).report.cache).toMatchObject({ reused: 60, spot_checks: 12 });
    model.answer = (_, response) => refuse(response, 503);
    await expect(run()).rejects.toThrow(/spot check got no answer.*503/);
    expect((await run({ spotCheck: 0 })).report.cache.reused).toBe(60);
    model.answer = ({ case_id }, response) => (case_id.slice(5) < 12 ? refuse(response, 400) : yes(0.9));
    expect((await run()).report).toMatchObject({ status: "fail", cache: { reused: 0 } });
  });

  test("is not swayed by one request that stays rate limited, nor by one odd answer", async () => {
    const { run, model } = await setUp();
    await run();
    model.answer = ({ case_id }, response) => (case_id.slice(5) < 6 ? refuse(response, 429) : yes(0.9));
    expect((await run()).report).toMatchObject({ status: "pass", cache: { reused: 60 } });
    let calls = 0;
    model.answer = () => yes(calls++ === 3 ? 0.1 : 0.9);
    expect((await run()).report.cache).toMatchObject({ reused: 60, spot_checks: 11 });
  });

  test("finds a model that has changed only in its answers to changed inputs", async () => {
    const { run, model } = await setUp({ properties: { letter_case: { styles: ["upper"], max_flip_rate: 0 } } });
    expect((await run({ mode: "fuzz" })).report.exit_code).toBe(0);
    model.answer = ({ input }) => yes(input.includes("SECRET") ? 0.1 : 0.9);
    const { report } = await run({ mode: "fuzz", minimize: false });
    expect(report).toMatchObject({ status: "fail", cache: { reused: 0, spot_checks: 10 } });
  });

  test("that finds a change gives up the journal too, and otherwise the journal's answers join the cache", async () => {
    const { run, model, at } = await setUp({
      backend: { price: { per_call: 1 } },
      requirements: { min_accuracy: 0.8 },
    });
    const stop = () => expect(run({ output: at("r.json"), maxCost: 55 })).rejects.toThrow("stopped at");
    await run({ dataset: casesOf(10) });
    await stop();
    model.answer = () => yes(0.1);
    expect(await run({ output: at("r.json"), resume: true })).toMatchObject({ calls: 60, report: { status: "fail" } });

    const uncached = { output: at("s.json"), cache: undefined, maxCost: 55 };
    await expect(run(uncached)).rejects.toThrow("stopped at");
    expect((await run({ output: at("s.json"), cache: at("new"), resume: true })).calls).toBe(10 + 5);
    expect((await run({ cache: at("new"), spotCheck: 0 })).calls).toBe(0);
  });

  test.each([
    ["with a cache", {}],
    ["without one", { cache: undefined, spotCheck: 10 }],
  ])("holds a journal to the model that is served now, %s", async (_, options) => {
    const { run, model, at } = await setUp({
      backend: { price: { per_call: 1 } },
      requirements: { min_accuracy: 0.8 },
    });
    const output = at("r.json");
    await expect(run({ ...options, spotCheck: undefined, output, maxCost: 55 })).rejects.toThrow("stopped at");
    model.answer = () => yes(0.1);
    const { calls, report, notices } = await run({ ...options, output, resume: true });
    expect([calls, report.status, report.metrics.classification.accuracy]).toEqual([60, "fail", 0]);
    expect(notices.join()).toMatch(/kept the old journal.*the model has changed/s);
  });

  test("is offered to a run that resumes without one", async () => {
    const { run, at } = await setUp({ backend: { price: { per_call: 1 } } });
    const options = { cache: undefined, output: at("r.json") };
    await expect(run({ ...options, maxCost: 55 })).rejects.toThrow("stopped at");
    const { calls, notices } = await run({ ...options, resume: true });
    expect([calls, notices.at(-1)]).toEqual([5, expect.stringContaining("set `spotCheck` to 10")]);
  });

  test("that finds a change does not pass maxCalls", async () => {
    const { run, model, requests } = await setUp();
    await run();
    model.answer = () => yes(0.1);
    await expect(run({ maxCalls: 20 })).rejects.toThrow("the run needs 60 model calls");
    expect(requests).toHaveLength(70);
    expect((await run({ spotCheck: 0 })).calls).toBe(50);
  });
});

test("another configuration, decision or key is asked anew, and another price or threshold is not", async () => {
  const { run, requests, url } = await setUp();
  await run();
  const callsWith = async (sections, options) => (await run({ spotCheck: 0, ...options }, sections)).calls;
  const http = { provider: "http", url };
  expect(await callsWith({ backend: { ...http, price: { per_call: 1 }, timeout_s: 99 } })).toBe(0);
  expect(await callsWith({ decision: { name: "d", type: "noul", threshold: 0.95 } })).toBe(0);
  expect(await callsWith({ backend: { ...http, model: "b" } })).toBe(60);
  expect(await callsWith({ decision: { name: "d", type: "noul", description: "Is it?" } })).toBe(60);
  expect(await callsWith({}, { cacheKey: "build 2" })).toBe(60);
  expect(requests).toHaveLength(240);
});

test("a case's id counts only for a backend that is sent it", async () => {
  const renamed = casesOf(60).map((item) => ({ ...item, id: `new-${item.id}` }));
  for (const [backend, calls] of [
    [{}, 60],
    [{ body: { text: "{{input}}" } }, 0],
  ]) {
    const { run } = await setUp({ backend });
    await run();
    const again = await run({ dataset: renamed, spotCheck: 0 });
    expect([again.calls, again.report.results[7].result.case_id]).toEqual([calls, "new-case-7"]);
  }
});

test("code is cached only under a key, and recorded answers never", async () => {
  const { run, at } = await setUp();
  let calls = 0;
  const backend = () => new CallableBackend(() => ++calls && { yes: 0.9, no: 0.1 });
  const { notices, report } = await run({ backend: backend() });
  expect([notices, report.cache]).toEqual([[expect.stringContaining("`cacheKey`")], undefined]);
  await run({ backend: backend(), cacheKey: "a" });
  await run({ backend: backend(), cacheKey: "a" });
  expect(calls).toBe(130);

  writeFileSync(at("p.jsonl"), jsonLines(casesOf(60).map(({ id }) => ({ id, ...yes(0.9) }))));
  const recorded = await run({ cacheKey: "a" }, { backend: { provider: "recorded", path: at("p.jsonl") } });
  expect([recorded.notices, recorded.report.cache]).toEqual([["recorded answers are not cached"], undefined]);
});

test("errors are asked again", async () => {
  const { run, model } = await setUp();
  model.answer = ({ case_id }) => (case_id === "case-5" ? { nothing: 1 } : yes(0.9));
  expect((await run()).report.status).toBe("fail");
  model.answer = () => yes(0.9);
  expect(await run({ spotCheck: 0 })).toMatchObject({ calls: 1, report: { status: "pass" } });
});

test("pairs and shrinking are cached, and what is asked to see noise is not", async () => {
  const properties = { letter_case: { styles: ["upper"], max_flip_rate: 0 } };
  const { run, model, count } = await setUp({ properties });
  model.answer = ({ input }) => yes(input.includes("SECRET") ? 0.1 : 0.9);
  const options = { mode: "fuzz", dataset: casesOf(12), spotCheck: 0 };
  const first = await run(options);
  expect(await count(options)).toMatchObject({ cases: 0, pairs: 0 });
  const second = await run(options);
  expect([second.calls, second.report.properties.probes.length]).toEqual([5, 5]);
  expect(second.report.properties.pairs).toEqual(first.report.properties.pairs);
  expect(await run({ ...options, maxCalls: 0 })).toMatchObject({ calls: 0, report: { status: "fail" } });

  const identity = { properties: { paraphrase: { source: { provider: "identity" }, samples: 2, max_flip_rate: 0 } } };
  await run(options, identity);
  expect((await run(options, identity)).calls).toBe(24);
});

test("it holds no input, id or credential, even when the server echoes them", async () => {
  vi.stubEnv("CACHE_TEST_KEY", "sk-very-secret-key");
  const { run, model, at } = await setUp({ backend: { bearer_token_env: "CACHE_TEST_KEY" } });
  model.answer = (body) =>
    yes(0.9, {
      metadata: { body, why: body.input, key: "sk-very-secret-key", [body.input]: 3, usage: { prompt_tokens: 7 } },
    });
  await run({ cacheKey: "secret key" }).finally(() => vi.unstubAllEnvs());
  expect(textIn(at("cache")).join("")).not.toMatch(/secret|case-/);
  vi.stubEnv("CACHE_TEST_KEY", "sk-another-key");
  const { report } = await run({ cacheKey: "secret key" }).finally(() => vi.unstubAllEnvs());
  expect(report.results[0].result.metadata).toEqual({ usage: { input_tokens: 7 } });
});

test("runs at once, copied folders and torn files lose only what is torn", async () => {
  const { run, at } = await setUp();
  const shard = (index, cache) => run({ shard: { index, count: 3 }, cache: at(cache), spotCheck: 0 });
  await Promise.all([shard(1, "cache"), shard(2, "cache"), shard(3, "other")]);
  cpSync(at("other"), at("cache"), { recursive: true });
  writeFileSync(at("cache/notes.txt"), "not ours");
  const shards = await Promise.all([1, 2, 3].map((index) => shard(index, "cache")));
  const merged = await runMerge(shards.map(({ report }) => report));
  expect(merged.cache).toMatchObject({ reused: 60, spot_checks: 0 });

  const [name] = readdirSync(at("other"));
  writeFileSync(at(`cache/${name}`), readFileSync(at(`other/${name}`), "utf8").slice(0, -20));
  expect((await run({ spotCheck: 0 })).calls).toBe(1);
});

test("of two copied caches that disagree, the earlier is not used", async () => {
  const { run, at, model } = await setUp();
  await run({ cache: at("other") });
  model.answer = () => yes(0.1);
  await run({ dataset: casesOf(5) });
  cpSync(at("other"), at("cache"), { recursive: true });
  expect((await run({ spotCheck: 0 })).calls).toBe(55);
});

test("the answers of a model that has changed stay out of use when their file is renamed", async () => {
  const { run, at, model } = await setUp();
  await run();
  const [old] = readdirSync(at("cache"));
  model.answer = () => yes(0.85, { model_version: "2" });
  // No request is in both files, so only the record of the change tells against the old one.
  await run({ dataset: casesOf(5) });
  const fresh = readdirSync(at("cache")).find((name) => name !== old);
  const [header, change] = readFileSync(at(`cache/${fresh}`), "utf8").split("\n");
  writeFileSync(at(`cache/${fresh}`), `${header}\n${change}\n`);
  renameSync(at(`cache/${old}`), at(`cache/${old.replace(".jsonl", " (1).jsonl")}`));
  expect((await run({ spotCheck: 0 })).calls).toBe(60);
});

test("a line that may withdraw answers, and that this release does not know, keeps the cache out of use", async () => {
  const { run, at } = await setUp();
  await run();
  const [name] = readdirSync(at("cache"));
  appendFileSync(at(`cache/${name}`), '{"withdrawn_by_a_later_release":true}\n');
  const { calls, notices } = await run({ spotCheck: 0 });
  expect([calls, notices]).toEqual([60, [expect.stringContaining("upgrade DecGuard")]]);
});

test("a folder that cannot be used costs no call, and its settings need it", async () => {
  const { run, at, requests } = await setUp();
  writeFileSync(at("file"), "");
  await expect(run({ cache: at("file") })).rejects.toThrow("cannot read the cache");
  await expect(run({ cache: undefined, cacheKey: "a" })).rejects.toThrow("`cacheKey` needs `cache`");
  await expect(run({ cache: undefined, spotCheck: 5 })).rejects.toThrow("`spotCheck` needs `cache` or `resume`");
  await expect(run({ cacheKey: "" })).rejects.toThrow("`cacheKey` takes some text");
  expect(requests).toHaveLength(0);
});
