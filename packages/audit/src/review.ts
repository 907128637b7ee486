import {
  type AuditSettings,
  below,
  didYouMean,
  type Issue,
  messageOf,
  type PluginEntry,
  parseWith,
  quote,
  type SettingsReview,
} from "@decguard/contracts/internal";
import { z } from "zod";
import { type Check, isCheck } from "./base-check.js";
import { isReserved, pluginCheckName, standardCheckCalled, yieldedName, yieldingTo } from "./check-names.js";
import { CATEGORIES } from "./finding.js";
import { checkEntries, loadPluginChecks, type PluginCheck } from "./plugins.js";
import { entryOf } from "./selection.js";
import { isStandard, STANDARD_SETTINGS, type StandardName } from "./standard-settings.js";

export interface SuiteOptions {
  /** Where the search for plugins starts. */
  baseDir: string;
  /** Checks given in code, beside the standard ones and the plugins. */
  checks?: readonly Check[];
}

const SHARED = {
  enabled: z.boolean().default(true).describe("False leaves the check out."),
  blocking: z.boolean().optional().describe("Whether a risk fails the run or only warns."),
};

/** `audit.checks` with every standard check's settings spelled out, for editors and for the contract hash. */
export const checksSchema = z
  .object(
    Object.fromEntries(
      Object.entries(STANDARD_SETTINGS).map(([name, schema]) => {
        const entry = z.strictObject({ ...SHARED, ...schema.shape });
        return [name, entry.prefault({}).describe(schema.description ?? name)];
      }),
    ),
  )
  .catchall(z.looseObject(SHARED))
  .describe("Check → its settings.");

/** What is wrong with the names and settings of checks. Plugins are imported only if the settings name one. */
export async function reviewAudit(settings: AuditSettings, options: SuiteOptions): Promise<SettingsReview> {
  const { issues } = await gatherCustomChecks(settings, options, false);
  return { issues, schema: auditDefaults(settings, options) };
}

/** The defaults that the contract's hash leaves out. It imports no plugin, so every command gets the same hash. */
export function auditDefaults(settings: AuditSettings, { baseDir, checks: given = [] }: SuiteOptions): z.ZodType {
  const inDoubt = yieldingTo(Object.keys(settings.checks)).filter(isStandard);
  const custom = inDoubt.length > 0 ? [...checkEntries(baseDir), ...given.filter(isCheck)] : [];
  // The entry under a name that was yielded is a team's own check's, and has none of the standard check's defaults.
  const isYielded = (name: StandardName) =>
    custom.some((check) => check.name === name) ||
    !STANDARD_SETTINGS[name].safeParse(entryOf(settings, name).own).success;
  const yielded: string[] = inDoubt.filter(isYielded);
  const standard = Object.entries(checksSchema.shape).filter(([name]) => !yielded.includes(name));
  const checks = z.object(Object.fromEntries(standard)).catchall(z.looseObject(SHARED));
  return z.object({ checks: checks.prefault({}) });
}

/** The plugins and the checks given in code, each configured, and every fault in the settings. */
export async function gatherCustomChecks(settings: AuditSettings, options: SuiteOptions, toRun: boolean) {
  const { baseDir, checks: given = [] } = options;
  const mentioned = [...Object.keys(settings.checks), ...settings.require, ...settings.only];
  const namesPlugin = mentioned.some((name) => !isReserved(name) && !CATEGORIES.some((category) => category === name));
  const installed = namesPlugin || (toRun && settings.include_plugins) ? checkEntries(baseDir) : [];
  const nameOf = (entry: PluginEntry) => pluginCheckName(entry.name, entry.package);
  const wanted = installed.filter((entry) => settings.include_plugins && entryOf(settings, nameOf(entry)).enabled);
  const givenNames = given.filter(isCheck).map(({ name }) => name);
  // An instance given in code takes the place of the plugin that it came from.
  const plugins = (await loadPluginChecks(wanted)).filter(({ check }) => !givenNames.includes(check.name));
  const custom: PluginCheck[] = [...plugins, ...given.map((check) => ({ check }))];

  const unused = installed.filter((entry) => !wanted.includes(entry)).map(nameOf);
  const customNames = [...plugins.map(({ check }) => check.name), ...givenNames, ...unused];
  const yielding = yieldingTo(customNames);
  const issues = [
    ...nameIssues(settings, [...Object.keys(STANDARD_SETTINGS), ...yielding.map(yieldedName), ...customNames]),
  ];
  for (const name of Object.keys(settings.checks)) {
    const { enabled, own } = entryOf(settings, name);
    const standard = standardCheckCalled(name, yielding);
    const found = standard ? (parseWith<unknown>(STANDARD_SETTINGS[standard], own).issues ?? []) : [];
    for (const { check, problem } of enabled && !standard ? custom : []) {
      if (!problem && isCheck(check) && check.name === name) found.push(...(await configure(check, own)));
    }
    issues.push(...below(["checks", name], found));
  }
  return { custom, yielding, issues };
}

function* nameIssues(settings: AuditSettings, names: string[]): Iterable<Issue> {
  function* unknown(path: Issue["path"], name: string, known: string[], what = "check"): Iterable<Issue> {
    if (known.includes(name)) return;
    const hint = didYouMean(name, known) || "; if a plugin provides it, install that";
    yield { path, message: `unknown ${what} ${quote(name)}${hint}` };
  }
  for (const name of Object.keys(settings.checks)) yield* unknown(["checks", name], name, names);
  for (const [index, name] of settings.only.entries()) {
    yield* unknown(["only", index], name, [...names, ...CATEGORIES], "check or category");
  }
  for (const [index, name] of settings.require.entries()) {
    yield* unknown(["require", index], name, names);
    if (!entryOf(settings, name).enabled)
      yield { path: ["require", index], message: `${name} is required, but not enabled` };
  }
}

async function configure(check: Check, own: Record<string, unknown>): Promise<Issue[]> {
  if (!check.configure)
    return Object.keys(own).map((key) => ({ path: [key], message: "this check takes no settings" }));
  try {
    await check.configure(own);
    return [];
  } catch (error) {
    return [{ path: [], message: messageOf(error) }];
  }
}
