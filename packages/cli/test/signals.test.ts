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
    ["SIGHUP", "a call outside JavaScript", 'execSync("while kill -0 $PPID; do sleep 0.1; done")'],
  ])("%s during %s", async (signal, _, stall) => {
    const at = project({
      "model.mjs": `import { execSync } from "node:child_process";
        import { appendFileSync, existsSync } from "node:fs";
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
