import { answerOf } from "@decguard/backends/internal";
import { givesAtLeast } from "@decguard/contracts/internal";
import { asOriginal, failingPairs } from "@decguard/fuzz/internal";
import type { CaseResult, TestReport } from "../../../documents/test-report.js";
import { counted, figure, lowestFirst } from "../../../figures.js";
import { note } from "../../blocks.js";
import { replayCommand, shrunkOf } from "../../views/example.js";
import { showcase } from "../../views/properties.js";
import type { testView } from "../../views/test.js";
import { asHalf, asTiles, markOf, plotted } from "../arrange.js";
import { reliabilitySections, riskSection } from "../calibration.js";
import { caseTable } from "../case-table.js";
import { confusionSection, withLabelsLead } from "../confusion.js";
import { failureOf, MOST_FAILURES } from "../failures.js";
import type { Layout, PageBlock, PageOptions, PageSection, SectionsOf } from "../page.js";
import { comparisonSections } from "./audit.js";

type Sections = SectionsOf<typeof testView>;

const TITLES = { test: "Test report", fuzz: "Fuzz report", all: "Test and fuzz report" };
/** Shrunk failures come first. Others are added, from among this many, for each property that has no shrunk one. */
const MOST_UNSHRUNK = 8;

export function testPage(report: TestReport, sections: Sections, options: PageOptions): Layout<Sections> {
  const { mode, shard, metrics, findings = [] } = report;
  const lead = "Accuracy with its interval. The upright line is the accuracy of all cases.";
  return {
    title: shard ? "Shard" : TITLES[mode],
    sections: {
      checks: sections.checks,
      metrics: sections.metrics.map(asTiles),
      charts: shard || mode === "fuzz" ? [] : goldenCharts(report),
      confusions:
        shard || mode === "fuzz"
          ? []
          : confusionSection(report.contract.labels, metrics.classification, sections.confusions),
      labels: sections.labels.map(withLabelsLead),
      segments: sections.segments.map((section) =>
        plotted(section, lead, ({ accuracy, interval }) => markOf(accuracy, interval, metrics.classification.accuracy)),
      ),
      routes: sections.routes,
      comparisons: shard ? [] : comparisonSections(findings),
      groups: sections.groups.map(asHalf),
      properties: sections.properties,
      breakdowns: sections.breakdowns,
      pairErrors: sections.pairErrors,
      failures: sections.failures.map(({ title }) => ({ title, blocks: failures(report, options) })),
      // The table of cases lists the errors and the mistakes.
      errors: [],
      mistakes: [],
      cases: [casesSection(report, options)],
    },
  };
}

function goldenCharts(report: TestReport): PageSection[] {
  return [...reliabilitySections(report), ...riskSection(report)];
}

function failures({ properties, results, contract, backend }: TestReport, options: PageOptions): PageBlock[] {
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
    return [{ ...failure, command: options.path ? replayCommand(options.path, pair.id, backend) : null }];
  });
  const rest = failing.length - blocks.length;
  return rest > 0 ? [...blocks, note(`and ${counted(rest, "more failing pair")} in the JSON report`)] : blocks;
}

function casesSection({ results, backend }: TestReport, options: PageOptions): PageSection {
  const answered = results
    .flatMap((row) => (answerOf(row) ? { row, confidence: answerOf(row)?.confidence ?? null } : []))
    .sort((a, b) => lowestFirst(a.confidence, b.confidence))
    .map(({ row }) => row);
  const hasConfidence = givesAtLeast(backend, "confidence");
  const labelled = answered.filter(({ expected }) => expected !== null);
  const isRight = (row: CaseResult) => answerOf(row)?.selected === row.expected;
  const describe = (row: CaseResult) => {
    const { case_id, input, expected, metadata, error } = row;
    const answer = answerOf(row);
    const confidence = answer ? figure(answer.confidence) : "";
    const tags = Object.entries(metadata).map(([key, value]) => `${key}=${options.show(value, 80)}`);
    return {
      id: case_id,
      input,
      remark: [...(error ? [error.message] : []), ...tags].join(" · "),
      cells: [expected ?? "", answer?.selected ?? error?.kind ?? "", ...(hasConfidence ? [confidence] : [])],
    };
  };
  return {
    title: "Cases",
    lead: hasConfidence
      ? "Errors first, then the most confident mistakes, then the least confident of the rest."
      : "Errors first, then the mistakes.",
    blocks: caseTable(
      [
        { name: "unanswered", tone: "warn", cases: results.filter(({ error }) => error) },
        { name: "wrong", tone: "fail", cases: labelled.filter((row) => !isRight(row)).reverse() },
        { name: "right", tone: "pass", cases: labelled.filter(isRight) },
        { name: "unlabelled", tone: "skipped", cases: answered.filter(({ expected }) => expected === null) },
      ],
      ["expected", "answered", ...(hasConfidence ? ["confidence"] : [])],
      describe,
      options,
    ),
  };
}
