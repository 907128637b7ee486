import type { CheckContext, Task } from "../context/context.js";
import type { Category, FindingMeasure } from "../finding.js";
import type { SettingsOf, StandardName } from "../standard-settings.js";
import type { AuditedRun } from "../statistics/scorecards.js";
import type { Verdict } from "./verdicts.js";

/** What a standard check found. The suite turns it into a result, and `risk` into the check's own flag. */
export interface Outcome {
  /** `not_run` is for what the settings ask for and could not be done. It is judged as a risk is. */
  verdict: Verdict | "skipped" | "not_run";
  detail: string;
  metadata?: Record<string, unknown>;
  /** Each thing that is wrong, where there can be several. An acceptance names those that it `covers`. */
  faults?: readonly string[];
  /** Where the check has several limits, what is held to each. An acceptance bounds them with `up_to`. */
  measures?: readonly FindingMeasure[] | undefined;
  /** How many rows it rests on. Default all. */
  rows?: number;
  /** A risk that only warns, even where the check blocks. */
  warnsOnly?: boolean;
}

/** Check → its outcomes. */
export type LiveOutcomes = ReadonlyMap<string, Outcome[]>;

/** The settings of the whole audit that checks share. */
export interface Shared {
  minGroupSize: number;
  intersectional: boolean;
  /** Those of `model_card`. */
  highRiskUses: readonly string[];
  /** Check → its own settings as they were written, for each check that has an entry. */
  configured: ReadonlyMap<string, object>;
  /** The columns of a table that the settings name, and that are no features. */
  namedColumns: readonly string[];
  /** Undefined for a table. */
  run?: AuditedRun | undefined;
  /** The checks that fail when they are skipped. */
  require: readonly string[];
  /** What the checks that have asked the model found. */
  live?: LiveOutcomes | undefined;
}

export interface StandardCheck<Name extends StandardName> {
  category: Category;
  blocking: boolean;
  supportedTasks?: Task[];
  run(context: CheckContext, settings: SettingsOf<Name>, shared: Shared): Outcome | Outcome[];
}

/** The level of every interval: the contract's in the audit of a test, and 95% for a table. */
export const confidenceLevelOf = ({ run }: Shared) => run?.confidenceLevel ?? 0.95;

export const CLASSES: Task[] = ["binary", "multiclass"];

export const skipped = (detail: string, metadata?: Outcome["metadata"]): Outcome => ({
  verdict: "skipped",
  detail,
  metadata,
});

/**
 * For a check that lacks what it needs. One that has settings was meant to run, so it is not just skipped. In a test it
 * only warns, since the settings may be for a table that is audited under the same contract.
 */
export function lacking(name: StandardName, detail: string, { configured, require, run }: Shared): Outcome {
  if (!configured.has(name) || require.includes(name)) return skipped(detail);
  const notRun = `${detail} The check has settings, and was not run.`;
  return run ? unmeasured(notRun) : { verdict: "not_run", detail: notRun };
}

/** A warning that there is nothing to judge. Its `value` of null keeps it from being accepted. */
export const unmeasured = (detail: string): Outcome => ({ verdict: "uncertain", detail, metadata: { value: null } });

export const NO_INPUTS = skipped("There are no inputs to look at.");
export const NO_REFERENCE = skipped("There is no reference data to compare with (set reference).");
export const NO_ATTRIBUTE = skipped("No protected attribute is named (set protected).");
