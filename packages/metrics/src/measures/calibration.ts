import { numberAt } from "../lists.js";
import type { Scorecard } from "../scorecard/scorecard.js";
import { POSITIVE, type Scored } from "../scorecard/scored.js";
import { CalibrationTally, type Outcome } from "../tallies/calibration.js";
import { PairedCalibration } from "../tallies/paired-calibration.js";
import type { Measure } from "./measure.js";

/** The expected calibration error of a stated chance against whether it came true. Undefined leaves a row out. */
function calibrationError(name: string, claimOf: (row: Scored) => Outcome | undefined): Measure<CalibrationTally> {
  return {
    part: {
      create: ({ bins }) => new CalibrationTally(bins),
      add(tally, row) {
        const claim = claimOf(row);
        if (claim) tally.add(claim.confidence, claim.correct, row.weight);
      },
      stored: {
        name,
        save: (tally) => tally.toJSON(),
        restore: (state) => ("filled" in state ? CalibrationTally.fromJSON(state) : undefined),
      },
    },
    value: ({ ece }) => ece,
    rows: ({ n }) => n,
    interval: (tally, level) => tally.interval(level),
    paired({ bins }) {
      const pairs = new PairedCalibration(bins);
      return {
        add(before, after) {
          const was = claimOf(before);
          const is = claimOf(after);
          if (was && is) pairs.add(was, is, after.weight);
        },
        interval: (level) => pairs.interval(level),
      };
    },
  };
}

export const topLabelEce = calibrationError("calibration", ({ confidence, correct }) =>
  confidence === undefined || correct === undefined ? undefined : { confidence, correct },
);

export const CALIBRATION = topLabelEce.part;

export const positiveEce = calibrationError("positive_calibration", ({ distribution, selected, truth, correct }) => {
  if (distribution === undefined || (truth === undefined && correct === undefined)) return undefined;
  // With two labels, knowing whether the answer was right is knowing the truth.
  const isPositive = truth === undefined ? correct === (selected === POSITIVE) : truth === POSITIVE;
  return { confidence: numberAt(distribution, POSITIVE), correct: isPositive };
});

export const POSITIVE_CALIBRATION = positiveEce.part;

/** The weights of a sample estimate how many records a bin has, and need not add up to a whole number. */
function reliabilityOf(tally: CalibrationTally) {
  return tally.reliability().map((bin) => ({ ...bin, count: Math.round(bin.count) }));
}

/** What a document says of calibration beside the catalogue's metrics. */
export function calibrationFigures(card: Scorecard) {
  const topLabel = card.tally(CALIBRATION);
  const positive = card.find(POSITIVE_CALIBRATION);
  return {
    ece_floor: topLabel.eceFloor,
    reliability: reliabilityOf(topLabel),
    ...(positive && { positive_ece_floor: positive.eceFloor, positive_reliability: reliabilityOf(positive) }),
  };
}
