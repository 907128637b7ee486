// Installs DecGuard as a user would, which takes minutes and needs the registry. `npm run test:install` runs this file.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { pack, ROOT, readManifest } from "../tools/build/workspace.js";
import { jsonLines } from "./support/folder.js";

const INSTALL_MS = 600_000;
const SIZE_LIMIT = 20_000_000;

/** A backend from a third party that imports nothing. Its planted bug: it does not know REFUND in capitals. */
const PLUGIN = {
  "package.json": {
    name: "acme-keyword",
    version: "1.0.0",
    type: "module",
    decguard: { backends: { keyword: "./index.js#Keyword" } },
  },
  "index.js": `import { isMainThread } from "node:worker_threads";
    export class Keyword {
      static fromConfig = () => new Keyword();
      predict({ input }) {
        const billing = input.includes("refund") ? 0.9 : 0.1;
        return { probabilities: { billing, shipping: 1 - billing }, metadata: { isMainThread } };
      }
    }`,
};

const CONTRACT = {
  schema_version: "0.1",
  decision: { name: "team", type: "choice", options: ["billing", "shipping"] },
  backend: { provider: "mock", rules: [{ contains: "refund", probabilities: { billing: 1, shipping: 0 } }] },
  dataset: "cases.csv",
  requirements: { min_accuracy: 0.5 },
  properties: { letter_case: { styles: ["upper"], max_flip_rate: 0 } },
  production: { requirements: { min_accuracy: 0.9 } },
  policy: { routes: [{ when: { confidence_gte: 0.8 }, action: "accept" }, { action: "abstain" }] },
};
const PROJECT = {
  "package.json": { private: true, type: "module" },
  "decguard.yaml": CONTRACT,
  "keyword.yaml": { ...CONTRACT, backend: { provider: "keyword" } },
  "threads.yaml": { ...CONTRACT, backend: { provider: "keyword", workers: 2 } },
  "cases.csv": "id,input,expected\na,please send a refund for my order,billing\nb,where is my parcel,shipping\n",
};

const scratch = mkdtempSync(join(tmpdir(), "decguard-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return dir;
}

// `npm run` hands down its own settings, and a PATH into the checkout, which a user's shell does not have.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|NODE_PATH$)/.test(name)),
  ),
  PATH: process.env.PATH.split(":")
    .filter((dir) => !dir.startsWith(ROOT))
    .join(":"),
};
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const install = (cwd, ...specs) => run(cwd, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...specs);

/** A repository of the working tree as it stands, so that changes are tested before they are committed. */
function gitUrl() {
  const repository = join(scratch, "decguard.git");
  const git = (...args) => run(ROOT, "git", "--git-dir", repository, "--work-tree", ROOT, ...args);
  run(scratch, "git", "init", "--bare", repository);
  git("add", "--all");
  git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-nm", "Snapshot");
  return [`git+${pathToFileURL(repository)}`];
}

