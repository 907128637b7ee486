import type { AuditSettings } from "@decguard/contracts/internal";
import { declaredName } from "./check-names.js";

/** A check's entry under `audit.checks`: the two keys that every check has, and its own settings. */
export function entryOf({ checks }: AuditSettings, name: string) {
  const { enabled = true, blocking, ...own } = (Object.hasOwn(checks, name) && checks[name]) || {};
  return { enabled, blocking, own };
}

/** Whether the settings have a check run. In `only`, `feature_drift` also stands for a plugin's `team:feature_drift`. */
export function isSelected(settings: AuditSettings, name: string, category: string): boolean {
  const { only, require } = settings;
  const isListed = only.length === 0 || [name, declaredName(name), category].some((word) => only.includes(word));
  return (isListed || require.includes(name)) && entryOf(settings, name).enabled;
}
