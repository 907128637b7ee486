import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { hostedBackend } from "../src/hosted.js";
import { answerOf, childRun, issuesOf, pluginFiles, questions, runnerFor, SURE, setEnv, TEAM } from "./support.js";

const PUBLIC_API = new URL("../dist/index.js", import.meta.url);

/** Imports nothing from DecGuard, and does what its input says. */
const MOODY = `
import { writeFileSync } from "node:fs";
import { threadId } from "node:worker_threads";
const probabilities = ${JSON.stringify(SURE)};
const moods = {
  spin() { for (;;); },
  hang: () => new Promise(() => {}),
  exit: () => process.exit(3),
  crash: () => new Promise(() => setImmediate(() => { throw new Error("late"); })),
  busy() { throw Object.assign(new Error("busy with " + process.env.TEST_KEY), { kind: "unavailable" }); },
  nan: () => ({ probabilities: { ...probabilities, billing: NaN } }),
  code: () => ({ probabilities: { ...probabilities, billing() {} } }),
  nothing() {},
};
export default {
  fromConfig(config, { baseDir }) {
    if (config.fail_in_thread && threadId > 0) throw new Error("main thread only");
    let version = null;
    return {
      predict: ({ input }) => (input in moods ? moods[input]() : { probabilities, metadata: { threadId, skip() {} } }),
      healthcheck() { version = "loaded"; return { status: "ok" }; },
      metadata: () => ({ modelVersion: version }),
      close: () => writeFileSync(baseDir + "/closed-" + threadId, ""),
    };
  },
};`;

const installed = (source, name = "moody") => folder(pluginFiles(name, source))();

describe("in process", () => {
  test("a plugin is named by the contract, and its credentials are kept out of errors", async () => {
    setEnv({ TEST_KEY: "sk-plugin-key" });
    const options = { baseDir: installed(MOODY) };
    const config = { provider: "moody", model: "m", api_key_env: "TEST_KEY" };
    expect((await answerOf(config, options)).result).toMatchObject({
      backend: "default",
      provider: "moody",
      model: "m",
    });
    expect((await answerOf(config, { ...options, input: "busy" })).error).toEqual({
      kind: "unavailable",
      message: "busy with [redacted]",
    });
  });

  test("its credentials are kept out of a refusal of its settings", async () => {
    setEnv({ TEST_KEY: "sk-plugin-key" });
    const baseDir = installed("export default { fromConfig() { throw new Error(process.env.TEST_KEY); } }");
    expect(await issuesOf({ provider: "moody", api_key_env: "TEST_KEY" }, { baseDir })).toEqual([
      "provider: moody-plugin refused its settings: [redacted]",
    ]);
  });

  test("one built on another copy of this package has its settings reported in place", async () => {
    const baseDir = installed(`
      import { DecisionBackend, validateSettings } from "${PUBLIC_API}";
      const schema = { "~standard": { validate: ({ scale = 20 }) => ({ value: { scale } }) } };
      export default class extends DecisionBackend {
        static fromConfig(config, { name }) { validateSettings(schema, config, { name }); return new this({ name }); }
        predict() {}
      }`);
    expect(await issuesOf({ provider: "moody", scale: 1, workers: 2 }, { baseDir })).toEqual([]);
    expect(await issuesOf({ provider: "moody", scael: 1 }, { baseDir })).toEqual([
      "scael: unknown field; did you mean scale?",
    ]);
  });

  test.each([
    ["throw new Error('no addon')", "moody-plugin 1.0.0) failed to load: no addon"],
    ["export default {}", "needs a static fromConfig"],
    ["export default { fromConfig: () => ({}) }", "must return an object with predict"],
    ["export default { fromConfig() { throw new Error('bad scale') } }", "bad scale"],
    [`export { DecisionBackend as default } from "${PUBLIC_API}"`, "must define static fromConfig"],
  ])("broken plugin %# is an issue at provider", async (source, message) => {
    const [issue] = await issuesOf({ provider: "moody" }, { baseDir: installed(source) });
    expect(issue).toMatch(/^provider: /);
    expect(issue).toContain(message);
  });

  test("an unknown provider lists the known ones, and a built-in cannot be shadowed", async () => {
    expect(await issuesOf({ provider: "mody" }, { baseDir: installed(MOODY) })).toEqual([
      expect.stringMatching(/mock, http.*did you mean moody/),
    ]);
    expect(await issuesOf({ provider: "mock" }, { baseDir: installed("throw 1", "mock") })).toEqual([]);
  });
});

