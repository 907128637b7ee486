import { importPlugin, type PluginEntry, pluginError, quote } from "@decguard/contracts/internal";
import type { ParaphraserConfig, ParaphraserPlugin } from "./paraphraser.js";
import { isTextList, type PaidSource } from "./source.js";

const isPlugin = (value: unknown): value is ParaphraserPlugin => typeof Object(value).fromConfig === "function";

/** Imports a plugin and checks its shape. Throws a `DecGuardError` that names the package. */
export async function loadParaphraserPlugin(entry: PluginEntry): Promise<ParaphraserPlugin> {
  const plugin = await importPlugin(entry);
  if (isPlugin(plugin)) return plugin;
  throw pluginError(entry, "a paraphraser needs a static fromConfig(config)");
}

export async function openPlugin(entry: PluginEntry, config: ParaphraserConfig, baseDir: string): Promise<PaidSource> {
  const plugin = await loadParaphraserPlugin(entry);
  // A copy, so that it cannot change the contract.
  const paraphraser = await plugin.fromConfig(structuredClone(config), { baseDir });
  if (typeof paraphraser?.paraphrase !== "function") {
    throw pluginError(entry, "fromConfig must return an object with paraphrase(text, options)");
  }
  return {
    free: false,
    async steps(text, options) {
      const found: unknown = await paraphraser.paraphrase(text, options);
      if (!isTextList(found)) throw new Error(`expected a list of texts, none of them empty; got ${quote(found)}`);
      return found.map((text) => ({ op: "paraphrase", text }));
    },
  };
}
