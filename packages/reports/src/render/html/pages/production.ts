import { givesAtLeast, itemAt } from "@decguard/contracts/internal";
import type { ProductionReport } from "../../../documents/production.js";
import { counted, percent, signed } from "../../../figures.js";
import { note, tableSection } from "../../blocks.js";
import { byLabelOf, type productionView } from "../../views/production.js";
import { asTiles, drawn, failingFirst, markOf, plotted, withTable } from "../arrange.js";
import { labelTone } from "../broken.js";
import { reliabilitySections } from "../calibration.js";
import { confusionSection, withLabelsLead } from "../confusion.js";
import type { Layout, PageSection, SectionsOf } from "../page.js";

type Sections = SectionsOf<typeof productionView>;
type Metrics = ProductionReport["metrics"];

const MOST_WINDOWS = 1000;

const TRENDS: Record<string, (metrics: Metrics) => number | null> = {
  accuracy: (m) => m.outcomes.accuracy,
  ece: (m) => m.calibration.ece,
  mean_confidence: (m) => m.confidence.mean,
  fallback_rate: (m) => m.routing.fallback_rate,
  latency_p95_ms: (m) => m.latency_ms.p95,
  records: (m) => m.counts.total,
};

export function productionPage(report: ProductionReport, sections: Sections): Layout<Sections> {
  const { metrics, partial } = report;
  const byLabel = byLabelOf(metrics);
  return {
    title: partial ? "Partial production check" : "Production check",
    sections: {
      checks: sections.checks,
      badRecords: sections.badRecords,
      changes: sections.changes,
      gaps: sections.gaps,
      metrics: sections.metrics.map(asTiles),
      trend: [trendSection(report)],
      segments: sections.segments.map((section) => segmentsSection(section, metrics.outcomes.accuracy)),
      segmentDrift: sections.segmentDrift.map(segmentDriftSection),
      drift: sections.drift.map(asTiles),
      confidence: [confidenceSection(report)],
      reliability: reliabilitySections(report),
      confusions: byLabel ? confusionSection(report.contract.labels, byLabel, sections.confusions) : [],
      labels: sections.labels.map((section) => withLabelsLead(failingFirst(section, labelTone(report.checks)))),
      answers: answersSection(report),
      windows: sections.windows,
    },
  };
}

function segmentsSection(section: Sections["segments"][number], overall: number | null): PageSection {
  const tones = section.items.map(({ status }) => (status === "fail" || status === "warn" ? status : null));
  const coloured = withTable(section, () => ({ tones }));
  if (overall === null) return coloured;
  const lead = "Accuracy with its interval. The upright line is the accuracy of all records.";
  return plotted(coloured, lead, ({ metrics }) =>
    markOf(metrics.outcomes.accuracy, metrics.intervals.accuracy, overall),
  );
}

function segmentDriftSection(section: Sections["segmentDrift"][number]): PageSection {
  const lead = "The drop in accuracy, with its interval. The upright line is no change.";
  return plotted(section, lead, ({ drift }) => markOf(drift.accuracy_drop, drift.intervals.accuracy_drop, 0));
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
  const past = baseline && givesAtLeast(baseline.tallies.settings, "confidence") ? baseline.tallies.overall : undefined;
  const counts = new Map(past?.confidence.bins);
  const bins = histogram.map((count, bin) => ({
    lower: bin / histogram.length,
    upper: (bin + 1) / histogram.length,
    now: count / metrics.counts.total,
    baseline: past?.counts.total ? (counts.get(bin) ?? 0) / past.counts.total : null,
  }));
  return {
    title: "Confidence",
    lead: `The share of records at each confidence${past ? ". A shift from the baseline shows before any outcome is known" : ""}.`,
    half: true,
    blocks: metrics.confidence.mean !== null ? [drawn({ kind: "histogram", bins })] : [],
  };
}

function answersSection({ contract, tallies, baseline }: ProductionReport): PageSection[] {
  const past = baseline?.tallies;
  if (!past?.overall.counts.total || tallies.overall.counts.total === 0) return [];
  const share = ({ selected, overall }: typeof past, position: number) =>
    itemAt(selected, position) / overall.counts.total;
  const moved = contract.labels
    .map((label, position) => ({ label, before: share(past, position), now: share(tallies, position) }))
    .sort((a, b) => Math.abs(b.now - b.before) - Math.abs(a.now - a.before));
  const sections = tableSection("Answers, largest drift first", {
    head: ["label", "baseline", "now", "change"],
    items: moved,
    row: ({ label, before, now }) => [label, percent(before), percent(now), signed(now - before)],
  });
  const lead = "The change in each label's share of the answers.";
  return sections.map((section) => plotted(section, lead, ({ before, now }) => markOf(now - before, null, 0)));
}
