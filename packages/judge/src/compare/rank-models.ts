import { givesAtLeast, itemAt, type PolicyTable, valueFor } from "@decguard/contracts/internal";
import { standingsOf, wilsonInterval } from "@decguard/metrics/internal";
import type { ComparedRun, CompareEvidence, CompareReport, ModelRow } from "../documents/compare.js";
import { allHaveCosts, byPrice } from "./models.js";

type Ranking = Pick<CompareReport, "best" | "cheapest_tied" | "price_order" | "models">;

/** The row of each model, and how it stands to the others. */
export function rankModels({ runs, pairs, cases, confidence_level, max_error }: CompareEvidence): Ranking {
  const n = cases.compared;
  const cheapestFirst = byPrice(runs);
  const best = cheapestFirst.reduce((leader, run) => (run.correct > leader.correct ? run : leader));
  const positions = new Map(runs.map(({ name }, position) => [name, position]));
  const duels = pairs.map((pair) => ({
    first: valueFor(positions, pair.first),
    second: valueFor(positions, pair.second),
    onlyFirst: pair.only_first_correct,
    onlySecond: pair.only_second_correct,
  }));
  const standingOf = standingsOf(duels, runs.indexOf(best), n, confidence_level);
  const priceOf = (run: ComparedRun) => (allHaveCosts(runs) ? Number(run.cost_per_1000) : runs.indexOf(run));
  const mostAccurateFirst = cheapestFirst.toSorted((a, b) => b.correct - a.correct);

  const models = runs.map((run, position): ModelRow => {
    const { pValue, mayBeWorseBy } = standingOf(position);
    const { certified } = run;
    const accepted = certified?.accepted ?? 0;
    const threshold = certified && givesAtLeast(run.source.backend, "confidence") ? certified.threshold : null;
    return {
      name: run.name,
      accuracy: run.correct / n,
      accuracy_interval: wilsonInterval(run.correct, n, confidence_level),
      macro_f1: run.macro_f1,
      ece: run.ece,
      errors: run.errors,
      latency_p95_ms: run.latency_p95_ms,
      cost_per_1000: run.cost_per_1000,
      tied_with_best: pValue === null || pValue > 1 - confidence_level,
      p_value: pValue,
      may_be_worse_by: mayBeWorseBy,
      beaten_by: mostAccurateFirst.find((rival) => beats(rival, run, priceOf))?.name ?? null,
      threshold,
      coverage: max_error === null ? null : accepted / n,
      accepted,
      wrong: certified?.wrong ?? 0,
      policy: certified && { routes: acceptFrom(threshold) },
    };
  });
  const tied = byPrice(models).filter(({ tied_with_best }) => tied_with_best);
  return {
    best: best.name,
    cheapest_tied: itemAt(tied, 0).name,
    price_order: cheapestFirst.map(({ name }) => name),
    models,
  };
}

/** Latency is left out if neither has one. If only one has, nobody can say that either is beaten. */
function beats(rival: ComparedRun, run: ComparedRun, priceOf: (run: ComparedRun) => number): boolean {
  if ((rival.latency_p95_ms === null) !== (run.latency_p95_ms === null)) return false;
  return isBetterOverall([
    rival.correct - run.correct,
    priceOf(run) - priceOf(rival),
    (run.latency_p95_ms ?? 0) - (rival.latency_p95_ms ?? 0),
  ]);
}

/** Behind in nothing, and ahead in something. */
export function isBetterOverall(leads: readonly number[]): boolean {
  return leads.every((lead) => lead >= 0) && leads.some((lead) => lead > 0);
}

/** The routes that accept an answer from a confidence up, and give any other to a person. */
export function acceptFrom(threshold: number | null): PolicyTable["routes"] {
  if (threshold === null || threshold === 0) return [{ action: "accept" }];
  return [{ when: { confidence_gte: threshold }, action: "accept" }, { action: "human_review" }];
}
