import { givesAtLeast, itemAt } from "@decguard/contracts/internal";
import { type ProductionReport, placeName, whatChanged } from "@decguard/judge/internal";
import { figure, percent, signed } from "@decguard/metrics/internal/figures";
import { note, tableSection } from "../../outline/blocks.js";
import { byLabelOf, type productionOutline } from "../../outline/kinds/production.js";
import { reliabilitySections } from "../charts/calibration.js";
import { confusionSection, withLabelsLead } from "../charts/confusion.js";
import { heatSections } from "../charts/heat-map.js";
import { trendSection } from "../charts/trend.js";
import type { Layout, PageSection, SectionsOf } from "../page.js";
import { asTiles, drawn, failingFirst, markOf, plotted, withTable } from "../sections/arrange.js";
import { labelTone } from "../sections/tones.js";

type Sections = SectionsOf<typeof productionOutline>;

export function productionPage(report: ProductionReport, sections: Sections): Layout<Sections> {
  const { metrics, partial } = report;
  const byLabel = byLabelOf(metrics);
  return {
    title: partial ? "Partial production check" : "Production check",
    sections: {
      checks: sections.checks,
      badRecords: sections.badRecords,
      changes: sections.changes.flatMap((section) => changesSection(report, section)),
      heat: heatSections(report),
      gaps: sections.gaps,
      metrics: sections.metrics.map(asTiles),
      trend: trendSection(report),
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

/** With no change found, the outline's own words say so. */
function changesSection({ changes, unwatched }: ProductionReport, outline: PageSection): PageSection[] {
  if (changes.length === 0) return [outline];
  const sections = tableSection(
    outline.title,
    {
      head: ["segment", "what changed", "since", "before", "after"],
      items: changes,
      row: (change) => [
        placeName(change),
        whatChanged(change),
        change.until === null ? change.since : `${change.since}, until ${change.until}`,
        figure(change.before),
        figure(change.after),
      ],
    },
    unwatched.map(note),
  );
  const lead = "Shifts that lasted, and that chance does not explain. The line is the level before, and the dot after.";
  return sections.map((section) => plotted(section, lead, ({ before, after }) => markOf(after, null, before)));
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
