import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { discoverPlugins, findPlugin, importPlugin } from "@decguard/contracts/internal";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";

const manifest = (name, backends, version = "1.0.0") => ({ name, version, type: "module", decguard: { backends } });
const ours = (entries) => entries.filter((entry) => entry.package.includes("acme"));
const listed = (entries) => ours(entries).map(({ group, name, version }) => `${group}/${name}@${version}`);

/** Lists and imports in a process of its own, because the test runner changes how modules load. */
function importedBy(at, program, cwd = at()) {
  return JSON.parse(execFileSync(process.execPath, [at(program), at()], { cwd, encoding: "utf8" }));
}
const PROGRAM = `import { discoverPlugins, importPlugin } from ${JSON.stringify(new URL("../dist/internal.js", import.meta.url))};
const load = async (entry) => [entry.name, await importPlugin(entry)];
console.log(JSON.stringify(Object.fromEntries(await Promise.all(discoverPlugins(process.argv[2]).map(load)))));`;

test("under npm's layout the nearest copy counts, and nothing is imported", () => {
  const at = folder({
    "app/node_modules/@acme/a/package.json": manifest("@acme/a", { near: "./missing.js" }, "2.0.0"),
    "node_modules/@acme/a/package.json": manifest("@acme/a", { far: "./missing.js" }),
    "node_modules/acme-b/package.json": { name: "acme-b", version: "3.0.0", "decguard.checks": { flat: "./x.js" } },
    "node_modules/broken/package.json": "{",
  });
  expect(listed(discoverPlugins(at("app/contracts")))).toEqual(["backends/near@2.0.0", "checks/flat@3.0.0"]);
});

test("under pnpm's layout a plugin is found through its link, and finds its own dependencies", () => {
  const store = "node_modules/.pnpm/@acme+a@1.0.0/node_modules";
  const at = folder({
    [`${store}/@acme/a/package.json`]: manifest("@acme/a", { linked: "./index.js#Named" }),
    [`${store}/@acme/a/index.js`]: 'export { default as Named } from "dependency";',
    [`${store}/dependency/index.js`]: 'module.exports = "from the store";',
    "program.mjs": PROGRAM,
  });
  mkdirSync(at("node_modules/@acme"));
  symlinkSync(at(`${store}/@acme/a`), at("node_modules/@acme/a"), "junction");
  expect(importedBy(at, "program.mjs")).toEqual({ linked: "from the store" });
});

test("plugins beside the program and in the working folder are found, as ESM or CommonJS", () => {
  const at = folder({
    "global/program.mjs": PROGRAM,
    "global/node_modules/a/package.json": manifest("a", { esm: "./a.js", compiled: "./compiled.cjs" }),
    "global/node_modules/a/a.js": "export default 1;",
    "global/node_modules/a/compiled.cjs": "exports.__esModule = true; exports.default = 2;",
    "work/node_modules/b/package.json": manifest("b", { common: "./b.cjs#Name" }),
    "work/node_modules/b/b.cjs": "Object.assign(module.exports, { Name: 3 });",
  });
  expect(importedBy(at, "global/program.mjs", at("work"))).toEqual({ esm: 1, compiled: 2, common: 3 });
});

test("an unknown, contested or broken plugin is an error that names it", async () => {
  const at = folder({
    "node_modules/acme-a/package.json": manifest("acme-a", { twice: "./a.js", throws: "./bad.js", lacks: "./a.js#X" }),
    "node_modules/acme-a/a.js": "export default 1;",
    "node_modules/acme-a/bad.js": 'throw new Error("no licence");',
    "node_modules/acme-b/package.json": manifest("acme-b", { twice: "./b.js" }),
  });
  const find = (name) => findPlugin("backends", name, at(), ["mock"]);
  expect(() => find("mokc")).toThrow(/available: mock, twice, throws, lacks.*did you mean mock\?/);
  expect(() => find("twice")).toThrow('acme-a and acme-b both provide "twice"');
  await expect(importPlugin(find("throws"))).rejects.toThrow('"throws" (acme-a 1.0.0) failed to load: no licence');
  await expect(importPlugin(find("lacks"))).rejects.toThrow('has no export "X"');
});
