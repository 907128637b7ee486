import { fold } from "@decguard/contracts/internal";
import type { CheckContext } from "../context/context.js";
import { isBlank } from "../context/labels.js";

type Card = NonNullable<CheckContext["modelCard"]>;

/** `Credit-scoring`, `creditScoring` and `credit_scoring` are all `credit scoring`. */
export const words = (text: string) => fold(text.replace(/([a-z])([A-Z])/g, "$1 $2")).replace(/[\s_-]+/g, " ");

export function isFilled(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return value instanceof Date || Object.values(value).some(isFilled);
  return !isBlank(value) && !/^(?:todo|tbd|tbc|[-?.…]+)$/.test(fold(String(value)));
}

/** A card's field, however its name is spelled. */
export function fieldOf(card: Card, name: string): unknown {
  return Object.entries(card).findLast(([key]) => words(key) === words(name))?.[1];
}

/** The first of `uses` that the card's `use_case` mentions. */
export function highRiskUse(card: Card, uses: readonly string[]): string | undefined {
  const useCase = words(JSON.stringify(fieldOf(card, "use_case") ?? ""));
  return uses.find((use) => useCase.includes(words(use)));
}
