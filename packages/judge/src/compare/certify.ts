import { givesAtLeast, itemAt, valueFor } from "@decguard/contracts/internal";
import { certifyChoices, certifyThreshold, type Outcomes, SLACK } from "@decguard/metrics/internal";
import { lowestFirst } from "@decguard/metrics/internal/figures";
import type { ComparedRun, CompareEvidence } from "../documents/compare.js";
import { costOfStages, type Model } from "./models.js";

export type Pair = readonly [cheaper: Model, dearer: Model];

export interface Certified extends Pick<CompareEvidence, "cascade_searches" | "refusal"> {
  /** In the order of the models. */
  alone: ComparedRun["certified"][];
}

/** Searches each model, and each pair that can be a cascade, under one guarantee. */
export function certifyModels(
  models: readonly Model[],
  pairs: readonly Pair[],
  target: { maxError: number; confidenceLevel: number },
): Certified {
  const outcomes = new Map(models.map((model) => [model, outcomesOf(model)]));
  const cascades = pairs.filter(canCascade);
  const found = certifyChoices(
    [...outcomes.values()],
    cascades.map(([first, second]) => [valueFor(outcomes, first), valueFor(outcomes, second)] as const),
    target,
  );

  const isRefused = [...found.models, ...found.cascades].every((point) => point === null);
  return {
    alone: found.models.map((cut) => cut && { threshold: cut.threshold, accepted: cut.accepted, wrong: cut.errors }),
    cascade_searches: found.cascades.map((point, position) => {
      const [first, second] = itemAt(cascades, position);
      const names = { first: first.name, second: second.name };
      if (!point) return { ...names, certified: null };
      const { errors, ...figures } = point;
      const askedNext = first.attempts.map(({ confidence }) =>
        confidence !== undefined && confidence < point.first_threshold - SLACK ? second : undefined,
      );
      return { ...names, certified: { ...figures, wrong: errors, cost_per_1000: costOfStages(first, askedNext) } };
    }),
    refusal: isRefused ? nearestRefusal(outcomes, target.maxError, found.riskOfModel) : null,
  };
}

function outcomesOf({ attempts }: Model): Outcomes {
  return attempts.map(({ confidence = 0, correct }) => (correct === undefined ? undefined : { confidence, correct }));
}

/** The first stage needs a confidence, and one contract has one `decision.threshold` for both stages. */
function canCascade([{ source: first }, { source: second }]: Pair): boolean {
  const bothAreCut = givesAtLeast(first.backend, "distribution") && givesAtLeast(second.backend, "distribution");
  if (bothAreCut && first.contract.threshold !== second.contract.threshold) return false;
  return givesAtLeast(first.backend, "confidence");
}

/** Of the models' searches, the one that would certify the lowest target. */
function nearestRefusal(outcomes: ReadonlyMap<Model, Outcomes>, maxError: number, risk: number) {
  const searches = [...outcomes].map(([{ name, correct }, all]) => {
    const answers = all.filter((outcome) => outcome !== undefined);
    const { reason, certifiable_target, curve } = certifyThreshold(answers, { maxError, confidenceLevel: 1 - risk });
    return { correct, search: { name, n_cases: answers.length, reason, certifiable_target, curve } };
  });
  searches.sort(
    (a, b) => lowestFirst(a.search.certifiable_target, b.search.certifiable_target) || b.correct - a.correct,
  );
  return itemAt(searches, 0).search;
}
