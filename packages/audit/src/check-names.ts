import type { AuditSettings } from "@decguard/contracts/internal";
import { isStandard, type StandardName } from "./standard-settings.js";

/**
 * The standard checks of the first release, whose names no plugin has ever had. A check that became standard later
 * yields its name, since a team's own check may have had it first. So this list never grows.
 */
const RESERVED: readonly string[] = [
  "disparate_impact",
  "equalised_odds",
  "subgroup_calibration",
  "proxy_correlation",
  "group_mean_gap",
  "error_parity",
  "calibration_parity",
  "performance_thresholds",
  "calibration",
  "actual_vs_expected",
  "model_card",
  "pii_leakage",
  "split_overlap",
  "target_leakage",
  "feature_contract",
  "feature_drift",
] satisfies StandardName[];

export const isReserved = (name: string) => RESERVED.includes(name);

/** What a plugin's check is called in findings and settings. */
export const pluginCheckName = (name: string, plugin: string) => (isReserved(name) ? `${plugin}:${name}` : name);

/** The name that a check gave itself, which `pluginCheckName` may have put its package's name before. */
export function declaredName(name: string): string {
  const last = name.slice(name.lastIndexOf(":") + 1);
  return isReserved(last) ? last : name;
}

/** What a standard check is called once it has yielded its name. */
export const yieldedName = (name: string) => `decguard:${name}`;

/** The standard checks that yield their names to checks with these names. */
export const yieldingTo = (customNames: readonly string[]) =>
  customNames.filter((name) => isStandard(name) && !isReserved(name));

/** The standard check that the settings mean by `name`, if they mean one. */
export function standardCheckCalled(name: string, yielding: readonly string[]): StandardName | undefined {
  if (yielding.includes(name)) return undefined;
  const own = yielding.find((other) => yieldedName(other) === name) ?? name;
  return isStandard(own) ? own : undefined;
}

/** Whether a name stands for a standard check in an audit whose checks had `names`. */
export function isStandardAmong(name: string, names: ReadonlySet<string>): boolean {
  return name.startsWith(yieldedName("")) || (isStandard(name) && !names.has(yieldedName(name)));
}

/** The settings as the standard checks read them: each that has yielded its name finds its entries under that name. */
export function asStandardChecksRead<Settings extends AuditSettings>(
  settings: Settings,
  yielding: readonly string[],
): Settings {
  const swaps = new Map(
    yielding.flatMap((name) => [[name, yieldedName(name)] as const, [yieldedName(name), name] as const]),
  );
  const swapped = (name: string) => swaps.get(name) ?? name;
  return {
    ...settings,
    checks: Object.fromEntries(Object.entries(settings.checks).map(([name, entry]) => [swapped(name), entry])),
    only: settings.only.map(swapped),
    require: settings.require.map(swapped),
  };
}
