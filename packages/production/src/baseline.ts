import type { Decision } from "@decguard/contracts";
import { itemAt } from "@decguard/contracts/internal";
import { Scorecard, type Scored, storeScorecard } from "@decguard/metrics/internal";
import { scoringOf, type TallySettings } from "./settings.js";
import { everyPart } from "./tallies/kept-parts.js";
import type { Tallies } from "./tallies/log-tally.js";

/** The part of tallies that drift is measured against, and so all that a report must store of its baseline. */
export interface Baseline extends Pick<Tallies, "selected" | "overall"> {
  settings: Pick<TallySettings, "decision" | "calibration_bins">;
}

export function baselineOf({ settings: { decision, calibration_bins }, selected, overall }: Baseline): Baseline {
  return { settings: { decision, calibration_bins }, selected, overall };
}

/** A golden run as a baseline. Its rows can be counted in any number of `bins`, so give today's. */
export function baselineOfRows(rows: Iterable<Scored>, { name, type, labels }: Decision, bins: number): Baseline {
  const settings = { decision: { name, type, labels: [...labels] }, calibration_bins: bins };
  const card = new Scorecard(scoringOf(settings), everyPart({ type }).overall);
  const selected = labels.map(() => 0);
  for (const row of rows) {
    if (row.selected === undefined) continue;
    card.add(row);
    selected[row.selected] = itemAt(selected, row.selected) + 1;
  }
  return { settings, selected, overall: storeScorecard(card) };
}
