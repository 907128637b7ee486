import { ENTRIES } from "./entries.js";
import type { Entry, Metric, Use } from "./metric.js";
import type { MetricKey } from "./names.js";

const withName = ([key, entry]: [string, Entry]) => [key, { name: key, ...entry }] as const;

// `fromEntries` forgets which keys it was given.
export const CATALOGUE = Object.fromEntries(Object.entries(ENTRIES).map(withName)) as Record<MetricKey, Metric>;

export function metricsIn(use: Use): Metric[] {
  return Object.values(CATALOGUE).filter(({ notIn }) => !notIn?.includes(use));
}

/** What gates, documents and views call a metric. */
export function nameIn(metric: Metric, use: Use): string {
  return use === "check" || use === "drift" ? (metric.nameInLogs ?? metric.name) : metric.name;
}

/** What they call its change for the worse, such as `accuracy_drop` or `ece_increase`. */
export function changeNameIn(metric: Metric, use: Use): string {
  return metric.changeName ?? `${nameIn(metric, use)}_${metric.better === "higher" ? "drop" : "increase"}`;
}

export interface CatalogueGate {
  /** Its key in a contract. */
  gate: string;
  /** What it limits, as its check says: the metric's name, or that of its change. */
  subject: string;
  metric: Metric;
}

/** The gates that the catalogue gives a command. `diff` and `drift` limit a change, and the others a value. */
export function gatesIn(use: Exclude<Use, "audit">): CatalogueGate[] {
  const onChange = use === "diff" || use === "drift";
  return metricsIn(use).map((metric) => {
    const subject = onChange ? changeNameIn(metric, use) : nameIn(metric, use);
    const bound = !onChange && metric.better === "higher" ? "min" : "max";
    return { gate: `${bound}_${subject}`, subject, metric };
  });
}

/** Where a test or a production report holds a metric under `metrics`, if it does. */
export function placeIn(metric: Metric, use: "test" | "check"): [section: string, field: string] | undefined {
  const path = metric.path?.[use];
  if (path === undefined) {
    return metric.perLabel || metric.notIn?.includes(use) ? undefined : [metric.section, nameIn(metric, use)];
  }
  const [section, field] = path?.split(".") ?? [];
  return section && field ? [section, field] : undefined;
}
