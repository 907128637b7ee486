import { answerOf } from "@decguard/backends/internal";
import { givesAtLeast } from "@decguard/contracts/internal";
import type { TestReport } from "@decguard/judge/internal";
import { counted, figure, lowestFirst, partOf, percent, range, whole } from "@decguard/metrics/internal/figures";
import { figuresSection, note, tableSection } from "../blocks.js";
import type { ViewOptions } from "../outline.js";
import { metricRows } from "./metric-rows.js";

export function metricsSection({ metrics, checks, evaluation }: TestReport) {
  const rows = metricRows({
    use: "test",
    metrics,
    checks,
    byLabel: metrics.classification,
    confidenceThreshold: evaluation.confidence_threshold,
  });
  const { decided, total, errored } = metrics.counts;
  const leftOut = `the figures on answers leave out the ${counted(errored, "case")} without one`;
  return figuresSection(
    "Metrics",
    { rows, intervals: metrics.intervals, level: evaluation.confidence_level },
    errored > 0 && note(`${whole(decided)} of ${whole(total)} answered; ${leftOut}`),
  );
}

export function routesSection({ metrics }: TestReport) {
  return tableSection("Policy routes", {
    head: ["route", "action", "share", "accuracy"],
    items: metrics.routes,
    row: ({ route, action, share, accuracy }) => [String(route), action, percent(share), figure(accuracy)],
  });
}

function weakestFirst({ metrics, evaluation }: TestReport) {
  const isSmall = ({ scored }: { scored: number }) => Number(scored < evaluation.min_segment_size);
  return metrics.segments.toSorted((a, b) => isSmall(a) - isSmall(b) || lowestFirst(a.accuracy, b.accuracy));
}

/** The segments and the routes in a line each. */
export function breakdownFacts(report: TestReport): string[] {
  const { segments, routes } = report.metrics;
  const [weakest] = weakestFirst(report);
  const shares = routes.map(({ action, share }) => `${action} ${percent(share)}`);
  return [
    weakest &&
      `weakest of ${counted(segments.length, "segment")}: ${weakest.key}=${weakest.value}, ` +
        `accuracy ${figure(weakest.accuracy)} on ${counted(weakest.scored, "case")}`,
    routes.length > 0 && `policy: ${shares.join(", ")}`,
  ].filter((fact) => typeof fact === "string");
}

export function segmentsSection(report: TestReport, { rows }: ViewOptions) {
  return tableSection("Segments, weakest first", {
    head: ["segment", "cases", "accuracy", "interval", "ece"],
    items: weakestFirst(report),
    row: (s) => [`${s.key}=${s.value}`, partOf(s.scored, s.size), figure(s.accuracy), range(s.interval), figure(s.ece)],
    most: rows,
  });
}

export function errorsSection({ results }: TestReport, { rows, show }: ViewOptions) {
  const errors = results.flatMap(({ case_id, error }) => (error ? { case_id, ...error } : []));
  return tableSection(`${counted(errors.length, "case")} without an answer`, {
    head: ["case", "error", ""],
    items: errors,
    row: ({ case_id, kind, message }) => [case_id, kind, show(message, 240)],
    most: rows,
  });
}

export function mistakesSection({ results, backend }: TestReport, { rows, show }: ViewOptions) {
  const mistakes = results
    .flatMap((row) => {
      const { case_id, input, expected } = row;
      const answer = answerOf(row);
      return answer && expected !== null && answer.selected !== expected ? { case_id, input, expected, answer } : [];
    })
    .sort((a, b) => lowestFirst(b.answer.confidence, a.answer.confidence));
  const hasConfidence = givesAtLeast(backend, "confidence");
  return tableSection(hasConfidence ? "Most confident mistakes" : "Mistakes", {
    head: ["case", "expected", "answered", ...(hasConfidence ? ["p"] : []), "input"],
    items: mistakes,
    row: ({ case_id, expected, answer: { selected, confidence }, input }) => [
      case_id,
      expected,
      selected,
      ...(confidence === null ? [] : [confidence.toFixed(2)]),
      show(input),
    ],
    most: rows,
  });
}
