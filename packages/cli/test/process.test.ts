import { execFile, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN, decguard, start } from "../../../test/support/decguard.js";
import { folder, jsonLines } from "../../../test/support/folder.js";
import { decide, loopbackServer } from "../../../test/support/loopback-server.js";
import { contract, TICKETS } from "../../../test/support/models.js";

/** A project with a third party's plugin, whose `predict` runs `body` before it answers. */
const withPlugin = (body, { top = "", sections = {} } = {}) =>
  folder({
    "decguard.yaml": contract({ backend: { provider: "wild" }, dataset: "cases.jsonl", ...sections }),
    "cases.jsonl": jsonLines(TICKETS.slice(0, 3)),
    "node_modules/wild/package.json": {
      name: "wild",
      version: "1.2.3",
      type: "module",
      decguard: { backends: { wild: "./index.js" } },
    },
    "node_modules/wild/index.js": `${top}
      export default { fromConfig: () => ({ async predict({ caseId }) {
        ${body};
        return { probabilities: { billing: 1, shipping: 0, technical: 0 } };
      } }) };`,
  });

test("--version", async () => {
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  expect(await decguard(["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
});

test("a plugin's logging goes to standard error, and its open handles do not hold the process", async () => {
  const at = withPlugin('console.log("asked"); process.stdout.write("raw"); setInterval(() => {}, 1000)', {
    top: 'console.log("loaded")',
  });
  const { code, stdout, stderr } = await decguard(["test", "-f", "json"], { cwd: at() });
  expect([code, JSON.parse(stdout).status]).toEqual([0, "pass"]);
  expect(stderr).toMatch(/loaded.*asked.*raw/s);
});

describe("a plugin that misbehaves never gives exit code 0 or 1", () => {
  const RETHROW =
    'for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, (error) => { throw error; });';
  test.each([
    [
      "throws from a timer",
      'setTimeout(() => { throw new Error("late"); }); await new Promise((go) => setTimeout(go, 50))',
      "",
      "late",
    ],
    ["throws after the verdict", "", 'process.once("beforeExit", () => { throw new Error("late"); });', "late"],
    ["leaves a rejection unhandled", 'Promise.reject(new Error("late"))', "", "late"],
    ["throws with handlers that throw again", 'setTimeout(() => { throw new Error("late"); })', RETHROW, "late"],
    ["throws what is no error", "setTimeout(() => { throw null; })", "", "not an Error"],
    ["exits with 0", "process.exit(0)", "", "no verdict"],
    ["exits with 1", "process.exit(1)", "", "no verdict"],
    ["never finishes loading", "", "await new Promise(() => {});", "no verdict"],
    ["fails to load", "", 'throw new Error("no model");', "wild 1.2.3"],
    ["hangs on every case", "await new Promise(() => {})", "", "timeout"],
  ])("%s", async (_, body, top, message) => {
    const at = withPlugin(body, {
      top,
      sections: { evaluation: { timeout_s: body.includes("() => {})") ? 0.2 : 60 } },
    });
    const { code, stderr } = await decguard(["test"], { cwd: at() });
    expect(code).toBe(2);
    expect(stderr).toMatch(new RegExp(`^error: .*${message}`, "s"));
    expect(stderr).not.toMatch(/\n +at /);
  });
});

test("a plugin that hangs on one case costs that case, and cannot set the exit code", async () => {
  const at = withPlugin('process.exitCode = 0; if (caseId === "t2") await new Promise(() => {})', {
    sections: { evaluation: { timeout_s: 1, max_concurrency: 1 } },
  });
  const { code, stdout } = await decguard(["test", "-f", "json"], { cwd: at() });
  expect([code, JSON.parse(stdout).metrics.counts.errors_by_kind]).toEqual([1, { timeout: 1 }]);
});

test("DECGUARD_DEBUG shows the stack, and plugins shows what failed to load", async () => {
  const at = withPlugin("", { top: 'throw new Error("no model");' });
  expect((await decguard(["test"], { cwd: at(), env: { DECGUARD_DEBUG: "1" } })).stderr).toMatch(/\n +at /);
  expect((await decguard(["plugins"], { cwd: at() })).stdout).toMatch(/mock +built in.*wild +wild 1.2.3 .*no model/s);
});

test("a plugin's settings are reported with the contract's other problems, at their lines", async () => {
  const at = folder({
    "decguard.yaml":
      'schema_version: "0.1"\ndecision: {name: a, type: noul}\nbackend:\n  provider: embedding\n  scael: 3\nwarnings: {max_ecce: 1}\n',
  });
  expect((await decguard(["test"], { cwd: at() })).stderr).toBe(
    "error: decguard.yaml: invalid contract\n" +
      "  5:3  backend.scael: unknown field; did you mean scale?\n" +
      "  6:12  warnings.max_ecce: unknown field; did you mean max_ece?\n",
  );
});

function failing(cases) {
  const dataset = Array.from({ length: cases }, (_, n) => ({ input: `case ${n}`, expected: "billing" }));
  return folder({
    "decguard.yaml": contract({
      backend: { provider: "mock" },
      dataset: "cases.jsonl",
      requirements: { min_accuracy: 1 },
    }),
    "cases.jsonl": jsonLines(dataset),
  });
}

test("a large result arrives whole, and a closed pipe is quiet and keeps the verdict", async () => {
  const cwd = failing(3000)();
  expect(JSON.parse((await decguard(["test", "-f", "json"], { cwd })).stdout).results).toHaveLength(3000);
  const { child, ended } = start(["test", "-f", "json"], { cwd });
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await ended).toMatchObject({ code: 1, stderr: "" });
});

test.skipIf(process.platform === "win32")(
  "a disk that fills leaves no half-written report, and the result is still shown",
  () => {
    const at = failing(3000);
    // A limit on file size fails a write just as a full disk does.
    const limited = (...args) =>
      spawnSync("sh", ["-c", 'trap "" XFSZ; ulimit -f 40; exec "$@"', "sh", process.execPath, BIN, ...args], {
        cwd: at(),
        encoding: "utf8",
      });
    expect(limited("test", "-o", "r.html")).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/^FAIL/),
      stderr: expect.stringContaining("cannot write r.html"),
    });
    expect(limited("test", "-o", "r.json").status).toBe(2);
    expect(readdirSync(at()).sort()).toEqual(["cases.jsonl", "decguard.yaml", "r.json.journal"]);
  },
);

