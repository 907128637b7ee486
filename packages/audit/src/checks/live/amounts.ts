import { didYouMean, nameMatcher } from "@decguard/contracts/internal";
import type { CheckContext } from "../../context/context.js";
import { featuresOf } from "../../features/features.js";

/** A feature whose numbers can be raised and lowered. */
export interface Amount {
  name: string;
  /** Null where a row has none. */
  values: readonly (number | null)[];
  /** Its distinct values in rising order. There are at least two. */
  levels: number[];
}

/** The amount that a name stands for, or why there is none. */
export function amountNamed({ inputs, categorical = [] }: CheckContext, written: string): Amount | string {
  const features = featuresOf(inputs);
  const names = features.map(({ name }) => name);
  const name = nameMatcher(names)(written);
  const feature = features.find((candidate) => candidate.name === name);
  if (!feature) return `no feature has that name${didYouMean(written, names).replace(/\?$/, "")}`;
  if (categorical.includes(feature.name)) return "it is categorical";
  if (feature.kind !== "number") return "not all of its values are numbers";
  const levels = [...new Set(feature.values)].filter((value) => value !== null).sort((a, b) => a - b);
  return levels.length < 2
    ? "it has the same value in every row"
    : { name: feature.name, values: feature.values, levels };
}
