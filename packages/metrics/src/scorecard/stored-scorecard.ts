import { CATALOGUE } from "../catalogue/catalogue.js";
import { ENTRIES } from "../catalogue/entries.js";
import type { ExactSumState } from "../exact-sum.js";
import { ACTION_OUTCOMES } from "../measures/action-outcomes.js";
import { CONFIDENCE, COST, LATENCY } from "../measures/amounts.js";
import { CALIBRATION } from "../measures/calibration.js";
import { FEATURES, SCORES } from "../measures/spreads.js";
import { Amounts, type AmountsState } from "../tallies/amounts.js";
import { type CalibrationState, CalibrationTally } from "../tallies/calibration.js";
import { Confidences, type ConfidencesState } from "../tallies/confidences.js";
import { Moments, type MomentsState } from "../tallies/moments.js";
import { type Rate, RateTally } from "../tallies/rate.js";
import { Total } from "../tallies/total.js";
import { type Part, type PartState, Scorecard } from "./scorecard.js";
import type { Scoring } from "./scored.js";

/** A scorecard as a production report holds it. Equal sets of records give equal JSON, whatever their order. */
export interface StoredScorecard {
  counts: {
    total: number;
    /** Records that reach the confidence threshold; 0 when there is none. */
    covered: number;
    with_action: number;
    abstained: number;
    human_review: number;
    /** Records that say whether a fallback ran, by `fallback` or by `action`. */
    with_fallback: number;
    fell_back: number;
    with_cost: number;
  };
  confidence: ConfidencesState;
  /** The right answers among those of known correctness. Left out when `calibration` has counted them all. */
  correct?: Rate;
  /** The records with an outcome. Left out when `brier` has counted them all. */
  with_outcome?: number;
  /** Over records of known correctness that have a confidence. */
  calibration: CalibrationState;
  /** Over records with an outcome and a distribution, as is `nll`. */
  brier: MomentsState;
  nll: MomentsState;
  latency_ms: AmountsState;
  cost: ExactSumState;
  /** The parts that were kept besides, by name. */
  parts?: Record<string, PartState>;
}

export const CORRECT = ENTRIES.accuracy.measure.part;
const COVERED = ENTRIES.coverage.measure.part;
const ABSTAINED = ENTRIES.abstain_rate.measure.part;
const REVIEWED = ENTRIES.human_review_rate.measure.part;
const FELL_BACK = ENTRIES.fallback_rate.measure.part;
const BRIER = ENTRIES.brier.measure.part;
const NLL = ENTRIES.nll.measure.part;

/** Its events are the rows that have the right label. */
export const WITH_OUTCOME: Part<RateTally> = {
  create: () => new RateTally(),
  add(tally, { truth }) {
    if (truth !== undefined) tally.add(true);
  },
};

/** The parts that have places of their own, and that a scorecard must keep if it is to be stored. */
export const ALWAYS_STORED: readonly Part[] = [
  CORRECT,
  WITH_OUTCOME,
  COVERED,
  ABSTAINED,
  REVIEWED,
  FELL_BACK,
  CONFIDENCE,
  CALIBRATION,
  BRIER,
  NLL,
  LATENCY,
  COST,
];

const STORED_BY_NAME: readonly Part[] = [
  ...Object.values(CATALOGUE).map(({ measure }) => measure.part),
  ACTION_OUTCOMES,
  SCORES,
  FEATURES,
];

export function storeScorecard(card: Scorecard): StoredScorecard {
  const parts = card.parts.flatMap((part) =>
    part.stored && !ALWAYS_STORED.includes(part)
      ? [[part.stored.name, part.stored.save(card.tally(part))] as const]
      : [],
  );
  const correct = card.tally(CORRECT);
  const withOutcome = card.tally(WITH_OUTCOME).events;
  return {
    counts: {
      total: card.rows,
      covered: card.tally(COVERED).events,
      with_action: card.tally(ABSTAINED).n,
      abstained: card.tally(ABSTAINED).events,
      human_review: card.tally(REVIEWED).events,
      with_fallback: card.tally(FELL_BACK).n,
      fell_back: card.tally(FELL_BACK).events,
      with_cost: card.tally(COST).n,
    },
    confidence: card.tally(CONFIDENCE).toJSON(),
    ...(correct.n !== card.tally(CALIBRATION).n && { correct: correct.toJSON() }),
    ...(withOutcome !== card.tally(BRIER).n && { with_outcome: withOutcome }),
    calibration: card.tally(CALIBRATION).toJSON(),
    brier: card.tally(BRIER).toJSON(),
    nll: card.tally(NLL).toJSON(),
    latency_ms: card.tally(LATENCY).toJSON(),
    cost: card.tally(COST).toJSON(),
    ...(parts.length > 0 && { parts: Object.fromEntries(parts) }),
  };
}

/** The inverse of `storeScorecard`. It throws a `RangeError` on a state that no counting could have given. */
export function restoreScorecard(stored: StoredScorecard, scoring: Scoring): Scorecard {
  const { counts, with_outcome: withOutcome = stored.brier.n } = stored;
  const confidences = Confidences.fromJSON(stored.confidence, scoring.bins);
  const calibration = CalibrationTally.fromJSON(stored.calibration);
  const rate = (events: number, n: number) => RateTally.fromJSON({ events, n });
  const card = new Scorecard(scoring, []);
  card.rows = counts.total;
  card.restore(CORRECT, RateTally.fromJSON(stored.correct ?? { events: calibration.correct, n: calibration.n }));
  card.restore(WITH_OUTCOME, rate(withOutcome, withOutcome));
  card.restore(COVERED, rate(counts.covered, scoring.confidenceThreshold === null ? 0 : confidences.amounts.n));
  card.restore(ABSTAINED, rate(counts.abstained, counts.with_action));
  card.restore(REVIEWED, rate(counts.human_review, counts.with_action));
  card.restore(FELL_BACK, rate(counts.fell_back, counts.with_fallback));
  card.restore(CONFIDENCE, confidences);
  card.restore(CALIBRATION, calibration);
  card.restore(BRIER, Moments.fromJSON(stored.brier));
  card.restore(NLL, Moments.fromJSON(stored.nll));
  card.restore(LATENCY, Amounts.fromJSON(stored.latency_ms));
  card.restore(COST, new Total(counts.with_cost, stored.cost));

  for (const [name, state] of Object.entries(stored.parts ?? {})) {
    const part = STORED_BY_NAME.find((known) => known.stored?.name === name);
    const tally = part?.stored?.restore(state);
    if (!part || !tally) throw new RangeError(`${JSON.stringify(name)} is no tally that this release keeps`);
    card.restore(part, tally);
  }
  return card;
}
