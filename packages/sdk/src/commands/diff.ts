import { diffRuns, type Run } from "@decguard/judge/internal";
import type { DiffReport, TestReport } from "@decguard/reports";
import type { ContractSource } from "../contract/define-contract.js";
import { filesOf, readGivenContract } from "../contract/read-contract.js";
import { checkOutputs, save, stamp } from "../files/output.js";
import { casesFile, checkCasesFile, datasetsOf, saveCases } from "../files/save-cases.js";
import { openRun } from "../files/stored.js";
import { anyValue, checkOptions, type OptionSchema } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";

export interface DiffOptions extends DocumentOptions {
  /** The contract whose `regression` gates apply. Without one, only a rise in errors fails. */
  contract?: ContractSource;
  /** Metadata keys to break down by, beside the contract's. Default none. */
  segmentBy?: readonly string[];
  /** A `.csv` or `.jsonl` file for every case with its answer, wrong answers first. By default none is written. */
  saveCases?: string;
}

const DIFF_OPTIONS: OptionSchema<DiffOptions> = {
  contract: anyValue,
  segmentBy: anyValue,
  saveCases: anyValue,
  ...DOCUMENT_OPTIONS,
};

/** `decguard diff`. Each side is a report or its path. */
export async function runDiff(
  baseline: string | TestReport,
  candidate: string | TestReport,
  options: DiffOptions = {},
): Promise<DiffReport> {
  checkOptions(options, DIFF_OPTIONS);
  const loaded = await readGivenContract(options);
  await checkOutputs(options, [baseline, candidate, ...filesOf(loaded)], casesFile(options));
  const before = withoutFailures(await openRun(baseline, options));
  const after = withoutFailures(await openRun(candidate, options));
  if (typeof candidate === "string") shareInputs(before.report, after.report);
  await checkCasesFile(options, [...datasetsOf(before.report), ...datasetsOf(after.report)]);
  const diff = await save(
    diffRuns(before, after, { stamp: stamp(options), loaded, segmentBy: options.segmentBy }),
    options,
  );
  await saveCases(diff, { results: after.report.results, baseline: before.report.results }, options);
  return diff;
}

/** A diff reads only the results. The list of failures, which can be nearly as long, is let go before the next is read. */
function withoutFailures({ report, path }: Run): Run {
  return { report: { ...report, failures: [] }, path };
}

/** Two runs mostly have the same texts in the same order. Equal strings are still two in memory, until one is dropped. */
function shareInputs(baseline: TestReport, candidate: TestReport): void {
  for (const [position, row] of candidate.results.entries()) {
    const twin = baseline.results[position];
    if (twin?.input === row.input) row.input = twin.input;
  }
}
