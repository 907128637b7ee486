import { isObject } from "@decguard/contracts/internal";
import { ExactSum } from "@decguard/metrics/internal";
import { z } from "zod";
import type { DecisionResult } from "./result.js";

/** A total is null when no result gave that figure. */
export const usageSchema = z.strictObject({
  input_tokens: z.number().nullable(),
  output_tokens: z.number().nullable(),
  /** In the provider's currency. */
  cost: z.number().nullable(),
  /** The most served first. */
  model_versions: z.array(z.strictObject({ version: z.string(), count: z.int() })),
});

export type Usage = z.output<typeof usageSchema>;

const FIGURES = ["input_tokens", "output_tokens", "cost"] as const;

type Figure = (typeof FIGURES)[number];

/** The names that the common APIs and their client libraries give each figure. The first that an answer has counts. */
const SPELLINGS: Record<Figure, string[]> = {
  input_tokens: [
    "input_tokens",
    "prompt_tokens",
    "inputTokens",
    "promptTokens",
    "promptTokenCount",
    "prompt_token_count",
  ],
  output_tokens: [
    "output_tokens",
    "completion_tokens",
    "outputTokens",
    "completionTokens",
    "candidatesTokenCount",
    "candidates_token_count",
  ],
  cost: ["cost", "total_cost", "totalCost"],
};

/** What one answer says that it used, if that is a number which can be added up. */
export function usageFigure({ metadata }: Pick<DecisionResult, "metadata">, figure: Figure): number | undefined {
  const { usage } = metadata;
  if (!isObject(usage)) return undefined;
  for (const name of SPELLINGS[figure]) {
    const value = usage[name];
    if (typeof value === "number" && value >= 0 && value <= Number.MAX_SAFE_INTEGER) return value;
  }
  return undefined;
}

/** The figures that an answer has, each under its usual name. */
export function usageFigures(answer: Pick<DecisionResult, "metadata">): Partial<Record<Figure, number>> {
  const figures = FIGURES.map((figure) => [figure, usageFigure(answer, figure)] as const);
  return Object.fromEntries(figures.filter(([, value]) => value !== undefined));
}

/**
 * Totals each result's `metadata.usage`, and counts the model versions. The sums are exact, so the results of several
 * shards, in any order, give the same digits as one run.
 */
export function usageOf(results: Iterable<Pick<DecisionResult, "model_version" | "metadata">>): Usage {
  const sums: Partial<Record<Figure, ExactSum>> = {};
  const counts = new Map<string, number>();
  for (const { model_version: version, metadata } of results) {
    if (version !== null) counts.set(version, (counts.get(version) ?? 0) + 1);
    for (const figure of FIGURES) {
      const value = usageFigure({ metadata }, figure);
      if (value === undefined) continue;
      sums[figure] ??= new ExactSum();
      sums[figure].add(value);
    }
  }
  return {
    input_tokens: sums.input_tokens?.value ?? null,
    output_tokens: sums.output_tokens?.value ?? null,
    cost: sums.cost?.value ?? null,
    model_versions: [...counts]
      .map(([version, count]) => ({ version, count }))
      .sort((a, b) => b.count - a.count || (a.version < b.version ? -1 : 1)),
  };
}
