import { valueFor } from "@decguard/contracts/internal";
import { asOriginal, failingPairs } from "@decguard/fuzz/internal";
import type { TestReport } from "@decguard/judge/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import { note } from "../../outline/blocks.js";
import type { testOutline } from "../../outline/kinds/test.js";
import { shrunkOf } from "../../outline/parts/example.js";
import { showcase } from "../../outline/parts/properties.js";
import { pastedReplay, replayLead } from "../../outline/parts/replay-command.js";
import { testCases } from "../cases/test-cases.js";
import { reliabilitySections, riskSection } from "../charts/calibration.js";
import { confusionSection, withLabelsLead } from "../charts/confusion.js";
import { failingPairsSection } from "../failures/failing-pairs.js";
import { failureOf, MOST_FAILURES } from "../failures/failures.js";
import { withTileLinks } from "../markup/links.js";
import type { Layout, PageBlock, PageOptions, PageSection, SectionsOf } from "../page.js";
import { asHalf, asTiles, failingFirst, linked, markOf, plotted, withColumn } from "../sections/arrange.js";
import { labelTone, segmentTone } from "../sections/tones.js";
import { comparisonSections } from "./audit.js";

type Sections = SectionsOf<typeof testOutline>;

const TITLES = { test: "Test report", fuzz: "Fuzz report", all: "Test and fuzz report" };
/** Shrunk failures come first. Others are added, from among this many, for each property that has no shrunk one. */
const MOST_UNSHRUNK = 8;

export function testPage(report: TestReport, sections: Sections, options: PageOptions): Layout<Sections> {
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
        blocks: failures(report, options),
      })),
      pairs: shard ? [] : pairsSection(report, options),
      // The table of cases lists the errors and the mistakes.
      errors: [],
      mistakes: [],
      cases: [cases.section],
    },
  };
}

function failures(report: TestReport, options: PageOptions): PageBlock[] {
  const { properties, results, contract } = report;
  const failing = properties ? failingPairs(properties) : [];
  const shrunk = failing.filter(shrunkOf);
  const first = showcase(shrunk, MOST_FAILURES);
  const seen = new Set(first.map(({ property }) => property));
  const others = showcase(failing, MOST_UNSHRUNK).filter(
    (pair) => !first.includes(pair) && (first.length === 0 || !seen.has(pair.property)),
  );
  const rows = new Map(results.map((row) => [row.case_id, row]));
  const blocks = [...first, ...others].flatMap((pair): PageBlock[] => {
    const row = rows.get(pair.case_id);
    if (!row) return [];
    const reduced = shrunkOf(pair);
    const size = reduced ? (reduced.exhausted ? "smaller" : "minimal") : "full";
    const example = reduced ?? { ...pair, original_input: row.input, ...asOriginal(row) };
    const failure = failureOf(example, { id: pair.id, input: row.input, labels: contract.labels, size }, options);
    return [{ ...failure, command: pastedReplay(report, pair.id, options) }];
  });
  const rest = failing.length - blocks.length;
  return rest > 0 ? [...blocks, note(`and ${counted(rest, "more failing pair")}, in the table below`)] : blocks;
}

function pairsSection({ properties, results, contract }: TestReport, options: PageOptions): PageSection[] {
  const rows = new Map(results.map((row) => [row.case_id, row]));
  const pairs = (properties ? failingPairs(properties) : []).map((pair) => {
    const row = valueFor(rows, pair.case_id);
    const example = { ...pair, original_input: row.input, ...asOriginal(row) };
    return { id: pair.id, example, input: row.input, caseId: row.case_id };
  });
  return failingPairsSection(pairs, contract.labels, options);
}
