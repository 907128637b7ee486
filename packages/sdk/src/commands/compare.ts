import { resolve } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import { compareRuns, type Run } from "@decguard/judge/internal";
import type { CompareReport, TestReport } from "@decguard/reports";
import type { ContractSource } from "../contract/define-contract.js";
import { filesOf, readGivenContract } from "../contract/read-contract.js";
import { checkOutputs, save, stamp } from "../files/output.js";
import { nameOf, openRun } from "../files/stored.js";
import { anyValue, betweenZeroAndOne, checkOptions, type OptionSchema, usageError } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";

export interface CompareOptions extends DocumentOptions {
  /** Certifies each model and cascade for this share of wrong answers, above 0 and below 1. Default none. */
  maxError?: number;
  /** How sure the tests, intervals and guarantee are, above 0 and below 1. Default the contract's, or the reports'. */
  confidenceLevel?: number;
  /** The contract whose policy gets a row, and whose threshold and calibration apply to the answers. Default none. */
  contract?: ContractSource;
}

const COMPARE_OPTIONS: OptionSchema<CompareOptions> = {
  maxError: betweenZeroAndOne,
  confidenceLevel: betweenZeroAndOne,
  contract: anyValue,
  ...DOCUMENT_OPTIONS,
};

/**
 * `decguard compare`. Each is a report or its path. Unless the answers of all have costs, give the cheapest first.
 * When `maxError` is given and nothing can be certified, the status is `fail`.
 */
export async function runCompare(
  reports: readonly (string | TestReport)[],
  options: CompareOptions = {},
): Promise<CompareReport> {
  checkOptions(options, COMPARE_OPTIONS);
  if (!Array.isArray(reports)) throw usageError("runCompare takes a list of reports");
  const { maxError, confidenceLevel } = options;
  const loaded = await readGivenContract(options);
  await checkOutputs(options, [...reports, ...filesOf(loaded)]);
  const runs = openEach(reports, options);
  return save(await compareRuns(runs, { stamp: stamp(options), loaded, maxError, confidenceLevel }), options);
}

/** A report that is named twice, as by `best.json *.json`, is opened once. */
async function* openEach(reports: readonly (string | TestReport)[], options: DocumentOptions): AsyncIterable<Run> {
  const opened = new Set<string | TestReport>();
  for (const report of reports) {
    if (options.signal?.aborted) throw new DecGuardError("interrupted", "interrupted");
    const identity = typeof report === "string" ? resolve(report) : report;
    if (opened.has(identity)) {
      options.onNotice?.(`${nameOf(report)} is given more than once, and counts once`);
      continue;
    }
    opened.add(identity);
    yield await openRun(report, options);
  }
}
