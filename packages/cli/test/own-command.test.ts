import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { decguard, start } from "../../../test/support/decguard.js";
import { folder } from "../../../test/support/folder.js";
import { isAlive } from "../../../test/support/is-alive.js";

const COUNT = 8;
const ids = Array.from({ length: COUNT }, (_, index) => `c${index}`);

/** Each case has a probability of its own, so an answer that belongs to another case shows. */
const shareOf = (id) => (60 + Number(id.slice(1))) / 100;

/** A model that handles one request at a time. `each` is code that may use `id`, `reply`, `print`, `sleep` and `send`. */
function project({ before = "", each = "send()", echo = false, evaluation = {}, contract = {} } = {}) {
  return folder({
    "decguard.yaml": JSON.stringify({
      schema_version: "0.1",
      decision: { name: "d", type: "choice", options: ["a", "b"] },
      dataset: "cases.jsonl",
      evaluation,
      ...contract,
    }),
    "cases.jsonl": ids.map((id) => JSON.stringify({ id, input: `some text of ${id}`, expected: "a" })).join("\n"),
    "model.mjs": `
      import { appendFileSync, writeSync } from "node:fs";
      import { createInterface } from "node:readline";
      const print = (text) => writeSync(1, text);
      const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
      appendFileSync("pids", process.pid + "\\n");
      ${before};
      for await (const line of createInterface({ input: process.stdin })) {
        const request = JSON.parse(line);
        const id = request.case_id;
        const a = (60 + parseInt(id.slice(1))) / 100;
        const reply = JSON.stringify({ ${echo ? "case_id: id," : ""} probabilities: { a, b: 1 - a } });
        const send = () => print(reply + "\\n");
        ${each};
      }`,
  });
}

const COMMAND = ["--command", "node model.mjs"];

/** Runs the model, and checks that every answer is its own case's. */
async function run(options, flags = []) {
  const at = project(options);
  const { stdout, stderr } = await decguard(["test", ...COMMAND, "-f", "json", ...flags], { cwd: at() });
  expect(stdout, stderr).not.toBe("");
  const { results } = JSON.parse(stdout);
  for (const { case_id, result } of results) if (result) expect(result.probabilities.a).toBe(shareOf(case_id));
  const errors = Object.fromEntries(results.flatMap(({ case_id, error }) => (error ? [[case_id, error.message]] : [])));
  return { at, results, errors, stderr };
}

const pidsIn = (at) => readFileSync(at("pids"), "utf8").trim().split("\n").map(Number);

