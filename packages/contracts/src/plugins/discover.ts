import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isObject } from "../is-object.js";

export const PLUGIN_GROUPS = ["backends", "paraphrasers", "checks"] as const;
export type PluginGroup = (typeof PLUGIN_GROUPS)[number];

/** One entry in an installed package's manifest. It is plain data, so a worker thread can load it too. */
export interface PluginEntry {
  group: PluginGroup;
  name: string;
  package: string;
  version: string;
  /** The package's folder. */
  dir: string;
  /** As the manifest has it: `./dist/index.js#Name`. */
  target: string;
}

/**
 * The plugins in the project's own manifests, which are those from `baseDir` and from the working folder upward. Then
 * those in each `node_modules` from the same two folders and from the running program's upward.
 * Of two copies of a package the nearer counts. Only manifests are read; no code is imported.
 */
export function discoverPlugins(baseDir: string): PluginEntry[] {
  const program = process.argv[1];
  const starts = [baseDir, ".", ...(program && existsSync(program) ? [dirname(realpathSync(program))] : [])];
  const folders = new Set(starts.flatMap((start) => upward(resolve(start))));
  const packages = new Map<string, PluginEntry[]>();
  for (const dir of new Set([baseDir, "."].flatMap((start) => upward(resolve(start))))) {
    const manifest = readManifest(dir) ?? {};
    const name = nameOf(manifest, dir);
    const entries = entriesOf(manifest, name, dir);
    // A project that provides nothing must not hide an installed package of the same name.
    if (entries.length > 0 && !packages.has(name)) packages.set(name, entries);
  }
  for (const dir of [...folders].flatMap((folder) => packagesIn(join(folder, "node_modules")))) {
    const manifest = readManifest(dir);
    const name = nameOf(manifest, dir);
    if (manifest && !packages.has(name)) packages.set(name, entriesOf(manifest, name, dir));
  }
  return [...packages.values()].flat();
}

function nameOf(manifest: Record<string, unknown> | undefined, dir: string): string {
  return typeof manifest?.name === "string" ? manifest.name : basename(dir);
}

function upward(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upward(dirname(folder))];
}

function packagesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    return names.sort().flatMap((name) => (name.startsWith("@") ? packagesIn(join(folder, name)) : join(folder, name)));
  } catch {
    return [];
  }
}

/** An unrelated package's broken manifest must not stop a run. */
function readManifest(dir: string): Record<string, unknown> | undefined {
  try {
    const manifest: unknown = JSON.parse(new TextDecoder().decode(readFileSync(join(dir, "package.json"))));
    return isObject(manifest) ? manifest : undefined;
  } catch {
    return undefined;
  }
}

function entriesOf(manifest: Record<string, unknown>, name: string, dir: string): PluginEntry[] {
  const from = { package: name, version: String(manifest.version ?? "unknown"), dir };
  return PLUGIN_GROUPS.flatMap((group) => {
    const tables = [manifest[`decguard.${group}`], isObject(manifest.decguard) && manifest.decguard[group]];
    const targets = new Map(tables.filter(isObject).flatMap((table) => Object.entries(table)));
    return [...targets].map(([name, target]) => ({ group, name, ...from, target: String(target) }));
  });
}
