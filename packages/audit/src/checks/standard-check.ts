import type { CheckContext, Task } from "../context/context.js";
import type { Category } from "../finding.js";
import type { SettingsOf, StandardName } from "../standard-settings.js";

/** What a standard check found. The suite turns it into a result, and `risk` into the check's own flag. */
export interface Outcome {
  verdict: "ok" | "risk" | "uncertain" | "skipped";
  detail: string;
  metadata?: Record<string, unknown>;
}

/** The settings of the whole audit that checks share. */
export interface Grouping {
  minGroupSize: number;
  intersectional: boolean;
}

export interface StandardCheck<Name extends StandardName> {
  category: Category;
  blocking: boolean;
  supportedTasks?: Task[];
  run(context: CheckContext, settings: SettingsOf<Name>, grouping: Grouping): Outcome | Outcome[];
}

export const CLASSES: Task[] = ["binary", "multiclass"];

export const skipped = (detail: string, metadata?: Outcome["metadata"]): Outcome => ({
  verdict: "skipped",
  detail,
  metadata,
});

export const NO_INPUTS = skipped("There are no inputs to look at.");
export const NO_REFERENCE = skipped("There is no reference data to compare with (set reference).");
export const NO_ATTRIBUTE = skipped("No protected attribute is named (set protected).");
