import {
  differingKeys,
  type FuzzSettings,
  PROPERTY_NAMES,
  type Properties,
  type PropertyName,
  settingsFor,
} from "@decguard/contracts/internal";
import { changesText, propertyOf } from "../properties/table.js";
import type { PropertiesBlock } from "../schema/block.js";
import type { AnsweredCase } from "../setup.js";
import { storedConfig } from "./with-limits.js";

/** The properties that were part of the run, enabled or not by the contract that has judged it since. */
export function propertiesRun({ config, not_run }: PropertiesBlock): PropertyName[] {
  return PROPERTY_NAMES.filter((name) => config[name] && !not_run.includes(name));
}

/**
 * The properties whose stored pairs are not the ones that `contract` would have sent, each with the settings that
 * differ. Such pairs say nothing about that contract's limits.
 */
export function unfitPairs(
  block: PropertiesBlock,
  contract: { properties: Properties; fuzz: FuzzSettings },
  cases: readonly AnsweredCase[],
): Map<PropertyName, string[]> {
  const wanted = storedConfig(contract.properties);
  const shared = differingKeys(settingsFor("pairs", "fuzz", block.fuzz), settingsFor("pairs", "fuzz", contract.fuzz));
  const unfit = new Map<PropertyName, string[]>();
  for (const name of propertiesRun(block)) {
    // Where the backend is sent some fields, other settings can make a property apply that did not.
    const couldApply = block.sent_fields !== undefined && propertyOf(name).changes !== "labels";
    if (!wanted[name] || (!couldApply && block.not_applicable.some(({ property }) => property === name))) continue;
    const own = differingKeys(
      settingsFor("pairs", "properties", block.config[name]),
      settingsFor("pairs", "properties", wanted[name]),
    );
    const settings = [
      ...own.map((key) => `properties.${name}.${key}`),
      ...shared.filter((key) => dependsOn(key, name, block, cases)).map((key) => `fuzz.${key}`),
    ];
    if (settings.length > 0) unfit.set(name, settings);
  }
  return unfit;
}

/** Whether a setting of `fuzz` had a part in this property's pairs. One that is not named here always has. */
function dependsOn(key: string, name: PropertyName, block: PropertiesBlock, cases: readonly AnsweredCase[]): boolean {
  if (key === "confirm_repeats") return block.pairs.some(({ property, repeats }) => property === name && repeats);
  if (key !== "text_field") return true;
  const settings = block.config[name];
  return settings !== undefined && changesText(name, settings) && cases.some(({ input }) => typeof input !== "string");
}
