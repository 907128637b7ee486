import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { folder } from "./support/folder.js";

/** Package → its layer, and the third-party packages that it may need at run time. */
const PACKAGES = new Map(
  Object.entries({
    cli: [9, "clipanion"],
    sdk: [8],
    reports: [7, "zod"],
    views: [6, "diff", "zod"],
    judge: [5, "zod"],
    audit: [4, "zod"],
    fuzz: [3, "piscina", "zod"],
    backends: [2, "undici", "piscina", "jiti", "zod"],
    production: [2, "piscina"],
    contracts: [1, "hyparquet", "hyparquet-compressors", "zod", "yaml", "csv-parse"],
    metrics: [0],
    policy: [0],
  }).map(([name, [layer, ...thirdParty]]) => [`@decguard/${name}`, { layer, thirdParty }]),
);

const list = (dir, options = {}) => (existsSync(dir) ? readdirSync(dir, options).map((name) => join(dir, name)) : []);
const packageOf = (specifier) => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");

/** Everything that a file imports, types included. A parser finds them, so a comment or a string never counts. */
async function importsOf(file) {
  const source = readFileSync(file, "utf8");
  const found = new Set([...source.matchAll(/(?:typeof |[:<] ?)import\("([^"]+)"\)/g)].map((match) => match[1]));
  const note = ({ path }) => found.add(path) && { path, external: true };
  await build({
    stdin: {
      // The parser would drop an import of types before it is seen.
      contents: source.replace(/^(import|export) type (?=[{*]|\w+ from)/gm, "$1 "),
      loader: file.endsWith("x") ? "tsx" : "ts",
    },
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
    bundle: true,
    write: false,
    format: "esm",
    logLevel: "silent",
    plugins: [{ name: "note", setup: (bundler) => bundler.onResolve({ filter: /./ }, note) }],
  });
  return [...found];
}

/** Why `from` may not import `specifier`, which is not a relative path. */
function importFault(from, specifier, bundled, workspace) {
  const { name, dependencies, peerDependencies, devDependencies } = from.manifest;
  if (isBuiltin(specifier)) return name === "@decguard/policy" && "a Node module, though it must run in browsers";
  const target = packageOf(specifier);
  const subpath = `.${specifier.slice(target.length)}`;
  const sibling = workspace.find(({ manifest }) => manifest.name === target);
  if (sibling && from.isPlugin && subpath !== ".") return "not public";
  if (sibling && subpath !== "." && !sibling.manifest.exports?.[subpath]) return "a deep import";
  if (sibling && target === name) return false;
  if (sibling && !from.isPlugin && !(PACKAGES.get(target)?.layer < PACKAGES.get(name)?.layer))
    return "not a lower layer";
  return !(target in { ...dependencies, ...peerDependencies, ...(bundled && devDependencies) }) && "not declared";
}

async function faultsIn(root) {
  const workspace = ["packages", "plugins-example"]
    .flatMap((group) => list(join(root, group)).map((dir) => ({ dir, isPlugin: group !== "packages" })))
    .filter(({ dir }) => existsSync(join(dir, "package.json")))
    .map((member) => ({ ...member, manifest: JSON.parse(readFileSync(join(member.dir, "package.json"), "utf8")) }));
  const faults = [];
  for (const member of workspace) {
    const { name, dependencies, peerDependencies, optionalDependencies } = member.manifest;
    const used = new Set();
    // The browser code in page/ is bundled at build time, so what it imports may be a development dependency.
    for (const part of ["src", "bin", "page"]) {
      for (const file of list(join(member.dir, part), { recursive: true }).filter((file) =>
        /\.[cm]?[jt]sx?$/.test(file),
      )) {
        for (const specifier of await importsOf(file)) {
          used.add(packageOf(specifier));
          const fault = specifier.startsWith(".")
            ? relative(member.dir, resolve(dirname(file), specifier)).startsWith("..") && "outside its package"
            : importFault(member, specifier, part === "page", workspace);
          if (fault) faults.push(`${relative(root, file).replaceAll("\\", "/")} imports ${specifier}: ${fault}`);
        }
      }
    }
    const allowed = PACKAGES.get(name)?.thirdParty;
    if (!member.isPlugin && !allowed) faults.push(`${name} has no layer`);
    for (const needed of Object.keys({ ...dependencies, ...peerDependencies, ...optionalDependencies })) {
      if (!used.has(needed) && !isPeerOfAny(needed, used, member.dir)) faults.push(`${name} does not use ${needed}`);
      if (allowed && !PACKAGES.has(needed) && !allowed.includes(needed)) faults.push(`${name} may not need ${needed}`);
    }
  }
  return faults;
}

function isPeerOfAny(needed, used, dir) {
  return [...used]
    .map((name) => join(dir, "node_modules", name, "package.json"))
    .some((path) => existsSync(path) && JSON.parse(readFileSync(path, "utf8")).peerDependencies?.[needed]);
}

/** Each circle of imports among the source files of a package, as the files on it. Imports of types count. */
async function circlesIn(root) {
  const files = list(join(root, "packages"))
    .flatMap((dir) => ["src", "page"].flatMap((part) => list(join(dir, part), { recursive: true })))
    .filter((file) => /\.tsx?$/.test(file));
  const withoutExtension = (path) => path.replace(/\.[jt]sx?$/, "");
  const byModule = new Map(files.map((file) => [withoutExtension(file), file]));
  const visited = new Set();
  const circles = [];
  async function visit(file, trail) {
    if (trail.includes(file)) {
      const circle = [...trail.slice(trail.indexOf(file)), file];
      circles.push(circle.map((step) => relative(root, step).replaceAll("\\", "/")).join(" > "));
    }
    if (visited.has(file)) return;
    visited.add(file);
    for (const specifier of await importsOf(file)) {
      const target = specifier.startsWith(".") && byModule.get(withoutExtension(resolve(dirname(file), specifier)));
      if (target) await visit(target, [...trail, file]);
    }
  }
  for (const file of files.sort()) await visit(file, []);
  return circles;
}

test("no source file imports itself through others", async () => {
  expect(await circlesIn(fileURLToPath(new URL("..", import.meta.url)))).toEqual([]);
});

test("a circle is found, also one that only an import of types closes", async () => {
  const root = folder({
    "packages/p/src/a.ts": 'import "./deep/b.js"; import "./c.js";',
    "packages/p/src/deep/b.ts": 'import type { A } from "../a.js"; import "../c.js";',
    "packages/p/src/c.ts": "",
  })();
  expect(await circlesIn(root)).toEqual(["packages/p/src/a.ts > packages/p/src/deep/b.ts > packages/p/src/a.ts"]);
});

test("each package imports only from lower layers, through their exports, and declares just what it uses", async () => {
  const root = fileURLToPath(new URL("..", import.meta.url));
  expect(readdirSync(join(root, "packages"))).toContain("contracts");
  expect(await faultsIn(root)).toEqual([]);
});

describe("the check finds", () => {
  const manifest = (name, needs = []) => ({
    name: `@decguard/${name}`,
    exports: { ".": "./dist/index.js", "./internal": "./dist/internal.js" },
    dependencies: Object.fromEntries(needs.map((needed) => [needed, "*"])),
  });
  const faultsWith = (dir, source, needs) =>
    faultsIn(
      folder({
        ...Object.fromEntries(
          ["policy", "audit", "backends", "sdk"].map((name) => [`packages/${name}/package.json`, manifest(name)]),
        ),
        [`${dir}/package.json`]: manifest(dir.split("/")[1], needs),
        [`${dir}/src/deep/file.ts`]: source,
      })(),
    );

  test.each([
    ["not a lower layer", "packages/audit", 'import type { A } from "@decguard/sdk";', ["@decguard/sdk"]],
    ["not a lower layer", "packages/production", 'await import("@decguard/backends");', ["@decguard/backends"]],
    ["not a lower layer", "packages/audit", 'type A = typeof import("@decguard/sdk");', ["@decguard/sdk"]],
    ["a deep import", "packages/audit", 'export * from "@decguard/policy/dist/spec.js";', ["@decguard/policy"]],
    ["outside its package", "packages/audit", 'import "../../../policy/src/spec.js";', []],
    ["not declared", "packages/audit", 'import { type z } from "zod";', []],
    ["does not use zod", "packages/audit", '// import "zod";\nconst text = `import "zod"`;', ["zod"]],
    ["may not need yaml", "packages/audit", 'import "yaml";', ["yaml"]],
    ["a Node module", "packages/policy", 'import "node:fs";', []],
    ["not public", "plugins-example/mine", 'import "@decguard/backends/internal";', ["@decguard/backends"]],
    ["has no layer", "packages/new", "", []],
  ])("%s: %s, %s", async (fault, ...planted) => {
    expect(await faultsWith(...planted)).toEqual([expect.stringContaining(fault)]);
  });
});
