import type { TestReport } from "../../documents/test-report.js";
import { counted, figure, percent, range, whole } from "../../figures.js";
import { section, table } from "../blocks.js";
import type { Section, ViewOptions } from "../outline.js";

export function metricsSection({ metrics, evaluation }: TestReport): Section[] {
  const { classification, calibration, selective, latency, intervals } = metrics;
  const threshold = `at confidence ${evaluation.confidence_threshold} or more`;
  const rows: [name: string, value: number | null, remark?: string][] = [
    ["accuracy", classification.accuracy],
    ["macro_f1", classification.macro_f1],
    ["roc_auc", classification.roc_auc],
    ["ordinal_mae", classification.ordinal_mae],
    ["quadratic_kappa", classification.quadratic_kappa],
    ["ece", calibration.ece, `chance alone would give ${figure(calibration.ece_floor)}`],
    ["brier", calibration.brier],
    ["coverage", selective.coverage, threshold],
    ["selective_accuracy", selective.selective_accuracy, threshold],
    ["latency_p95_ms", latency.p95],
  ];
  return section(
    "Metrics",
    table(
      ["metric", "value", `${percent(evaluation.confidence_level)} interval`, ""],
      rows.filter(([, value]) => value !== null),
      ([name, value, remark = ""]) => [name, figure(value), range(intervals[name]), remark],
    ),
  );
}

export function routesSection({ metrics }: TestReport): Section[] {
  return section(
    "Policy routes",
    table(["route", "action", "share", "accuracy"], metrics.routes, ({ route, action, share, accuracy }) => [
      String(route),
      action,
      percent(share),
      figure(accuracy),
    ]),
  );
}

function weakestFirst({ metrics, evaluation }: TestReport) {
  const isSmall = ({ scored }: { scored: number }) => Number(scored < evaluation.min_segment_size);
  return metrics.segments.toSorted((a, b) => isSmall(a) - isSmall(b) || (a.accuracy ?? 2) - (b.accuracy ?? 2));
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

export function segmentsSection(report: TestReport, { rows }: ViewOptions): Section[] {
  return section(
    "Segments, weakest first",
    table(
      ["segment", "cases", "accuracy", "interval", "ece"],
      weakestFirst(report),
      (s) => [`${s.key}=${s.value}`, whole(s.size), figure(s.accuracy), range(s.interval), figure(s.ece)],
      rows,
    ),
  );
}

export function errorsSection({ results }: TestReport, { rows, show }: ViewOptions): Section[] {
  const errors = results.flatMap(({ case_id, error }) => (error ? { case_id, ...error } : []));
  return section(
    `${counted(errors.length, "case")} without an answer`,
    table(["case", "error", ""], errors, ({ case_id, kind, message }) => [case_id, kind, show(message, 240)], rows),
  );
}

export function mistakesSection({ results }: TestReport, { rows, show }: ViewOptions): Section[] {
  const mistakes = results
    .flatMap(({ case_id, input, expected, result }) =>
      result && expected !== null && result.selected !== expected ? { case_id, input, expected, result } : [],
    )
    .sort((a, b) => b.result.confidence - a.result.confidence);
  return section(
    "Most confident mistakes",
    table(
      ["case", "expected", "answered", "p", "input"],
      mistakes,
      ({ case_id, expected, result, input }) => [
        case_id,
        expected,
        result.selected,
        result.confidence.toFixed(2),
        show(input),
      ],
      rows,
    ),
  );
}
