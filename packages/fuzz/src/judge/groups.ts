import { binomialTail } from "@decguard/metrics/internal";
import { isAnswered } from "../answers.js";
import { propertyOf } from "../properties/table.js";
import type { Breakdown, GroupName, PairGroup, PropertySummary } from "../schema/block.js";
import type { Pair } from "../schema/pair.js";
import type { Rule } from "./rule.js";

/** Harmless changes dilute the one that always moves the answer, so some properties give their rates by group too. */
export function breakdownsOf(
  { property, settings }: Rule,
  pairs: readonly Pair[],
  measuresViolations: boolean,
): Pick<PropertySummary, Breakdown> {
  function groupBy(nameOf: (steps: Pair["steps"]) => GroupName | undefined): PairGroup[] {
    const groups = new Map<string, { name: GroupName; members: Pair[] }>();
    for (const pair of pairs.filter(isAnswered)) {
      const name = nameOf(pair.steps);
      if (!name) continue;
      const key = JSON.stringify(name);
      const group = groups.get(key) ?? { name, members: [] };
      group.members.push(pair);
      groups.set(key, group);
    }
    return [...groups.values()]
      .map(({ name, members }) => ({ ...name, ...ratesOf(members, measuresViolations) }))
      .sort((a, b) => b.flip_rate - a.flip_rate || (b.violation_rate ?? 0) - (a.violation_rate ?? 0));
  }

  const lists = Object.entries(propertyOf(property).breakdowns?.(settings) ?? {});
  return Object.fromEntries(lists.map(([list, nameOf]) => [list, groupBy(nameOf)]));
}

function ratesOf(pairs: readonly Pair[], measuresViolations: boolean) {
  const violations = pairs.filter((pair) => pair.violations.length > 0).length;
  const flips = pairs.filter(({ flip }) => flip).length;
  return {
    cases: new Set(pairs.map(({ case_id }) => case_id)).size,
    evaluated: pairs.length,
    violations,
    violation_rate: measuresViolations ? violations / pairs.length : null,
    flips,
    flip_rate: flips / pairs.length,
  };
}

/** The group whose rate is hardest to put down to chance, of those above the pooled rate. */
export interface WorstGroup {
  group: PairGroup;
  /** The chance that any of the groups looks so bad when none is above the limit, or the pooled rate if that is higher. */
  chance: number;
}

export function worstGroup(
  summary: PropertySummary,
  metric: "flip_rate" | "violation_rate",
  limit: number,
): WorstGroup | undefined {
  const { by_template = [], by_label = [], by_template_and_label = [], by_field = [], by_terms = [] } = summary;
  // With one template, or one label, the groups of both are those of the other again.
  const lists = by_template.length > 1 && by_label.length > 1 ? [by_template, by_label] : [];
  const groups = [...lists.flat(), ...by_template_and_label, ...by_field, ...by_terms];
  const pooled = summary[metric] ?? 0;
  let worst: WorstGroup | undefined;
  for (const group of groups) {
    const rate = group[metric] ?? 0;
    if (rate <= pooled) continue;
    // The pairs of one case tend to fall together, so a group weighs only as much as its cases.
    const chance = groups.length * binomialTail(rate * group.cases, group.cases, Math.max(limit, pooled));
    if (!worst || chance < worst.chance) worst = { group, chance };
  }
  return worst;
}
