import type { Part } from "../scorecard/scorecard.js";
import { POSITIVE, type Scored, type Scoring } from "../scorecard/scored.js";
import { Spreads } from "../tallies/spread.js";

function spreadsPart(name: string, add: Part<Spreads>["add"]): Part<Spreads> {
  return {
    costly: true,
    create: () => new Spreads(),
    add,
    stored: {
      name,
      save: (tally) => tally.toJSON(),
      restore: (state) => ("spreads" in state ? Spreads.fromJSON(state) : undefined),
    },
  };
}

/** The name of the one spread in `SCORES`. */
export const SCORE = "score";

/** P(positive), or for other types the confidence. */
function scoreOf({ selected, confidence, distribution }: Scored, { type }: Scoring): number | undefined {
  if (type !== "noul" || confidence === undefined) return confidence;
  if (distribution) return distribution[POSITIVE];
  // Without the rounding, 1 − 0.7 would not be the 0.3 that another log has.
  return selected === POSITIVE ? confidence : Math.round((1 - confidence) * 1e15) / 1e15;
}

export const SCORES = spreadsPart("scores", (tally, row, scoring) => {
  const score = scoreOf(row, scoring);
  if (score !== undefined) tally.open(SCORE).add(score);
});

export const FEATURES = spreadsPart("features", (tally, { features = [] }) => {
  for (const { name, value } of features) tally.open(name).add(value);
});
