import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, itemAt, listOf, shardOf } from "@decguard/contracts/internal";
import { mergeProperties } from "@decguard/fuzz/internal";
import type { CaseResult, TestEvidence, TestReport } from "../documents/test-report.js";
import { judgeTest, testUnder } from "../judge/test.js";
import { addUsage } from "../judge/usage.js";
import type { MergeContext, Part, Parts } from "../kind.js";

/** What the shards of one run have in common. */
const SHARED: Record<string, (part: TestEvidence) => unknown> = {
  "number of shards": ({ shard }) => shard?.count,
  contract: ({ contract }) => contract.hash,
  dataset: ({ dataset }) => dataset.hash,
  sample: ({ dataset, shard }) => [dataset.sample, shard?.of],
  mode: ({ mode }) => mode,
  backend: ({ backend }) => [backend.name, backend.provider, backend.model, backend.answers ?? null],
  "seed or set of properties": ({ properties }) => [properties?.fuzz, properties?.config],
};

/** A run may claim any number of shards, so the search for missing ones stops after this many. */
const MOST_MISSING = 100;

const refuse = (message: string) => new DecGuardError("report", message);

/** The report that the run would have given in one piece. */
export async function mergeShards(parts: Parts<TestReport>, context: MergeContext): Promise<TestReport> {
  let evidence = { ...wholeEvidence(parts), ...context.stamp };
  if (context.loaded && context.loaded.hash !== evidence.contract.hash) {
    const under = testUnder(evidence, context.loaded);
    evidence = { ...under, properties: evidence.properties && under.properties };
  }
  if (!evidence.audit || evidence.mode === "fuzz") return judgeTest(evidence);

  // The audit's files and plugins are found from the contract's folder.
  const loaded = context.loaded ?? (await context.readRecordedContract(evidence));
  return judgeTest({ ...evidence, findings: await context.audit(loaded, evidence.audit, evidence.results) });
}

function wholeEvidence(parts: Parts<TestEvidence>): TestEvidence {
  const results = resultsInOrder(parts);
  const first = parts[0].evidence;
  const all = parts.map(({ evidence }) => evidence);
  const blocks = all.flatMap(({ properties }) => properties ?? []);
  // Judging fills the version in again if every shard was served the same one.
  const versions = new Set(all.map(({ backend }) => backend.model_version));
  return {
    ...first,
    shard: null,
    backend: versions.size > 1 ? { ...first.backend, model_version: null } : first.backend,
    extra_usage: addUsage(all.map(({ extra_usage }) => extra_usage)),
    results,
    properties: blocks.length > 0 ? mergeProperties(blocks, { decision: first.contract, cases: results }) : undefined,
  };
}

/** The cases of the whole run. Throws unless `parts` are exactly its shards. */
function resultsInOrder(parts: Parts<TestEvidence>): CaseResult[] {
  const [first] = parts;
  const { count, of } = shardIn(first);
  const names = new Map<number, string>();
  const placed: { position: number; row: CaseResult }[] = [];
  for (const part of parts) {
    const { name, evidence } = part;
    const { index, positions } = shardIn(part);
    for (const [what, read] of Object.entries(SHARED)) {
      if (canonicalJson(read(evidence)) === canonicalJson(read(first.evidence))) continue;
      throw refuse(`${name} is from another run than ${first.name}: the ${what} differs`);
    }
    const twin = names.get(index);
    if (twin !== undefined) throw refuse(`shard ${index}/${count} is repeated: ${twin} and ${name}`);
    names.set(index, name);
    if (evidence.results.some(({ case_id }) => shardOf(case_id, count) !== index)) {
      throw refuse(`${name} holds cases that do not belong to shard ${index}/${count}`);
    }
    for (const [at, row] of evidence.results.entries()) placed.push({ position: itemAt(positions, at), row });
  }

  const expected = Array.from({ length: Math.min(count, names.size + MOST_MISSING) }, (_, index) => index + 1);
  const missing = expected.filter((index) => !names.has(index)).map((index) => `${index}/${count}`);
  if (missing.length > 0) throw refuse(`missing shard ${listOf(missing)}; merge takes all ${count}`);
  placed.sort((a, b) => a.position - b.position);
  if (placed.length !== of || placed.some(({ position }, index) => position !== index)) {
    throw refuse(`the shards do not hold each of the run's ${of} cases once`);
  }
  return placed.map(({ row }) => row);
}

function shardIn({ name, evidence }: Part<TestEvidence>) {
  if (!evidence.shard) throw refuse(`${name} is a whole report, not a shard; shards come from --shard I/N`);
  return evidence.shard;
}
