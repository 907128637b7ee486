import { itemAt } from "@decguard/contracts/internal";
import type { DiffReport, MetricChange } from "@decguard/judge/internal";
import { metricsIn } from "@decguard/metrics/internal";
import { whole } from "@decguard/metrics/internal/figures";
import type { diffOutline } from "../../outline/kinds/diff.js";
import type { ViewOptions } from "../../outline/outline.js";
import { type DiffCases, diffCases } from "../cases/diff-cases.js";
import type { Layout, Mark, PageSection, SectionsOf } from "../page.js";
import { failingFirst, linked, markOf, plotted, withColumn, withTable } from "../sections/arrange.js";
import { diffSegmentTone } from "../sections/tones.js";

type Sections = SectionsOf<typeof diffOutline>;

const deltaMark = ({ delta, interval }: MetricChange) => markOf(delta, interval, 0);

const CHANCE = "An interval that crosses the upright line may be chance.";
const TONES = { better: "pass", worse: "fail" } as const;

export function diffPage(diff: DiffReport, sections: Sections, options: ViewOptions): Layout<Sections> {
  const cases = diffCases(diff, options);
  return {
    title: "Diff",
    casesBehind: cases.behindCheck,
    sections: {
      checks: sections.checks,
      differences: sections.differences,
      metrics: sections.metrics.map(metricsSection),
      labels: sections.labels
        .map((section) => linked(section, cases.ofLabel))
        .map((section) => plotted(section, `Candidate less baseline. ${CHANCE}`, deltaMark)),
      segments: sections.segments.map((section) => segmentsSection(section, diff, cases)),
      changes: [cases.section],
    },
  };
}

function segmentsSection(section: Sections["segments"][number], diff: DiffReport, cases: DiffCases): PageSection {
  const ordered = failingFirst(section, diffSegmentTone(diff));
  // The table of cases holds only those that changed, so that is the count to follow.
  const withChanges = cases.hasSegments
    ? linked(
        withColumn(ordered, { name: "changed", after: "cases" }, (group) => whole(cases.countIn(group))),
        (group) => ({ segment: cases.inSegment(group), changed: cases.inSegment(group) }),
      )
    : ordered;
  return plotted(withChanges, `The change in accuracy. ${CHANCE}`, ({ accuracy }) => deltaMark(accuracy));
}

function metricsSection(section: Sections["metrics"][number]): PageSection {
  // Milliseconds and money do not belong on the scale of the others.
  const markFor = (change: (typeof section.items)[number]) =>
    metricsIn("diff").some(({ name, section }) => name === change.name && section === "cost")
      ? null
      : deltaMark(change);
  const directions = section.items.map((change) => directionOf(change.name, markFor(change)));
  const extended = withTable(section, ({ head, rows }) => ({
    head: [...head, ""],
    rows: rows.map((cells, row) => [...cells, itemAt(directions, row) ?? ""]),
    tones: directions.map((direction) => direction && TONES[direction]),
  }));
  return plotted(extended, `Candidate less baseline. ${CHANCE}`, markFor);
}

/** Whether up is good depends on the metric, so a change that is clear of zero is also given in a word. */
function directionOf(name: string, change: Mark | null): keyof typeof TONES | null {
  if (!change?.interval) return null;
  const [low, high] = change.interval;
  const rose = low > 0;
  const fell = high !== null && high < 0;
  if (!rose && !fell) return null;
  return rose === metricsIn("diff").some((metric) => metric.name === name && metric.better === "higher")
    ? "better"
    : "worse";
}
