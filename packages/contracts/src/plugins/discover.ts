import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import Module from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { isObject } from "@decguard/policy/internal";

const PLUGIN_GROUPS = ["backends", "paraphrasers", "checks"] as const;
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
 * Under Yarn's Plug'n'Play, which has no such folder, they are the dependencies that those manifests declare.
 * Of two copies of a package the nearer counts. Only manifests are read; no code is imported.
 */
export function discoverPlugins(baseDir: string): PluginEntry[] {
  const program = process.argv[1];
  const starts = [baseDir, ".", ...(program && existsSync(program) ? [dirname(realpathSync(program))] : [])];
  const folders = new Set(starts.flatMap((start) => upward(resolve(start))));
  const packages = new Map<string, PluginEntry[]>();
  const projects = [...new Set([baseDir, "."].flatMap((start) => upward(resolve(start))))];
  for (const dir of projects) {
    const manifest = readManifest(dir) ?? {};
    const name = nameOf(manifest, dir);
    const entries = entriesOf(manifest, name, dir);
    // A project that provides nothing must not hide an installed package of the same name.
    if (entries.length > 0 && !packages.has(name)) packages.set(name, entries);
  }
  const installed = [...folders].flatMap((folder) => packagesIn(join(folder, "node_modules")));
  for (const dir of [...projects.flatMap(plugAndPlayPackages), ...installed]) {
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

/** What Yarn adds to `node:module` in a process that it runs with Plug'n'Play. */
interface PlugAndPlay {
  findPnpApi(from: string): { resolveToUnqualified(name: string, from: string): string | null } | null;
}

const hasPlugAndPlay = (module: object): module is PlugAndPlay => "findPnpApi" in module;

/** The folders of a project's dependencies. Most lie in zip files, which Yarn lets `node:fs` read. */
function plugAndPlayPackages(project: string): string[] {
  if (!hasPlugAndPlay(Module)) return [];
  const from = join(project, "package.json");
  const api = Module.findPnpApi(from);
  const { dependencies, devDependencies, optionalDependencies } = readManifest(project) ?? {};
  const names = [dependencies, devDependencies, optionalDependencies].filter(isObject).flatMap(Object.keys);
  return names.flatMap((name) => {
    try {
      return api?.resolveToUnqualified(`${name}/`, from) ?? [];
    } catch {
      // It is declared but not installed, as after an install for production.
      return [];
    }
  });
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
