import { DecGuardError } from "@decguard/contracts";
import {
  type AuditSettings,
  auditSchema,
  below,
  formatIssue,
  type Issue,
  isObject,
  parseWith,
} from "@decguard/contracts/internal";
import { adapted } from "./adapted-check.js";
import { type Check, type CheckResult, isCheck } from "./base-check.js";
import { asStandardChecksRead, yieldedName } from "./check-names.js";
import type { Shared } from "./checks/standard-check.js";
import type { GateInput } from "./context/context.js";
import { withBlocking } from "./finding.js";
import { type GateReport, ModelGate } from "./model-gate.js";
import { checkEntries, loadPluginChecks } from "./plugins.js";
import { gatherCustomChecks, type SuiteOptions } from "./review.js";
import { entryOf, isSelected } from "./selection.js";
import { withoutModel } from "./without-model.js";

/** An `audit` section can be passed as it is, with its snake_case names. */
export interface SuiteConfig {
  /** Where the search for plugins starts. Default: the working folder. */
  baseDir?: string;
  /** Told of each plugin that cannot be used. Default: a line on standard error. */
  onNotice?(message: string): void;
  /** Default true. */
  includePlugins?: boolean;
  /** Smaller groups are listed, not scored. Default 30. */
  minGroupSize?: number;
  /** Also compares pairs of protected attributes. Default false. */
  intersectional?: boolean;
  /** Just these checks or categories. */
  only?: readonly string[];
  /** Checks that fail when they are skipped. */
  require?: readonly string[];
  /** Check → `enabled`, `blocking` and its own settings. */
  checks?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
}

const warn = (message: string) => console.warn(`warning: ${message}`);

/** The standard checks and every installed plugin's, configured. Throws on an unknown name or a bad setting. */
export async function defaultChecks(config: SuiteConfig = {}): Promise<Check[]> {
  const { baseDir = ".", onNotice = warn, includePlugins, minGroupSize, ...section } = config;
  const { value: settings, issues } = parseWith(auditSchema, {
    include_plugins: includePlugins,
    min_group_size: minGroupSize,
    ...section,
  });
  if (issues) throw invalid(issues);
  return (await openSuite(settings, { baseDir, onNotice })).checks();
}

/** A new instance of every installed check plugin that can be used. */
export async function discoverPluginChecks(options: Pick<SuiteConfig, "baseDir" | "onNotice"> = {}): Promise<Check[]> {
  const { baseDir = ".", onNotice = warn } = options;
  const plugins = await loadPluginChecks(checkEntries(baseDir));
  for (const { problem } of plugins) if (problem) onNotice(problem);
  return plugins.filter(({ problem }) => !problem).map(({ check }) => check);
}

interface RunOptions extends SuiteOptions {
  /** For each check. */
  timeoutMs?: number;
  /** The answers are on record and their model is not at hand, so a check that asks it is `NOT_RUN`. */
  lacksModel?: boolean;
  signal?: AbortSignal;
  onNotice?(message: string): void;
}

/** What the standard checks are given besides the context. */
type Gathered = Pick<Shared, "run" | "live">;

/** The checks that an audit's settings select, with every plugin built and configured. */
export interface Suite<Settings extends AuditSettings = AuditSettings> {
  /** The settings as the standard checks read them, which is how `planLive` takes them. */
  standardSettings: Settings;
  /** The checks that are other people's code. Only their model calls cannot be counted. */
  customNames: string[];
  checks(gathered?: Gathered): Promise<Check[]>;
  run(context: GateInput, gathered?: Gathered): Promise<GateReport>;
}

/** Throws on an unknown name or a bad setting. */
export async function openSuite<Settings extends AuditSettings>(
  settings: Settings,
  options: RunOptions,
): Promise<Suite<Settings>> {
  const { timeoutMs, lacksModel, signal, onNotice } = options;
  const { custom, yielding, issues } = await gatherCustomChecks(settings, options, true);
  if (issues.length > 0) throw invalid(issues);
  const standardSettings = asStandardChecksRead(settings, yielding);
  const customChecks = custom.map(({ check }) => check);
  const selected = configured(customChecks, settings);

  async function checks(gathered?: Gathered): Promise<Check[]> {
    for (const { problem } of custom) if (problem) onNotice?.(problem);
    const { standardChecks } = await import("./checks/standard-suite.js");
    const standard = configured(standardChecks(standardSettings, gathered), standardSettings).map((check) =>
      yielding.includes(check.name) ? adapted(check, { name: yieldedName(check.name) }) : check,
    );
    return [...standard, ...selected.map((check) => (lacksModel && isCheck(check) ? withoutModel(check) : check))];
  }

  async function run(context: GateInput, gathered?: Gathered): Promise<GateReport> {
    const gate = new ModelGate({ checks: await checks(gathered), require: settings.require, timeoutMs });
    return gate.run(context, { signal });
  }

  return { standardSettings, customNames: selected.filter(isCheck).map(({ name }) => name), checks, run };
}

/** Those of `checks` that the settings select, each as the settings have it. */
function configured(checks: readonly Check[], settings: AuditSettings): Check[] {
  return checks.flatMap((check) => {
    // What is no check stays in, for the gate to report.
    if (!isCheck(check)) return [check];
    const { name, category = "validation" } = check;
    if (!isSelected(settings, name, category)) return [];
    const { blocking } = entryOf(settings, name);
    const required = settings.require.includes(name);
    return [blocking === undefined && !required ? check : overridden(check, blocking, required)];
  });
}

function overridden(check: Check, blocking: boolean | undefined, required: boolean): Check {
  const override = (result: CheckResult) => (isObject(result) ? withBlocking(result, blocking) : result);
  return adapted(check, {
    blocking: blocking ?? check.blocking,
    required: required || check.required,
    run: async (context, options) => [(await check.run(context, options)) ?? []].flat().map(override),
  });
}

function invalid(issues: Issue[]): DecGuardError {
  const lines = below(["audit"], issues).map(formatIssue);
  return new DecGuardError("contract", ["invalid audit settings", ...lines].join("\n  "));
}
