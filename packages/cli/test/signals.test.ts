import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { decguard, start } from "../../../test/support/decguard.js";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { isAlive } from "../../../test/support/is-alive.js";
import { contract, TICKETS } from "../../../test/support/models.js";

const ANSWER = { probabilities: { billing: 1, shipping: 0, technical: 0 } };
const FOREVER = "for (let kept = []; ; ) kept = kept.length < 1000 ? [...kept, {}] : []";

const project = (files) =>
  folder({
    "decguard.yaml": contract({ dataset: "cases.jsonl", evaluation: { max_concurrency: 1, timeout_s: 600 } }),
    "cases.jsonl": jsonLines(TICKETS.slice(0, 5)),
    "r.json": "the last good report",
    ...files,
  });

/** Sends the signal once the run has made the file `stuck`. It never comes unstuck, so it can end in no other way. */
async function interrupt(at, args, signal, env = {}) {
  const { child, ended } = start(args, { cwd: at(), env });
  await vi.waitFor(() => expect(existsSync(at("stuck"))).toBe(true), 60_000);
  child.kill(signal);
  return ended;
}

const leftovers = (at) => readdirSync(at()).filter((name) => /\.(lock|tmp)$/.test(name));

describe.skipIf(process.platform === "win32")("a signal ends a run whose main thread is never free", () => {
  test.each([
    ["SIGINT", "a loop", FOREVER],
    ["SIGTERM", "a loop of promises", "for (;;) await null"],
    ["SIGTERM", "a loop that calls into Node", 'for (;;) deflateSync("x")'],
    ["SIGINT", "a regular expression", '/^(a+)+$/.test("a".repeat(80) + "b")'],
    ["SIGINT", "a wait for another thread", "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)"],
    ["SIGHUP", "a call outside JavaScript", 'execSync("while kill -0 $PPID; do sleep 0.1; done")'],
  ])("%s during %s", async (signal, _, stall) => {
    const at = project({
      "model.mjs": `import { execSync } from "node:child_process";
        import { appendFileSync, existsSync } from "node:fs";
        import { deflateSync } from "node:zlib";
        let calls = 0;
        export default async () => {
          if (++calls === 4 && !existsSync("stuck")) {
            appendFileSync("stuck", "");
            ${stall};
          }
          appendFileSync("answered", "x");
          return ${JSON.stringify(ANSWER)};
        };`,
    });
    const line = ["test", "--module", "model.mjs", "-o", "r.json"];
    expect(await interrupt(at, line, signal)).toMatchObject({ code: 2, stdout: "", stderr: "error: interrupted\n" });
    expect(readFileSync(at("r.json"), "utf8")).toBe("the last good report");
    expect(leftovers(at)).toEqual([]);

    const resumed = await decguard([...line, "--resume"], { cwd: at() });
    expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining("3 answers on record") });
    expect(readFileSync(at("answered"), "utf8")).toBe("xxxxx");
  });

  test("a half-written output is removed, and the process of --command does not stay", async () => {
    const at = project({
      "model.mjs": `import { writeFileSync } from "node:fs";
        import { createInterface } from "node:readline";
        writeFileSync("pid", String(process.pid));
        setInterval(() => {}, 1000);
        for await (const _ of createInterface(process.stdin)) console.log('${JSON.stringify(ANSWER)}');`,
      // The run is stuck as the last case goes into the report's temporary file, or into the question to the model.
      "stall.cjs": `const { readdirSync, writeFileSync } = require("node:fs");
        const { stringify } = JSON;
        const isDue = {
          writing: () => readdirSync(".").some((name) => name.endsWith(".tmp")),
          asking: () => readdirSync(".").includes("pid"),
        }[process.env.STALL];
        if (process.argv[1].endsWith("decguard.js")) JSON.stringify = (...given) => {
          if (given[0]?.case_id === "${TICKETS[4].id}" && isDue()) {
            writeFileSync("stuck", "");
            ${FOREVER};
          }
          return stringify(...given);
        };`,
    });
    for (const STALL of ["asking", "writing"]) {
      rmSync(at("stuck"), { force: true });
      const line = ["test", "--command", "node model.mjs", "-o", "r.json"];
      const { code } = await interrupt(at, line, "SIGTERM", { STALL, NODE_OPTIONS: "--require ./stall.cjs" });
      expect(code).toBe(2);
      expect(readFileSync(at("r.json"), "utf8")).toBe("the last good report");
      expect(leftovers(at)).toEqual([]);
      await vi.waitFor(() => expect(isAlive(Number(readFileSync(at("pid"), "utf8")))).toBe(false), 10_000);
    }
  });
});

