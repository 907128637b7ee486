import { labelSearches, type RecallTarget, type ThresholdReport, whyRefused } from "@decguard/judge/internal";
import { counted, cutFigure, exactPercent, percent, whole } from "@decguard/metrics/internal/figures";
import { note, section, tableSection } from "../blocks.js";
import type { ViewOptions } from "../outline.js";
import { calibrationFact, runLine, thresholdFact } from "../parts/provenance.js";
import { snippetSection } from "../parts/threshold-snippet.js";

const POINTS_SHOWN = 8;

export function thresholdOutline(report: ThresholdReport, { rows }: ViewOptions) {
  const { recall } = report;
  return {
    status: report.status,
    subject: report.source.contract.name,
    reason: report.checks.map(({ message }) => message).join("; "),
    facts: [
      ...(recall ? recallFacts(report, recall) : acceptFacts(report)),
      runLine(report.source),
      ...calibrationFact(report.source.contract),
      // A cut for recall is on a probability, whichever label is selected.
      ...(recall ? [] : thresholdFact(report.source.contract)),
    ],
    sections: {
      route: snippetSection(report),
      labels: labelsSection(report),
      refusals: refusalsSection(report, rows),
      curve: curveSection(report),
      guarantee: guaranteeSection(report),
    },
  };
}

function acceptFacts({ n_cases, selected_in, accepted, coverage, errors, unanswered = 0 }: ThresholdReport): string[] {
  const among = counted(n_cases, "labelled answer") + (selected_in ? ` that select ${selected_in.join(" or ")}` : "");
  const found =
    accepted === 0
      ? `searched ${among}`
      : `that accepts ${whole(accepted)} of ${among} (${percent(coverage)}), with ${whole(errors)} wrong`;
  if (unanswered === 0) return [found];
  return [found, `left out: ${counted(unanswered, "labelled case")} with no answer, which no route can accept`];
}

function recallFacts(report: ThresholdReport, { label, n_cases, unanswered }: RecallTarget): string[] {
  const cases = `${counted(n_cases, "case")} of ${label}`;
  if (report.threshold === null) return [`searched ${cases}`];
  const caught = n_cases - report.errors;
  const taken = `${whole(report.accepted)} of ${counted(report.n_cases, "labelled answer")} (${percent(report.coverage)})`;
  const facts = [
    `that catches ${whole(caught)} of ${cases} (${percent(caught / n_cases)})`,
    `it takes ${taken}, of which ${percent(caught / report.accepted)} are ${label}`,
  ];
  if (unanswered === 0) return facts;
  return [...facts, `counted as missed: ${counted(unanswered, "case")} of ${label} with no answer`];
}

function labelsSection(report: ThresholdReport) {
  const points = new Map(Object.entries(report.per_label ?? {}));
  return tableSection("Threshold by label", {
    head: ["label", "answers", "confidence", "accepted", "wrong", "error at most"],
    items: labelSearches(report).flatMap(([label, { n_cases }]) => {
      const point = points.get(label);
      return point && point.threshold !== null ? [{ ...point, threshold: point.threshold, label, n_cases }] : [];
    }),
    row: (point) => [
      point.label,
      whole(point.n_cases),
      cutFigure(point.threshold, "up"),
      percent(point.coverage),
      `${whole(point.errors)} of ${whole(point.accepted)}`,
      percent(point.error_upper_bound),
    ],
  });
}

function refusalsSection(report: ThresholdReport, rows: number) {
  const refused = labelSearches(report).filter(([, { reason }]) => reason !== null);
  const shown = refused.toSorted(([, a], [, b]) => b.n_cases - a.n_cases).slice(0, rows);
  return section(
    "Labels without a threshold",
    shown.map(([label, search]) => note(`${label}: ${whyRefused(search, report)}`)),
    refused.length > shown.length && note(`and ${whole(refused.length - shown.length)} more`),
  );
}

function curveSection({ curve, threshold, recall }: ThresholdReport) {
  const step = Math.ceil(curve.length / POINTS_SHOWN);
  return tableSection(recall ? "Misses by cut" : "Error by threshold", {
    head: recall
      ? ["probability", "taken", "missed", "missed at most", ""]
      : ["confidence", "accepted", "wrong", "error at most", ""],
    items: curve.filter((point, index) => (curve.length - 1 - index) % step === 0 || point.threshold === threshold),
    row: (point) => [
      cutFigure(point.threshold, recall ? "down" : "up"),
      percent(point.coverage),
      `${whole(point.errors)} of ${whole(recall ? recall.n_cases : point.accepted)}`,
      percent(point.error_upper_bound),
      point.threshold === threshold ? "the threshold" : point.certified ? "certified" : "",
    ],
  });
}

function guaranteeSection({ confidence_level, per_label, source }: ThresholdReport) {
  const datasets = `at most ${exactPercent(1 - confidence_level)} of datasets like this`;
  return section(
    "The guarantee",
    note(
      per_label
        ? `It is for all labels at once: in ${datasets} does any certified threshold miss its target.`
        : `A certified threshold misses its target for ${datasets}.`,
    ),
    note("That holds only if the cases are a fair sample of real traffic, and the model was not tuned on them."),
    source.contract.calibration &&
      note("It holds only under this calibration, which should have been fitted on other cases than these."),
  );
}
