import { type LoadedContract, optionName } from "@decguard/contracts/internal";
import { withFailOnWarn } from "@decguard/judge/internal";
import { type Document, isDocumentKind } from "@decguard/reports";
import { ALL_KINDS, kindOf } from "@decguard/reports/internal";
import type { ContractSource } from "../contract/define-contract.js";
import { noteLowConfidence } from "../contract/low-confidence.js";
import { filesOf, readGivenContract } from "../contract/read-contract.js";
import { checkOutputs, keepIfReplaced, save, unlessRewritten } from "../files/output.js";
import { casesFile, checkCasesFile, datasetsOf, saveCases } from "../files/save-cases.js";
import { nameOf, openDocument, rejudgeContext, wrongKind } from "../files/stored.js";
import { anyValue, checkOptions, type OptionSchema } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";

export interface ReportOptions extends DocumentOptions {
  /** Judges the stored evidence by this contract's gates and threshold, with no model call. Default the gates that it recorded. */
  contract?: ContractSource;
  /** A `.csv` or `.jsonl` file for every case with its answer, wrong answers first. By default none is written. */
  saveCases?: string;
}

const REPORT_OPTIONS: OptionSchema<ReportOptions> = {
  contract: anyValue,
  saveCases: anyValue,
  ...DOCUMENT_OPTIONS,
};

/** `decguard report`: reads any stored document, and rejects unless it agrees with its own evidence. */
export async function loadReport(source: string | Document, options: ReportOptions = {}): Promise<Document> {
  checkOptions(options, REPORT_OPTIONS);
  const loaded = await readGivenContract(options);
  await checkOutputs(options, [unlessRewritten(source), ...filesOf(loaded)], casesFile(options));
  const stored = await openDocument(source, options);
  if (options.saveCases !== undefined) {
    const wanted = `a test report when ${optionName("saveCases")} is given, as no other holds every case`;
    if (!isDocumentKind(stored, "test")) throw wrongKind(nameOf(source), stored, wanted);
    await checkCasesFile(options, [source, ...datasetsOf(stored)]);
  }
  const judged = loaded ? await rejudge(stored, loaded, nameOf(source), options) : stored;
  await keepIfReplaced(source, options);
  const document = await save(
    withFailOnWarn(judged, options.failOnWarn ?? false),
    options,
    typeof source === "string" ? source : undefined,
  );
  if (isDocumentKind(document, "test")) await saveCases(document, document, options);
  return document;
}

async function rejudge(
  stored: Document,
  loaded: LoadedContract,
  name: string,
  options: DocumentOptions,
): Promise<Document> {
  const kind = kindOf(stored);
  if (isDocumentKind(stored, "test")) noteLowConfidence(loaded, options.onNotice);
  if (kind.rejudge) return kind.rejudge({ name, evidence: stored }, loaded, rejudgeContext(options));
  const nouns = ALL_KINDS.filter(({ rejudge }) => rejudge).map(({ noun }) => noun);
  const wanted = `${nouns.slice(0, -1).join(", ")} or ${nouns.at(-1)}`;
  throw wrongKind(name, stored, `${wanted} when ${optionName("contract")} is given`);
}
