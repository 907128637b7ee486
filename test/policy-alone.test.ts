import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const SPEC = readFileSync(inRepository("examples/router-app/policy.json"), "utf8");
const ANSWER = "{ billing: 0.9, shipping: 0.1, returns: 0, account: 0, technical: 0 }";
const ROUTE = { action: "accept", selected: "billing", confidence: 0.9, route: 0 };

let project;
const write = (name, text) => writeFileSync(join(project, name), text);
const run = (command, args, cwd = project) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "decguard-"));
  run(
    inRepository("node_modules/.bin/pnpm"),
    ["pack", "--out", join(project, "policy.tgz")],
    inRepository("packages/policy"),
  );
  write("package.json", '{"private": true, "type": "module"}');
  write("policy.json", SPEC);
  run("npm", [
    "install",
    "--offline",
    "--no-audit",
    "--no-fund",
    "--prefix",
    project,
    "--cache",
    join(project, "cache"),
    "./policy.tgz",
  ]);
});

afterAll(() => rmSync(project, { recursive: true, force: true }));

test("@decguard/policy brings no other package", () => {
  const installed = (dir) => readdirSync(join(project, "node_modules", dir)).filter((name) => !name.startsWith("."));
  expect([installed(""), installed("@decguard")]).toEqual([["@decguard"], ["policy"]]);
  expect(installed("@decguard/policy")).not.toContain("node_modules");
});

test("it routes an answer", () => {
  write(
    "app.js",
    `import { createPolicy } from "@decguard/policy";
     import spec from "./policy.json" with { type: "json" };
     console.log(JSON.stringify(createPolicy(spec).route(${ANSWER})));`,
  );
  expect(JSON.parse(run(process.execPath, ["app.js"]))).toEqual(ROUTE);
});

test("its types take an imported JSON file, and know literal labels and each action's fields", () => {
  write(
    "typed.ts",
    `import { createPolicy } from "@decguard/policy";
     import spec from "./policy.json" with { type: "json" };
     export const loose: string = createPolicy(spec).route(${ANSWER}).selected;

     const policy = createPolicy(${SPEC.trim()} as const);
     const route = policy.route(${ANSWER});
     export const team: "billing" | "shipping" | "returns" | "account" | "technical" = route.selected;
     export const backend: string | null = route.action === "fallback" ? route.backend : null;
     // @ts-expect-error: only a fallback has a backend
     route.backend;
     // @ts-expect-error: labels are missing
     policy.route({ billing: 1 });
     // @ts-expect-error: not a label
     policy.record(${ANSWER}, { outcome: "sales" });`,
  );
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", resolveJsonModule: true, types: [] };
  write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["typed.ts"] }));
  const { stdout, status } = spawnSync(inRepository("node_modules/.bin/tsc"), { cwd: project, encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

test("it bundles for a browser to under 3 kB gzipped, and runs without Node's globals", async () => {
  const { outputFiles } = await build({
    stdin: { contents: 'export * from "@decguard/policy";', resolveDir: project },
    bundle: true,
    minify: true,
    platform: "browser",
    globalName: "bundle",
    write: false,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(3000);
  expect(runInNewContext(`${outputFiles[0].text}; bundle.createPolicy(${SPEC}).route(${ANSWER})`)).toEqual(ROUTE);
});
