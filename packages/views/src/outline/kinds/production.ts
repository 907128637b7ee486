import {
  type Check,
  describeChange,
  keysWithoutValues,
  outcomeDoubt,
  type ProductionReport,
} from "@decguard/judge/internal";
import { holds, type Metric } from "@decguard/metrics/internal";
import { counted, figure, range, whole } from "@decguard/metrics/internal/figures";
import { type FigureRow, figuresSection, tableSection } from "../blocks.js";
import { checksReason, checksSection } from "../checks.js";
import type { ViewOptions } from "../outline.js";
import { badRecordFacts, badRecordSections } from "../parts/bad-records.js";
import { driftSection } from "../parts/drift.js";
import { joinedFact } from "../parts/joined-groups.js";
import { confusionsSection, labelsSection } from "../parts/labels.js";
import { metricRows } from "../parts/metric-rows.js";
import { outcomeFacts } from "../parts/outcomes.js";
import { historyView } from "../parts/production-history.js";
import { judgedByFact, thresholdFact } from "../parts/provenance.js";
import { segmentStatuses, WORST_FIRST } from "../parts/segment-status.js";

type Group = ProductionReport["segments"][number];

export function productionOutline(report: ProductionReport, { rows }: ViewOptions) {
  const { status, checks, windows } = report;
  const segments = rankSegments(report);
  const byLabel = byLabelOf(report.metrics);
  const statusByLimits = segmentStatuses(checks.filter(breaksLimit));
  const broken = segments.filter((segment) => statusByLimits(segment) === status && status !== "pass");
  const names = broken.slice(0, 3).map(({ key, value }) => `${key}=${value}`);
  const lead = `${names.join(", ")}${broken.length > 3 ? ` and ${whole(broken.length - 3)} more` : ""}`;

  let reason =
    checks[0]?.gate === "production" ? "no production gate is set, so nothing was checked" : checksReason(checks);
  if (broken.length > 0) reason = `${lead} ${broken.length === 1 ? "is" : "are"} past a limit; ${reason}`;
  const [change] = report.changes;
  if (change) reason = `${reason}; ${describeChange(change)}`;
  if (status === "partial") reason = "tallies with no verdict; decguard merge judges the whole";

  const history = historyView(report, rows * 2);
  const head = ["records", "accuracy", "interval", "ece", "confidence"];
  const cells = ({ metrics: m }: Group) => [
    whole(m.counts.total),
    figure(m.outcomes.accuracy),
    range(m.intervals.accuracy),
    figure(m.calibration.ece),
    figure(m.confidence.mean),
  ];
  const remark = (s: (typeof segments)[number]) =>
    s.status === "pass" ? (s.small ? "too few to gate" : "") : s.status.toUpperCase();
  return {
    status,
    subject: report.contract.name,
    reason,
    facts: [
      ...factsOf(report),
      ...outcomeFacts(report),
      ...badRecordFacts(report),
      ...judgedByFact(report.contract),
      ...thresholdFact(report.contract, report.tallies.settings),
    ],
    findings: history.findings,
    sections: {
      checks: checksSection(checks),
      badRecords: badRecordSections(report),
      changes: history.changes,
      gaps: history.gaps,
      segmentDrift: history.segmentDrift,
      segments: tableSection("Segments, weakest first", {
        head: ["segment", ...head, ""],
        items: segments,
        row: (segment) => [`${segment.key}=${segment.value}`, ...cells(segment), remark(segment)],
        most: rows * 2,
      }),
      metrics: metricsSection(report),
      drift: driftSection(report),
      labels: byLabel ? labelsSection(report.contract.labels, byLabel, rows) : [],
      confusions: byLabel ? confusionsSection(byLabel, rows) : [],
      windows: tableSection(`By ${report.production.window}, latest first`, {
        head: ["from", ...head],
        items: windows.toReversed(),
        row: (window) => [window.value, ...cells(window)],
        most: rows * 2,
      }),
    },
  };
}

function rankSegments({ segments, checks, production }: ProductionReport) {
  const statusOf = segmentStatuses(checks);
  const ranked = segments.map((group) => ({
    ...group,
    status: statusOf(group),
    small: group.metrics.counts.total < production.min_segment_size,
  }));
  const urgency = ({ status, small }: (typeof ranked)[number]) => 2 * WORST_FIRST.indexOf(status) + Number(small);
  // A segment with no outcome comes after all that have one, and is ranked by its confidence.
  const score = ({ metrics }: Group) => metrics.outcomes.accuracy ?? 1 + (metrics.confidence.mean ?? 0);
  return ranked.sort((a, b) => urgency(a) - urgency(b) || score(a) - score(b));
}

/** A check can also be unmet for want of a value or of evidence. One with no limit is about a lasting change. */
function breaksLimit({ value, comparison, threshold }: Check): boolean {
  if (comparison === undefined || threshold === undefined) return true;
  return typeof value === "number" && !holds(value, comparison, threshold);
}

function factsOf({ metrics, dataset, tallies, baseline, outcome_join: join, segments }: ProductionReport): string[] {
  const [first, ...others] = dataset.files;
  const path = first && others.length === 0 ? first.path : counted(dataset.files.length, "part");
  const source = path === "-" ? "standard input" : path;
  const leftOut = Object.entries(tallies.left_out).filter(([, count]) => count > 0);
  const absent = keysWithoutValues(tallies.settings.segments, segments);
  return [
    `${counted(metrics.counts.total, "record")} from ${source}, ${whole(metrics.counts.with_correctness)} known to be right or wrong`,
    leftOut.length > 0 &&
      `left out: ${leftOut.map(([why, count]) => `${whole(count)} ${why.replace("_", " ")}`).join(", ")}`,
    dataset.skipped_files.length > 0 && `not read, as no data files: ${dataset.skipped_files.slice(0, 5).join(", ")}`,
    join &&
      `${counted(join.n_joined, "outcome")} joined from ${join.paths.join(", ")}` +
        (join.n_unmatched ? `; ${whole(join.n_unmatched)} matched no record` : ""),
    baseline &&
      `baseline: ${counted(baseline.tallies.overall.counts.total, "decision")} from ${baseline.path ?? "a report"}`,
    absent.length > 0 && metrics.counts.total > 0 && `no record has the segment key ${absent.join(" or ")}`,
  ]
    .filter((fact) => typeof fact === "string")
    .concat(joinedFact(segments));
}

/** A report lacks them when its tallies are from a release that kept no confusion matrix. */
export function byLabelOf({ classification: { per_label, confusion } }: ProductionReport["metrics"]) {
  return per_label && confusion && { per_label, confusion };
}

function metricsSection(report: ProductionReport) {
  const { metrics, checks, evaluation } = report;
  const { confidence, threshold, cost, intervals } = metrics;
  const stored = {
    use: "check",
    metrics,
    checks,
    byLabel: byLabelOf(metrics),
    confidenceThreshold: threshold.confidence_threshold,
    isBiased: !report.partial && outcomeDoubt(report) !== undefined,
  } as const;
  const isQuality = ({ section }: Metric) => section === "classification" || section === "calibration";
  const rows: FigureRow[] = [
    ...metricRows(stored, isQuality),
    ["mean_confidence", confidence.mean],
    ...metricRows(stored, (metric) => !isQuality(metric)),
    ["total_cost", cost.total],
  ];
  return figuresSection("Metrics", { rows, intervals, level: evaluation.confidence_level });
}
