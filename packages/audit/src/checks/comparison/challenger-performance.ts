import { holds } from "@decguard/metrics/internal";
import { COMPARISON_SETTINGS, type ScoreLimits } from "../../comparison-settings.js";
import type { CheckContext } from "../../context/context.js";
import { levelOfEach } from "../../statistics/gap.js";
import { scoresOf } from "../performance/performance-thresholds.js";
import { confidenceLevelOf, type Outcome, type Shared, type StandardCheck } from "../standard-check.js";
import { measureOf, worstOf } from "../verdicts.js";
import { joined, named, onRows } from "../wording.js";
import { byAttribute } from "./by-attribute.js";
import { inLabelledContest } from "./integrity.js";
import {
  conclusionOf,
  describeWorsening,
  limitsIn,
  metadataOf,
  type Worsening,
  worseningsOf,
} from "./score-verdicts.js";

export const challengerPerformance: StandardCheck<"challenger_performance"> = {
  category: "comparison",
  blocking: true,
  run: (context, settings, shared) =>
    inLabelledContest("challenger_performance", context, shared, (contest) => {
      const { champion, challenger, rows } = contest;
      const limits = limitsIn(settings, contest);
      // Both are scored on the rows that the challenger answered.
      const expected = context.expected?.map((truth, row) => (context.predicted?.[row] === null ? null : truth));
      const before = scoresOf({ ...champion, expected }, rows);
      const after = scoresOf({ ...challenger, expected }, rows);
      const scores = { metrics: valuesOf(after), champion_metrics: valuesOf(before) };
      const level = levelOfEach(confidenceLevelOf(shared), limits.length);

      return limits.map((limit, index): Outcome => {
        const { metric } = limit;
        const isMain = index === 0;
        const mustBeBetter = isMain && settings.superior;
        const worsenings = worseningsOf(contest, limit, level);
        const found = mustBeBetter ? worsenings.map(heldToSuperiority) : worsenings;
        const worst = worstOf(found);
        if (!worst) {
          const detail = `The two cannot be compared by ${metric}, because ${whyNone(metric, context, before, after)}.`;
          return { verdict: "not_run", detail, metadata: { metric, ...(isMain && scores) } };
        }
        const shown = `the challenger is ${worst.verdict === "ok" ? "" : "not "}shown to be better`;
        return {
          verdict: worst.verdict,
          detail: `${isMain ? "" : "As a guardrail, "}${describeWorsening(worst)} ${onRows(context, rows.length)}; ${mustBeBetter ? shown : conclusionOf(worst)}.`,
          rows: rows.length,
          faults: [metric],
          measures: [measureOf(metric, found, { main: isMain })],
          metadata: { ...metadataOf(worst), ...(isMain && scores) },
        };
      });
    }),
};

type Scores = ReturnType<typeof scoresOf>;

function valuesOf(scores: Scores): Record<string, number> {
  return Object.fromEntries([...scores].flatMap(([name, { value }]) => (value === null ? [] : [[name, value]])));
}

function heldToSuperiority(found: Worsening): Worsening {
  return { ...found, limit: 0, verdict: holds(found.interval[1], ">=", 0) ? "risk" : "ok" };
}

function whyNone(metric: string, { task }: CheckContext, champion: Scores, challenger: Scores): string {
  const before = champion.get(metric);
  const after = challenger.get(metric);
  if (!before || !after) return `it is not for a ${task} task`;
  if (after.value === null) return after.whyNone;
  return before.value === null ? `for the champion ${before.whyNone}` : "there are too few rows";
}

export const subgroupRegression: StandardCheck<"subgroup_regression"> = {
  category: "comparison",
  blocking: false,
  run: (context, settings, shared) =>
    inLabelledContest("subgroup_regression", context, shared, (contest) => {
      const limits = limitsIn(withOverallLimits(settings, shared), contest);
      return byAttribute("subgroup_regression", contest, shared, (groups) => {
        const level = levelOfEach(confidenceLevelOf(shared), groups.length * limits.length);
        const measured = groups.flatMap(({ name, rows }) =>
          limits.map((limit) => ({ name, limit, found: worseningsOf({ ...contest, rows }, limit, level) })),
        );
        const blindSpots = measured.flatMap(({ name, limit, found }) =>
          found.length > 0 ? [] : `the rows of ${named(name)} give no ${limit.metric}`,
        );
        const all = measured.flatMap(({ name, found }) => found.map((worsening) => ({ ...worsening, group: name })));
        const worst = worstOf(all);
        if (!worst) return { blindSpots };
        const byGroup = all.map(({ group, metric, label, champion, challenger, verdict }) => {
          return { group, metric, label, champion, challenger, verdict };
        });
        const groupsOf = (found: typeof all) => [...new Set(found.map(({ group }) => group))];
        const faults = groupsOf(all.filter(({ verdict }) => verdict !== "ok"));
        const others = groupsOf(all.filter(({ verdict, group }) => verdict === "risk" && group !== worst.group));
        const alike = others.length > 0 ? `, and the margin is also passed for ${joined(others.map(named))}` : "";
        const clause = `the group that fares worst is ${named(worst.group)}, where ${describeWorsening(worst)}; ${conclusionOf(worst)}${alike}`;
        const metadata = { ...metadataOf(worst), by_group: byGroup };
        const measures = limits.flatMap(({ metric }, index) => {
          const own = all.filter((found) => found.metric === metric);
          return own.length > 0 ? measureOf(metric, own, { main: index === 0 }) : [];
        });
        return { blindSpots, worst: { verdict: worst.verdict, clause, faults, measures, metadata } };
      });
    }),
};

/** A margin is in its metric's unit, so it is taken over only together with that metric. */
function withOverallLimits(own: ScoreLimits, { configured }: Shared): ScoreLimits {
  const overall = COMPARISON_SETTINGS.challenger_performance.parse(configured.get("challenger_performance") ?? {});
  const metric = own.metric ?? overall.metric;
  const margin = own.margin ?? (metric === overall.metric ? overall.margin : undefined);
  return { metric, margin, guardrails: own.guardrails ?? overall.guardrails };
}
