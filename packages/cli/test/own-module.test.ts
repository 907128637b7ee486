import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { countCalls, DecGuard, listPlugins, runTest } from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { BIN, decguard } from "../../../test/support/decguard.js";
import { folder } from "../../../test/support/folder.js";
import { cli } from "./support.js";

const CONTRACT = {
  schema_version: "0.1",
  decision: { name: "d", type: "choice", options: ["a", "b"] },
  dataset: "cases.jsonl",
  requirements: { min_accuracy: 1 },
  policy: { routes: [{ action: "accept" }] },
};
const CASES = [1, 2, 3, 4].map((n) => JSON.stringify({ id: `c${n}`, input: `text ${n}`, expected: "a" })).join("\n");
const SURE = "() => ({ a: 0.9, b: 0.1 })";

const project = (files) => folder({ "decguard.yaml": JSON.stringify(CONTRACT), "cases.jsonl": CASES, ...files });

describe("--module", { timeout: 60_000 }, () => {
  test.each([[[]], [["--workers", "2"]]])(
    "an application's imports work and its logs do no harm: %j",
    async (flags) => {
      const at = project({
        "package.json": { name: "app", type: "module" },
        "tsconfig.json": { compilerOptions: { baseUrl: ".", paths: { "@/*": ["src/*"] } } },
        "node_modules/.keep": "",
        "src/bare.ts": "export enum Label { A = 'a' }",
        "src/renamed.ts": "export const high: number = await Promise.resolve(0.9);",
        "src/aliased/index.ts": "export default 'b';",
        "src/old.cjs": "module.exports = { low: require('./low.json') };",
        "src/low.json": "0.1",
        "src/model.ts": `
        import { Label } from "./bare";
        import { high } from "./renamed.js";
        import other from "@/aliased";
        import old from "./old.cjs";
        setInterval(() => {}, 1000);
        console.log("loaded");
        export function decide() {
          process.stdout.write("asked");
          return { [Label.A]: high, [other]: old.low };
        }`,
      });
      const argv = ["test", "--module", "./src/model.ts#decide", "-f", "json", ...flags];
      const { code, stdout, stderr } = await decguard(argv, { cwd: at() });
      expect(code, stderr).toBe(0);
      expect(stderr).toContain("loaded");
      expect(JSON.parse(stdout).backend).toMatchObject({
        provider: "module",
        details: { module: "src/model.ts#decide" },
      });
      expect(readdirSync(at("node_modules"))).toEqual([".keep"]);
    },
  );

  test.each([
    ["m.cjs", "", `module.exports = ${SURE}`],
    ["m.js", "#decide", `exports.decide = ${SURE}`],
    ["m.js", "", `exports.__esModule = true; exports.default = ${SURE}`],
    ["m.cjs", "", `module.exports = { predict: () => ({ probabilities: { a: 1, b: 0 } }) }`],
    ["c#/v#2", "", `export default ${SURE}`],
    ["c#/m#2.ts", "", `export { default } from "../sure.mjs"`],
    ["c#/m 100%.mjs", "#decide", `export { default as decide } from "./near"`],
  ])("%s%s loads", async (file, exported, source) => {
    const sure = `export default ${SURE}`;
    const at = project({ [file]: source, "sure.mjs": sure, "c#/near.ts": sure });
    expect((await runTest(at("decguard.yaml"), { module: at(file) + exported })).status).toBe("pass");
  });

  test.each([
    [`export const decide = ${SURE}`, /has no default export; it exports .*decide.*m\.ts#decide/],
    ["export default 3", /must be a function/],
    ["export default class { predict() {} }", /export an instance/],
    ['throw new Error("no weights")', /m\.ts failed to load: no weights/],
    ['import "./missing"', /failed to load: Cannot find module/],
  ])("%s is refused", async (source, message) => {
    const at = project({ "m.ts": source });
    await expect(runTest(at("decguard.yaml"), { module: at("m.ts") })).rejects.toThrow(message);
  });

  test.each([
    [["--module", "gone.ts#x"], "cannot read the module gone.ts"],
    [["--module", "m.ts", "--command", "x"], "--module and --command each name the model"],
    [["--command", "x", "--backend", "large"], "--command and --backend each name the model"],
    [["--command", "x", "--command", "y"], "--command takes one value"],
    [["--command", " "], "--command takes some text"],
    [["--command", "x", "--workers", "0"], "--workers takes a whole number"],
    [["--answers", "label"], "--answers goes with --module or --command"],
    [[], "name your own code with --module or --command"],
  ])("%j is refused", async (flags, message) => {
    const { code, stderr } = await cli(["test", project({})("decguard.yaml"), ...flags]);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
  });

  test.each([
    ["at load", "fail()", []],
    ["in a call", "export default fail", []],
    ["in a thread", "export default fail", ["--workers", "1"]],
    ["in a timer", "export default () => new Promise(() => setTimeout(fail))", []],
    ["on closing", "export default { predict: () => ({ probabilities: { a: 1, b: 0 } }), close: fail }", []],
  ])("an error %s shows no secret of the environment", async (_, source, flags) => {
    const at = project({
      "m.mjs": `const { MODEL_API_KEY, DATABASE_URL } = process.env;
        function fail() { throw new Error("refused " + MODEL_API_KEY + " at " + DATABASE_URL); }
        ${source}`,
    });
    const env = { MODEL_API_KEY: "hunter2-key", DATABASE_URL: "pg://me:hunter2-password@db" };
    const { stdout, stderr } = await decguard(["test", "--module", "m.mjs", "-f", "json", ...flags], {
      cwd: at(),
      env,
    });
    expect(stdout + stderr).toContain("refused [redacted] at pg://me:[redacted]@db");
    expect(stdout + stderr).not.toContain("hunter2");
  });

  test.each([
    ["at load", `process.chdir("app"); export default ${SURE}`],
    ["in a call", `export default () => { process.chdir(import.meta.dirname); return { a: 1, b: 0 }; }`],
  ])("process.chdir %s is refused, and nothing is written in the other folder", async (_, source) => {
    const at = project({ "app/m.mjs": source });
    const { code, stderr } = await decguard(["test", "--module", "app/m.mjs", "-o", "r.json"], { cwd: at() });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("calls process.chdir") });
    expect(readdirSync(at("app"))).toEqual(["m.mjs"]);
  });

  test("a thread that never returns costs one case", async () => {
    const at = project({
      "decguard.yaml": JSON.stringify({ ...CONTRACT, policy: undefined, evaluation: { timeout_s: 2 } }),
      "m.js": 'export default ({ caseId }) => { while (caseId === "c2"); return "a"; }',
    });
    const argv = ["test", "--module", "m.js", "--workers", "1", "--answers", "label", "-f", "json"];
    const { results } = JSON.parse((await decguard(argv, { cwd: at() })).stdout);
    expect(results.map(({ answer, error }) => answer?.selected ?? error.kind)).toEqual(["a", "timeout", "a", "a"]);
  });

  test("each of several contracts gets a backend that is not closed", async () => {
    const at = project({
      "other.yaml": JSON.stringify(CONTRACT),
      "m.mjs": `let open = true;
        export default { predict: () => open && { probabilities: { a: 1, b: 0 } }, close() { open = false; } }`,
    });
    expect((await cli(["test", at("decguard.yaml"), at("other.yaml"), "--module", at("m.mjs")])).code).toBe(0);
  });

  test("it replaces the contract's backend, and shards of an edited module do not merge", async () => {
    const at = project({
      "decguard.yaml": JSON.stringify({ ...CONTRACT, backend: { provider: "mock" } }),
      "m.ts": `export default ${SURE}`,
    });
    const shard = (index) =>
      runTest(at("decguard.yaml"), { module: at("m.ts"), shard: { index, count: 2 }, output: at(`${index}.json`) });
    expect((await shard(1)).origin.backend).toBeUndefined();
    await shard(2);
    expect((await cli(["merge", at("1.json"), at("2.json")])).code).toBe(0);
    writeFileSync(at("m.ts"), "export default () => ({ a: 0.8, b: 0.2 })");
    await shard(2);
    expect((await cli(["merge", at("1.json"), at("2.json")])).stderr).toContain("the backend differs");
  });

  test("run, countCalls and DecGuard take it", async () => {
    const at = project({ "m.ts": `export default ${SURE}` });
    const module = at("m.ts");
    expect((await cli(["run", at("decguard.yaml"), "text", "--module", module])).stdout).toContain("accept");
    expect((await countCalls(at("decguard.yaml"), { module })).cases).toBe(4);
    const guard = await DecGuard.fromContract(at("decguard.yaml"), { module });
    expect((await guard.decide("text")).result.selected).toBe("a");
    await guard.close();
  });
});