describe.skipIf(process.platform === "win32")("on a Node that lacks what the watchdog uses", () => {
  const without = (missing, stall) =>
    project({
      // The watchdog's thread takes no NODE_OPTIONS, so this file hands itself on to it.
      "without.cjs": `const Module = require("node:module");
        const threads = require("node:worker_threads");
        const load = Module._load;
        Module._load = (name, ...rest) => {
          if (name === "${missing}") throw new Error("not available");
          return load(name, ...rest);
        };
        threads.Worker = class extends threads.Worker {
          constructor(file, options) {
            if ("${missing}" === "threads") throw new Error("not allowed");
            super(file, { ...options, execArgv: [...options.execArgv, "--require", __filename] });
          }
        };
        Module.syncBuiltinESMExports();`,
      "model.mjs": `import { execSync } from "node:child_process";
        import { writeFileSync } from "node:fs";
        export default async () => {
          writeFileSync("stuck", "");
          ${stall};
        };`,
    });
  const BLOCKED = 'execSync("while kill -0 $PPID; do sleep 0.1; done")';
  const FREE = "await new Promise((resolve) => setTimeout(resolve, 600_000))";

  test.each([
    ["node:inspector", BLOCKED, 2],
    ["node:wasi", BLOCKED, null],
    ["internal/process/signal", FREE, 2],
    ["threads", FREE, 2],
  ])("a signal ends the run without %s", async (missing, stall, code) => {
    const at = without(missing, stall);
    const line = ["test", "--module", "model.mjs", "-o", "r.json"];
    const ended = await interrupt(at, line, "SIGTERM", { NODE_OPTIONS: "--require ./without.cjs" });
    expect(ended).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(/^error: interrupted\n/) });
    expect(readFileSync(at("r.json"), "utf8")).toBe("the last good report");
    expect(leftovers(at)).toEqual([]);
  });
});

test.skipIf(process.platform === "win32")("a signal while the report is written keeps the journal", async () => {
  const at = project({
    "model.mjs": `import { appendFileSync } from "node:fs";
      import files from "node:fs/promises";
      import { syncBuiltinESMExports } from "node:module";
      const { rename } = files;
      files.rename = async (...paths) => {
        if (process.env.INTERRUPT) {
          const heard = new Promise((resolve) => process.once("SIGINT", resolve));
          const waiting = setInterval(() => {}, 1000);
          process.kill(process.pid, "SIGINT");
          await heard;
          clearInterval(waiting);
        }
        return rename(...paths);
      };
      syncBuiltinESMExports();
      export default () => {
        appendFileSync("answered", "x");
        return ${JSON.stringify(ANSWER)};
      };`,
  });
  const line = ["test", "--module", "model.mjs", "-o", "r.json"];
  const stopped = await decguard(line, { cwd: at(), env: { INTERRUPT: "1" } });
  expect(stopped).toMatchObject({ code: 2, stderr: expect.stringContaining("its result is in r.json") });
  expect((await decguard([...line, "--resume"], { cwd: at() })).code).toBe(0);
  expect(readFileSync(at("answered"), "utf8")).toBe("xxxxx");
});
