import { DecGuardError } from "@decguard/contracts";
import { type Calibrations, optionName, readText } from "@decguard/contracts/internal";
import { baselineFrom } from "@decguard/judge/internal";
import {
  baselineOf,
  type ProductionContract,
  readRecords,
  requireFewBadRecords,
  unreadFiles,
} from "@decguard/production/internal";
import { isDocumentKind, type ProductionReport, type TestReport } from "@decguard/reports";
import { ALL_KINDS } from "@decguard/reports/internal";
import { anyValue, type OptionSchema, usageError, wholeNumber } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";
import { unlessRewritten } from "./output.js";
import { nameOf, openDocument, requireWholeReport, wrongKind } from "./stored.js";

export interface BaselineOptions extends DocumentOptions {
  /** What drift is measured from: the path of records, or a production or test report or its path. Default none. */
  baseline?: string | ProductionReport | TestReport;
  /** Threads that read a large file, 1 to 256. Default one a core, up to 8. */
  workers?: number;
  /** Opens what `-` stands for. Default the process's standard input. */
  stdin?(): AsyncIterable<Uint8Array>;
}

export const BASELINE_OPTIONS: OptionSchema<BaselineOptions> = {
  baseline: anyValue,
  workers: wholeNumber(1, 256),
  stdin: anyValue,
  ...DOCUMENT_OPTIONS,
};

export async function readBaseline(
  contract: ProductionContract & Calibrations,
  options: BaselineOptions,
): Promise<ProductionReport["baseline"]> {
  const { baseline, workers, signal } = options;
  if (baseline === undefined) return null;
  if (baseline === "-") throw usageError(`${optionName("baseline")} takes a file or a folder, not standard input`);
  if (typeof baseline === "string" && !(await isDocument(baseline))) {
    // Drift is measured over the whole time of the baseline.
    const production = { ...contract.production, window: undefined };
    const reading = { workers, signal, isBaseline: true };
    const { tallies, dataset } = await readRecords([baseline], { ...contract, production }, reading);
    const { bad_records } = dataset;
    requireFewBadRecords(bad_records, tallies.overall.counts.total, production.max_bad_record_rate, "baseline records");
    if (tallies.overall.counts.total === 0) throw new DecGuardError("data", `the baseline ${baseline} has no record`);
    const unread = unreadFiles(dataset);
    return {
      path: baseline,
      kind: "records",
      tallies: baselineOf(tallies, production.segments),
      ...(unread.length > 0 && { unread_files: unread }),
      ...(bad_records && { bad_records }),
    };
  }
  const report = await openDocument(baseline, options);
  if (!isDocumentKind(report, "check") && !isDocumentKind(report, "test")) {
    throw wrongKind(nameOf(baseline), report, "records, a production report or a test report as the baseline");
  }
  requireWholeReport(nameOf(baseline), report);
  return {
    path: typeof baseline === "string" ? baseline : null,
    ...baselineFrom(report, contract),
  };
}

/** The baseline, if no output may replace it. A report may give way to the next one, but records never do. */
export async function baselineAsInput({ baseline }: BaselineOptions): Promise<unknown> {
  return typeof baseline === "string" && baseline !== "-" && (await isDocument(baseline))
    ? unlessRewritten(baseline)
    : baseline;
}

/** Records and reports can both be JSON. A report opens with its version or is one indented object, and records are neither. */
async function isDocument(path: string): Promise<boolean> {
  const text = readText(path);
  // What cannot be read here, such as a folder, is left to the records' reader and its messages.
  const start = await text.next().catch(() => undefined);
  await text.return(undefined);
  const versionKeys = ALL_KINDS.map(({ versionKey }) => versionKey).join("|");
  return new RegExp(`^\\s*\\{(\\s*"(${versionKeys})"|[ \\t]*[\\r\\n])`).test(start?.value ?? "");
}
