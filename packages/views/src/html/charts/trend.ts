import type { ProductionReport } from "@decguard/judge/internal";
import { MISSING } from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import { type Change, type Window, windowName, windowNumber, windowStart } from "@decguard/production/internal";
import { note } from "../../outline/blocks.js";
import type { PageSection } from "../page.js";
import { drawn } from "../sections/arrange.js";

type Metrics = ProductionReport["metrics"];

const MOST_WINDOWS = 1000;

const TRENDS: Record<string, { read(metrics: Metrics): number | null; watchedAs?: Change["metric"] }> = {
  accuracy: { read: (m) => m.outcomes.accuracy, watchedAs: "accuracy" },
  ece: { read: (m) => m.calibration.ece },
  mean_confidence: { read: (m) => m.confidence.mean, watchedAs: "confidence" },
  fallback_rate: { read: (m) => m.routing.fallback_rate },
  latency_p95_ms: { read: (m) => m.latency_ms.p95 },
  records: { read: (m) => m.counts.total },
};

/** `2026-03-02`, or for an hour `2026-03-02 09:00`. */
export const dateOf = (window: Window, number: number) => windowName(window, number).slice(0, 16).replace("T", " ");

export function trendSection({ windows, tallies, checks, changes }: ProductionReport): PageSection[] {
  const { window } = tallies.settings;
  const dated = windows.filter(({ value }) => value !== MISSING);
  if (window === null || dated.length < 2) return [];
  const latest = dated
    .slice(-MOST_WINDOWS)
    .map(({ value, metrics }) => ({ number: windowNumber(window, Date.parse(value)), metrics }));
  const stops = latest.flatMap(({ number, metrics }, position) => {
    const stop = { time: windowStart(window, number), name: dateOf(window, number), metrics };
    const silent = (latest[position + 1]?.number ?? number) - number - 1;
    if (silent <= 0) return [stop];
    const name = `no record for ${counted(silent, window)} from ${dateOf(window, number + 1)}`;
    return [stop, { time: windowStart(window, number + 1), name, metrics: undefined }];
  });
  const series = Object.entries(TRENDS)
    .map(([name, { read, watchedAs }]) => ({
      name,
      limit: checks.find(({ gate, metric }) => metric === name && !gate.startsWith("segment["))?.threshold ?? null,
      changes: changes
        .filter(({ key, metric }) => key === null && metric === watchedAs)
        .map(({ since }) => Date.parse(since)),
      points: stops.map(({ metrics }) => {
        const [low, high = null] = metrics?.intervals[name] ?? [];
        const interval = low === undefined || high === null ? null : ([low, high] as const);
        return { value: metrics ? read(metrics) : null, interval };
      }),
    }))
    .filter(({ points }) => points.some(({ value }) => value !== null));
  const earlier = dated.length - latest.length;
  const lead = [
    "A band is the interval, and a gap a time with no records.",
    series.some(({ limit }) => limit !== null) && "A dashed line is the limit for the whole log.",
    series.some((one) => one.changes.length > 0) && "A triangle marks a lasting change.",
    "Times are UTC.",
  ];
  return [
    {
      title: `Trend by ${window}`,
      lead: lead.filter(Boolean).join(" "),
      blocks: [
        drawn({ kind: "trend", windows: stops.map(({ time, name }) => ({ time, name })), series }),
        ...(earlier > 0 ? [note(`${counted(earlier, `earlier ${window}`)} not drawn; the table below has them`)] : []),
      ],
    },
  ];
}
