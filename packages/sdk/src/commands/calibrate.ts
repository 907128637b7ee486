import { calibrateRun } from "@decguard/judge/internal";
import type { CalibrationReport, TestReport } from "@decguard/reports";
import { checkOutputs, save, stamp } from "../files/output.js";
import { openRun } from "../files/stored.js";
import { checkOptions } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";

/** `decguard calibrate`. With no real gain, no sound fit or too few cases, `recommended` is false and it warns. */
export async function runCalibrate(
  report: string | TestReport,
  options: DocumentOptions = {},
): Promise<CalibrationReport> {
  checkOptions(options, DOCUMENT_OPTIONS);
  await checkOutputs(options, [report]);
  const run = await openRun(report, options, { mayHaveStopped: true });
  return save(calibrateRun(run, stamp(options)), options);
}