test.skipIf(process.platform === "win32").each([
  ["--module", "my model.mjs"],
  ["--command", `node 'my model.mjs' serve`],
])("the next step of init %s runs", { timeout: 60_000 }, async (flag, value) => {
  const at = folder({
    "my model.mjs": `
      import { createInterface } from "node:readline";
      const even = ({ decision: { labels } }) => Object.fromEntries(labels.map((label) => [label, 1 / labels.length]));
      export default even;
      if (process.argv[2] === "serve")
        for await (const line of createInterface(process.stdin))
          console.log(JSON.stringify({ probabilities: even(JSON.parse(line)) }));`,
  });
  const { stdout } = await decguard(["init", "evals", flag, value], { cwd: at() });
  const step = stdout.trim().split("\n").at(-1).replace("decguard", '"$0" "$1"');
  const shown = execFileSync("sh", ["-c", step, process.execPath, BIN], { cwd: at(), encoding: "utf8" });
  expect(shown).toContain(`answered by ${flag.slice(2)}`);
});

test("the project's own package.json counts as an installed plugin", async () => {
  const at = project({
    "package.json": { name: "app", type: "module", decguard: { backends: { mine: "./mine.js" } } },
    "mine.js": "export default { fromConfig: () => ({ predict: () => ({ probabilities: { a: 1, b: 0 } }) }) }",
    "evals/decguard.yaml": JSON.stringify({ ...CONTRACT, dataset: "../cases.jsonl", backend: { provider: "mine" } }),
  });
  expect((await runTest(at("evals/decguard.yaml"))).status).toBe("pass");
  expect(await listPlugins({ baseDir: at("evals") })).toContainEqual(
    expect.objectContaining({ name: "mine", package: "app", problem: null }),
  );
});
