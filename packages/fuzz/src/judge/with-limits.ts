import { DecGuardError } from "@decguard/contracts";
import {
  PROPERTY_NAMES,
  type Properties,
  type PropertyName,
  propertiesSchema,
  quote,
  settingsFor,
} from "@decguard/contracts/internal";
import { storedSource } from "../paraphrasers/registry.js";
import type { PropertiesBlock } from "../schema/block.js";

/** The enabled properties, as a report holds them. */
export function storedConfig(properties: Properties): Properties {
  const config: Properties = Object.fromEntries(Object.entries(properties).filter(([, settings]) => settings?.enabled));
  const { paraphrase } = config;
  return paraphrase ? { ...config, paraphrase: { ...paraphrase, source: storedSource(paraphrase.source) } } : config;
}

/**
 * The same evidence under other limits. A property that is not enabled keeps its pairs, unjudged. `unfitPairs` says
 * which properties to leave out because their pairs were made otherwise.
 */
export function withLimits(block: PropertiesBlock, properties: Properties): PropertiesBlock {
  const wanted = storedConfig(properties);
  const config: Record<string, object> = {};
  const notRun: PropertyName[] = [];
  for (const name of PROPERTY_NAMES) {
    const stored = block.not_run.includes(name) ? undefined : block.config[name];
    const limits = wanted[name];
    if (stored) {
      config[name] = limits
        ? { ...settingsFor("pairs", "properties", stored), ...settingsFor("judgement", "properties", limits) }
        : { ...stored, enabled: false };
    } else if (limits) {
      config[name] = limits;
      notRun.push(name);
    }
  }
  const moved = block.config.monotonic?.field;
  const asked = wanted.monotonic?.field;
  if (moved && asked && moved !== asked && !notRun.includes("monotonic")) {
    const message = `the report's pairs move ${quote(moved)}, not ${quote(asked)}; run decguard fuzz again`;
    throw new DecGuardError("contract", `properties.monotonic.field: ${message}`);
  }
  return { ...block, config: propertiesSchema.parse(config), not_run: notRun };
}
