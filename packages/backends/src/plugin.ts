import type { BackendConfig } from "@decguard/contracts";
import { importPlugin, type PluginEntry, pluginError } from "@decguard/contracts/internal";
import { isBackend } from "./adopt.js";
import type { AnyBackend, BackendContext } from "./backend.js";

interface BackendPlugin {
  fromConfig(config: BackendConfig, context: BackendContext): unknown;
}

const isBackendPlugin = (value: unknown): value is BackendPlugin => typeof Object(value).fromConfig === "function";

/** Imports a plugin and checks its shape. Throws a `DecGuardError` that names the package. */
export async function loadBackendPlugin(entry: PluginEntry): Promise<BackendPlugin> {
  const plugin = await importPlugin(entry);
  if (isBackendPlugin(plugin)) return plugin;
  throw pluginError(entry, "a backend needs a static fromConfig(config, context)");
}

/** The plugin gets copies, so it cannot change the contract. */
export async function instantiate(
  entry: PluginEntry,
  config: BackendConfig,
  context: BackendContext,
): Promise<AnyBackend> {
  const plugin = await loadBackendPlugin(entry);
  const { name, decision, baseDir } = context;
  const backend = await plugin.fromConfig(structuredClone(config), structuredClone({ name, decision, baseDir }));
  if (isBackend(backend)) return backend;
  throw pluginError(entry, "fromConfig must return an object with predict(request)");
}
