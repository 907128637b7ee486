import { itemAt } from "@decguard/contracts/internal";
import {
  CATALOGUE,
  CONFUSION,
  ExactSum,
  f1Of,
  metricValue,
  partsFor,
  Scorecard,
  sumOf,
} from "@decguard/metrics/internal";
import { lowestFirst } from "@decguard/metrics/internal/figures";
import type { ComparedRun } from "../documents/compare.js";
import { scoringOfRun } from "../runs/scored-cases.js";
import type { Attempt, Entrant } from "./entrants.js";

const { macro_f1, ece, latency_p95_ms, cost_per_call } = CATALOGUE;

/** An entrant with its figures on the compared cases. */
export type Model = Entrant & Omit<ComparedRun, "certified">;

export function measured(entrant: Entrant, calibrationBins: number): Model {
  const { source, attempts } = entrant;
  const scoring = scoringOfRun(source.contract, { calibration_bins: calibrationBins });
  const card = new Scorecard(scoring, partsFor([macro_f1, ece, latency_p95_ms, cost_per_call], scoring));
  for (const attempt of attempts) card.add(attempt);
  const unanswered = attempts.filter(({ selected }) => selected === undefined);
  const cost = metricValue(cost_per_call, card);
  return {
    ...entrant,
    correct: attempts.filter(({ correct }) => correct).length,
    errors: unanswered.length,
    macro_f1: macroF1WithMisses(card, unanswered),
    ece: metricValue(ece, card),
    latency_p95_ms: metricValue(latency_p95_ms, card),
    cost_per_1000: cost === null ? null : 1000 * cost,
    answers_with_cost: attempts.filter((attempt) => attempt.cost !== undefined).length,
  };
}

/** A test report leaves unanswered cases out of this mean. Here each is a miss of its label, or failing would pay. */
function macroF1WithMisses(card: Scorecard, unanswered: readonly Attempt[]): number {
  const missed = new Map<number | undefined, number>();
  for (const { truth } of unanswered) missed.set(truth, (missed.get(truth) ?? 0) + 1);
  const scores = Array.from({ length: card.scoring.labels }, (_, label) => {
    const margin = card.tally(CONFUSION).margin(label);
    return f1Of({ ...margin, support: margin.support + (missed.get(label) ?? 0) });
  }).filter((score) => score !== null);
  return sumOf(scores) / scores.length;
}

/**
 * What 1,000 cases cost when `first` is asked about all of them, and `askedNext` about some. A call that does not say
 * what it cost, such as one that failed, counts at its model's mean. Null if a model that is asked has no cost at all.
 */
export function costOfStages(first: Model, askedNext: readonly (Model | undefined)[]): number | null {
  const extra = new ExactSum();
  for (const [position, model] of askedNext.entries()) {
    if (!model) continue;
    if (model.cost_per_1000 === null) return null;
    extra.add(itemAt(model.attempts, position).cost ?? model.cost_per_1000 / 1000);
  }
  return first.cost_per_1000 === null ? null : first.cost_per_1000 + (1000 * extra.value) / askedNext.length;
}

type Priced = { cost_per_1000: number | null };

export function allHaveCosts(models: readonly Priced[]): boolean {
  return models.every(({ cost_per_1000 }) => cost_per_1000 !== null);
}

/** The cheapest first. Unless every model has a cost, the order that they were given in is the order of price. */
export function byPrice<Row extends Priced>(models: readonly Row[]): Row[] {
  return allHaveCosts(models) ? models.toSorted((a, b) => lowestFirst(a.cost_per_1000, b.cost_per_1000)) : [...models];
}
