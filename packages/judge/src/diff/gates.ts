import { itemAt, type RegressionGates, valueFor } from "@decguard/contracts/internal";
import {
  CATALOGUE,
  type GateKinds,
  gatesIn,
  type Metric,
  type Needs,
  negated,
  ratio,
  restsOnOutcomes,
} from "@decguard/metrics/internal";
import type { Basis, Check } from "../documents/check.js";
import { type DiffEvidence, leftOutOf, type MetricChange } from "../documents/diff.js";
import { gateShortfall, readsRoutes } from "../gates/answer-shortfall.js";
import { restingOn, standardsOf } from "../gates/basis.js";
import {
  checkGates,
  type GateCheck,
  type GateTable,
  gateTable,
  type OwnGate,
  type Reader,
} from "../gates/gate-table.js";
import { LACKING } from "../gates/lacking.js";
import type { Reading } from "../gates/limit.js";
import { limitCheck } from "../gates/limit-check.js";
import { warning } from "../gates/plain-checks.js";
import { weakestSegmentChecks } from "../gates/weakest-segment.js";

export function regressionChecks(diff: DiffEvidence): Check[] {
  const { labels } = diff.candidate.contract;
  const inBaseline = new Set(diff.baseline.contract.labels);
  const overShared = new Map(
    tableOver(
      labels.filter((label) => inBaseline.has(label)),
      diff,
    ),
  );
  // An added label cannot have got worse, so a limit on every label passes over it. One that names it cannot be computed.
  const table: GateTable = tableOver(labels, diff).map(([gate, check]) => [
    gate,
    (limit, only) => (only === undefined ? valueFor(overShared, gate)(limit) : check(limit, only)),
  ]);
  const levels = { requirement: diff.regression, warning: diff.regression.warnings };
  const checks = checkGates(table, levels, standardsOf(diff.evaluation, "case"));
  return [...checks, ...ungatedRegression(diff, checks)];
}

/** Macro F1 over other labels has no interval. Under `on_uncertain`, that must not pass for certainty. */
const ANY_CHANGE = {
  interval: [-1, 1],
  advice: "macro F1 has no interval when the runs differ in their labels",
} as const;

function tableOver(labels: readonly string[], diff: DiffEvidence): GateTable {
  const perLabel = new Map(Object.entries(diff.per_label));
  const read: Reader = ({ gate, metric }, label) => {
    const changes = label === undefined ? diff.metrics : perLabel.get(itemAt(labels, label));
    const change = changes?.[metric.name];
    if (!change)
      return {
        value: null,
        lacking: "this diff did not measure it; run decguard diff again",
        basis: amongAll(diff, 0),
      };
    const { otherwise, rows } = metric.needs;
    const usualReason = otherwise && diff.counts.scored > 0 ? `in one of the runs, ${otherwise}` : LACKING[rows].diff;
    const lacking = shortfallIn(diff, gate) ?? whyUnrouted(diff, metric) ?? usualReason;
    const { n, of } = change.basis ?? { n: matchedWith(rows, diff), of: diff.counts.matched };
    const basis = amongAll(diff, Math.min(n, matchedWith(rows, diff)), of);
    const hasLostInterval =
      metric === CATALOGUE.macro_f1 && !change.interval && diff.evaluation.on_uncertain !== "point";
    return { ...worsening(metric, change), lacking, basis, ...(hasLostInterval && ANY_CHANGE) };
  };
  return gateTable("diff", labels, read, ownGates(diff));
}

/** How many matched cases have, in both runs, what a metric needs. */
function matchedWith(needed: Needs["rows"], { counts }: DiffEvidence): number {
  if (needed === "nothing") return counts.matched;
  return needed === "truth" || needed === "correctness" ? counts.scored : counts.compared;
}

/** A case that was left out, or that only one run has, counts among those that a gate could have used. */
function amongAll({ counts }: DiffEvidence, n: number, ofMatched = counts.matched): Basis {
  const all = counts.matched + leftOutOf(counts) + counts.only_in_baseline + counts.only_in_candidate;
  return { n, of: Math.ceil((ofMatched * all) / counts.matched) };
}

