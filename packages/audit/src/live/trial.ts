import type { Capabilities } from "@decguard/backends";
import type { Answer } from "@decguard/backends/internal";
import type { JudgedDecision, PropertyName, PropertySettings } from "@decguard/contracts/internal";
import type { FieldChange, Rule } from "@decguard/fuzz/internal";
import type { Outcome } from "../checks/standard-check.js";
import type { CheckContext } from "../context/context.js";
import type { DrawnRow } from "./sample.js";

/** All that is known before the model is asked. */
export interface Scene {
  context: CheckContext;
  /** As the model is asked it. A regression has no labels. */
  decision: JudgedDecision;
  capabilities: Capabilities;
  /** Every row, in the order in which the sample is drawn. */
  drawn: readonly DrawnRow[];
}

export interface ChangedRow {
  row: number;
  changes: FieldChange[];
}

/** A row whose own call was answered, and how the call for each of its changes ended. */
export interface AskedRow {
  row: number;
  original: Answer;
  changes: (FieldChange & { answer: Answer })[];
}

/** What a check asks about one feature or attribute. It is planned whole, so that its calls can be counted first. */
export interface Trial {
  rows: ChangedRow[];
  judge(asked: readonly AskedRow[]): Outcome;
}

/** A trial that asks nothing, because its outcome is known. */
export const settled = (outcome: Outcome): Trial => ({ rows: [], judge: () => outcome });

/** The first `size` rows of the draw that can be changed. */
export function sampleOf({ drawn }: Scene, size: number, change: (drawn: DrawnRow) => FieldChange[]): ChangedRow[] {
  const rows: ChangedRow[] = [];
  for (const candidate of drawn) {
    const changes = change(candidate);
    if (changes.length > 0) rows.push({ row: candidate.row, changes });
    if (rows.length === size) break;
  }
  return rows;
}

/** What the settings of every property have. A check holds the answers to limits of its own. */
export const NO_LIMITS = { enabled: true, level: "requirement", max_violation_rate: 0 } as const;

export function ruleOf<Name extends PropertyName>(
  { decision: { labels, threshold } }: Scene,
  property: Name,
  settings: PropertySettings<Name> & PropertySettings,
): Rule {
  return { property, settings, labels, threshold, textField: undefined };
}
