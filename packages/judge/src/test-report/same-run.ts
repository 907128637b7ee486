import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, listOf, optionName, settingsFor } from "@decguard/contracts/internal";
import { propertiesRun } from "@decguard/fuzz/internal";
import { judgingContract } from "../documents/envelope.js";
import type { TestEvidence } from "../documents/test-report.js";
import { differingSettings, type OriginPart } from "../origin/differences.js";
import type { Part } from "../rejudging.js";

/** What the shards of one run have in common, in the reports of every release. */
const SHARED: Record<string, (shard: TestEvidence) => unknown> = {
  "number of shards": ({ shard }) => shard?.count,
  decision: ({ contract }) => [contract.name, contract.type, contract.labels],
  dataset: ({ dataset }) => dataset.hash,
  sample: ({ dataset, shard }) => [dataset.sample, shard?.of],
  mode: ({ mode }) => mode,
  backend: ({ backend }) => [backend.name, backend.provider, backend.model, backend.answers ?? null],
  probability_tolerance: ({ evaluation }) => evaluation.probability_tolerance,
  "seed or set of properties": pairsAskedFor,
};

const ORIGIN_PARTS: OriginPart[] = ["question", "backend", "dataset", "paraphraser"];

/**
 * Throws unless the shards gathered their evidence alike. Their gates may differ if others are to judge the whole.
 * A shard that records less can match two that differ, so each is held against every origin before it.
 */
export function requireOneRun(parts: readonly Part<TestEvidence>[], options: { hasJudge: boolean }): void {
  const distinct = new Map<string, Part<TestEvidence>>();
  for (const part of parts) {
    for (const earlier of distinct.values()) requireSameRun(part, earlier, options);
    const { origin = null, contract } = part.evidence;
    const key = canonicalJson([origin, contract.hash]);
    if (!distinct.has(key)) distinct.set(key, part);
  }
}

function requireSameRun(part: Part<TestEvidence>, first: Part<TestEvidence>, { hasJudge = false }): void {
  const difference = differenceOf(part.evidence, first.evidence);
  if (difference)
    throw new DecGuardError("report", `${part.name} is from another run than ${first.name}: ${difference}`);
  if (hasJudge || judgingContract(part.evidence.contract).hash === judgingContract(first.evidence.contract).hash)
    return;
  const advice = `choose the one that judges the whole with ${optionName("contract")}`;
  throw new DecGuardError("report", `${part.name} has other gates than ${first.name}: the contract differs; ${advice}`);
}

function differenceOf(one: TestEvidence, other: TestEvidence): string | undefined {
  for (const [what, read] of Object.entries(SHARED)) {
    if (canonicalJson(read(one)) !== canonicalJson(read(other))) return `the ${what} differs`;
  }
  // A shard by 0.1.0 has no origin, so only its contract's hash can vouch for it.
  if (!one.origin || !other.origin)
    return one.contract.hash === other.contract.hash ? undefined : "the contract differs";
  for (const part of ORIGIN_PARTS) {
    const settings = differingSettings(part, one.origin, other.origin);
    // The files have one content, whether a flag or the contract named them.
    const relevant = part === "dataset" ? settings.filter((key) => key !== "path") : settings;
    if (relevant.length > 0) return `the ${part} differs in ${listOf(relevant)}`;
  }
  if (one.origin.timeout_s !== other.origin.timeout_s) return "timeout_s differs";
  if (one.origin.fingerprint === other.origin.fingerprint) return undefined;
  return "the backend differs, in the URL that url_env holds, its plugin's release or what it says of itself";
}

function pairsAskedFor({ properties: block }: TestEvidence): unknown {
  const ran = block ? propertiesRun(block) : [];
  if (!block || ran.length === 0) return null;
  return [block.fuzz, ran.map((name) => [name, settingsFor("pairs", "properties", block.config[name])])];
}
