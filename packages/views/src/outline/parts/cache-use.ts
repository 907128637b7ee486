import type { Provenance } from "@decguard/judge/internal";
import { counted } from "@decguard/metrics/internal/figures";

const MINUTE_MS = 60_000;

/** `620 answers reused from the cache, the oldest 3 days old; a spot check of 10 calls found no change` */
export function cacheFact({ cache, created_at }: Pick<Provenance, "cache" | "created_at">): string[] {
  if (!cache) return [];
  const { reused, oldest, spot_checks, change } = cache;
  const parts = [
    `${counted(reused, "answer")} reused from the cache${oldest ? `, the oldest ${ageOf(oldest, created_at)} old` : ""}`,
  ];
  if (change) parts.push(`the model has changed: ${change}`);
  else if (spot_checks > 0) parts.push(`a spot check of ${counted(spot_checks, "call")} found no change`);
  else if (reused > 0) parts.push("no spot check was made");
  return [parts.join("; ")];
}

function ageOf(then: string, now: string): string {
  const minutes = Math.floor((Date.parse(now) - Date.parse(then)) / MINUTE_MS);
  if (minutes < 1) return "under a minute";
  if (minutes < 120) return counted(minutes, "minute");
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? counted(hours, "hour") : counted(Math.floor(hours / 24), "day");
}