/** Whether the candidate's accuracy differs from the baseline's by more than chance would give. */
export function differsBeyondChance({ mcnemar_p, evaluation }: DiffEvidence): boolean {
  return mcnemar_p !== null && mcnemar_p <= 1 - evaluation.confidence_level;
}

/** A model that is often wrong and says so is well calibrated. */
const isOnlyCalibration = ({ section, needs }: Metric) => section === "calibration" && needs.rows === "correctness";

/** Gates that a candidate can keep however often it is wrong. */
const BLIND_TO_ANSWERS = new Set([
  "max_missing_rate",
  "max_mean_confidence_shift",
  ...gatesIn("diff")
    .filter(({ metric }) => !restsOnOutcomes(metric) || isOnlyCalibration(metric))
    .map(({ gate }) => gate),
]);

/** Whether any check limits how much worse the candidate's answers may be. */
export function gatesAnswers(checks: readonly Check[]): boolean {
  return checks.some(({ gate, metric }) => metric !== undefined && !BLIND_TO_ANSWERS.has(gate));
}

/** With no gate on its answers, a candidate that is surely worse would pass. */
function ungatedRegression(diff: DiffEvidence, checks: readonly Check[]): Check[] {
  const { newly_wrong, newly_correct, scored } = diff.counts;
  if (gatesAnswers(checks) || newly_wrong <= newly_correct || !differsBeyondChance(diff)) return [];
  const finding = "the candidate is less accurate by more than chance, and no gate says how much is allowed";
  const advice = diff.contract ? "set" : "give the diff a contract that sets";
  const check = warning("regression", `${finding}; ${advice} regression.max_accuracy_drop`);
  return [restingOn(amongAll(diff, scored), check, standardsOf(diff.evaluation, "case"))];
}

function shortfallIn({ baseline, candidate }: DiffEvidence, gate: string): string | undefined {
  return gateShortfall(gate, "diff", { "the candidate": candidate.backend, "the baseline": baseline.backend });
}

/** A diff does not hold the runs' policies, so it can only name both reasons for a run without routes. */
function whyUnrouted(diff: DiffEvidence, { needs }: Metric): string | undefined {
  const accepted = diff.metrics[CATALOGUE.accept_rate.name];
  const unrouted = (["candidate", "baseline"] as const).find((run) => accepted?.[run] === null);
  const answers = unrouted && diff[unrouted].backend.answers;
  if (!answers || !readsRoutes(needs)) return undefined;
  return `the ${unrouted} has no policy, or one whose routes need more than its backend gives (answers: ${answers})`;
}

/** A change as a gate sees it: positive when the candidate is worse. */
export function worsening({ better }: Metric, { delta, interval }: MetricChange): Pick<Reading, "value" | "interval"> {
  if (better === "lower" || delta === null) return { value: delta, interval };
  // Subtracting from 0 avoids −0, which JSON would not keep.
  return { value: 0 - delta, interval: interval && interval[1] !== null ? negated([interval[0], interval[1]]) : null };
}

/** What only a pair of runs has. All but the first are counts, and are decided as counted. */
function ownGates(diff: DiffEvidence): Record<Exclude<keyof RegressionGates, keyof GateKinds<"diff">>, OwnGate> {
  const { counts, shift, segments, regression } = diff;
  const missing = counts.only_in_baseline + leftOutOf(counts);
  const inBaseline = counts.matched + missing;
  const asCounted =
    (
      value: number | null,
      needs: Needs["rows"] = "answer",
      basis = amongAll(diff, matchedWith(needs, diff)),
    ): GateCheck =>
    (limit) =>
      limitCheck(limit, {
        metric: limit.gate.replace("max_", ""),
        value,
        lacking: shortfallIn(diff, limit.gate) ?? LACKING[needs].diff,
        basis,
      });
  return {
    max_segment_accuracy_drop: {
      after: "max_macro_f1_drop",
      check: (limit) =>
        weakestSegmentChecks(
          limit,
          { keys: regression.segment_by, segments, minSize: regression.min_segment_size, metric: "accuracy_drop" },
          (segment) => worsening(CATALOGUE.accuracy, segment.accuracy),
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
      check: asCounted(ratio(missing, inBaseline), "nothing", { n: inBaseline, of: inBaseline }),
    },
  };
}