describe("a run that is stopped goes on with --resume", () => {
  const untimed = (text) => JSON.parse(text, (key, value) => (/^(latency|created_at)/.test(key) ? undefined : value));

  test.each([
    ["SIGINT", 10, { code: 2, stderr: expect.stringMatching(/^error: interrupted\nnote: .*--resume/) }],
    ["SIGKILL", 1, { signal: "SIGKILL" }],
    ["SIGKILL", 35, { signal: "SIGKILL" }],
    ["SIGKILL", 60, { signal: "SIGKILL" }],
  ])("%s at call %i", async (signal, call, ending) => {
    let [stopAt, running] = [Infinity, undefined];
    const server = await loopbackServer(({ body, index }) => {
      if (index < stopAt) return decide(body);
      if (index === stopAt) running.child.kill(signal);
      return new Promise(() => {});
    });
    const at = folder({
      "decguard.yaml": contract({
        backend: { provider: "http", url: server.url },
        dataset: "cases.jsonl",
        properties: { typo: { edits: 4, samples: 1, max_flip_rate: 0 } },
      }),
      "cases.jsonl": jsonLines(
        TICKETS.map((item) => ({ ...item, input: `please tell ${item.expected} about number ${item.id}` })),
      ),
    });
    const line = ["test", "--all", "-f", "json", "-o", "r.json"];
    const unbroken = await decguard([...line.slice(0, -1), "whole.json"], { cwd: at() });
    const needed = server.requests.length;
    expect(needed).toBeGreaterThan(call);

    stopAt = needed + call;
    running = start(line, { cwd: at() });
    expect(await running.ended).toMatchObject(ending);
    expect(existsSync(at("r.json"))).toBe(false);
    stopAt = Infinity;
    const resumed = await decguard([...line, "--resume"], { cwd: at() });
    expect(untimed(resumed.stdout)).toEqual(untimed(unbroken.stdout));
    expect(server.requests.length - 2 * needed).toBeLessThanOrEqual(4);
    expect(existsSync(at("r.json.journal"))).toBe(false);
  });
});

test("a key that the server echoes is in no output and no file", async () => {
  const key = "sk-test-0123456789abcdefghij";
  const server = await loopbackServer(({ body, headers, index }, response) => {
    if (index % 3 === 1)
      return void response.writeHead(503, { "x-echo": headers.authorization }).end(headers.authorization);
    const { probabilities } = index % 3 ? { probabilities: { [key]: 1 } } : decide(body);
    return { probabilities, model_version: key, metadata: { seen: headers.authorization } };
  });
  const at = folder({
    "decguard.yaml": contract({
      backend: { provider: "http", url: server.url, bearer_token_env: "MODEL_KEY" },
      dataset: "cases.jsonl",
    }),
    "cases.jsonl": jsonLines(TICKETS),
  });
  const outputs = ["r.json", "r.md", "r.xml", "r.html"].flatMap((name) => ["-o", name]);
  expect(await decguard(["test", ...outputs], { cwd: at() })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("MODEL_KEY"),
  });
  const { code, stdout, stderr } = await decguard(["test", ...outputs], {
    cwd: at(),
    env: { MODEL_KEY: key, DECGUARD_DEBUG: "1" },
  });
  expect([code, server.requests[0].headers.authorization]).toEqual([1, `Bearer ${key}`]);
  expect(readdirSync(at())).toContain("r.json.journal");
  for (const text of [stdout, stderr, ...readdirSync(at()).map((name) => readFileSync(at(name), "utf8"))])
    expect(text).not.toContain(key);
});

test("the SDK prints nothing and leaves no handle open", async () => {
  const server = await loopbackServer(({ body }) => decide(body));
  const source = contract({
    backend: { provider: "http", url: server.url },
    properties: { typo: { edits: 4, max_flip_rate: 0 } },
    audit: {},
  });
  const dataset = [{ input: "please tell shipping" }];
  const script = `const { runTest } = await import(${JSON.stringify(new URL("../../sdk/dist/index.js", import.meta.url))});
    const report = await runTest(${JSON.stringify(source)}, { mode: "all", dataset: ${JSON.stringify(dataset)} });
    process.exitCode = report.properties.pairs.some((pair) => pair.reduced) ? 42 : 3;`;
  const ended = await new Promise((resolve) =>
    execFile(process.execPath, [folder({ "app.mjs": script })("app.mjs")], (error, ...output) =>
      resolve([error?.code, ...output]),
    ),
  );
  expect(ended).toEqual([42, "", ""]);
});
