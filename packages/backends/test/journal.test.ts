import { appendFileSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { BackendError, BackendTimeout, BackendUnavailable, InvalidResponse } from "@decguard/backends";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { decide, decisionServer, loopbackServer } from "../../../test/support/loopback-server.js";
import { childRun, questions, runnerFor, SURE, TEAM } from "./support.js";

const MOCK = { provider: "mock" };

/** One whole run. */
async function run(backend, path, resume, asked = questions(5), options = {}) {
  const runner = await runnerFor(backend, { journal: { path, resume }, ...options });
  const answers = await runner.askAll(asked);
  await runner.close();
  return Object.assign(runner, { answers });
}

test.each([1, 37, 120])(
  "after kill -9 at request %i, a resumed run repeats only the calls in flight",
  async (killAt) => {
    const path = folder()("journal");
    const { url, requests } = await loopbackServer(({ body, index }) => {
      if (index + 1 === killAt) killed.child.kill("SIGKILL");
      return decide(body);
    });
    const options = { config: { provider: "http", url }, count: 120 };
    const killed = childRun({ ...options, journal: { path, resume: false } });
    expect(await killed.printed).toBe("");
    const resumed = await childRun({ ...options, journal: { path, resume: true } }).printed;
    expect(requests.length).toBeLessThanOrEqual(120 + 4);
    expect(resumed).toEqual(
      Array.from({ length: 120 }, (_, i) => decide({ decision: TEAM, input: TEAM.labels[i % 3] }).probabilities),
    );
  },
);

test("a journal that cannot grow stops the run, and what it holds can be resumed", async () => {
  const path = folder()("journal");
  const { url, requests } = await decisionServer();
  const options = { config: { provider: "http", url }, count: 200 };
  const full = childRun({ ...options, journal: { path, resume: false } }, { shell: "ulimit -f 8; " });
  expect(await full.printed).toMatch(/^cannot write the journal/);
  expect(await childRun({ ...options, journal: { path, resume: true } }).printed).toHaveLength(200);
  expect(requests.length).toBeLessThanOrEqual(200 + 4);
});

test("an unwritable path costs no call", async () => {
  const runner = await runnerFor(MOCK, { journal: { path: folder({ file: "" })("file/journal"), resume: false } });
  await expect(runner.askAll(questions(5))).rejects.toThrow(/cannot write the journal .*part of the path is a file/);
  expect(runner.counts.asked).toBe(0);
});

test("what never reached the model is asked again, and an invalid answer stays on record", async () => {
  const path = folder()("journal");
  const failures = [
    new BackendTimeout("t"),
    new BackendUnavailable("u"),
    new BackendError("k", { status: 401 }),
    new InvalidResponse("i"),
  ];
  const first = await run(
    { predict: ({ caseId }) => (failures[caseId[1]] ? Promise.reject(failures[caseId[1]]) : { probabilities: SURE }) },
    path,
    false,
  );
  first.removeJournal();
  expect(first.notices).toEqual([expect.stringMatching(/^3 calls .* kept the journal/)]);

  const sources = [];
  const onAnswer = (_, source) => sources.push(source);
  const second = await run({ predict: () => ({ probabilities: SURE }) }, path, true, questions(5), { onAnswer });
  expect(second.notices).toEqual(["resuming: 2 answers on record"]);
  expect(second.counts).toEqual({ asked: 3, resumed: 2, retryable: 0 });
  expect(sources.sort()).toEqual(["journal", "journal", "model", "model", "model"]);
  expect(second.answers.slice(3)).toEqual(first.answers.slice(3));
  second.removeJournal();
  expect(existsSync(path)).toBe(false);
});

test("an interrupt keeps every answer so far", async () => {
  const path = folder()("journal");
  const interrupt = new AbortController();
  let seen = 0;
  const onAnswer = () => ++seen === 10 && interrupt.abort();
  await expect(run(MOCK, path, false, questions(50), { signal: interrupt.signal, onAnswer })).rejects.toMatchObject({
    kind: "interrupted",
  });
  expect((await run(MOCK, path, true, questions(50))).counts).toMatchObject({ resumed: seen, asked: 50 - seen });
});

test("a journal torn at any point resumes to the same answers, and again after that", async () => {
  const path = folder()("journal");
  const probabilitiesOf = ({ answers }) => answers.map(({ result }) => result.probabilities);
  const whole = probabilitiesOf(await run(MOCK, path, false));
  const bytes = readFileSync(path);
  for (let length = 0; length < bytes.length; length += 37) {
    truncateSync(path);
    appendFileSync(path, bytes.subarray(0, length));
    expect(probabilitiesOf(await run(MOCK, path, true))).toEqual(whole);
    expect((await run(MOCK, path, true)).counts.asked).toBe(0);
  }
});

test("an edited case or decision is never answered from it", async () => {
  const path = folder()("journal");
  await run(MOCK, path, false);
  const edited = questions(5).with(0, { caseId: "c0", input: "edited" });
  const dry = await runnerFor(MOCK, { journal: { path, resume: true } });
  expect(await dry.countMissing(edited)).toBe(1);
  expect((await run(MOCK, path, true, edited)).counts.asked).toBe(1);
  expect((await run(MOCK, path, true, edited, { decision: { ...TEAM, description: "Who?" } })).counts.asked).toBe(5);
});

test("another backend's journal is refused and left alone, but a longer timeout is the same backend", async () => {
  const file = folder({ other: '{"a":1}\n' });
  const config = { provider: "http", url: (await decisionServer()).url };
  await run(config, file("journal"), false);
  await expect(run({ ...config, model: "b" }, file("journal"), true)).rejects.toThrow("another backend configuration");
  await expect(run(config, file("other"), true)).rejects.toThrow("not a journal");
  expect((await run({ ...config, timeout_s: 99, max_retries: 3 }, file("journal"), true)).counts.asked).toBe(0);
});

test("without resume the old journal is set aside, unless the run cannot start", async () => {
  const path = folder()("journal");
  expect((await run(MOCK, path, true)).notices).toEqual([expect.stringContaining("there is no journal")]);
  const old = readFileSync(path, "utf8");
  await expect(run({ provider: "http", url_env: "UNSET_URL" }, path, false)).rejects.toThrow("UNSET_URL is not set");
  expect(readFileSync(path, "utf8")).toBe(old);
  const fresh = await run(MOCK, path, false);
  expect([fresh.counts.asked, readFileSync(`${path}.old`, "utf8")]).toEqual([5, old]);
  expect(fresh.notices).toEqual([expect.stringContaining(`kept the old journal as ${path}.old`)]);
});

test("other paid results are remembered, and failures are not", async () => {
  const path = folder()("journal");
  const first = await runnerFor(MOCK, { journal: { path, resume: false } });
  expect(await first.remember("a", async () => ["one"])).toEqual(["one"]);
  await expect(first.remember("b", () => Promise.reject(new Error("down")))).rejects.toThrow("down");
  await first.close();
  const second = await runnerFor(MOCK, { journal: { path, resume: true } });
  expect([await second.remember("a", async () => "new"), await second.remember("b", async () => "new")]).toEqual([
    ["one"],
    "new",
  ]);
  expect(await (await runnerFor(MOCK)).remember("a", async () => "plain")).toBe("plain");
});

test("an outage of another paid service keeps the journal, as the model's does", async () => {
  const path = folder()("journal");
  const runner = await runnerFor(MOCK, { journal: { path, resume: false } });
  await runner.askAll(questions(2));
  await expect(runner.remember("a", () => Promise.reject(new Error("no JSON")))).rejects.toThrow("no JSON");
  await expect(runner.remember("b", () => Promise.reject(new BackendUnavailable("down")))).rejects.toThrow("down");
  runner.removeJournal();
  expect([runner.counts.retryable, existsSync(path)]).toEqual([1, true]);
});

test("a changed request that was journaled under its case's id is not asked again", async () => {
  const path = folder()("journal");
  const first = await run(MOCK, path, false);
  const variants = questions(5).map((question) => ({ ...question, variant: true }));
  const resumed = await run(MOCK, path, true, variants);
  expect([resumed.counts.asked, resumed.answers]).toEqual([0, first.answers]);
});

test("an unknown line about one request is passed over, and any other refuses the journal", async () => {
  const path = folder()("journal");
  await run(MOCK, path, false);
  appendFileSync(path, '{"key":"k","of_a_later_release":1}\n');
  expect((await run(MOCK, path, true)).counts.asked).toBe(0);
  appendFileSync(path, '{"withdrawn_by_a_later_release":["k"]}\n');
  await expect(run(MOCK, path, true)).rejects.toThrow("upgrade DecGuard");
});

test("an answer that is long, or holds a Unicode line separator, is read back", async () => {
  const path = folder()("journal");
  const backend = { predict: () => ({ probabilities: SURE, metadata: { note: "é\u2028".repeat(30_000) } }) };
  const first = await run(backend, path, false);
  const resumed = await run(backend, path, true);
  expect([resumed.counts.asked, resumed.answers]).toEqual([0, first.answers]);
});
