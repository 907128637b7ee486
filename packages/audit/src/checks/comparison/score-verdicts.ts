import { type Interval, negated } from "@decguard/metrics/internal";
import { percent } from "@decguard/metrics/internal/figures";
import type { ScoreLimits } from "../../comparison-settings.js";
import type { CheckContext } from "../../context/context.js";
import { scoreChanges } from "../../statistics/paired-scores.js";
import { type Verdict, verdictBy } from "../verdicts.js";
import { inOwnUnit, named } from "../wording.js";
import type { Contest } from "./integrity.js";

/** The default margin, as a share of the champion's score. */
const MARGIN_SHARE = 0.01;

export interface ScoreLimit {
  metric: string;
  margin: number | undefined;
}

/** How much worse one score has become, and what that means. */
export interface Worsening {
  verdict: Verdict;
  metric: string;
  label: string | undefined;
  champion: number;
  challenger: number;
  /** Below 0 when the challenger is better. */
  value: number;
  interval: Interval;
  limit: number;
  level: number;
}

/** The main metric first, and then the guardrails. */
export function limitsIn({ metric, margin, guardrails = [] }: ScoreLimits, contest: Contest): ScoreLimit[] {
  const others = Array.isArray(guardrails)
    ? guardrails.map((name) => ({ metric: name, margin: undefined }))
    : Object.entries(guardrails).map(([name, own]) => ({ metric: name, margin: own }));
  return [{ metric: metric ?? defaultMetric(contest), margin }, ...others];
}

/** With rare positives two models may have the same accuracy however they differ, so a ranking is preferred. */
function defaultMetric({ champion, challenger }: Contest): string {
  if (challenger.task === "regression") return "rmse";
  const ranks = ({ probabilities, scores }: CheckContext) => probabilities !== undefined || scores !== undefined;
  return ranks(champion) && ranks(challenger) ? "roc_auc" : "accuracy";
}

/** One worsening, or one for each label. There is none unless the contest's rows give the metric for both models. */
export function worseningsOf(contest: Contest, { metric, margin }: ScoreLimit, level: number): Worsening[] {
  const changes = scoreChanges(contest, contest.rows, metric, level);
  const found = changes.flatMap(({ baseline, candidate, delta, interval: change, better, label }): Worsening[] => {
    if (baseline === null || candidate === null || delta === null || change === null) return [];
    const value = better === "higher" ? 0 - delta : delta;
    const interval = better === "higher" ? negated(change) : change;
    const limit = margin ?? MARGIN_SHARE * Math.abs(baseline);
    const verdict = verdictBy(interval, limit);
    return [{ verdict, metric, label, champion: baseline, challenger: candidate, value, interval, limit, level }];
  });
  return found.length === changes.length ? found : [];
}

const brief = (value: number) => String(Number(value.toPrecision(3)));

/** `accuracy is 0.8 against the champion's 0.9: worse by 0.1 (95% interval 0.05 to 0.15)` */
export function describeWorsening({ metric, label, champion, challenger, value, interval, level }: Worsening): string {
  const scores = `${metric}${label === undefined ? "" : ` of ${named(label)}`} is ${inOwnUnit(challenger)} against the champion's ${inOwnUnit(champion)}`;
  const ends = (value < 0 ? negated(interval) : interval).map(brief).join(" to ");
  return `${scores}: ${value < 0 ? "better" : "worse"} by ${brief(Math.abs(value))} (${percent(level)} interval ${ends})`;
}

export function conclusionOf({ verdict, limit }: Worsening): string {
  const margin = `the margin of ${brief(limit)}`;
  return {
    ok: `any loss is within ${margin}`,
    uncertain: `the data cannot rule out a loss beyond ${margin}`,
    risk: `that is past ${margin}`,
  }[verdict];
}

export function metadataOf({ verdict: _, level, ...figures }: Worsening): Record<string, unknown> {
  return { ...figures, comparison: "<=", confidence_level: level };
}
