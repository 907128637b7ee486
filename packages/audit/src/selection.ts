import type { AuditSettings } from "@decguard/contracts/internal";

/** A check's entry under `audit.checks`: the two keys that every check has, and its own settings. */
export function entryOf({ checks }: AuditSettings, name: string) {
  const { enabled = true, blocking, ...own } = (Object.hasOwn(checks, name) && checks[name]) || {};
  return { enabled, blocking, own };
}

/** Whether the settings have a check run. */
export function isSelected(settings: AuditSettings, name: string, category: string): boolean {
  const { only, require } = settings;
  const isListed = require.includes(name) || only.length === 0 || only.includes(name) || only.includes(category);
  return isListed && entryOf(settings, name).enabled;
}
