import { optionName } from "@decguard/contracts/internal";
import { certifyRun } from "@decguard/judge/internal";
import type { TestReport, ThresholdReport } from "@decguard/reports";
import { checkOutputs, save, stamp } from "../files/output.js";
import { openRun } from "../files/stored.js";
import { anyValue, betweenZeroAndOne, checkOptions, type OptionSchema, usageError } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";

export interface ThresholdOptions extends DocumentOptions {
  /** The highest share of accepted answers that may be wrong, above 0 and below 1. Required. */
  maxError: number;
  /** How sure the guarantee is, above 0 and below 1. Default the report's `confidence_level`. */
  confidenceLevel?: number;
  /** Counts only the answers that select one of these labels. Default every label. */
  selectedIn?: readonly string[];
  /** Certifies a threshold for each selected label, with one guarantee for all of them. Default false. */
  perLabel?: boolean;
}

export interface RecallOptions extends DocumentOptions {
  /** The lowest share of the label's cases that the cut must catch, above 0 and below 1. Required. */
  minRecall: number;
  /** The label to catch. Default the positive one of a `noul` decision. */
  label?: string;
  /** How sure the guarantee is, above 0 and below 1. Default the report's `confidence_level`. */
  confidenceLevel?: number;
}

type AnyOptions = Partial<ThresholdOptions & RecallOptions>;

const THRESHOLD_OPTIONS: OptionSchema<AnyOptions> = {
  maxError: betweenZeroAndOne,
  minRecall: betweenZeroAndOne,
  confidenceLevel: betweenZeroAndOne,
  selectedIn: anyValue,
  perLabel: anyValue,
  label: anyValue,
  ...DOCUMENT_OPTIONS,
};

/** `decguard threshold`. When nothing can be certified, `threshold` is null and the status is `fail`. */
export async function runThreshold(
  report: string | TestReport,
  options: ThresholdOptions | RecallOptions,
): Promise<ThresholdReport> {
  checkOptions<AnyOptions>(options, THRESHOLD_OPTIONS);
  const goal = goalOf(options);
  await checkOutputs(options, [report]);
  const run = await openRun(report, options);
  return save(certifyRun(run, goal, { stamp: stamp(options), confidenceLevel: options.confidenceLevel }), options);
}

/** An option of the other goal is refused: passed over, it would leave the guarantee about something else. */
function goalOf({ maxError, selectedIn, perLabel, minRecall, label }: AnyOptions) {
  const misplaced = (option: string, goal: string) =>
    usageError(`${optionName(option)} goes only with ${optionName(goal)}`);
  if (maxError !== undefined && minRecall === undefined) {
    if (label !== undefined) throw misplaced("label", "minRecall");
    return { maxError, selectedIn, perLabel };
  }
  if (minRecall !== undefined && maxError === undefined) {
    if (perLabel) throw misplaced("perLabel", "maxError");
    if (selectedIn?.length) throw misplaced("selectedIn", "maxError");
    return { minRecall, label };
  }
  throw usageError(`give one target: either ${optionName("maxError")} or ${optionName("minRecall")}`);
}