describe.each([
  { from: "tarballs", specs: () => pack("packages", join(scratch, "packed")), scope: "@decguard", cli: "packages/cli" },
  { from: "git", specs: gitUrl, scope: "decguard", cli: "." },
])("installed from $from", ({ from, specs, scope, cli }) => {
  const project = join(scratch, from);
  const modules = join(project, "node_modules");
  const read = (name) => readFileSync(join(project, name), "utf8");
  const decguard = (line) =>
    spawnSync(join(modules, ".bin/decguard"), line.split(" "), { cwd: project, env, encoding: "utf8" });

  beforeAll(() => void install(write(project, PROJECT), ...specs()), INSTALL_MS);

  test("it takes under 20 MB with its dependencies, and needs nothing native", ({ annotate }) => {
    const files = readdirSync(modules, { recursive: true }).map((name) => statSync(join(modules, name)));
    const bytes = files.filter((file) => file.isFile()).reduce((sum, file) => sum + file.size, 0);
    expect(bytes).toBeLessThan(SIZE_LIMIT);
    const native = readdirSync(modules, { recursive: true }).filter((name) => /\.node$|binding\.gyp$/.test(name));
    // piscina can set a thread's priority with this optional package.
    expect(native.filter((name) => !name.includes("@napi-rs/nice"))).toEqual([]);
    return annotate(`${(bytes / 1e6).toFixed(1)} MB`);
  });

  test("each package carries the licence and a README, and no sources or tests", () => {
    const packages = from === "git" ? [""] : readdirSync(join(modules, scope));
    expect(packages).toHaveLength(from === "git" ? 1 : readdirSync(join(ROOT, "packages")).length);
    for (const name of packages) {
      const files = readdirSync(join(modules, scope, name)).filter((file) => !/^(bin|CHANGELOG\.md)$/.test(file));
      expect.soft(files, name).toEqual(["LICENSE", "README.md", "dist", "package.json"]);
    }
  });

  test("the command line works with no plugin", () => {
    expect(decguard("--version").stdout).toBe(`${readManifest(join(ROOT, cli)).version}\n`);
    expect(decguard("test --all")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^PASS/) });
    expect(decguard("test keyword.yaml")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('unknown provider "keyword"'),
    });
  });

  test("a log that is large enough for two threads is checked", () => {
    const record = { probabilities: { billing: 0.75, shipping: 0.25 }, selected: "billing", outcome: "billing" };
    const records = Array.from({ length: 400_000 }, (_, n) => ({ id: `record-${n}`, ...record }));
    write(project, { "log.jsonl": jsonLines(records) });
    expect(decguard("check -d log.jsonl --workers 2 -o check.json")).toMatchObject({ status: 0 });
    expect(JSON.parse(read("check.json")).dataset.n_records).toBe(records.length);
  });

  test("the SDK, the policy and the backend interface can be imported, with their types", () => {
    write(project, {
      "app.ts": `import { DecisionBackend } from "${scope}/backends";
        import { createPolicy } from "${scope}/policy";
        import { runTest } from "${scope}/sdk";

        class Constant extends DecisionBackend {
          predict() {
            return { probabilities: { billing: 1, shipping: 0 } };
          }
        }
        const report = await runTest("decguard.yaml", { backend: new Constant() });
        const policy = createPolicy(${JSON.stringify({ decision: CONTRACT.decision, policy: CONTRACT.policy })});
        console.log(report.status, report.results.length, policy.route({ billing: 0.9, shipping: 0.1 }).action);
        // @ts-expect-error: a report has no such field, which a type that failed to resolve would not tell
        report.verdict;`,
    });
    const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
    const tsc = [join(ROOT, "node_modules/.bin/tsc"), ["app.ts", "--strict", "--module", "nodenext", ...types]];
    expect(spawnSync(...tsc, { cwd: project, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
    expect(run(project, process.execPath, "app.js")).toBe("pass 2 accept\n");
  });

  describe("with a third party's plugin", () => {
    beforeAll(() => void install(project, "--install-links", write(join(scratch, "plugin"), PLUGIN)), INSTALL_MS);

    test("test --all finds its bug, shrinks it and writes the page", () => {
      expect(decguard("test keyword.yaml --all -o report.json -o report.html")).toMatchObject({ status: 1 });
      const failed = JSON.parse(read("report.json")).properties.pairs.filter((pair) => pair.failed);
      expect(failed).toMatchObject([{ case_id: "a", reduced: { original_input: "refund", input: "REFUND" } }]);
      expect(read("report.html")).toMatch(/^<!doctype html>.*REFUND.*<\/html>\s*$/is);
      expect(decguard("report report.json")).toMatchObject({ status: 1, stdout: expect.stringMatching(/^FAIL/) });
    });

    test("workers: 2 runs it off the main thread", () => {
      expect(decguard("test threads.yaml -o threads.json")).toMatchObject({ status: 0 });
      const hosted = { result: { metadata: { isMainThread: false } } };
      expect(JSON.parse(read("threads.json")).results).toMatchObject([hosted, hosted]);
    });

    test.runIf(from === "tarballs")(
      "the example plugins install beside the packages, and load",
      () => {
        install(project, ...pack("plugins-example", join(scratch, "packed-plugins")));
        write(project, { "embedding.yaml": { ...CONTRACT, backend: { provider: "embedding" } } });
        expect(decguard("plugins")).toMatchObject({ status: 0, stdout: expect.stringContaining("beats_baseline") });
        expect(decguard("test embedding.yaml")).toMatchObject({ status: 0 });
      },
      INSTALL_MS,
    );
  });
});
