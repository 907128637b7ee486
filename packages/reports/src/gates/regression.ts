import type { RegressionGates } from "@decguard/contracts/internal";
import { ratio } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import type { DiffEvidence, MetricChange } from "../documents/diff.js";
import { eachGate, type Limit, limitCheck, type Reading } from "./limit-check.js";
import { segmentCheck } from "./segment-check.js";

type Gate = (limit: Limit, diff: DiffEvidence) => Check;

const UNLABELLED = "the runs share no labelled, decided case";
const UNDECIDED = "the runs share no decided case";

/** A fall as a positive number. Subtracting from 0 avoids −0, which JSON would not keep. */
function drop({ delta, interval }: MetricChange): Pick<Reading, "value" | "interval"> {
  const [low, high] = interval ?? [];
  const bounded = typeof low === "number" && typeof high === "number";
  return { value: delta === null ? null : 0 - delta, interval: bounded ? [0 - high, 0 - low] : null };
}

function falls(name: keyof DiffEvidence["metrics"]): Gate {
  return (limit, { metrics }) =>
    limitCheck(limit, { metric: `${name}_drop`, ...drop(metrics[name]), lacking: UNLABELLED });
}

function rises(name: keyof DiffEvidence["metrics"], lacking = UNLABELLED): Gate {
  return (limit, { metrics }) => {
    const { delta, interval } = metrics[name];
    return limitCheck(limit, { metric: limit.gate.replace("max_", ""), value: delta, interval, lacking });
  };
}

function asCounted(read: (diff: DiffEvidence) => number | null, lacking = UNDECIDED): Gate {
  return (limit, diff) => limitCheck(limit, { metric: limit.gate.replace("max_", ""), value: read(diff), lacking });
}

const GATES: Record<keyof RegressionGates, Gate> = {
  max_accuracy_drop: falls("accuracy"),
  max_macro_f1_drop: falls("macro_f1"),
  max_segment_accuracy_drop: (limit, { segments, regression }) =>
    segmentCheck(limit, { segments, minSize: regression.min_segment_size, metric: "accuracy_drop" }, ({ accuracy }) =>
      drop(accuracy),
    ),
  max_newly_wrong_rate: asCounted(({ counts }) => ratio(counts.newly_wrong, counts.scored), UNLABELLED),
  max_answer_flip_rate: asCounted(({ shift }) => shift.answer_flip_rate),
  max_ece_increase: rises("ece"),
  max_brier_increase: rises("brier"),
  max_nll_increase: rises("nll"),
  max_mean_tv_distance: asCounted(({ shift }) => shift.mean_tv_distance),
  max_mean_confidence_shift: asCounted(({ shift }) => shift.mean_confidence_shift),
  max_latency_p95_increase_ms: rises("latency_p95_ms", "a run has no latency"),
  max_missing_rate: asCounted(({ counts }) => ratio(counts.only_in_baseline, counts.matched + counts.only_in_baseline)),
  max_error_rate_increase: rises("error_rate", "the runs share no case"),
};

export function regressionChecks(diff: DiffEvidence): Check[] {
  const levels = { requirement: diff.regression, warning: diff.regression.warnings };
  return eachGate(GATES, levels, (gate, threshold: number, level) =>
    GATES[gate]({ gate, level, threshold, onUncertain: diff.evaluation.on_uncertain }, diff),
  );
}
