import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decguard, start } from "../../../test/support/decguard.js";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { loopbackServer, refuse } from "../../../test/support/loopback-server.js";
import { cli } from "./support.js";

const YES = { probabilities: { yes: 0.9, no: 0.1 } };

/** A project of 200 cases with a served model. `model.answer(number, response, call)` gets the case's number. */
async function setUp(backend = {}) {
  const model = { answer: () => YES };
  const { url, requests } = await loopbackServer(({ body, index }, response) =>
    model.answer(Number.parseInt(body.case_id.slice(1), 10), response, index),
  );
  const at = folder({
    "cases.jsonl": jsonLines(
      Array.from({ length: 200 }, (_, i) => ({ id: `c${i}`, input: `text ${i}`, expected: "yes" })),
    ),
    "decguard.yaml": {
      schema_version: "0.1",
      decision: { name: "d", type: "noul" },
      dataset: "cases.jsonl",
      backend: { provider: "http", url, ...backend },
      requirements: { min_accuracy: 0.9 },
    },
  });
  const words = ["test", at("decguard.yaml"), "-o", at("r.json")];
  async function run(...more) {
    const before = requests.length;
    return { ...(await cli([...words, ...more])), calls: requests.length - before };
  }
  return { model, at, run, words, requests };
}

const failing = (status, when) => (number, response, call) => (when(number, call) ? refuse(response, status) : YES);

describe("an outage is no verdict", () => {
  test.each([402, 404, 429, 500])(
    "HTTP %i from the 50th call on stops the run, and resuming mends it",
    async (status) => {
      const { model, run, at, words } = await setUp();
      model.answer = failing(status, (_, call) => call >= 50);
      const stopped = await run();
      expect([stopped.code, stopped.calls < 85, existsSync(at("r.json"))]).toEqual([2, true, false]);
      expect(stopped.stderr).toContain(`it stopped answering, and the last 2`);
      expect(stopped.stderr).toContain(`decguard ${words.join(" ")} --resume\n`);
      model.answer = () => YES;
      expect(await run("--resume")).toMatchObject({ code: 0, calls: 150 });
    },
  );

  test("nor is one in the last call", async () => {
    const { model, run } = await setUp();
    model.answer = failing(503, (_, call) => call >= 199);
    expect((await run()).code).toBe(2);
    model.answer = () => YES;
    expect(await run("--resume")).toMatchObject({ code: 0, calls: 1 });
  });

  test.each([
    ["400", (_, response) => refuse(response, 400)],
    ["an answer of the wrong shape", () => ({ label: "yes" })],
  ])("%s from the start costs 25 calls, and is not on record", async (_, answer) => {
    const { model, run } = await setUp();
    model.answer = answer;
    const stopped = await run("--max-calls", "200");
    expect([stopped.code, stopped.calls]).toEqual([2, 25]);
    expect(stopped.stderr).toContain("the first 20 calls all failed");
    model.answer = () => YES;
    expect(await run("--resume")).toMatchObject({ code: 0, calls: 200 });
  });

  test.each([
    ["at the start", 400, (number) => number < 60, 60],
    ["in the middle", 500, (number) => number >= 50 && number < 110, 60],
    ["at the end", 500, (number) => number >= 190, 10],
    ["scattered", 503, (number) => number % 3 === 0, 67],
  ])("hard inputs %s are the model's errors", async (_, status, isHard, errors) => {
    const { model, run, at } = await setUp();
    model.answer = failing(status, isHard);
    const judged = await run();
    expect([judged.code, judged.calls <= 203]).toEqual([1, true]);
    expect(JSON.parse(readFileSync(at("r.json"), "utf8")).metrics.counts.errored).toBe(errors);
    if (status === 400) return;
    expect((await run("--resume")).code).toBe(1);
    model.answer = () => YES;
    expect(await run("--resume")).toMatchObject({ code: 0, calls: errors });
  });

  test("a probe never takes a run past --max-calls", async () => {
    const { model, run } = await setUp();
    model.answer = failing(400, (number) => number >= 50 && number < 110);
    expect(await run("--max-calls", "200")).toMatchObject({ code: 1, calls: 200 });
  });
});

