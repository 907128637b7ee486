import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { quote } from "@decguard/policy/internal";
import { DecGuardError, messageOf } from "../messages/errors.js";
import { didYouMean } from "../messages/suggest.js";
import { discoverPlugins, type PluginEntry, type PluginGroup } from "./discover.js";

/** The one installed plugin with this name. `builtIn` names are listed when there is none. */
export function findPlugin(group: PluginGroup, name: string, baseDir: string, builtIn: readonly string[]): PluginEntry {
  const installed = discoverPlugins(baseDir).filter((entry) => entry.group === group);
  const [entry, ...rivals] = installed.filter((entry) => entry.name === name);
  if (!entry) {
    const available = [...new Set([...builtIn, ...installed.map((entry) => entry.name)])];
    const hint = didYouMean(name, available) || "; install the package that provides it";
    throw new DecGuardError("plugin", `unknown provider ${quote(name)} (available: ${available.join(", ")})${hint}`);
  }
  if (rivals.length > 0) {
    const packages = [entry, ...rivals].map((claim) => claim.package).join(" and ");
    throw new DecGuardError("plugin", `${packages} both provide ${quote(name)}; uninstall one`);
  }
  return entry;
}

/** Imports what the entry points at. The caller checks its shape. */
export async function importPlugin(entry: PluginEntry): Promise<unknown> {
  const [file = "", exported = "default"] = entry.target.split("#");
  let module: Record<string, unknown>;
  try {
    module = await import(pathToFileURL(resolve(entry.dir, file)).href);
  } catch (cause) {
    throw pluginError(entry, messageOf(cause), cause);
  }
  // A CommonJS module's exports may be found only under `default`, its own default too if it was compiled from ESM.
  const common = Object(module.default);
  const found = common.__esModule ? common[exported] : (module[exported] ?? common[exported]);
  if (found === undefined) throw pluginError(entry, `${file} has no export ${quote(exported)}`);
  return found;
}

export function pluginError(
  { name, package: from, version }: PluginEntry,
  why: string,
  cause?: unknown,
): DecGuardError {
  return new DecGuardError("plugin", `the plugin ${quote(name)} (${from} ${version}) failed to load: ${why}`, {
    cause,
  });
}
