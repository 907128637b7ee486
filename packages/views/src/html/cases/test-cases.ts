import { answerOf } from "@decguard/backends/internal";
import { givesAtLeast, itemAt } from "@decguard/contracts/internal";
import {
  type CaseResult,
  type Check,
  holdsPersonalData,
  type ScoredCase,
  scoringOf,
  segmentGatePrefix,
  segmentNamer,
  type TestReport,
} from "@decguard/judge/internal";
import { binOf, metricsIn, POSITIVE } from "@decguard/metrics/internal";
import { lowestFirst } from "@decguard/metrics/internal/figures";
import type { ViewOptions } from "../../outline/outline.js";
import { commandOf } from "../../outline/parts/commands.js";
import type { BinFacet } from "../charts/calibration.js";
import type { PageSection } from "../page.js";
import { caseData } from "./case-data.js";
import { CaseIndex, type FacetOf, inSegment, type Segment, segmentFacets } from "./case-index.js";
import { type CaseContent, PROBABILITY_STEPS } from "./data.js";
import { AT_LEAST, BELOW, type Condition, type Filter } from "./filter.js";

/** A case with the row that the scorecards counted for it. */
interface Tested extends ScoredCase {
  result: CaseResult;
}

const OUTCOMES = { unanswered: "warn", wrong: "fail", right: "pass", unlabelled: "skipped" } as const;

const WRONG: Condition = ["outcome", "wrong"];
/** The cases with both an answer and a label. */
const SCORED: Filter = [WRONG, ["outcome", "right"]];

/** The table of a test report's cases, and the links into it. */
export function testCases(report: TestReport, { mask, path }: ViewOptions) {
  const { results, contract, metrics, backend } = report;
  const isMasked = holdsPersonalData(report);
  const { score } = scoringOf(report);
  const tested = results.map((result): Tested => ({ ...score(result), result })).sort(doubtfulFirst);
  const index = new CaseIndex(
    tested,
    { facets: facetsOf(report), confidenceOf: (row) => row.confidence ?? null },
    isMasked,
  );
  const elsewhere = path
    ? `${commandOf(["report", mask(path), "--save-cases", "cases.csv"])} writes every case.`
    : "A run with --save-cases cases.csv writes every case.";
  const section: PageSection = {
    title: "Cases",
    lead: givesAtLeast(backend, "confidence")
      ? "Errors first, then the most confident mistakes, then the least confident of the rest."
      : "Errors first, then the mistakes.",
    blocks: caseData(index, {
      describe,
      tones: Object.values(OUTCOMES),
      labels: contract.labels,
      elsewhere,
      isMasked,
    }),
  };

  const evidence = evidenceByMetric(report);
  const linkTo = (found: Evidence | undefined, within: Filter = []) =>
    found && index.link([...within, ...found.filter], found.noun);

  function behindCheck({ gate, metric = "" }: Check) {
    if (gate === "min_segment_accuracy") {
      const weakest = metrics.segments.find(({ key, value }) => metric === `accuracy[${key}=${value}]`);
      return weakest && linkTo(evidence.get("accuracy"), inSegment(weakest));
    }
    const segment =
      gate.startsWith("segment[") && metrics.segments.findLast((group) => gate.startsWith(segmentGatePrefix(group)));
    if (segment) return linkTo(evidence.get(metric), inSegment(segment));
    // A property's check may measure something of the same name, but over pairs.
    return /^(?:min|max)_/.test(gate) ? linkTo(evidence.get(metric)) : undefined;
  }

  return {
    section,
    behindCheck,
    /** Only a share of the cases has a count of its own to follow. */
    behindMetric: (name: string) => (evidence.get(name)?.filter === SCORED ? undefined : linkTo(evidence.get(name))),
    inCell: (expected: string, selected: string) =>
      index.link([
        ["expected", expected],
        ["answered", selected],
      ]),
    scoredWith: (facet: "expected" | "answered", label: string) => index.link([[facet, label], ...SCORED]),
    inSegment: (segment: Segment) => index.link(inSegment(segment)),
    onRoute: (route: number) => index.link([["route", String(route)]]),
    inBin: (facet: BinFacet, bin: number) => index.link([[facet, binName(bin, report.evaluation.calibration_bins)]]),
  };
}

/** The most confident first among the wrong answers, and the least confident among the others. */
function doubtfulFirst(a: Tested, b: Tested): number {
  const doubt = ({ confidence, correct }: Tested) =>
    confidence === undefined ? null : correct === false ? -confidence : confidence;
  return lowestFirst(doubt(a), doubt(b));
}