describe("--max-cost", () => {
  test("stops within the limit with every paid answer kept, and the same command goes on", async () => {
    const { run } = await setUp({ price: { per_call: 0.1 } });
    const stopped = await run("--max-cost", "12", "--max-concurrency", "16");
    expect([stopped.code, stopped.calls]).toEqual([2, 120]);
    expect(stopped.stderr).toContain("stopped at --max-cost 12: 120 calls have cost 12");
    expect(await run("--max-cost", "8", "--resume")).toMatchObject({ code: 0, calls: 80 });
  });

  test("counts invalid answers at the price of a call, and is not misled by a free first answer", async () => {
    const priced = await setUp({ price: { per_call: 1 } });
    expect((await priced.run("--max-cost", "0.5")).calls).toBe(0);
    priced.model.answer = () => ({ label: "yes" });
    expect((await priced.run("--max-cost", "3")).calls).toBe(3);

    const { run, model } = await setUp();
    model.answer = (_, __, call) => ({ ...YES, usage: { cost: Math.min(call, 1) } });
    expect((await run("--max-cost", "1", "--max-concurrency", "32")).calls).toBe(2);
  });

  test("takes the server's cost, and is refused after one call when there is none", async () => {
    const { run, model } = await setUp();
    const refused = await run("--max-cost", "5");
    expect([refused.code, refused.calls]).toEqual([2, 1]);
    expect(refused.stderr).toContain("--max-cost needs the cost of a call");
    model.answer = () => ({ ...YES, usage: { cost: 1 } });
    expect(await run("--max-cost", "5.5")).toMatchObject({ code: 2, calls: 5 });
  });
});

describe("no paid answer is overwritten", () => {
  test("by runs that start afresh", async () => {
    const { run, at } = await setUp({ price: { per_call: 1 } });
    for (const limit of ["30", "20", "10"]) await run("--max-cost", limit);
    const lines = (name) => readFileSync(at(name), "utf8").trim().split("\n").length - 1;
    expect(["r.json.journal.old", "r.json.journal.old.2", "r.json.journal"].map(lines)).toEqual([30, 20, 10]);
  });

  test("by resuming fewer cases", async () => {
    const { run } = await setUp({ price: { per_call: 1 } });
    await run("--max-cost", "190");
    const sample = await run("--resume", "--sample", "5");
    expect((await run("--resume")).calls + sample.calls).toBe(10);
  });

  test("by a second run with the same output, which may start once the first is killed", async () => {
    const { model, run, at, words, requests } = await setUp();
    const stalled = new Promise((resolve) => {
      model.answer = (number) => (number < 100 ? YES : resolve(undefined));
    });
    const first = start([...words, "--max-concurrency", "1", "--cache", at("cache")]);
    await stalled;
    const second = await decguard(words);
    expect([second.code, requests.length]).toEqual([2, 101]);
    expect(second.stderr).toContain(`another run is writing ${at("r.json")}`);
    const third = await decguard(words.toSpliced(1, 0, "-o", at("first.json")));
    expect(third.stderr).toContain(`another run is writing ${at("r.json")}`);

    first.child.kill("SIGKILL");
    await first.ended;
    model.answer = () => YES;
    expect(await run("--resume")).toMatchObject({ code: 0, calls: 100 });
    expect(readdirSync(at()).filter((name) => name.startsWith("r."))).toEqual(["r.json"]);
    expect((await run("--cache", at("cache"), "--spot-check", "0")).calls).toBe(100);
  });

  test("by a run in the same process, or on another machine until that falls silent", async () => {
    const { run, at } = await setUp();
    expect((await Promise.all([run(), run()])).map(({ code }) => code).sort()).toEqual([0, 2]);
    writeFileSync(at("r.json.lock"), "7 another-machine");
    expect((await run()).code).toBe(2);
    utimesSync(at("r.json.lock"), 0, 0);
    expect((await run()).code).toBe(0);
  });
});
