import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT, readManifest } from "../tools/build/workspace.js";
import { folder, jsonLines } from "./support/folder.js";

const WORKFLOWS = [".github/workflows", "examples/ci"].flatMap((dir) =>
  readdirSync(join(ROOT, dir))
    .filter((name) => name.endsWith(".yml"))
    .map((name) => `${dir}/${name}`),
);
const load = (path) => parse(readFileSync(join(ROOT, path), "utf8"));

test("every workflow passes actionlint", ({ skip }) => {
  const { error, status, stdout } = spawnSync("actionlint", WORKFLOWS, { cwd: ROOT, encoding: "utf8" });
  if (error?.code === "ENOENT") {
    console.warn("Skipped: the workflows are not linted, because actionlint is not on PATH.");
    skip();
  }
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

test.each(WORKFLOWS)("%s grants no write by default, and expands nothing into a shell line", (path) => {
  const { permissions, jobs } = load(path);
  expect([{}, { contents: "read" }]).toContainEqual(permissions);
  const scripts = Object.values(jobs).flatMap(({ steps = [] }) => steps.flatMap((step) => step.run ?? []));
  expect(scripts.filter((script) => script.includes("${{"))).toEqual([]);
});

test("a release writes its repository into every package, and refuses to guess it", () => {
  const manifest = { name: "a", version: "1.0.0" };
  const at = folder({
    "package.json": { type: "module" },
    "packages/a/package.json": manifest,
    "plugins-example/b/package.json": manifest,
  });
  cpSync(join(ROOT, "tools/build"), at("tools/build"), { recursive: true });
  const release = (env) => spawnSync(process.execPath, [at("tools/build/repository.js")], { env }).status;
  expect(release({})).toBe(1);
  expect(release({ REPOSITORY_URL: "https://example.com/owner/name" })).toBe(0);
  for (const directory of ["packages/a", "plugins-example/b"]) {
    const repository = { type: "git", url: "git+https://example.com/owner/name.git", directory };
    expect(readManifest(at(directory))).toEqual({ ...manifest, repository });
  }
});

/** A user's repository, whose model answers "billing" to an input that holds `keyword`. Only "refund" is right. */
const repository = (keyword, files = {}) => ({
  "package.json": { private: true },
  "decguard.yaml": {
    schema_version: "0.1",
    decision: { name: "team", type: "choice", options: ["billing", "shipping"] },
    backend: {
      provider: "mock",
      rules: [{ contains: keyword, probabilities: { billing: 0.9, shipping: 0.1 } }],
      default: { billing: 0.1, shipping: 0.9 },
    },
    dataset: "cases.jsonl",
    requirements: { min_accuracy: 0.9 },
    properties: { whitespace: { max_flip_rate: 0 } },
    regression: { max_accuracy_drop: 0.05 },
    production: { requirements: { min_accuracy: 0.9 } },
  },
  "cases.jsonl": jsonLines(
    Array.from({ length: 20 }, (_, n) => ({
      id: `case-${n}`,
      ...(n % 2 ? { input: `a refund of ${n}`, expected: "billing" } : { input: `parcel ${n}`, expected: "shipping" }),
    })),
  ),
  ...files,
});

const matches = (pattern, name) => new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`).test(name);

/**
 * Plays a job in a fresh checkout of `files`. Its `decguard` lines run in a shell as they are written, and artifacts
 * are folders under `artifacts`. The id of another run is the path of its artifacts. As on GitHub, only a step with a
 * condition runs after a failure.
 */
function play(job, files, artifacts, context = {}) {
  const at = folder({ ...files, "summary.md": "" });
  mkdirSync(at("node_modules/.bin"), { recursive: true });
  symlinkSync(join(ROOT, "packages/cli/bin/decguard.js"), at("node_modules/.bin/decguard"));
  const expand = (text) => text.replace(/\$\{\{ (.+?) \}\}/g, (_, name) => context[name] ?? "");
  let status = 0;
  for (const step of job.steps) {
    if (status !== 0 && !step.if) continue;
    if (step.run?.includes("decguard")) {
      const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value)]));
      const env = { ...process.env, ...own, GITHUB_STEP_SUMMARY: at("summary.md") };
      status = spawnSync("bash", ["-e", "-c", step.run], { cwd: at(), env }).status;
    } else if (step.uses?.startsWith("actions/upload-artifact@")) {
      const { name, path } = step.with;
      for (const file of readdirSync(at(dirname(path))).filter((file) => matches(basename(path), file))) {
        cpSync(at(join(dirname(path), file)), artifacts(join(expand(name), file)));
      }
    } else if (step.uses?.startsWith("actions/download-artifact@")) {
      const { name, pattern = name, path, "run-id": run } = step.with;
      const from = run ? expand(run) : artifacts();
      for (const found of readdirSync(from).filter((found) => matches(pattern, found))) {
        cpSync(join(from, found), at(path), { recursive: true });
      }
    }
  }
  return { status, summary: readFileSync(at("summary.md"), "utf8") };
}

const PASSED = { status: 0, summary: expect.stringMatching(/^.*PASS/) };
const FAILED = { status: 1, summary: expect.stringMatching(/^.*FAIL/) };

describe.skipIf(process.platform !== "linux")("the example", () => {
  test.each([
    ["refund", PASSED],
    ["invoice", FAILED],
  ])("gate gives its verdict on a model that knows %s, and keeps the report", (keyword, verdict) => {
    const artifacts = folder();
    expect(play(load("examples/ci/pull-request.yml").jobs.gate, repository(keyword), artifacts)).toEqual(verdict);
    expect(readdirSync(artifacts("decguard-report"))).toEqual(["report.html", "report.json"]);
  });

  test("diff passes the same model, fails a worse one, and never passes without both reports", () => {
    const { gate, diff } = load("examples/ci/baseline-diff.yml").jobs;
    expect(gate).toEqual(load("examples/ci/pull-request.yml").jobs.gate);
    const [none, good, bad] = [folder(), folder(), folder()];
    expect(play(gate, repository("refund"), good)).toEqual(PASSED);
    expect(play(gate, repository("invoice"), bad)).toEqual(FAILED);
    const compare = (main, own) => play(diff, repository("refund"), own, { "steps.main.outputs.run-id": main() });
    expect(compare(none, good).status).toBe(2);
    expect(compare(good, none).status).toBe(2);
    expect(compare(good, good)).toEqual(PASSED);
    expect(compare(good, bad)).toEqual(FAILED);
    expect(readdirSync(bad("decguard-diff"))).toEqual(["diff.html", "diff.json", "diff.md"]);
  });

  test("shards give no verdict, and their merge gives one once all are there", () => {
    const { shard, merge } = load("examples/ci/sharded.yml").jobs;
    const [artifacts, files, indexes] = [folder(), repository("invoice"), shard.strategy.matrix.shard];
    for (const index of indexes) {
      if (index === indexes.length) expect(play(merge, files, artifacts).status).toBe(2);
      const context = { "matrix.shard": index, "strategy.job-total": indexes.length };
      expect(play(shard, files, artifacts, context)).toEqual({ status: 0, summary: "" });
    }
    expect(play(merge, files, artifacts)).toEqual(FAILED);
    expect(JSON.parse(readFileSync(artifacts("decguard-report/report.json"), "utf8")).results).toHaveLength(20);
  });

  test("nightly check judges one day of the log", () => {
    const day = (ago, outcome) =>
      Array.from({ length: 50 }, (_, n) => ({
        id: `${ago}-${n}`,
        timestamp: new Date(Date.now() - ago * 86_400_000).toISOString(),
        probabilities: { billing: 0.9, shipping: 0.1 },
        selected: "billing",
        outcome,
      }));
    const good = folder(repository("refund", { "good.jsonl": jsonLines(day(9, "billing")) }));
    const cli = [join(ROOT, "packages/cli/bin/decguard.js"), "check", "-d", "good.jsonl", "-f", "json"];
    const baseline = spawnSync(process.execPath, cli, { cwd: good() }).stdout;

    // Today is like yesterday, so that midnight may pass during the test.
    const night = (recent, earlier) => {
      const log = jsonLines([...day(2, earlier), ...day(1, recent), ...day(0, recent)]);
      const files = repository("refund", { "logs/app.jsonl": log, "production-baseline.json": baseline });
      return play(load("examples/ci/nightly.yml").jobs.check, files, folder());
    };
    expect(night("billing", "shipping")).toEqual(PASSED);
    expect(night("shipping", "billing")).toEqual(FAILED);
  });
});
