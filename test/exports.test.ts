import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { resolve, sep } from "node:path";
import { describe, expect, test } from "vitest";
import { exportsOf, mentionsOf } from "./support/declarations.js";
import { folder } from "./support/folder.js";

const PACKAGES = readdirSync("packages").filter((name) => existsSync(`packages/${name}/src/index.ts`));

/** The shape of a contract or of a stored document grows with every metric. `schemas/` guards those field by field. */
function followsSchema({ name, text }) {
  const listed = ["Contract", "Document", "DocumentKind", "DocumentOf", "ProductionDrift", "ProductionMetrics"];
  return listed.includes(name) || /^export type \w+ = .*\btypeof /.test(text);
}

function signatureOf({ name, declaration }, packageName) {
  // The documents are declared in `judge`, which has no public names, and `reports` exports them.
  const home = declaration.file.split(sep)[1].replace("judge", "reports");
  if (home !== packageName) return `${name} from @decguard/${home}`;
  if (followsSchema(declaration)) return `type ${name}, as in schemas/`;
  const text = declaration.text.replace(/^export (declare )?|^ +#private;\n/gm, "").replaceAll("    ", "  ");
  return name === declaration.name ? text : `${text} // exported as ${name}`;
}

/** Whatever this snapshot holds is a promise: add to it with care, and never remove from it or narrow it. */
test("each package's public names and signatures", async () => {
  const sections = PACKAGES.map((packageName) => {
    const entries = exportsOf(packageName).sort((a, b) => (a.name < b.name ? -1 : 1));
    return [`# @decguard/${packageName}`, ...entries.map((entry) => signatureOf(entry, packageName))].join("\n");
  });
  await expect(`${sections.join("\n\n")}\n`).toMatchFileSnapshot("fixtures/exports.txt");
});

describe.each(PACKAGES)("@decguard/%s", (packageName) => {
  test("lists each export by name, so that the snapshot misses none", async () => {
    const source = readFileSync(`packages/${packageName}/src/index.ts`, "utf8");
    expect(source.replace(/export (type )?\{.*?\} from ".*?";/gs, "").trim()).toBe("");
    const values = exportsOf(packageName).flatMap(({ name, isType }) => (isType ? [] : name));
    expect(Object.keys(await import(`../packages/${packageName}/src/index.ts`)).sort()).toEqual(values.sort());
  });

  test("exports every type that its signatures mention", () => {
    const declarations = exportsOf(packageName).map(({ declaration }) => declaration);
    const exported = new Set(declarations.map(({ id }) => id));
    const mentioned = declarations.filter((declaration) => !followsSchema(declaration)).flatMap(mentionsOf);
    expect(mentioned.map(({ id }) => id).filter((id) => !exported.has(id))).toEqual([]);
  });
});

/** A line under `@ts-expect-error` fails the test if it compiles. A released program is never edited. */
test.each(readdirSync("test/fixtures/programs"))("the program %s type-checks", (program) => {
  const at = folder({ "package.json": { type: "module" } });
  cpSync(`test/fixtures/programs/${program}`, at(program));
  mkdirSync(at("node_modules"));
  symlinkSync(resolve("packages"), at("node_modules/@decguard"), "junction");
  symlinkSync(resolve("node_modules/@types"), at("node_modules/@types"), "junction");
  const flags = ["--strict", "--module", "nodenext", "--types", "node", "--declaration", "--emitDeclarationOnly"];
  const tsc = [resolve("node_modules/typescript/bin/tsc"), program, ...flags];
  expect(spawnSync(process.execPath, tsc, { cwd: at(), encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});