describe.skipIf(process.platform === "win32")("--command", { timeout: 60_000 }, () => {
  test("one process gets the http protocol, and its standard error passes through", async () => {
    const { at, errors, stderr } = await run({ each: 'if (id === "c0") console.error(line); send()' });
    expect(errors).toEqual({});
    expect(pidsIn(at)).toHaveLength(1);
    expect(JSON.parse(stderr)).toEqual({
      protocol: "decguard.http/0.1",
      case_id: "c0",
      model: null,
      decision: { name: "d", type: "choice", labels: ["a", "b"] },
      input: "some text of c0",
    });
  });

  test.each([
    ["a banner", { before: 'print("loading\\n")' }],
    ["a banner with no line break", { before: 'print("loading...")' }],
    ["a debug line on every request", { each: 'print("got " + line + "\\n"); send()' }],
    ["valid JSON", { each: `print('{"step": 1}\\n42\\n{"level": "warn", "error": "slow"}\\n'); send()` }],
    ["a print with no line break", { each: 'send(); print(".")' }],
    ["a log of the reply", { each: 'print("sending " + reply + "\\n"); send(); print("sent " + reply + "\\n")' }],
    ["a late second reply that names its case", { echo: true, each: "send(); sleep(20); send()" }],
  ])("%s costs no case, and is pointed out once", async (_, options) => {
    const { errors, stderr } = await run(options);
    expect(errors).toEqual({});
    expect(stderr.match(/which is no reply/g)).toHaveLength(1);
  });

  test.each([
    ["a crash", 'throw new RangeError("too big")', "exited with code 1 (RangeError: too big)"],
    ["a crash in the middle of a reply", "print(reply.slice(0, 9)); process.exit(3)", "exited with code 3"],
    ["a reply after its timeout", "sleep(3000); send()", "no answer within 2 s"],
    ["a reply with no line break", "print(reply)", "end each reply with a line break"],
    ["text in place of a reply", 'print("oops\\n")', 'printed "oops" and no reply'],
    ["two replies", 'print(reply + "\\n" + reply + "\\n")', "two replies"],
    ["an endless line", 'process.stdout.write("x".repeat(9e6))', "more than 8 MB"],
    ["an error that a reply follows", `print('{"error": "busy"}\\n'); sleep(1000); send()`, "an error: busy"],
    ["an error with its traceback", `print('{"error": "bad", "traceback": "…", "case_id": "c3"}\\n')`, "an error: bad"],
    ["an error with its own fields", `print('{"error": "bad", "code": 7, "case_id": "c3"}\\n')`, "an error: bad"],
    ["Python's NaN", `print('{"probabilities": {"a": NaN, "b": NaN}}\\n')`, "NaN"],
    ["a label alone", `print('{"selected": "a"}\\n')`, "--answers"],
  ])("%s costs its own case", async (_, fault, message) => {
    const each = `if (id === "c3") { ${fault} } else send()`;
    const { errors } = await run({ each, evaluation: { timeout_s: 2 } });
    expect(errors).toEqual({ c3: expect.stringContaining(message) });
  });

  test.each([true, false])("an error that names its case restarts the command unless answers do: %s", async (echo) => {
    const each = `if (id === "c3") print('{"error": "bad", "case_id": "c3"}\\n'); else send()`;
    const { at, errors } = await run({ echo, each });
    expect(Object.keys(errors)).toEqual(["c3"]);
    expect(pidsIn(at)).toHaveLength(echo ? 1 : 2);
  });

  test("a late second reply from a slow model is not taken for the next case's", async () => {
    const { errors } = await run({ each: 'sleep(200); send(); if (id === "c3") { sleep(50); send() }' });
    expect(Object.values(errors)).toEqual([expect.stringContaining("two replies")]);
  });

  test("a reply that is left over at the end voids the run, and neither --resume nor the cache has its answers", async () => {
    const at = project({ each: 'send(); if (id === "c7") { sleep(300); send() }' });
    const words = ["test", ...COMMAND, "-o", "r.json", "--cache", "cache", "--cache-key", "1"];
    const { code, stderr } = await decguard(words, { cwd: at() });
    expect([code, stderr]).toEqual([2, expect.stringContaining("more replies than it was sent requests")]);
    const { stdout } = await decguard([...words, "--resume", "--dry-run"], { cwd: at() });
    expect(stdout).toContain(`${ids.length} for the cases`);
  });

  test("a crash on the first case is that case's", async () => {
    const { errors } = await run({ each: 'if (id === "c0") process.exit(1); send()' });
    expect(Object.keys(errors)).toEqual(["c0"]);
  });

  test("a program that ends after each reply loses nothing", async () => {
    expect((await run({ echo: true, each: "send(); process.exit(0)" })).errors).toEqual({});
  });

  test.each([
    ["no-such-program-here", /does not start: it exited with code 127 .*not found/],
    [`node -e 'throw new Error("no weights")'`, /does not start: it exited with code 1 \(Error: no weights\)/],
  ])("%s ends the run with the reason", async (command, reason) => {
    const at = project();
    const { code, stdout, stderr } = await decguard(["test", "--command", command], { cwd: at() });
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toMatch(reason);
  });

  test.each([
    ["never JSON", "{'probabilities': {'a': 1, 'b': 0}}", "and no reply"],
    ["indented", JSON.stringify({ probabilities: { a: 1, b: 0 } }, null, 2), "write it with no indent"],
  ])("a command whose replies are %s is given up", async (_, reply, advice) => {
    const at = project({ each: `print(${JSON.stringify(`${reply}\n`)})` });
    const { code, stderr } = await decguard(["test", ...COMMAND], { cwd: at() });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(advice) });
    expect(pidsIn(at)).toHaveLength(2);
  });

  test("Python is told not to hold its output back", async () => {
    const { stderr } = await run({ before: "console.error(process.env.PYTHONUNBUFFERED)" });
    expect(stderr).toBe("1\n");
  });

  test("loading is neither latency nor a timeout, also after a restart", async () => {
    const each = 'if (id === "c3") process.exit(1); send()';
    const { errors, results } = await run({ before: "sleep(1500)", each, evaluation: { timeout_s: 1 } });
    expect(Object.keys(errors)).toEqual(["c3"]);
    const unknown = results.filter(({ result }) => result?.latency_ms === null);
    expect(unknown.map(({ case_id }) => case_id)).toEqual(["c0", "c4"]);
  });

  test("waiting for a free process is no timeout", async () => {
    const evaluation = { timeout_s: 1, max_concurrency: 8 };
    expect((await run({ echo: true, each: "sleep(250); send()", evaluation })).errors).toEqual({});
  });

  test("--workers starts that many processes, and none outlives the run", async () => {
    const { at, errors } = await run({ before: "setInterval(() => {}, 1000)" }, ["--workers", "3"]);
    expect(errors).toEqual({});
    expect(pidsIn(at)).toHaveLength(3);
    expect(pidsIn(at).filter(isAlive)).toEqual([]);
  });

  test.each(["SIGINT", "SIGTERM", "SIGKILL"])("a hung grandchild does not outlive %s", async (signal) => {
    const at = project({ each: 'appendFileSync("asked", ""); sleep(50_000)' });
    const { child, ended } = start(["test", "--command", "cat | node model.mjs; true"], { cwd: at() });
    await vi.waitFor(() => expect(existsSync(at("asked"))).toBe(true), 30_000);
    child.kill(signal);
    await ended;
    await vi.waitFor(() => expect(pidsIn(at).filter(isAlive)).toEqual([]), 10_000);
  });

  test("a report holds no secret, and replay runs only the command that it is given", async () => {
    const each = `print(JSON.stringify({ selected: request.input === request.input.toLowerCase() ? "a" : "b" }) + "\\n")`;
    const at = project({ each, contract: { properties: { letter_case: { max_flip_rate: 0 } } } });
    const command = `MY_TOKEN=hunter2-a node model.mjs --api-key 'hunter2 b' --db=pg://me:hunter2-c@db --max-tokens 5000`;
    const flags = ["--command", command, "--answers", "label"];
    const { stdout } = await decguard(["fuzz", ...flags, "-o", "r.json"], { cwd: at() });
    const stored = readFileSync(at("r.json"), "utf8");
    expect(stdout + stored).not.toContain("hunter2");
    expect(JSON.parse(stored).backend.details.command).toBe(
      "MY_TOKEN=[redacted] node model.mjs --api-key '[redacted]' --db=pg://me:[redacted]@db --max-tokens 5000",
    );
    expect(stdout).toContain(String.raw`--command 'MY_TOKEN=[redacted] node model.mjs --api-key '\''[redacted]'\''`);
    expect(stdout).toContain("--answers label");

    const refused = await decguard(["replay", "r.json"], { cwd: at() });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("give --command again") });
    expect(pidsIn(at)).toHaveLength(1);
    expect((await decguard(["replay", "r.json", ...flags], { cwd: at() })).code).toBe(1);
  });

  test("a run is resumed with other workers, and not with an edited script", async () => {
    const at = project({ each: 'if (id === "c3" && !process.env.MENDED) process.exit(1); send()' });
    const again = (...flags) =>
      decguard(["test", ...COMMAND, "-o", "r.json", ...flags], { cwd: at(), env: flags[0] ? { MENDED: "1" } : {} });
    await again();
    const source = readFileSync(at("model.mjs"), "utf8");
    writeFileSync(at("model.mjs"), source.replace("60", "70"));
    expect(await again("--resume")).toMatchObject({ code: 2, stderr: expect.stringContaining("cannot resume") });
    writeFileSync(at("model.mjs"), source);
    const resumed = await again("--resume", "--workers", "2");
    expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining("7 answers on record") });
    expect(resumed.stderr).toContain("compares the command and the text of model.mjs");
  });
});
