import { checksSchema, loadCheckPlugin } from "@decguard/audit/internal";
import { loadBackendPlugin, providerSchemas } from "@decguard/backends/internal";
import { discoverPlugins, messageOf, type PluginEntry } from "@decguard/contracts/internal";
import { loadParaphraserPlugin, paraphraserSchemas } from "@decguard/fuzz/internal";
import { anyValue, checkSharedOptions } from "../option-schema.js";
import type { ContractOptions } from "../options.js";

export interface PluginInfo {
  group: "backends" | "paraphrasers" | "checks";
  name: string;
  /** Null for what is built in, as is `version`. */
  package: string | null;
  version: string | null;
  /** Why it cannot be used. */
  problem: string | null;
}

const GROUPS = [
  { group: "backends", builtIn: [...providerSchemas.keys()], load: loadBackendPlugin },
  { group: "paraphrasers", builtIn: [...paraphraserSchemas.keys()], load: loadParaphraserPlugin },
  { group: "checks", builtIn: Object.keys(checksSchema.shape), load: loadCheckPlugin },
] as const;

/** `decguard plugins`. Each installed plugin is imported, to see whether it loads. */
export async function listPlugins(options: ContractOptions = {}): Promise<PluginInfo[]> {
  checkSharedOptions(options, { baseDir: anyValue });
  const { baseDir = "." } = options;
  const installed = discoverPlugins(baseDir);
  const found: PluginInfo[] = [];
  for (const { group, builtIn, load } of GROUPS) {
    const entries = installed.filter((entry) => entry.group === group);
    async function problemOf(entry: PluginEntry): Promise<string | null> {
      // A check with a standard check's name runs beside it.
      if (group !== "checks" && builtIn.includes(entry.name)) return "not used: a built-in name cannot be replaced";
      const rival = entries.find((other) => other !== entry && other.name === entry.name);
      return rival ? `${rival.package} claims the same name` : load(entry).then(() => null, messageOf);
    }
    found.push(...builtIn.map((name) => ({ group, name, package: null, version: null, problem: null })));
    for (const entry of entries) {
      found.push({
        group,
        name: entry.name,
        package: entry.package,
        version: entry.version,
        problem: await problemOf(entry),
      });
    }
  }
  return found;
}
