import { DecGuardError } from "@decguard/contracts";
import {
  PROPERTY_NAMES,
  type Properties,
  type PropertyName,
  propertiesSchema,
  quote,
} from "@decguard/contracts/internal";
import { storedSource } from "../paraphrasers/registry.js";
import type { PropertiesBlock } from "../schema/block.js";
import { LIMIT_NAMES } from "./rule.js";

/** The settings that say how pairs are judged. The others say how they were made, which no later contract changes. */
const JUDGING = new Set([
  ...LIMIT_NAMES,
  "enabled",
  "level",
  "max_violation_rate",
  "max_flip_rate",
  "direction",
  "label",
]);

const settingsFor = (purpose: "making" | "judging", settings: object) =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => JUDGING.has(key) === (purpose === "judging")));

/** The enabled properties, as a report holds them. */
export function storedConfig(properties: Properties): Properties {
  const config: Properties = Object.fromEntries(Object.entries(properties).filter(([, settings]) => settings?.enabled));
  const { paraphrase } = config;
  return paraphrase ? { ...config, paraphrase: { ...paraphrase, source: storedSource(paraphrase.source) } } : config;
}

/** The same evidence under other limits. A property that is no longer enabled keeps its pairs, unjudged. */
export function withLimits(block: PropertiesBlock, properties: Properties): PropertiesBlock {
  const wanted = storedConfig(properties);
  const config: Record<string, object> = {};
  const notRun: PropertyName[] = [];
  for (const name of PROPERTY_NAMES) {
    const stored = block.not_run.includes(name) ? undefined : block.config[name];
    const limits = wanted[name];
    if (stored) {
      config[name] = limits
        ? { ...settingsFor("making", stored), ...settingsFor("judging", limits) }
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
