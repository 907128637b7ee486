import type { DecisionType, Input } from "@decguard/contracts";
import type { Probabilities } from "@decguard/policy";

export type Task = "binary" | "multiclass" | "regression";

/** A label, a group or a number, as code or a file gives it. Null means that the row has none. */
export type Value = string | number | boolean | null | undefined;

/** The answers of the model in use, in the form of the audited model's. */
export interface Champion extends Pick<CheckContext, "predicted" | "probabilities" | "scores"> {
  /** Why they cannot be set beside the audited model's. There are then no lists. */
  readonly fault?: string;
}

/** What a check sees. Lists have one entry for each row, and are frozen. What the caller lacks is undefined. */
export interface CheckContext {
  readonly task?: Task;
  /** In a binary task the positive label is first. Empty in a regression. */
  readonly labels: readonly string[];
  /** The type of the decision that the labels are those of, if that is known. A `score` has its lowest level first. */
  readonly decisionType?: DecisionType;
  readonly inputs?: readonly Input[];
  /** Labels, or numbers in a regression. Null where a row is unlabelled. */
  readonly expected?: readonly (string | number | null)[];
  /** Labels, or numbers in a regression. Null where the model gave no answer. */
  readonly predicted?: readonly (string | number | null)[];
  readonly probabilities?: readonly (Probabilities | null)[];
  /** In a binary task, scores that are no probabilities. A higher one speaks more for the positive label. */
  readonly scores?: readonly (number | null)[];
  /** The confidence in each predicted label, from a table that has no probabilities. */
  readonly confidences?: readonly (number | null)[];
  readonly metadata?: readonly Readonly<Record<string, unknown>>[];
  readonly weights?: readonly number[];
  readonly champion?: Champion;
  /** What each row is expected to cost, which a predicted price is held against. */
  readonly expectedLoss?: readonly (number | null)[];
  /** Feature → its contribution to each row's prediction, such as a SHAP value. */
  readonly attributions?: Readonly<Record<string, readonly (number | null)[]>>;
  /** Attribute → each row's group, which is `<missing>` where it has none. */
  readonly protected: Readonly<Record<string, readonly string[]>>;
  /** Attribute → group → the values that it joins, for groups that are written in more than one way. */
  readonly spellings?: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;
  /** Attribute → the field that it was derived from. */
  readonly derivedFrom?: Readonly<Record<string, string>>;
  /** The features whose numbers are codes, and not amounts. */
  readonly categorical?: readonly string[];
  /** The labels that are good for the person concerned. In a binary task the default is the positive one. */
  readonly favourable?: readonly string[];
  /** The inputs that the model was trained on. */
  readonly reference?: readonly Input[];
  readonly modelCard?: Readonly<Record<string, unknown>>;
  /** Asks the model about an input. */
  readonly decide?: (input: Input) => Promise<{ probabilities: Probabilities; selected: string; confidence: number }>;
  /** Where a row, counted from 0, came from: `line 12`, `case "t-7"` or `row 3`. */
  readonly placeOf: (row: number) => string;
}

/** What `ModelGate.run` takes. Give only what you have. */
export interface GateInput
  extends Partial<
    Omit<
      CheckContext,
      | "task"
      | "labels"
      | "expected"
      | "predicted"
      | "probabilities"
      | "protected"
      | "spellings"
      | "favourable"
      | "champion"
    >
  > {
  /** Default: inferred from `labels`, `expected` and `predicted`. */
  task?: Task | DecisionType;
  /** The positive label first. Default: those that occur. */
  labels?: readonly (string | number | boolean)[];
  expected?: readonly Value[];
  /** Labels or numbers, or in a binary task P(positive), which is cut at 0.5. Default: the likeliest label. */
  predicted?: readonly Value[];
  /** For each row a map by label, a list in the order of `labels`, or in a binary task P(positive). */
  probabilities?: readonly (Probabilities | readonly number[] | number | null)[];
  /** The answers of the model in use: one list in the form of `predicted`, or its lists by name. */
  champion?: readonly Value[] | (Pick<GateInput, "predicted" | "probabilities" | "scores"> & Pick<Champion, "fault">);
  /** Names of metadata keys or input fields, or attribute → each row's value. */
  protected?: readonly string[] | Readonly<Record<string, readonly Value[]>>;
  favourable?: string | number | boolean | readonly (string | number | boolean)[];
}
