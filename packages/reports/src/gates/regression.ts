import { itemAt, type RegressionGates } from "@decguard/contracts/internal";
import { CATALOGUE, type GateKinds, type Metric, type Needs, negated, ratio } from "@decguard/metrics/internal";
import type { Check } from "../documents/check.js";
import type { DiffEvidence, MetricChange } from "../documents/diff.js";
import { checkGates, type GateCheck, gateTable, type OwnGate, type Reader } from "./gate-table.js";
import { LACKING } from "./lacking.js";
import { limitCheck, type Reading } from "./limit-check.js";
import { segmentCheck } from "./segment-check.js";

export function regressionChecks(diff: DiffEvidence): Check[] {
  const { labels } = diff.candidate.contract;
  const perLabel = new Map(Object.entries(diff.per_label));
  const read: Reader = ({ metric }, label) => {
    const changes = label === undefined ? diff.metrics : perLabel.get(itemAt(labels, label));
    const change = changes?.[metric.name];
    if (!change) return { value: null, lacking: "this diff did not measure it; run decguard diff again" };
    const { otherwise, rows } = metric.needs;
    const lacking = otherwise && diff.counts.scored > 0 ? `in one of the runs, ${otherwise}` : LACKING[rows].diff;
    return { ...worsening(metric, change), lacking };
  };
  const table = gateTable("diff", labels, read, ownGates(diff));
  const levels = { requirement: diff.regression, warning: diff.regression.warnings };
  return checkGates(table, levels, diff.evaluation.on_uncertain);
}

/** A change as a gate sees it: positive when the candidate is worse. */
function worsening({ better }: Metric, { delta, interval }: MetricChange): Pick<Reading, "value" | "interval"> {
  if (better === "lower" || delta === null) return { value: delta, interval };
  // Subtracting from 0 avoids −0, which JSON would not keep.
  return { value: 0 - delta, interval: interval && interval[1] !== null ? negated([interval[0], interval[1]]) : null };
}

/** What only a pair of runs has. All but the first are counts, and are decided as counted. */
function ownGates(diff: DiffEvidence): Record<Exclude<keyof RegressionGates, keyof GateKinds<"diff">>, OwnGate> {
  const { counts, shift, segments, regression } = diff;
  const asCounted =
    (value: number | null, needs: Needs["rows"] = "answer"): GateCheck =>
    (limit) =>
      limitCheck(limit, { metric: limit.gate.replace("max_", ""), value, lacking: LACKING[needs].diff });
  return {
    max_segment_accuracy_drop: {
      after: "max_macro_f1_drop",
      check: (limit) =>
        segmentCheck(limit, { segments, minSize: regression.min_segment_size, metric: "accuracy_drop" }, (segment) =>
          worsening(CATALOGUE.accuracy, segment.accuracy),
        ),
    },
    max_newly_wrong_rate: {
      after: "max_segment_accuracy_drop",
      check: asCounted(ratio(counts.newly_wrong, counts.scored), "truth"),
    },
    max_answer_flip_rate: { after: "max_newly_wrong_rate", check: asCounted(shift.answer_flip_rate) },
    max_mean_tv_distance: { after: "max_nll_increase", check: asCounted(shift.mean_tv_distance) },
    max_mean_confidence_shift: { after: "max_mean_tv_distance", check: asCounted(shift.mean_confidence_shift) },
    max_missing_rate: {
      after: "max_cost_per_call_increase",
      check: asCounted(ratio(counts.only_in_baseline, counts.matched + counts.only_in_baseline)),
    },
  };
}
