import type { ProductionReport } from "../../../documents/production.js";
import { counted, percent, signed } from "../../../figures.js";
import { note, section, table } from "../../blocks.js";
import { productionView } from "../../views/production.js";
import { arrange, asTiles, drawn, markOf, plotted } from "../arrange.js";
import { reliabilitySection } from "../calibration.js";
import type { PageContent, PageOptions, PageSection } from "../page.js";

type Metrics = ProductionReport["metrics"];

const MOST_WINDOWS = 1000;
const MOST_LABELS = 10;

const TRENDS: Record<string, (metrics: Metrics) => number | null> = {
  accuracy: (m) => m.outcomes.accuracy,
  ece: (m) => m.calibration.ece,
  mean_confidence: (m) => m.confidence.mean,
  fallback_rate: (m) => m.routing.fallback_rate,
  latency_p95_ms: (m) => m.latency_ms.p95,
  records: (m) => m.counts.total,
};

export function productionPage(report: ProductionReport, options: PageOptions): PageContent {
  const { metrics, segments, evaluation, partial } = report;
  const marks = new Map(
    segments.map(({ key, value, metrics: m }) => [
      `${key}=${value}`,
      markOf(m.outcomes.accuracy, m.intervals.accuracy, metrics.outcomes.accuracy),
    ]),
  );
  const lead = "Accuracy with its interval. The upright line is the accuracy of all records.";
  return arrange(partial ? "Partial production check" : "Production check", productionView(report, options), (take) => [
    ...take(/^Metrics/).map(asTiles),
    trendSection(report),
    ...take(/^Segments/).map((part) => (metrics.outcomes.accuracy === null ? part : plotted(part, lead, marks))),
    ...take(/^Drift/).map(asTiles),
    confidenceSection(report),
    reliabilitySection(metrics.calibration.reliability, evaluation.confidence_level),
    ...labelsSection(report),
  ]);
}

function trendSection({ windows, production, checks }: ProductionReport): PageSection {
  const dated = windows
    .map(({ value, metrics }) => ({ time: Date.parse(value), metrics }))
    .filter(({ time }) => Number.isFinite(time));
  const latest = dated.slice(-MOST_WINDOWS);
  const series = Object.entries(TRENDS)
    .map(([name, read]) => ({
      name,
      limit: checks.find(({ gate, metric }) => metric === name && !gate.startsWith("segment["))?.threshold ?? null,
      points: latest.flatMap(({ time, metrics }) => {
        const value = read(metrics);
        const [low, high = null] = metrics.intervals[name] ?? [];
        const interval = low === undefined || high === null ? null : ([low, high] as const);
        return value === null ? [] : { time, value, interval };
      }),
    }))
    .filter(({ points }) => points.length > 0);
  const earlier = dated.length - latest.length;
  return {
    title: `Trend by ${production.window}`,
    lead: "A band is the interval, and a dashed line the limit for the whole log. Times are UTC.",
    blocks: [
      ...(latest.length > 1 ? [drawn({ kind: "trend", series })] : []),
      ...(earlier > 0 ? [note(`${counted(earlier, "earlier window")} not shown`)] : []),
    ],
  };
}

function confidenceSection({ metrics, baseline }: ProductionReport): PageSection {
  const { histogram } = metrics.confidence;
  const then = baseline?.tallies.overall;
  const counts = new Map(then?.confidence.bins);
  const bins = histogram.map((count, bin) => ({
    lower: bin / histogram.length,
    upper: (bin + 1) / histogram.length,
    now: count / metrics.counts.total,
    baseline: then?.counts.total ? (counts.get(bin) ?? 0) / then.counts.total : null,
  }));
  return {
    title: "Confidence",
    lead: `The share of records at each confidence${then ? ". A shift from the baseline shows before any outcome is known" : ""}.`,
    half: true,
    blocks: metrics.counts.total > 0 ? [drawn({ kind: "histogram", bins })] : [],
  };
}

function labelsSection({ contract, tallies, baseline }: ProductionReport): PageSection[] {
  const then = baseline?.tallies;
  if (!then?.overall.counts.total || tallies.overall.counts.total === 0) return [];
  const share = ({ selected, overall }: typeof then, position: number) =>
    (selected[position] ?? 0) / overall.counts.total;
  const moved = contract.labels
    .map((label, position) => ({ label, before: share(then, position), now: share(tallies, position) }))
    .sort((a, b) => Math.abs(b.now - b.before) - Math.abs(a.now - a.before));
  const rows = table(
    ["label", "baseline", "now", "change"],
    moved,
    ({ label, before, now }) => [label, percent(before), percent(now), signed(now - before)],
    MOST_LABELS,
  );
  const marks = new Map(moved.map(({ label, before, now }) => [label, markOf(now - before, null, 0)]));
  return section("Answers, largest drift first", rows).map((part) =>
    plotted(part, "The change in each label's share of the answers.", marks),
  );
}
