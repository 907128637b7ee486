import type { ContractInput } from "@decguard/contracts/internal";

/** A contract written in code, with the keys of `decguard.yaml`. */
export type Contract<Label extends string = string> = WithLabels<ContractInput, NoInfer<Label>> & {
  readonly decision: {
    readonly options?: readonly Label[];
    readonly labels?: readonly Label[];
    readonly levels?: readonly Label[];
    /** Never set. It carries the labels' type to `DecGuard`. */
    readonly "~labels"?: Label;
  };
};

/**
 * A contract's path, or the contract as an object. Any object is taken, and is validated when it is loaded. `Label` is
 * inferred only from a `Contract`, so the labels of a plain object stay `string`.
 */
export type ContractSource<Label extends string = string> =
  string | object | { readonly decision: { readonly "~labels"?: Label } };

/**
 * Returns the contract as it is, with its labels as literal types, so that the compiler finds a misspelt key or label.
 * A yes/no decision that lists no labels has `"yes"` and `"no"`.
 */
export function defineContract<const Label extends string = "yes" | "no">(contract: Contract<Label>): Contract<Label> {
  return contract;
}

/** A part of a contract, read-only throughout, with `Label` wherever it refers to a label. */
type WithLabels<Part, Label extends string> = Part extends readonly (infer Item)[]
  ? readonly WithLabels<Item, Label>[]
  : Part extends object
    ? { readonly [Key in keyof Part]: ValueWithLabels<Key, Part[Key], Label> }
    : Part;

type ValueWithLabels<Key, Value, Label extends string> = Key extends "label"
  ? Label
  : Key extends "selected_in" | "favourable"
    ? readonly Label[]
    : Key extends "descriptions" | "aliases" | `min_${string}` | `max_${string}`
      ? KeyedByLabel<Value, Label>
      : WithLabels<Value, Label>;

/** Anything but a map stays as it is, such as a gate's single limit for every label. */
type KeyedByLabel<Value, Label extends string> =
  Value extends Record<string, infer Item> ? { readonly [Key in Label]?: WithLabels<Item, Label> } : Value;
