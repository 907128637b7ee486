import { answerOf, probabilitiesOf } from "@decguard/backends/internal";
import { byLabel } from "@decguard/contracts/internal";
import type { MetricChange } from "../documents/diff.js";
import type { CaseResult } from "../documents/test-report.js";
import { type Described, requireSameDecision } from "../runs/same-decision.js";
import type { Pair } from "./match-cases.js";

// How two runs are compared when a label was added to their decision, or taken from it.

export interface JointLabels {
  /** Every label of either run. Both are measured over these. */
  all: readonly string[];
  shared: readonly string[];
}

/** Throws unless the runs are of one decision, with labels that can stand in one list. */
export function jointLabels(baseline: Described, candidate: Described): JointLabels {
  const inBaseline = new Set(baseline.labels);
  const shared = candidate.labels.filter((label) => inBaseline.has(label));
  const all = shared.length > 0 ? inOneList(baseline, candidate) : undefined;
  const described = (run: Described) => (all && baseline.name === candidate.name ? { ...run, labels: all } : run);
  requireSameDecision(described(baseline), described(candidate), "the two reports");
  return { all: all ?? candidate.labels, shared };
}

/** The order of a choice's options means nothing. Any other list must hold both runs' labels in their own order. */
function inOneList(baseline: Described, candidate: Described): readonly string[] | undefined {
  if (baseline.type !== candidate.type) return undefined;
  if (candidate.type === "choice") return [...new Set([...candidate.labels, ...baseline.labels])];
  const holds = (list: readonly string[], part: readonly string[]) => {
    const kept = list.filter((label) => part.includes(label));
    return part.every((label, position) => label === kept[position]);
  };
  return [candidate.labels, baseline.labels].find(
    (list) => holds(list, baseline.labels) && holds(list, candidate.labels),
  );
}

/** A run's results over `all` labels. It gave no chance to a label that it did not know. */
export function overAllLabels(results: CaseResult[], own: readonly string[], { all }: JointLabels): CaseResult[] {
  if (own.length === all.length) return results;
  const zeros = byLabel(
    all.map(() => 0),
    all,
  );
  return results.map((row) => {
    const { result } = row;
    if (!result) return row;
    const field = result.calibrated_probabilities ? "calibrated_probabilities" : "probabilities";
    return { ...row, result: { ...result, [field]: { ...zeros, ...probabilitiesOf(result) } } };
  });
}

/**
 * Macro F1 is a mean over the labels that are expected or selected, so one stray answer with a label that no compared
 * case expects adds a 0 to it. A baseline that is dragged down so would hide a regression. This takes those zeros out
 * again; the answers stay wrong. The paired interval is of the mean with the zeros, so it is dropped.
 */
export function macroF1OverShared(change: MetricChange, pairs: readonly Pair[], labels: JointLabels): MetricChange {
  if (labels.shared.length === labels.all.length || change.baseline === null || change.candidate === null)
    return change;
  const shared = new Set(labels.shared);
  function scaleOf(side: keyof Pair): number {
    const expected = new Set<string>();
    const selected = new Set<string>();
    for (const { [side]: row } of pairs) {
      const answer = answerOf(row);
      if (!answer || row.expected === null) continue;
      expected.add(row.expected);
      selected.add(answer.selected);
    }
    const inMean = [...new Set([...expected, ...selected])];
    return inMean.length / inMean.filter((label) => shared.has(label) || expected.has(label)).length;
  }

  const baseline = change.baseline * scaleOf("before");
  const candidate = change.candidate * scaleOf("after");
  if (baseline === change.baseline && candidate === change.candidate) return change;
  return { ...change, baseline, candidate, delta: candidate - baseline, interval: null };
}
