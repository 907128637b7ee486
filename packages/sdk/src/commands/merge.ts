import { optionName } from "@decguard/contracts/internal";
import { judgingContract, type Part } from "@decguard/judge/internal";
import { type Document, isDocumentKind, type ProductionReport, type TestReport } from "@decguard/reports";
import { kindOf, readJson } from "@decguard/reports/internal";
import type { ContractSource } from "../contract/define-contract.js";
import { filesOf, readContract, readGivenContract } from "../contract/read-contract.js";
import { BASELINE_OPTIONS, type BaselineOptions, readBaseline } from "../files/baseline.js";
import { checkOutputs, save } from "../files/output.js";
import { recordedContract, rejudgeContext, verify, wrongKind } from "../files/stored.js";
import { anyValue, checkOptions, type OptionSchema, usageError } from "../option-schema.js";

export interface MergeOptions extends BaselineOptions {
  /** Judges the whole by this contract. Default the gates that the parts recorded. */
  contract?: ContractSource;
}

const MERGE_OPTIONS: OptionSchema<MergeOptions> = {
  contract: anyValue,
  ...BASELINE_OPTIONS,
};

const MERGEABLE = "either the shards of one test or partial production checks";

/** `decguard merge`. Each part is a document, or a file (`-` for `stdin`) that holds one or more. */
export async function runMerge(
  sources: readonly (string | TestReport | ProductionReport)[],
  options: MergeOptions = {},
): Promise<TestReport | ProductionReport> {
  checkOptions(options, MERGE_OPTIONS);
  const loaded = await readGivenContract(options);
  await checkOutputs(options, [...sources, options.baseline, ...filesOf(loaded)]);
  const parts: Part<Document>[] = [];
  for await (const part of readParts(sources, options)) parts.push(part);
  const [first, ...others] = parts;
  if (!first) throw usageError("there is no part to merge");
  const kind = kindOf(first.evidence);
  if (!kind.merge) throw wrongKind(first.name, first.evidence, MERGEABLE);
  const stranger = others.find(({ evidence }) => kindOf(evidence) !== kind);
  if (stranger) throw wrongKind(stranger.name, stranger.evidence, MERGEABLE);
  if (options.baseline && !isDocumentKind(first.evidence, "check")) {
    throw usageError(
      `${optionName("baseline")} is for production checks; ${optionName("runDiff", "decguard diff")} compares tests`,
    );
  }

  const whole = await kind.merge([first, ...others], {
    ...rejudgeContext(options),
    loaded,
    readBaseline: (contract) => readBaseline(contract, options),
    readRecordedContract: (run) => readContract(recordedContract({ contract: judgingContract(run.contract) }), options),
  });
  return save(whole, options);
}

async function* readParts(
  sources: readonly (string | Document)[],
  options: MergeOptions,
): AsyncGenerator<Part<Document>> {
  for (const [position, source] of sources.entries()) {
    const label = typeof source !== "string" ? `part ${position + 1}` : source === "-" ? "standard input" : source;
    const bytes = source === "-" ? (options.stdin?.() ?? process.stdin) : undefined;
    const documents = typeof source === "string" ? await readJson(label, { bytes }) : [source];
    for (const [index, stored] of documents.entries()) {
      const name = documents.length > 1 ? `${label} (part ${index + 1})` : label;
      yield { name, evidence: verify(stored, name, options) };
    }
  }
}
