import type { TestReport } from "@decguard/judge/internal";
import { percent } from "@decguard/metrics/internal/figures";

export function earlyStopFacts({ until_sure, evaluation }: TestReport): string[] {
  if (!until_sure) return [];
  const risk = percent(1 - evaluation.confidence_level);
  return [
    `stopped early (seed ${until_sure.seed}): the chance that the full run decides any gate on an estimate otherwise is at most ${risk}`,
    "only the checks carry that guarantee; all other figures describe the cases asked",
  ];
}
