import type { Decision } from "@decguard/contracts";
import type { TallySettings } from "./settings.js";
import type { Tallies } from "./tallies/log-tally.js";
import { RecordTally } from "./tallies/record-tally.js";

/** The part of tallies that drift is measured against, and so all that a report must store of its baseline. */
export interface Baseline extends Pick<Tallies, "selected" | "overall"> {
  settings: Pick<TallySettings, "decision" | "calibration_bins">;
}

export function baselineOf({ settings: { decision, calibration_bins }, selected, overall }: Baseline): Baseline {
  return { settings: { decision, calibration_bins }, selected, overall };
}

/** A decided case of a test report. Labels are positions. */
export interface TestResult {
  distribution: readonly number[];
  selected: number;
  expected: number | null;
  latencyMs: number | null;
}

/** `decision` is the test report's own. Its results can be counted in any number of `bins`: give today's. */
export function baselineOfResults(results: Iterable<TestResult>, decision: Decision, bins: number): Baseline {
  const { name, type, labels } = decision;
  const tally = new RecordTally({ calibration_bins: bins, confidence_threshold: null });
  const answers = labels.map(() => 0);
  for (const { distribution, selected, expected, latencyMs } of results) {
    const correct = expected === null ? undefined : expected === selected;
    tally.add({ distribution, selected, outcome: expected ?? undefined, correct, latency: latencyMs ?? undefined });
    answers[selected] = (answers[selected] ?? 0) + 1;
  }
  const settings = { decision: { name, type, labels: [...labels] }, calibration_bins: bins };
  return { settings, selected: answers, overall: tally.toJSON() };
}
