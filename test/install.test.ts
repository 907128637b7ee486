// Installs DecGuard as a user would, which takes minutes and needs the registry. `npm run test:install` runs this file.
// It uses the npm that is on PATH. package-managers.test.ts tries the other managers.
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { pack, ROOT, readManifest } from "../tools/build/workspace.js";
import { jsonLines } from "./support/folder.js";
import { followPage } from "./support/follow-page.js";
import {
  CONTRACT,
  USER_ENV as env,
  gitUrl,
  INSTALL_MS,
  PLUGIN,
  PROJECT,
  scratchFolder,
  shell,
  write,
} from "./support/installing.js";

const SIZE_LIMIT = 20_000_000;
const TUTORIAL = join(ROOT, "examples/tutorial");

const scratch = scratchFolder();
const install = (cwd, ...specs) =>
  shell(cwd, `npm install --no-audit --no-fund --prefer-offline ${specs.map((spec) => `"${spec}"`).join(" ")}`);

describe.each([
  { from: "tarballs", specs: () => pack("packages", scratch("packed")), scope: "@decguard", cli: "packages/cli" },
  {
    from: "git",
    specs: () => [gitUrl(scratch("decguard.git"))],
    scope: "decguard",
    cli: ".",
    settings: { ".npmrc": "allow-git=root\n" },
  },
])("installed from $from", ({ from, specs, scope, cli, settings }) => {
  const project = scratch(from);
  const modules = join(project, "node_modules");
  const read = (name) => readFileSync(join(project, name), "utf8");
  const decguard = (line) =>
    spawnSync(join(modules, ".bin/decguard"), line.split(" "), { cwd: project, env, encoding: "utf8" });

  beforeAll(() => void install(write(project, { ...PROJECT, ...settings }), ...specs()), INSTALL_MS);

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
        import { DecGuard, runTest } from "${scope}/sdk";

        class Constant extends DecisionBackend {
          predict() {
            return { probabilities: { billing: 1, shipping: 0 } };
          }
        }
        const report = await runTest("decguard.yaml", { backend: new Constant() });
        const policy = createPolicy(${JSON.stringify({ decision: CONTRACT.decision, policy: CONTRACT.policy })});
        console.log(report.status, report.results.length, policy.route({ billing: 0.9, shipping: 0.1 }).action);
        await (await DecGuard.fromContract("decguard.yaml"))[Symbol.asyncDispose]();
        // @ts-expect-error: a report has no such field, which a type that failed to resolve would not tell
        report.verdict;`,
    });
    const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
    const tsc = [
      join(ROOT, "node_modules/.bin/tsc"),
      ["app.ts", "--strict", "--module", "nodenext", "--lib", "es2022", ...types],
    ];
    expect(spawnSync(...tsc, { cwd: project, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
    expect(shell(project, "node app.js")).toBe("pass 2 accept\n");
  });

  describe("with a third party's plugin", () => {
    beforeAll(() => void install(project, "--install-links", write(scratch("plugin"), PLUGIN)), INSTALL_MS);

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
        install(project, ...pack("plugins-example", scratch("packed-plugins")));
        write(project, { "embedding.yaml": { ...CONTRACT, backend: { provider: "embedding" } } });
        expect(decguard("plugins")).toMatchObject({ status: 0, stdout: expect.stringContaining("beats_baseline") });
        expect(decguard("test embedding.yaml")).toMatchObject({ status: 0 });
      },
      INSTALL_MS,
    );
  });

  // This comes last, because the tutorial replaces the project's contract.
  test("the tutorial runs from its first command to its last", { timeout: INSTALL_MS }, () => {
    cpSync(TUTORIAL, project, { recursive: true, filter: (path) => !/(node_modules|package\.json)$/.test(path) });
    install(project, ...Object.entries(readManifest(TUTORIAL).dependencies).map(([name, range]) => `${name}@${range}`));
    const page = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8").replace(
      '"@decguard/policy"',
      `"${scope}/policy"`,
    );
    const PATH = join(modules, ".bin") + delimiter + env.PATH;
    expect(followPage(page, { cwd: project, env: { ...env, PATH } })).toContain("40 of 40 records labelled");
  });
});
