import type { PropertyName } from "@decguard/contracts/internal";
import type { Level } from "@decguard/metrics/internal";
import { isAnswered } from "../answers.js";
import type { PropertiesBlock } from "../schema/block.js";
import type { Reason } from "./claims.js";
import { type WorstGroup, worstGroup } from "./groups.js";
import { limitsOf } from "./rule.js";

/** A rate that must be at most `threshold`. */
export interface PropertyGate {
  /** Such as `typo.max_flip_rate`. */
  gate: string;
  property: PropertyName;
  metric: "violation_rate" | "flip_rate" | "error_rate";
  level: Level;
  threshold: number;
  /** Null when nothing was evaluated, which never holds. */
  value: number | null;
  /** Pairs that only their repeats kept out of `value`. With any, the check is at least WARN. */
  flaky: number;
  /** The cases that gave a pair which counts in `value`. */
  casesBehind: number;
  /** For a property with breakdowns: the group that stands out from the pooled rate. */
  worst: WorstGroup | undefined;
}

/** The gates of a judged block. A property that is not applicable has none. */
export function propertyGates({ summaries, config, pairs }: PropertiesBlock): PropertyGate[] {
  const excused = pairs.filter(({ unconfirmed }) => unconfirmed.length > 0);
  const isFlip = (reason: Reason) => reason === "max_flip_rate";
  const casesOf = (some: typeof pairs) => new Set(some.map(({ case_id }) => case_id)).size;
  return summaries.flatMap((summary) => {
    const { property } = summary;
    const settings = config[property];
    if (!settings) return [];
    const own = excused.filter((pair) => pair.property === property);
    const asked = pairs.filter((pair) => pair.property === property);
    const gates: PropertyGate[] = [];
    const add = (metric: PropertyGate["metric"], level: Level, threshold: number, flaky: number) =>
      gates.push({
        gate: `${property}.max_${metric}`,
        property,
        metric,
        level,
        threshold,
        value: summary[metric],
        flaky,
        casesBehind: casesOf(metric === "error_rate" ? asked : asked.filter(isAnswered)),
        worst: metric === "error_rate" ? undefined : worstGroup(summary, metric, threshold),
      });

    if (limitsOf(settings).length > 0) {
      const flaky = own.filter(({ violations, unconfirmed }) => violations.length === 0 && !unconfirmed.every(isFlip));
      add("violation_rate", settings.level, settings.max_violation_rate, flaky.length);
    }
    if (settings.max_flip_rate !== undefined) {
      const flaky = own.filter(({ unconfirmed }) => unconfirmed.some(isFlip));
      add("flip_rate", settings.level, settings.max_flip_rate, flaky.length);
    }
    add("error_rate", "requirement", 0, 0);
    return gates;
  });
}
