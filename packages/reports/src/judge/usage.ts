import type { Usage } from "@decguard/backends/internal";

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
