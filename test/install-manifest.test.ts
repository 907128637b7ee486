// The root package is what a git URL installs. npm reads only its manifest, so that repeats what the packages say.
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagesIn, ROOT, readManifest } from "../tools/build/workspace.js";

const root = readManifest(ROOT);
const packages = packagesIn("packages").map(readManifest);
const specs = (dependencies = {}) => Object.entries(dependencies).map(([name, range]) => `${name}@${range}`);

test("it depends on just what the packages need from third parties, in the same versions", () => {
  const needed = packages.flatMap(({ dependencies }) => specs(dependencies));
  expect(new Set(specs(root.dependencies))).toEqual(new Set(needed.filter((spec) => !spec.startsWith("@decguard/"))));
});

test("it builds the page with the libraries that @decguard/views builds it with", () => {
  const { devDependencies } = readManifest(join(ROOT, "packages/views"));
  const { "playwright-core": _drivesTests, "axe-core": _checksInTests, ...bundled } = devDependencies;
  expect(root.devDependencies).toMatchObject(bundled);
});

test("it uses no protocol that only pnpm knows", () => {
  expect(specs({ ...root.dependencies, ...root.devDependencies }).join(" ")).not.toMatch(/workspace:|catalog:/);
});

test("it has the SDK's version, and every package's range of Node", () => {
  expect(root.version).toBe(readManifest(join(ROOT, "packages/sdk")).version);
  expect(new Set(packages.map(({ engines }) => engines.node))).toEqual(new Set([root.engines.node]));
});

test("it names one version of pnpm", () => {
  const pnpm = `pnpm@${root.devDependencies.pnpm}`;
  expect(root.packageManager).toBe(pnpm);
  expect(root.scripts.setup.split(" ")).toContain(pnpm);
});
