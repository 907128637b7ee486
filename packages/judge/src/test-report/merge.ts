import { DecGuardError } from "@decguard/contracts";
import { forBackend, itemAt, type LoadedContract, listOf, shardOf } from "@decguard/contracts/internal";
import { mergeProperties } from "@decguard/fuzz/internal";
import type { Origin } from "../documents/origin.js";
import type { CaseResult, TestEvidence, TestReport } from "../documents/test-report.js";
import type { MergeContext, Part, Parts } from "../rejudging.js";
import { backendInContract } from "../runs/backend-name.js";
import { underSelection } from "../runs/under-selection.js";
import { judgeTest, requireAnyAnswer } from "./judge.js";
import { testUnder } from "./rejudge.js";
import { requireOneRun } from "./same-run.js";
import { addCacheUse, addUsage } from "./usage.js";

/** A run may claim any number of shards, so the search for missing ones stops after this many. */
const MOST_MISSING = 100;

const refuse = (message: string) => new DecGuardError("report", message);

/** The report that the run would have given in one piece. */
export async function mergeShards(given: Parts<TestReport>, context: MergeContext): Promise<TestReport> {
  const { loaded } = context;
  for (const part of given) shardIn(part);
  const parts = given.toSorted((one, other) => shardIn(one).index - shardIn(other).index);
  requireOneRun(parts, { hasJudge: loaded !== undefined });
  const whole = { ...wholeEvidence(parts), ...context.stamp };
  requireAnyAnswer(whole.results);
  const evidence = loaded ? testUnder(whole, loaded) : whole;
  if (!evidence.audit || evidence.mode === "fuzz") return judgeTest(evidence);

  const auditor = loaded
    ? forBackend(loaded, backendInContract(evidence))
    : asRecorded(await context.readRecordedContract(evidence), evidence);
  return judgeTest({ ...evidence, findings: await context.audit(auditor, evidence.audit, evidence.results) });
}

/** The audit's files and plugins are found from the contract's folder, but its file may have been edited since the run. */
function asRecorded(loaded: LoadedContract, { contract, evaluation, policy }: TestEvidence): LoadedContract {
  const { name, type, labels, threshold } = contract;
  return {
    ...loaded,
    decision: { name, type, labels, threshold },
    contract: { ...loaded.contract, evaluation, policy: policy ?? undefined },
  };
}

/** `parts` are in the order of their numbers, so the whole takes its settings from shard 1. */
function wholeEvidence(parts: readonly Part<TestEvidence>[]): TestEvidence {
  const first = itemAt(parts, 0).evidence;
  const alike = parts.map(({ name, evidence }) => ({
    name,
    evidence: underSelection(evidence, first.contract),
  }));
  const results = resultsInOrder(alike, shardIn(itemAt(parts, 0)));
  const all = alike.map(({ evidence }) => evidence);
  const blocks = all.flatMap(({ properties }) => {
    if (!first.properties || !properties) return [];
    const { config, not_run, fuzz, seed } = first.properties;
    return { ...properties, config, not_run, fuzz, seed };
  });
  const gaps = new Map(all.flatMap(({ gaps = [] }) => gaps).map((gap) => [`${gap.level} ${gap.gate}`, gap]));
  // Judging fills the version in again if every shard was served the same one.
  const versions = new Set(all.map(({ backend }) => backend.model_version));
  return {
    ...first,
    shard: null,
    origin: wholeOrigin(all.flatMap(({ origin }) => origin ?? [])),
    gaps: [...gaps.values()],
    backend: versions.size > 1 ? { ...first.backend, model_version: null } : first.backend,
    extra_usage: addUsage(all.map(({ extra_usage }) => extra_usage)),
    cache: addCacheUse(all),
    replaced_timeouts: all.reduce((sum, { replaced_timeouts = 0 }) => sum + replaced_timeouts, 0),
    results,
    properties: blocks.length > 0 ? mergeProperties(blocks, { decision: first.contract, cases: results }) : undefined,
  };
}

/** The whole took from its contract whatever any shard did, though others had it from a flag or record no origin. */
function wholeOrigin(origins: readonly Origin[]): Origin | undefined {
  let [whole] = origins;
  for (const origin of origins) {
    const dataset = origin.dataset && { ...origin.dataset, ...whole?.dataset };
    whole = { ...origin, ...whole, ...(dataset && { dataset }), files: { ...origin.files, ...whole?.files } };
  }
  return whole;
}

/** The cases of the whole run. Throws unless `parts` are exactly its shards. */
function resultsInOrder(parts: Part<TestEvidence>[], { count, of }: { count: number; of: number }): CaseResult[] {
  const names = new Map<number, string>();
  const placed: { position: number; row: CaseResult }[] = [];
  for (const part of parts) {
    const { name, evidence } = part;
    const { index, positions } = shardIn(part);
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
