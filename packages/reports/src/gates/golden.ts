import type { Evaluation, Gates } from "@decguard/contracts/internal";
import { ratio, wilsonInterval } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import type { TestMetrics } from "../documents/test-metrics.js";
import { eachGate, type Limit, limitCheck, type Reading, worstCheck } from "./limit-check.js";
import { segmentCheck } from "./segment-check.js";

interface Subject {
  metrics: TestMetrics;
  evaluation: Evaluation;
  labels: readonly string[];
}

/** With `label`, the limit is one entry of a map by label. */
type Gate = (limit: Limit, subject: Subject, label?: string) => Check;

const UNLABELLED = "no decided case has an expected label";
const UNDECIDED = "no case was decided";

/** A gate on a metric whose interval is stored under the same name. */
function on(metric: string, read: (metrics: TestMetrics) => number | null, lacking = UNLABELLED): Gate {
  return (limit, { metrics }) =>
    limitCheck(limit, { metric, value: read(metrics), interval: metrics.intervals[metric], lacking });
}

function rate(metric: string, events: number, n: number, lacking: string, { evaluation }: Subject): Reading {
  return { metric, value: ratio(events, n), interval: wilsonInterval(events, n, evaluation.confidence_level), lacking };
}

function perLabel(metric: string, side: "selected" | "expected"): Gate {
  return (limit, subject, only) => {
    const [totals, hits] = [new Map<string, number>(), new Map<string, number>()];
    for (const cell of subject.metrics.classification.confusion) {
      totals.set(cell[side], (totals.get(cell[side]) ?? 0) + cell.count);
      if (cell.expected === cell.selected) hits.set(cell[side], cell.count);
    }
    const lacking = `it is never ${side} among the labelled, decided cases`;
    const readings = (only === undefined ? subject.labels : [only]).map((label) =>
      rate(`${metric}[${label}]`, hits.get(label) ?? 0, totals.get(label) ?? 0, lacking, subject),
    );
    return worstCheck(limit, readings, { metric, lacking });
  };
}

const GATES: Record<keyof Gates, Gate> = {
  min_accuracy: on("accuracy", (m) => m.classification.accuracy),
  min_macro_f1: on("macro_f1", (m) => m.classification.macro_f1),
  min_precision: perLabel("precision", "selected"),
  min_recall: perLabel("recall", "expected"),
  min_roc_auc: on("roc_auc", (m) => m.classification.roc_auc, "it takes decided cases of both labels"),
  max_ordinal_mae: on("ordinal_mae", (m) => m.classification.ordinal_mae),
  min_quadratic_kappa: on("quadratic_kappa", (m) => m.classification.quadratic_kappa, "it takes two levels or more"),
  max_ece: on("ece", (m) => m.calibration.ece),
  max_brier: on("brier", (m) => m.calibration.brier),
  max_nll: on("nll", (m) => m.calibration.nll),
  min_coverage: on("coverage", (m) => m.selective.coverage, UNDECIDED),
  max_abstention_rate: on("abstention_rate", (m) => m.selective.abstention_rate, UNDECIDED),
  min_selective_accuracy: on(
    "selective_accuracy",
    (m) => m.selective.selective_accuracy,
    "no labelled case reaches the confidence threshold",
  ),
  min_segment_accuracy: (limit, { metrics: { segments }, evaluation }) =>
    segmentCheck(limit, { segments, minSize: evaluation.min_segment_size, metric: "accuracy" }, (segment) => ({
      value: segment.accuracy,
      interval: segment.interval,
    })),
  max_accept_error_rate(limit, subject) {
    const accepting = subject.metrics.routes.filter(({ action }) => action === "accept");
    const scored = accepting.reduce((sum, route) => sum + route.scored, 0);
    const wrong = accepting.reduce((sum, route) => sum + route.scored - route.correct, 0);
    return limitCheck(limit, rate("accept_error_rate", wrong, scored, "the policy accepts no labelled case", subject));
  },
  max_latency_p95_ms: on("latency_p95_ms", (m) => m.latency.p95, "no latency is known"),
  max_error_rate(limit, { metrics: { counts } }) {
    const kinds = Object.entries(counts.errors_by_kind).map(([kind, count]) => `${count} ${kind}`);
    const reading = { metric: "error_rate", value: counts.error_rate, lacking: "there is no case" };
    return limitCheck(limit, { ...reading, advice: kinds.join(", ") });
  },
};

export function goldenChecks(subject: Subject, requirement: Gates, warning: Gates): Check[] {
  return eachGate(GATES, { requirement, warning }, (gate, setting: number | Record<string, number>, level) => {
    const limit = { gate, level, onUncertain: subject.evaluation.on_uncertain };
    if (typeof setting === "number") return GATES[gate]({ ...limit, threshold: setting }, subject);
    return Object.entries(setting).map(([label, threshold]) =>
      GATES[gate]({ ...limit, gate: `${gate}[${label}]`, threshold }, subject, label),
    );
  });
}
