// Bundles the HTML report's script and styles. As a command: node tools/build/page.js FOLDER
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { modulesOf } from "./bundle.js";
import { packagesIn } from "./workspace.js";

const SOURCES = fileURLToPath(new URL("../../packages/views/page", import.meta.url));

/** Writes `page.js` and `page.css` into `folder`, which is the `dist` that holds the code of `@decguard/views`. */
export async function buildPage(folder) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: SOURCES,
    entryPoints: [
      { in: "main.tsx", out: "page" },
      { in: "styles/page.css", out: "page" },
    ],
    outdir: resolve(folder),
    bundle: true,
    // What the page shares with other packages comes from their sources, so they need not be built.
    alias: Object.fromEntries(packagesIn("packages").flatMap(modulesOf)),
    minify: true,
    format: "iife",
    target: ["chrome111", "firefox115", "safari16.4"],
    legalComments: "none",
    metafile: true,
    write: false,
  });
  mkdirSync(folder, { recursive: true });
  for (const { path, text } of outputFiles) {
    const content = path.endsWith(".js") ? notices(metafile) + text : text;
    // A browser would end the element there, or change the text and with it the hash that lets it run.
    const unsafe = /<\/(?:script|style)|<!--|\r/i.exec(content);
    if (unsafe) throw new Error(`${basename(path)} cannot be inlined: it holds ${JSON.stringify(unsafe[0])}`);
    writeFileSync(path, content);
  }
}

/** A comment with the licence of every package that has code in the bundle. */
function notices({ outputs }) {
  const roots = Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(
      ([path, { bytesInOutput }]) => (bytesInOutput > 0 && /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)) || [],
    );
  const byLicence = new Map();
  for (const root of new Set(roots)) {
    const folder = resolve(SOURCES, root);
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file to keep in the page`);
    const licence = readFileSync(join(folder, file), "utf8").replaceAll("\r", "").trim();
    byLicence.set(licence, [...(byLicence.get(licence) ?? []), root.split("node_modules/").at(-1)]);
  }
  const texts = [...byLicence].map(([licence, names]) => `${names.join(", ")}\n\n${licence}`);
  return `/*! This script includes the following packages.\n\n${texts.sort().join("\n\n---\n\n")}\n*/\n`;
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  await buildPage(process.argv[2] ?? "dist");
}
