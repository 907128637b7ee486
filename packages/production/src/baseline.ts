import { type Answering, answersUnlessDefault, itemAt, type JudgedDecision } from "@decguard/contracts/internal";
import { LATENCY, Scorecard, type Scored, storeScorecard } from "@decguard/metrics/internal";
import type { LabelledSample } from "./outcomes/labelled-sample.js";
import { countedDecision, type ProductionContract, scoringOf, type TallySettings } from "./settings.js";
import { everyPart } from "./tallies/kept-parts.js";
import type { Tallies } from "./tallies/log-tally.js";

/** The part of tallies that drift is measured against, and so all that a report must store of its baseline. */
export interface Baseline extends Pick<Tallies, "selected" | "overall"> {
  /** A baseline that 0.1.0 stored does not say under which confidence threshold it was counted. */
  settings: Pick<TallySettings, "decision" | "answers" | "calibration_bins"> &
    Partial<Pick<TallySettings, "confidence_threshold">>;
  /** Of a golden run: the calls that timed out. They count in latency, and in nothing else. */
  timed_out?: number | undefined;
  /** Of a report from a weighted sample: its outcomes, which the tallies do not hold. */
  sample?: LabelledSample | undefined;
}

export function baselineOf({ settings, selected, overall }: Baseline): Baseline {
  const { decision, calibration_bins, confidence_threshold } = settings;
  return {
    settings: { decision, ...answersUnlessDefault(settings), calibration_bins, confidence_threshold },
    selected,
    overall,
  };
}

/** A golden run as a baseline. Its rows can be counted in any way, so give today's `evaluation`. */
export function baselineOfRows(
  rows: Iterable<Scored>,
  decision: JudgedDecision & Answering,
  evaluation: ProductionContract["evaluation"],
): Baseline {
  const { calibration_bins, confidence_threshold = null } = evaluation;
  const settings = {
    decision: countedDecision(decision),
    ...answersUnlessDefault(decision),
    calibration_bins,
    confidence_threshold,
  };
  const card = new Scorecard(scoringOf(settings), everyPart(decision).overall);
  const selected = decision.labels.map(() => 0);
  let timedOut = 0;
  for (const row of rows) {
    if (row.selected !== undefined) {
      card.add(row);
      selected[row.selected] = itemAt(selected, row.selected) + 1;
    } else if (row.latency !== undefined) {
      card.tally(LATENCY).add(row.latency);
      timedOut++;
    }
  }
  return { settings, selected, overall: storeScorecard(card), ...(timedOut > 0 && { timed_out: timedOut }) };
}
