import type { Finding } from "@decguard/audit/internal";
import { PROPERTY_NAMES, type PropertyName } from "@decguard/contracts/internal";
import { type Check, isOfProperty } from "@decguard/judge/internal";
import { CATALOGUE, gatesIn, type Metric, metricsIn, restsOnOutcomes, type Use } from "@decguard/metrics/internal";
import type { Scope } from "./briefing.js";

/** What a check is about. */
export type Subject =
  | { kind: "metric"; metric: Metric; isChange: boolean; group: string | undefined }
  | { kind: "property"; property: PropertyName }
  | { kind: "finding"; finding: Finding }
  | { kind: "other" };

/** The subject of each of a document's checks. */
export function subjectsOf(checks: readonly Check[], { use, findings = [] }: Scope): Map<Check, Subject> {
  const named = metricsByName(use);
  // Findings became checks in their order, and several can have one name.
  const unclaimed = [...findings];
  function subjectOf(check: Check): Subject {
    const position = unclaimed.findIndex((finding) => finding.check === check.gate);
    const [finding] = position >= 0 && check.metric === undefined ? unclaimed.splice(position, 1) : [];
    if (finding) return { kind: "finding", finding };
    const property = PROPERTY_NAMES.find((name) => isOfProperty(check, name));
    if (property) return { kind: "property", property };
    const { name, group } = splitMetric(check.metric ?? "");
    const known = named.get(name);
    return known ? { kind: "metric", ...known, group } : { kind: "other" };
  }
  return new Map(checks.map((check) => [check, subjectOf(check)]));
}

/** `recall[billing]` is the metric `recall` in the group `billing`. A metric's own name holds no bracket. */
export function splitMetric(metric: string): { name: string; group: string | undefined } {
  const bracket = metric.indexOf("[");
  if (bracket < 0) return { name: metric, group: undefined };
  return { name: metric.slice(0, bracket), group: metric.slice(bracket + 1, -1) };
}

/** The catalogue's metrics and their changes, under every name that a command gives them. */
export function metricsByName(use: Use): Map<string, { metric: Metric; isChange: boolean }> {
  const values = metricsIn(use).flatMap((metric) =>
    [metric.name, metric.nameInLogs ?? metric.name].map((name) => [name, { metric, isChange: false }] as const),
  );
  const changes = gatesIn(use === "check" ? "drift" : "diff").map(
    ({ subject, metric }) => [subject, { metric, isChange: true }] as const,
  );
  return new Map<string, { metric: Metric; isChange: boolean }>([...values, ...changes]);
}

export const isAboutErrors = (subject: Subject) => subject.kind === "metric" && subject.metric === CATALOGUE.error_rate;

/** Whether it holds the answers against the truth. */
export function isAboutRightness(subject: Subject): boolean {
  if (subject.kind === "finding") return subject.finding.check === "performance_thresholds";
  // A model that is always wrong and says so is well calibrated.
  return subject.kind === "metric" && restsOnOutcomes(subject.metric) && subject.metric.section !== "calibration";
}