function outcomeOf({ selected, correct }: Tested): keyof typeof OUTCOMES {
  if (selected === undefined) return "unanswered";
  if (correct === undefined) return "unlabelled";
  return correct ? "right" : "wrong";
}

const binName = (bin: number, bins: number) => [bin, bin + 1].map((edge) => Number((edge / bins).toFixed(6))).join("-");

function facetsOf({ contract, evaluation, metrics, results }: TestReport): FacetOf<Tested>[] {
  const { labels } = contract;
  const { routes, segments, calibration } = metrics;
  const segmentOf = segmentNamer(results, evaluation.segment_by);
  const bins = evaluation.calibration_bins;
  const binFacet = (name: BinFacet, title: string, stated: (row: Tested) => number | undefined): FacetOf<Tested> => ({
    name,
    title,
    values: Array.from({ length: bins }, (_, bin) => binName(bin, bins)),
    captions: Array.from({ length: bins }, (_, bin) =>
      [bin, bin + 1].map((edge) => Number((edge / bins).toFixed(3))).join(" to "),
    ),
    isQuiet: true,
    read(row) {
      const chance = stated(row);
      return chance === undefined || row.correct === undefined ? undefined : binName(binOf(chance, bins), bins);
    },
  });
  return [
    { name: "outcome", title: "outcome", values: Object.keys(OUTCOMES), read: outcomeOf },
    { name: "expected", title: "expected", values: labels, read: ({ result }) => result.expected },
    { name: "answered", title: "answered", values: labels, read: ({ result }) => answerOf(result)?.selected },
    ...segmentFacets(segments, ({ result }: Tested, key) => segmentOf(result, key)),
    {
      name: "route",
      title: "route",
      values: routes.map(({ route }) => String(route)),
      captions: routes.map(({ route, action }) => `${route}, ${action}`),
      read: ({ route }) => route?.toString(),
    },
    binFacet("bin", "reliability bin", ({ confidence }) => confidence),
    ...(calibration.positive_reliability
      ? [binFacet("score_bin", "score bin", ({ distribution }) => distribution && itemAt(distribution, POSITIVE))]
      : []),
  ];
}

function describe({ result, confidence, distribution }: Tested): CaseContent {
  const { case_id: id, input, expected, metadata, error } = result;
  return {
    id,
    input,
    expected,
    metadata,
    answer: { selected: answerOf(result)?.selected ?? null, confidence: confidence ?? null, error },
    distribution: distribution?.map((p) => Math.round(p * PROBABILITY_STEPS)),
  };
}

/** Some cases, and what one of them is called. */
interface Evidence {
  filter: Filter;
  noun?: string;
}

/** By the name that a check gives a metric: the cases that count against it, or else those that it is measured on. */
function evidenceByMetric({ contract, evaluation, metrics }: TestReport): Map<string, Evidence> {
  const threshold = String(evaluation.confidence_threshold);
  const routed = (isWanted: (action: string) => boolean): Filter =>
    metrics.routes.flatMap(({ route, action }) => (isWanted(action) ? [["route", String(route)]] : []));
  const accepted = routed((action) => action === "accept");
  const wrong = (...among: Filter): Evidence => ({ filter: [WRONG, ...among], noun: "wrong case" });
  const unsure: Evidence = { filter: [[BELOW, threshold]], noun: "unsure case" };
  const byName: Record<string, Evidence> = {
    accuracy: wrong(),
    error_rate: { filter: [["outcome", "unanswered"]], noun: "unanswered case" },
    coverage: unsure,
    abstention_rate: unsure,
    selective_accuracy: wrong([AT_LEAST, threshold]),
    accept_rate: { filter: routed((action) => action !== "accept"), noun: "unaccepted case" },
    fallback_rate: { filter: routed((action) => action === "fallback") },
    human_review_rate: { filter: routed((action) => action === "human_review") },
    ...(accepted.length > 0 && { accept_error_rate: wrong(...accepted) }),
  };
  const onScored = metricsIn("test").filter(
    ({ needs }) => !needs.setting && ["truth", "correctness"].includes(needs.rows),
  );
  return new Map([
    ...onScored.map(({ name }): [string, Evidence] => [name, { filter: SCORED, noun: "scored case" }]),
    // With no route of an action, its filter would be empty and let every case pass.
    ...Object.entries(byName).filter(([, { filter }]) => filter.length > 0),
    ...contract.labels.flatMap((label): [string, Evidence][] => [
      [`recall[${label}]`, wrong(["expected", label])],
      [`precision[${label}]`, wrong(["answered", label])],
    ]),
  ]);
}
