import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, listOf, optionName, shardOf } from "@decguard/contracts/internal";
import { mergeProperties } from "@decguard/fuzz/internal";
import type { CaseResult, TestEvidence } from "./documents/test-report.js";
import { addUsage } from "./judge/usage.js";

interface Part {
  name: string;
  evidence: TestEvidence;
}

/** What the shards of one run have in common. */
const SHARED: Record<string, (part: TestEvidence) => unknown> = {
  "number of shards": ({ shard }) => shard?.count,
  contract: ({ contract }) => contract.hash,
  dataset: ({ dataset }) => dataset.hash,
  sample: ({ dataset, shard }) => [dataset.sample, shard?.of],
  mode: ({ mode }) => mode,
  backend: ({ backend }) => [backend.name, backend.provider, backend.model],
  "seed or set of properties": ({ properties }) => [properties?.fuzz, properties?.config],
};

/** The evidence of the unsharded run. Throws unless `parts` are exactly its shards. */
export function mergeShards(first: Part, ...others: Part[]): TestEvidence {
  const refuse = (message: string) => new DecGuardError("report", message);
  const names = new Map<number, string>();
  const placed: { position: number; row: CaseResult }[] = [];
  for (const { name, evidence } of [first, ...others]) {
    const { shard, results } = evidence;
    if (!shard)
      throw refuse(`${name} is a whole report, not a shard; shards come from ${optionName("shard", "--shard I/N")}`);
    for (const [what, read] of Object.entries(SHARED)) {
      if (canonicalJson(read(evidence)) === canonicalJson(read(first.evidence))) continue;
      throw refuse(`${name} is from another run than ${first.name}: the ${what} differs`);
    }
    const twin = names.get(shard.index);
    if (twin !== undefined) throw refuse(`shard ${shard.index}/${shard.count} is repeated: ${twin} and ${name}`);
    names.set(shard.index, name);
    if (results.some(({ case_id }) => shardOf(case_id, shard.count) !== shard.index)) {
      throw refuse(`${name} holds cases that do not belong to shard ${shard.index}/${shard.count}`);
    }
    for (const [index, row] of results.entries()) placed.push({ position: shard.positions[index] ?? -1, row });
  }

  const { count = 0, of = 0 } = first.evidence.shard ?? {};
  const expected = Array.from({ length: Math.min(count, names.size + 100) }, (_, index) => index + 1);
  const missing = expected.filter((index) => !names.has(index)).map((index) => `${index}/${count}`);
  if (missing.length > 0) throw refuse(`missing shard ${listOf(missing)}; merge takes all ${count}`);
  placed.sort((a, b) => a.position - b.position);
  if (placed.length !== of || placed.some(({ position }, index) => position !== index)) {
    throw refuse(`the shards do not hold each of the run's ${of} cases once`);
  }

  const all = [first, ...others].map(({ evidence }) => evidence);
  const results = placed.map(({ row }) => row);
  const blocks = all.flatMap(({ properties }) => properties ?? []);
  // Judging fills the version in again if every shard was served the same one.
  const versions = new Set(all.map(({ backend }) => backend.model_version));
  const backend = { ...first.evidence.backend, ...(versions.size > 1 && { model_version: null }) };
  const properties =
    blocks.length > 0 ? mergeProperties(blocks, { decision: first.evidence.contract, cases: results }) : undefined;
  return {
    ...first.evidence,
    shard: null,
    backend,
    extra_usage: addUsage(all.map(({ extra_usage }) => extra_usage)),
    results,
    properties,
  };
}
