import { sha256 } from "../support/hash.js";
import type { Case } from "./case.js";

/** The shard that a case belongs to, counted from 1. It depends on the id alone, so every machine agrees. */
export function shardOf(id: string, count: number): number {
  return (Number.parseInt(sha256(id).slice(0, 12), 16) % count) + 1;
}

/**
 * `size` cases in dataset order, with each label's share kept by largest remainder. Within a label the cases whose ids
 * hash lowest are taken, so the file's order does not matter.
 */
export function sampleCases(cases: readonly Case[], size: number, seed: number): Case[] {
  if (size >= cases.length) return [...cases];
  const rank = (key: string | null) => sha256(JSON.stringify([seed, key]));
  const byRank = (a: { rank: string }, b: { rank: string }) => (a.rank < b.rank ? -1 : 1);

  const byLabel = new Map<string | null, { id: string; rank: string }[]>();
  for (const { id, expected } of cases) {
    const members = byLabel.get(expected) ?? [];
    members.push({ id, rank: rank(id) });
    byLabel.set(expected, members);
  }
  const strata = [...byLabel].map(([label, members]) => ({
    members,
    rank: rank(label),
    quota: Math.floor((members.length * size) / cases.length),
    remainder: (members.length * size) % cases.length,
  }));
  const spare = size - strata.reduce((sum, { quota }) => sum + quota, 0);
  strata.sort((a, b) => b.remainder - a.remainder || byRank(a, b));
  for (const stratum of strata.slice(0, spare)) stratum.quota++;

  const taken = strata.flatMap(({ members, quota }) => members.sort(byRank).slice(0, quota));
  const ids = new Set(taken.map(({ id }) => id));
  return cases.filter(({ id }) => ids.has(id));
}