describe("in worker threads", () => {
  const config = { provider: "moody", workers: 2, api_key_env: "TEST_KEY" };

  test("each thread has its own instance, which is checked and closed", async () => {
    const baseDir = installed(MOODY);
    const runner = await runnerFor(config, { baseDir });
    expect(await runner.checkHealth()).toEqual({ status: "ok" });
    const results = (await runner.askAll(questions(20))).map(({ result }) => result);
    expect(new Set(results.map(({ metadata }) => metadata.threadId)).size).toBe(2);
    expect(results.map(({ model_version }) => model_version)).toEqual(new Array(20).fill("loaded"));
    await runner.close();
    expect(readdirSync(baseDir).filter((name) => name.startsWith("closed"))).toHaveLength(3);
  });

  test("spinning or crashing costs one case", async () => {
    setEnv({ TEST_KEY: "sk-plugin-key" });
    const runner = await runnerFor(config, { baseDir: installed(MOODY), evaluation: { timeout_s: 2 } });
    const inputs = ["spin", "exit", "fine", "crash", "fine", "busy", "nan", "code", "fine"];
    const answers = await runner.askAll(inputs.map((input) => ({ caseId: input, input })));
    expect(answers.map(({ error }) => error?.kind ?? "ok").join(" ")).toBe(
      "timeout exception ok exception ok unavailable invalid_response invalid_response ok",
    );
    expect(answers[5].error.message).toBe("busy with [redacted]");
  });

  test("the wait for a thread is no part of the time of a call that timed out", async () => {
    const options = { baseDir: installed(MOODY), evaluation: { timeout_s: 0.2 } };
    const runner = await runnerFor({ ...config, workers: 1 }, options);
    const start = performance.now();
    const answers = await runner.askAll(["1", "2", "3"].map((caseId) => ({ caseId, input: "hang" })));
    const times = answers.map(({ latency_ms }) => latency_ms);
    expect(Math.min(...times)).toBeGreaterThan(190);
    // One thread takes the calls in turn, so their own times cannot overlap.
    expect(times.reduce((sum, time) => sum + time)).toBeLessThan(performance.now() - start + times.length);
  });

  test("an interrupt ends a thread that spins", async () => {
    const interrupt = new AbortController();
    const runner = await runnerFor({ ...config, workers: 1 }, { baseDir: installed(MOODY), signal: interrupt.signal });
    await runner.checkHealth();
    setTimeout(() => interrupt.abort(), 50);
    await expect(runner.ask({ caseId: "1", input: "spin" })).rejects.toMatchObject({ kind: "interrupted" });
  });

  test("a plugin that cannot load in a thread ends the run", async () => {
    const asking = answerOf({ ...config, fail_in_thread: true }, { baseDir: installed(MOODY) });
    await expect(asking).rejects.toMatchObject({
      kind: "plugin",
      message: expect.stringContaining("main thread only"),
    });
  });

  test("the process ends by itself afterwards", async () => {
    expect(await childRun({ config, baseDir: installed(MOODY), count: 2 }).printed).toEqual([SURE, SURE]);
  });

  test("a thread's tasks give only data, errors included", async () => {
    const baseDir = installed(MOODY);
    const entry = { name: "moody", dir: `${baseDir}/node_modules/moody-plugin`, target: "./index.js" };
    const perform = hostedBackend({ entry, config, context: { name: "default", decision: TEAM, baseDir } });
    const predict = async (input) => structuredClone(await perform({ job: "predict", request: { input } }));
    expect(await perform({ job: "healthcheck" })).toMatchObject({
      health: { status: "ok" },
      info: { model_version: "loaded" },
    });
    expect((await predict("fine")).reply.prediction.probabilities).toEqual(SURE);
    expect((await predict("nothing")).reply.prediction).toBeNull();
    expect((await predict("code")).error.kind).toBe("invalid_response");
  });
});
