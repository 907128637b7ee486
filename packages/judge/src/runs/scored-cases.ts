import { answerOf, distributionOf, formOf, type ModelAnswer, usageFigure } from "@decguard/backends/internal";
import type { Decision } from "@decguard/contracts";
import { answerNeededByPolicy, givesAtLeast, itemAt, Labels, type PolicyTable } from "@decguard/contracts/internal";
import type { Scored, Scoring } from "@decguard/metrics/internal";
import { routeMatcher } from "@decguard/policy/internal";
import type { CaseResult } from "../documents/test-report.js";

export interface ScoredCase extends Scored {
  /** The position of the policy's route that the answer takes. */
  route?: number | undefined;
}

type Counting = { calibration_bins: number; confidence_threshold?: number | undefined };

/** A golden run is in memory anyway, so its percentiles and ranks are exact. */
export function scoringOfRun({ type, labels }: Pick<Decision, "type" | "labels">, evaluation: Counting): Scoring {
  return {
    type,
    labels: labels.length,
    bins: evaluation.calibration_bins,
    confidenceThreshold: evaluation.confidence_threshold ?? null,
    histograms: false,
  };
}

/** Returns the function that turns a case and its answer into a row of a scorecard. */
export function caseScorer(names: readonly string[], policy: PolicyTable | null): (row: CaseResult) => ScoredCase {
  const labels = new Labels(names);
  const match = policy && routeMatcher(policy.routes, names);
  const needed = policy ? answerNeededByPolicy(policy) : undefined;

  /** A policy that asks for more than the answer has routes none of it: an earlier route may have been the one. */
  function routeOf(answer: ModelAnswer, selected: number, distribution?: number[]): number | undefined {
    if (distribution) return match?.(distribution, selected);
    if (!givesAtLeast({ answers: formOf(answer) }, needed)) return undefined;
    // No route reads the other labels' places, nor the confidence of an answer that has none.
    return match?.(
      names.map((_, position) => (position === selected ? (answer.confidence ?? 0) : 0)),
      selected,
    );
  }

  return (row) => {
    const { expected } = row;
    const answer = answerOf(row);
    const truth = expected === null ? undefined : labels.positionOf(expected);
    if (!answer) return { selected: undefined, truth, latency: row.latency_ms };
    const distribution = row.result && distributionOf(row.result, names);
    const selected = labels.positionOf(answer.selected);
    const route = routeOf(answer, selected, distribution);
    const action = policy && route !== undefined ? itemAt(policy.routes, route).action : undefined;
    return {
      selected,
      confidence: answer.confidence ?? undefined,
      distribution,
      truth,
      correct: truth === undefined ? undefined : truth === selected,
      latency: answer.latency_ms ?? undefined,
      cost: usageFigure(answer, "cost"),
      action,
      fallback: action === undefined ? undefined : action === "fallback",
      route,
    };
  };
}
