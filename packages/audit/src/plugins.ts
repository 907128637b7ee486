import {
  discoverPlugins,
  importPlugin,
  isDecGuardError,
  messageOf,
  type PluginEntry,
  pluginError,
} from "@decguard/contracts/internal";
import { adapted } from "./adapted-check.js";
import { type Check, checkFault, isCheck } from "./base-check.js";
import { pluginCheckName } from "./check-names.js";
import { DEFAULT_TIMEOUT_MS } from "./model-gate.js";
import { withinLimits } from "./run-check.js";
import { NOT_RUN } from "./without-model.js";

/** A plugin that works, or a stand-in that warns that it was not run, and why. */
export interface PluginCheck {
  check: Check;
  problem?: string;
}

export const checkEntries = (baseDir: string) => discoverPlugins(baseDir).filter(({ group }) => group === "checks");

/** Imports and builds a plugin's check. Throws a plugin error unless it has the shape of one. */
export async function loadCheckPlugin(entry: PluginEntry): Promise<Check> {
  try {
    const built = await withinLimits(async () => construct(await importPlugin(entry)), {
      timeoutMs: DEFAULT_TIMEOUT_MS,
    });
    if (!isCheck(built)) throw new Error(checkFault(built));
    const name = pluginCheckName(built.name, entry.package);
    return name === built.name ? built : adapted(built, { name });
  } catch (error) {
    throw isDecGuardError(error) ? error : pluginError(entry, messageOf(error), error);
  }
}

function construct(exported: unknown): unknown {
  if (typeof exported !== "function") throw new Error("it is not a class");
  return Reflect.construct(exported, []);
}

/** The checks of `entries`. One that cannot be used does not stop the others. */
export async function loadPluginChecks(entries: readonly PluginEntry[]): Promise<PluginCheck[]> {
  const claims = new Map<string, (PluginCheck & { entry: PluginEntry })[]>();
  for (const entry of entries) {
    const name = pluginCheckName(entry.name, entry.package);
    const plugin = await loadCheckPlugin(entry).then(
      (check) => ({ check }),
      (error) => standIn(name, messageOf(error)),
    );
    claims.set(plugin.check.name, [...(claims.get(plugin.check.name) ?? []), { ...plugin, entry }]);
  }
  return [...claims].flatMap(([name, rivals]) => {
    const packages = rivals.map(({ entry }) => entry.package).join(" and ");
    return rivals.length === 1 ? rivals : standIn(name, `${packages} both provide the check "${name}"; uninstall one`);
  });
}

function standIn(name: string, problem: string): PluginCheck {
  const detail = `Not run, because ${problem}`;
  const result = { check: name, category: "validation", flag: NOT_RUN, detail, blocking: false, metadata: {} };
  return { check: { name, run: () => [result] }, problem };
}
