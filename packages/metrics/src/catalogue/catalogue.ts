import { ENTRIES } from "./entries.js";
import type { Entry, Metric, Use } from "./metric.js";
import type { MetricKey } from "./names.js";

const withName = ([key, entry]: [string, Entry]) => [key, { ...entry, name: entry.twin?.name ?? key }] as const;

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
  return metric.changeName ?? changeOf(metric, nameIn(metric, use));
}

const changeOf = ({ better }: Metric, name: string) => `${name}_${better === "higher" ? "drop" : "increase"}`;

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
  return metricsIn(use).flatMap((metric) => {
    const names = [metric.name, metric.nameInLogs].filter((name) => name !== undefined);
    const subjects = onChange ? [metric.changeName, ...names.map((name) => changeOf(metric, name))] : names;
    const bound = !onChange && metric.better === "higher" ? "min" : "max";
    return subjects.flatMap((subject) => (subject ? { gate: `${bound}_${subject}`, subject, metric } : []));
  });
}

/** Where a test or a production report holds a metric under `metrics`, if it does. */
export function placeIn(metric: Metric, use: "test" | "check"): [section: string, field: string] | undefined {
  if (metric.perLabel || metric.notIn?.includes(use)) return undefined;
  const [section = metric.section, field = nameIn(metric, use)] = metric.path?.[use]?.split(".") ?? [];
  return [section, field];
}
