import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { ROOT, readManifest } from "../tools/build/workspace.js";
import { folder, jsonLines } from "./support/folder.js";
import { decisionServer } from "./support/loopback-server.js";

const SDK = join(ROOT, "packages/sdk");
const BANNER = /--banner:js="(.*)"/.exec(readFileSync(join(ROOT, "docs/sdk.md"), "utf8"))[1];
const RECORD = { probabilities: { billing: 0.75, shipping: 0.25 }, selected: "billing", outcome: "billing" };

const filesFor = (url) => ({
  "decguard.yaml": {
    schema_version: "0.1",
    decision: { name: "team", type: "choice", options: ["billing", "shipping"] },
    backend: { provider: "http", url },
    dataset: "cases.csv",
    requirements: { min_accuracy: 0.5 },
    properties: { whitespace: { max_flip_rate: 0 } },
    production: { requirements: { min_accuracy: 0.5 } },
    policy: { routes: [{ when: { selected_in: ["billing"] }, action: "accept" }, { action: "abstain" }] },
  },
  "cases.csv": "id,input,expected\na,a billing question,billing\nb,a shipping question,shipping\n",
  "log.jsonl": jsonLines([RECORD]),
  "model.js": "export default () => ({ billing: 1, shipping: 0 });",
  "package.json": { version: "9.9.9", decguard: { backends: { own: "./plugin.mjs#Own" } } },
  "plugin.mjs": `export class Own {
    static fromConfig = () => new Own();
    predict = () => ({ probabilities: { billing: 1, shipping: 0 } });
  }`,
});

describe.each([
  { format: "esm", file: "dist/app.mjs", banner: { js: BANNER } },
  { format: "cjs", file: "dist/app.cjs", banner: {} },
])("an application that is bundled as $format", ({ format, file, banner }) => {
  /** Bundles `body` with the built SDK, runs it where no package is installed, and gives what it returns. */
  async function runBundled(body) {
    const server = await decisionServer();
    const at = folder(filesFor(server.url));
    const contents = `import { readFileSync, writeFileSync } from "node:fs";
      import { DecGuard, runCheck, runTest } from "./dist/index.js";
      async function main() { ${body} }
      main().then((result) => console.log(JSON.stringify(result)));`;
    const options = { bundle: true, platform: "node", target: "node20", format, banner, logLevel: "error" };
    await build({ ...options, stdin: { contents, resolveDir: SDK }, outfile: at(file) });
    const { stdout } = await promisify(execFile)(process.execPath, [file], { cwd: at(), env: {} });
    return { result: JSON.parse(stdout), at, server };
  }

  test("routes answers, tests a model and checks a log", async () => {
    const { result, at } = await runBundled(`
      await using guard = await DecGuard.fromContract("decguard.yaml");
      const { action, route } = await guard.decide("a shipping question");
      const report = await runTest("decguard.yaml", { mode: "all", minimize: false, output: ["r.json", "r.md"] });
      const check = await runCheck("decguard.yaml", { dataset: "log.jsonl" });
      return [action, route, report.status, report.decguard_version, check.status];`);
    expect(result).toEqual(["abstain", 1, "pass", readManifest(SDK).version, "pass"]);
    expect(existsSync(at("r.md"))).toBe(true);
  });

  test("is told what cannot be bundled and what to do instead, before the model is asked", async () => {
    const { result, server } = await runBundled(`
      const hosted = { ...JSON.parse(readFileSync("decguard.yaml")), backend: { provider: "own", workers: 2 } };
      writeFileSync("large.jsonl", readFileSync("log.jsonl", "utf8").repeat(500_000));
      const runs = await Promise.allSettled([
        runTest("decguard.yaml", { mode: "all" }),
        runTest("decguard.yaml", { output: "r.html" }),
        runTest("decguard.yaml", { module: "model.js" }),
        runTest(hosted),
        runCheck("decguard.yaml", { dataset: "large.jsonl", workers: 2 }),
      ]);
      return runs.map(({ reason }) => reason?.message);`);
    const told = (feature, otherwise) => expect.stringMatching(`${feature} needs files .* bundled .*, or ${otherwise}`);
    expect(result).toEqual([
      told("shrinking failures", "set minimize to false"),
      told("an HTML page", "write JSON"),
      told("loading a module by its path", "import the model"),
      told("a backend with workers", "leave out workers"),
      told("reading a log in threads", "set workers to 1"),
    ]);
    expect(server.requests).toEqual([]);
  });
});
