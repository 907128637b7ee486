import { isObject } from "@decguard/contracts/internal";
import { CATALOGUE, gatesIn, type Metric, sumOf } from "@decguard/metrics/internal";
import type { GoldenSettings } from "../golden-gates.js";

/** A gate that the contract sets. */
interface SetGate {
  gate: string;
  metric: Metric;
  /** Whether it is checked for each segment, and not for the whole run. */
  bySegment: boolean;
  /** How many values of the metric it reads: one, or one for each label that it limits. */
  values: number;
}

/** Each gate once, even if it is both a requirement and a warning. */
export function setGates(settings: GoldenSettings): SetGate[] {
  const overall = [settings.requirements, settings.warnings];
  const inSegments = [settings.segment_requirements, settings.segment_warnings];
  const candidates = [
    ...gatesIn("test").map(({ gate, metric }) => ({ gate, metric, bySegment: false, levels: overall })),
    ...gatesIn("test").map(({ gate, metric }) => ({ gate, metric, bySegment: true, levels: inSegments })),
    { gate: "min_segment_accuracy", metric: CATALOGUE.accuracy, bySegment: true, levels: overall },
  ];
  return candidates.flatMap(({ gate, metric, bySegment, levels }) => {
    const limits = levels.map((level: Readonly<Record<string, unknown>>) => level[gate]);
    const set = limits.filter((limit) => limit !== undefined);
    if (set.length === 0) return [];
    const labels = set.flatMap((limit) => (isObject(limit) ? Object.keys(limit) : settings.contract.labels));
    return { gate, metric, bySegment, values: metric.perLabel ? new Set(labels).size : 1 };
  });
}

/** How many values these gates put bounds on, each of which takes an equal share of the risk. */
export function countBounded(gates: readonly SetGate[], segments: number): number {
  const bounded = gates.filter(({ metric }) => metric.measure.fullRun && !metric.measure.fullRun.counted);
  return sumOf(bounded.map(({ values, bySegment }) => values * (bySegment ? segments : 1)));
}

/** Why a run under these settings cannot pass before its last case, if that is so. */
export function whyToTheEnd(settings: GoldenSettings): string | undefined {
  const onEstimates = setGates(settings).filter(({ metric }) => !metric.measure.fullRun?.counted);
  if (onEstimates.length === 0) return "no gate is set on an estimate";
  const readsInterval = settings.evaluation.on_uncertain !== "point";
  const unbounded = onEstimates.find(({ metric }) => !metric.measure.fullRun);
  if (unbounded) return `a part of the cases cannot decide ${unbounded.gate}`;
  const inDoubt = onEstimates.find(({ metric }) => readsInterval && !metric.measure.fullRun?.interval);
  return inDoubt && `a part of the cases cannot show that ${inDoubt.gate} holds under evaluation.on_uncertain`;
}
