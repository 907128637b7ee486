// Builds the root package, `decguard`: all of packages/ in one `dist/`. It runs when that package is packed, and when
// npm installs it from a git URL. npm knows nothing of the pnpm workspace, so only the root's dependencies are
// there, and no package is built.
import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { bundle, modulesOf, programsOf } from "./bundle.js";
import { buildPage } from "./page.js";
import { packagesIn, ROOT, readManifest } from "./workspace.js";

const PACKAGES = packagesIn("packages");
const SOURCES = new Map(PACKAGES.flatMap(modulesOf));
const ENTRY_POINTS = Object.keys(readManifest(ROOT).exports)
  .map((subpath) => posix.basename(subpath))
  .filter((name) => SOURCES.has(`@decguard/${name}`))
  .map((name) => ({ in: SOURCES.get(`@decguard/${name}`), out: name }));

const DIST = join(ROOT, "dist");
const TYPES = join(DIST, "types");
const TSCONFIG = join(DIST, "tsconfig.json");

/** Points a declaration file's imports of `@decguard/…` at the declarations that now lie beside it. */
function importSiblingsByPath(file) {
  const byPath = (_, keyword, specifier) => {
    const sibling = join(TYPES, relative(join(ROOT, "packages"), SOURCES.get(specifier)));
    return `${keyword}"./${relative(dirname(file), sibling).replaceAll("\\", "/").replace(/\.ts$/, ".js")}"`;
  };
  writeFileSync(file, readFileSync(file, "utf8").replace(/(from |import\()"(@decguard\/[^"]+)"/g, byPath));
}

rmSync(DIST, { recursive: true, force: true });
mkdirSync(DIST);

// Both tools find the siblings' sources through `paths`. Checking the types is left to the packages' own builds.
const paths = Object.fromEntries([...SOURCES].map(([specifier, source]) => [specifier, [source]]));
const compilerOptions = { paths, rootDir: "../packages", outDir: TYPES, emitDeclarationOnly: true, noCheck: true };
const files = ENTRY_POINTS.map((entry) => entry.in);
writeFileSync(TSCONFIG, JSON.stringify({ extends: "../tsconfig.base.json", compilerOptions, files, include: [] }));

await bundle({ entryPoints: [...ENTRY_POINTS, ...PACKAGES.flatMap(programsOf)], outdir: DIST, tsconfig: TSCONFIG });
await buildPage(DIST);
copyFileSync(join(ROOT, "packages/cli/bin/decguard.js"), join(DIST, "decguard.js"));

execSync("tsc", { cwd: DIST, stdio: "inherit" });
rmSync(TSCONFIG);
for (const name of readdirSync(TYPES, { recursive: true })) {
  if (name.endsWith(".d.ts")) importSiblingsByPath(join(TYPES, name));
}
