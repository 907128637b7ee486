import type { Input } from "@decguard/contracts";
import type { PropertyName, PropertySettings } from "@decguard/contracts/internal";
import type { RandomStream } from "@decguard/metrics/internal";
import type { Breakdown, GroupName } from "../schema/block.js";
import type { Step } from "../schema/step.js";

/** One case, as a property sees it. */
export interface Subject {
  input: Input;
  /** Empty when the input has none, which a property that `changes` text never meets. */
  text: string;
  labels: readonly string[];
  /** The model's answer to the case as it is. */
  selected: string | undefined;
  /** Belongs to this seed, property and case alone. */
  random: RandomStream;
  /** What the paraphraser made of the text. */
  paraphrases: readonly Step[];
}

export interface Property<Name extends PropertyName> {
  /** What the backend must see, and for `text`, what the case must have. */
  changes: "labels" | "text" | "input";
  /** Why a case is skipped when `generate` leads to nothing new. */
  nothingToChange: string;
  /** Candidates, as a finite list. The planner drops those that change nothing or repeat, and stops at `samples`. */
  generate(subject: Subject, settings: PropertySettings<Name>): Iterable<Step[]>;

  /** The fields that the settings name, where a case needs only one of them to be changed. */
  fieldsOf?(settings: PropertySettings<Name>): readonly string[];
  /** Whether these settings edit the text too, for a property that `changes` the input. */
  editsText?(settings: PropertySettings<Name>): boolean;
  /** The lists that its rates are also given in. Each names the group of a pair, if the pair has one there. */
  breakdowns?(
    settings: PropertySettings<Name>,
  ): Partial<Record<Breakdown, (steps: readonly Step[]) => GroupName | undefined>>;
  /** The answer is meant to move, so the changed input does not inherit the original's `expected`. */
  directional?: true;
  /** Puts the changed side's distribution in the original's terms. */
  align?(distribution: readonly number[]): number[];
  /** A move of the property's own to measure: Σ weight × (after − before) over the labels. */
  watch?(
    steps: readonly Step[],
    labels: readonly string[],
    settings: PropertySettings<Name>,
  ): { measure: "level_decrease" | "target_gain"; weights: number[] };
  /** When given, only a change to this label is a flip. */
  flipsTo?(steps: readonly Step[]): string | undefined;
}
