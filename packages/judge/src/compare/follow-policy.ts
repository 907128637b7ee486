import { DecGuardError } from "@decguard/contracts";
import { itemAt, listOf, optionName, type PolicyTable, routesBeyond, valueFor } from "@decguard/contracts/internal";
import { wilsonInterval } from "@decguard/metrics/internal";
import type { CompareEvidence } from "../documents/compare.js";
import type { Gap } from "../documents/origin.js";
import type { Attempt } from "./entrants.js";
import { costOfStages, type Model } from "./models.js";

type Routes = PolicyTable["routes"];

/** Takes every case through a contract's policy, as an application would. `gaps` are those of the models that it asks. */
export function followPolicy(
  { routes, after_fallback }: PolicyTable,
  models: readonly Model[],
  confidenceLevel: number,
): { row: NonNullable<CompareEvidence["contract_policy"]>; gaps: Gap[] } {
  const targets = new Set(routes.flatMap(({ backend }) => backend ?? []));
  const fallbacks = new Map([...targets].map((backend) => [backend, fallbackFor(backend, models)]));
  const first = firstStage(models, [...fallbacks.values()]);
  requireRoutable(first, routes, "policy.routes");
  for (const model of fallbacks.values()) requireRoutable(model, after_fallback ?? [], "policy.after_fallback");

  const routeAt = (table: Routes, position: number | undefined) =>
    position === undefined ? undefined : itemAt(table, position);
  const askedNext = first.attempts.map(({ route }) => {
    const backend = routeAt(routes, route)?.backend;
    return backend === undefined ? undefined : valueFor(fallbacks, backend);
  });
  const accepted = first.attempts.flatMap((attempt, position): Attempt | [] => {
    const second = askedNext[position]?.attempts[position];
    if (!second) return routeAt(routes, attempt.route)?.action === "accept" ? attempt : [];
    if (!after_fallback) return second.selected === undefined ? [] : second;
    return routeAt(after_fallback, second.routeAfterFallback)?.action === "accept" ? second : [];
  });

  const asked = [first, ...fallbacks.values()];
  const cases = first.attempts.length;
  const wrong = accepted.filter(({ correct }) => !correct).length;
  const sentOn = askedNext.filter(Boolean).length;
  return {
    row: {
      first: first.name,
      fallbacks: [...fallbacks.values()].map(({ name }) => name),
      has_after_fallback: after_fallback !== undefined,
      accepted: accepted.length,
      wrong,
      sent_on: sentOn,
      coverage: accepted.length / cases,
      fallback_rate: sentOn / cases,
      cost_per_1000: costOfStages(first, askedNext),
      error_interval: wilsonInterval(wrong, accepted.length, confidenceLevel),
    },
    gaps: asked.flatMap(({ name, gaps }) => gaps.map((gap) => ({ ...gap, message: `${name}: ${gap.message}` }))),
  };
}

function fallbackFor(backend: string, models: readonly Model[]): Model {
  const model = models.find(({ role }) => role === backend);
  if (model) return model;
  const given = listOf([...new Set(models.map(({ role }) => role))]);
  const advice = `test it with ${optionName("backend")} ${backend}, and add that report`;
  throw new DecGuardError(
    "report",
    `the contract's policy falls back to ${backend}, and the reports are of ${given}; ${advice}`,
  );
}

/** The default backend, or else the first model given that is no fallback. */
function firstStage(models: readonly Model[], fallbacks: readonly Model[]): Model {
  const others = models.filter((model) => !fallbacks.includes(model));
  const first = others.find(({ role }) => role === "default") ?? others[0];
  if (first) return first;
  throw new DecGuardError(
    "report",
    "every report is of a fallback of the contract's policy; add one of the model that is asked first",
  );
}

function requireRoutable({ name, source }: Model, routes: Routes, place: string): void {
  const [shortfall] = routesBeyond({ routes }, source.backend, name);
  if (shortfall) throw new DecGuardError("report", `the contract's ${place} ${shortfall.message}`);
}
