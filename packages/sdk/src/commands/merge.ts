import { DecGuardError } from "@decguard/contracts";
import { type LoadedContract, optionName } from "@decguard/contracts/internal";
import { mergeEvidence } from "@decguard/production/internal";
import type { Document, ProductionReport, TestReport } from "@decguard/reports";
import {
  judgeProduction,
  judgeTest,
  mergeShards,
  productionUnder,
  readJson,
  testUnder,
  verifyDocument,
} from "@decguard/reports/internal";
import { type BaselineOptions, readBaseline } from "../baseline.js";
import { filesOf, readContract } from "../contract.js";
import type { ContractSource } from "../define-contract.js";
import { auditStored } from "../golden-audit.js";
import { anyValue, checkOptions, type OptionSchema } from "../option-schema.js";
import { DOCUMENT_OPTIONS } from "../options.js";
import { checkOutputs, save, stamp } from "../output.js";
import { wrongKind } from "../stored.js";
import { recordedContract } from "./replay.js";

export interface MergeOptions extends BaselineOptions {
  /** Judges the whole by this contract. Default the gates that the parts recorded. */
  contract?: ContractSource;
}

const MERGE_OPTIONS: OptionSchema<MergeOptions> = {
  contract: anyValue,
  baseline: anyValue,
  workers: anyValue,
  stdin: anyValue,
  ...DOCUMENT_OPTIONS,
};

interface Part<D = Document> {
  name: string;
  evidence: D;
}

/** `decguard merge`. Each part is a document, or a file (`-` for `stdin`) that holds one or more. */
export async function runMerge(
  sources: readonly (string | TestReport | ProductionReport)[],
  options: MergeOptions = {},
): Promise<TestReport | ProductionReport> {
  checkOptions(options, MERGE_OPTIONS);
  const loaded = options.contract === undefined ? undefined : await readContract(options.contract, options);
  await checkOutputs(options, [...sources, options.baseline, ...(loaded ? filesOf(loaded) : [])]);
  const shards: Part<TestReport>[] = [];
  const partials: Part<ProductionReport>[] = [];
  for await (const { name, evidence } of readParts(sources, options)) {
    if ("report_version" in evidence && partials.length === 0) shards.push({ name, evidence });
    else if ("check_version" in evidence && shards.length === 0) partials.push({ name, evidence });
    else throw wrongKind(name, evidence, "either the shards of one test or partial production checks");
  }
  const [[shard, ...otherShards], [partial]] = [shards, partials];
  if (shard) return save(await mergeTest(shard, otherShards, loaded, options), options);
  if (partial) return save(await mergeChecks(partial, partials, loaded, options), options);
  throw new DecGuardError("usage", "there is no part to merge");
}

async function* readParts(sources: readonly (string | Document)[], options: MergeOptions): AsyncGenerator<Part> {
  for (const [position, source] of sources.entries()) {
    const label = typeof source !== "string" ? `part ${position + 1}` : source === "-" ? "standard input" : source;
    const bytes = source === "-" ? (options.stdin?.() ?? process.stdin) : undefined;
    const documents = typeof source === "string" ? await readJson(label, { bytes }) : [source];
    for (const [index, stored] of documents.entries()) {
      const name = documents.length > 1 ? `${label} (part ${index + 1})` : label;
      yield { name, evidence: verifyDocument(stored, name, options.onNotice) };
    }
  }
}

async function mergeTest(
  first: Part<TestReport>,
  others: Part<TestReport>[],
  given: LoadedContract | undefined,
  options: MergeOptions,
) {
  if (options.baseline)
    throw new DecGuardError(
      "usage",
      `${optionName("baseline")} is for production checks; ${optionName("runDiff", "decguard diff")} compares tests`,
    );
  let evidence = { ...mergeShards(first, ...others), ...stamp(options) };
  if (given && given.hash !== evidence.contract.hash) {
    const under = testUnder(evidence, given);
    evidence = { ...under, properties: evidence.properties && under.properties };
  }
  if (!evidence.audit || evidence.mode === "fuzz") return judgeTest(evidence);

  // The audit's files and plugins are found from the contract's folder.
  const loaded = given ?? (await readContract(recordedContract(evidence), options));
  return judgeTest({ ...evidence, findings: await auditStored(loaded, evidence.audit, evidence.results, options) });
}

async function mergeChecks(
  first: Part<ProductionReport>,
  parts: Part<ProductionReport>[],
  loaded: LoadedContract | undefined,
  options: MergeOptions,
) {
  const foreign = parts.find(({ evidence }) => evidence.contract.hash !== first.evidence.contract.hash);
  if (foreign && !loaded) {
    throw new DecGuardError(
      "report",
      `${foreign.name} and ${first.name} are from different contracts; choose one with ${optionName("contract")}`,
    );
  }
  const sum = { ...first.evidence, ...mergeEvidence(parts), ...stamp(options), partial: false };
  const evidence = loaded ? productionUnder(sum, loaded, first.name) : sum;
  const baseline = await readBaseline({ ...evidence, decision: evidence.contract }, options);
  return judgeProduction({ ...evidence, baseline });
}
