import type { TestReport, ThresholdReport } from "@decguard/reports";
import { certifyRun } from "@decguard/reports/internal";
import { type DocumentOptions, requireKnown, requireShare } from "../options.js";
import { checkOutputs, save, stamp } from "../output.js";
import { openRun } from "../stored.js";

export interface ThresholdOptions extends DocumentOptions {
  /** The highest share of accepted answers that may be wrong, above 0 and below 1. */
  maxError: number;
  /** How sure the guarantee is. Default the report's `confidence_level`. */
  confidenceLevel?: number;
  /** Counts only the answers that select one of these labels. */
  selectedIn?: readonly string[];
}

/** `decguard threshold`. When nothing can be certified, `threshold` is null and the status is `fail`. */
export async function runThreshold(report: string | TestReport, options: ThresholdOptions): Promise<ThresholdReport> {
  requireKnown(options, "maxError", "confidenceLevel", "selectedIn");
  const { maxError = Number.NaN, confidenceLevel, selectedIn } = options;
  requireShare("--max-error", maxError);
  requireShare("--confidence-level", confidenceLevel);
  await checkOutputs(options, [report]);
  const run = await openRun(report, options);
  return save(certifyRun(run, { stamp: stamp(options), maxError, confidenceLevel, selectedIn }), options);
}
