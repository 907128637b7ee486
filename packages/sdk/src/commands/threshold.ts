import type { TestReport, ThresholdReport } from "@decguard/reports";
import { certifyRun } from "@decguard/reports/internal";
import { anyValue, betweenZeroAndOne, checkOptions, type OptionSchema } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";
import { checkOutputs, save, stamp } from "../output.js";
import { openRun } from "../stored.js";

export interface ThresholdOptions extends DocumentOptions {
  /** The highest share of accepted answers that may be wrong, above 0 and below 1. Required. */
  maxError: number;
  /** How sure the guarantee is, above 0 and below 1. Default the report's `confidence_level`. */
  confidenceLevel?: number;
  /** Counts only the answers that select one of these labels. Default every label. */
  selectedIn?: readonly string[];
}

const THRESHOLD_OPTIONS: OptionSchema<ThresholdOptions> = {
  maxError: (value, name) => betweenZeroAndOne(value ?? Number.NaN, name),
  confidenceLevel: betweenZeroAndOne,
  selectedIn: anyValue,
  ...DOCUMENT_OPTIONS,
};

/** `decguard threshold`. When nothing can be certified, `threshold` is null and the status is `fail`. */
export async function runThreshold(report: string | TestReport, options: ThresholdOptions): Promise<ThresholdReport> {
  checkOptions(options, THRESHOLD_OPTIONS);
  const { maxError, confidenceLevel, selectedIn } = options;
  await checkOutputs(options, [report]);
  const run = await openRun(report, options);
  return save(certifyRun(run, { stamp: stamp(options), maxError, confidenceLevel, selectedIn }), options);
}
