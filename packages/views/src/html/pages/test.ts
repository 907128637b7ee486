import type { TestReport } from "@decguard/judge/internal";
import { whole } from "@decguard/metrics/internal/figures";
import type { testOutline } from "../../outline/kinds/test.js";
import type { ViewOptions } from "../../outline/outline.js";
import { testCases } from "../cases/test-cases.js";
import { reliabilitySections, riskSection } from "../charts/calibration.js";
import { confusionSection, withLabelsLead } from "../charts/confusion.js";
import { comparisonSections } from "../charts/fairness.js";
import { failureBlocks, pairsSection, replayLead } from "../failures/of-test.js";
import type { Layout, SectionsOf } from "../page.js";
import {
  asHalf,
  asTiles,
  failingFirst,
  linked,
  markOf,
  plotted,
  withColumn,
  withTileLinks,
} from "../sections/arrange.js";
import { labelTone, segmentTone } from "../sections/tones.js";

type Sections = SectionsOf<typeof testOutline>;

const TITLES = { test: "Test report", fuzz: "Fuzz report", all: "Test and fuzz report" };

export function testPage(report: TestReport, sections: Sections, options: ViewOptions): Layout<Sections> {
  const { mode, shard, metrics, findings = [] } = report;
  const isGolden = !shard && mode !== "fuzz";
  const cases = testCases(report, options);
  const lead = "Accuracy with its interval. The upright line is the accuracy of all cases.";
  return {
    title: shard ? "Shard" : TITLES[mode],
    casesBehind: cases.behindCheck,
    sections: {
      checks: sections.checks,
      metrics: sections.metrics.map((section) => withTileLinks(asTiles(section), cases.behindMetric)),
      charts: isGolden ? [...reliabilitySections(report, cases.inBin), ...riskSection(report)] : [],
      confusions: isGolden
        ? confusionSection(report.contract.labels, metrics.classification, sections.confusions, cases.inCell)
        : [],
      labels: sections.labels
        .map((section) => failingFirst(section, labelTone(report.checks)))
        .map((section) =>
          linked(section, ({ label }) => {
            const expecting = cases.scoredWith("expected", label);
            return { label: expecting, cases: expecting, precision: cases.scoredWith("answered", label) };
          }),
        )
        .map(withLabelsLead),
      segments: sections.segments
        .map((section) => failingFirst(section, segmentTone(report)))
        .map((section) =>
          linked(section, (group) => ({ segment: cases.inSegment(group), cases: cases.inSegment(group) })),
        )
        .map((section) =>
          plotted(section, lead, ({ accuracy, interval }) =>
            markOf(accuracy, interval, metrics.classification.accuracy),
          ),
        ),
      routes: sections.routes
        .map((section) => withColumn(section, { name: "cases", after: "action" }, ({ count }) => whole(count)))
        .map((section) =>
          linked(section, ({ route }) => ({ action: cases.onRoute(route), cases: cases.onRoute(route) })),
        ),
      comparisons: shard ? [] : comparisonSections(findings, report.contract.labels),
      groups: sections.groups.map(asHalf),
      properties: sections.properties,
      breakdowns: sections.breakdowns,
      pairErrors: sections.pairErrors,
      failures: sections.failures.map(({ title }) => ({
        title,
        lead: replayLead(report, options),
        blocks: failureBlocks(report, options),
      })),
      pairs: shard ? [] : pairsSection(report, options),
      // The table of cases lists the errors and the mistakes.
      errors: [],
      mistakes: [],
      cases: [cases.section],
    },
  };
}
