import { answerOf, type Usage, usageOf } from "@decguard/backends/internal";
import type { CacheUse } from "../documents/cache-use.js";
import type { TestEvidence } from "../documents/test-report.js";

/** A figure stays null only if no part has it. */
export function addUsage(parts: readonly Usage[]): Usage {
  const total = (figure: Exclude<keyof Usage, "model_versions">) =>
    parts.reduce<number | null>((sum, part) => (part[figure] === null ? sum : (sum ?? 0) + part[figure]), null);
  const served = new Map<string, number>();
  for (const { version, count } of parts.flatMap(({ model_versions }) => model_versions)) {
    served.set(version, (served.get(version) ?? 0) + count);
  }
  return {
    input_tokens: total("input_tokens"),
    output_tokens: total("output_tokens"),
    cost: total("cost"),
    model_versions: [...served]
      .map(([version, count]) => ({ version, count }))
      .sort((a, b) => b.count - a.count || (a.version < b.version ? -1 : 1)),
  };
}

type Spending = Pick<TestEvidence, "results" | "extra_usage" | "cache">;

/** What a run paid, with the versions of all its answers. A figure that only reused answers have is 0, not unknown. */
export function usageOfRun({ results, extra_usage, cache }: Spending): Usage {
  const all = addUsage([usageOf(results.flatMap((row) => answerOf(row) ?? [])), extra_usage]);
  if (!cache) return all;
  const paid = (figure: keyof CacheUse["paid"]) => cache.paid[figure] ?? (all[figure] === null ? null : 0);
  return { ...all, input_tokens: paid("input_tokens"), output_tokens: paid("output_tokens"), cost: paid("cost") };
}

/** For the shards of one run, of which some may have had no cache. */
export function addCacheUse(shards: readonly Spending[]): CacheUse | undefined {
  const uses = shards.flatMap(({ cache }) => cache ?? []);
  if (uses.length === 0) return undefined;
  const { model_versions, ...paid } = addUsage(shards.map(usageOfRun));
  const [oldest = null] = uses.flatMap((use) => use.oldest ?? []).sort();
  return {
    reused: uses.reduce((sum, { reused }) => sum + reused, 0),
    oldest,
    spot_checks: uses.reduce((sum, { spot_checks }) => sum + spot_checks, 0),
    change: uses.find(({ change }) => change !== null)?.change ?? null,
    paid,
  };
}
