import { isObject } from "@decguard/contracts/internal";
import { CATALOGUE, gatesIn, type Metric, sumOf } from "@decguard/metrics/internal";
import type { GoldenSettings } from "../gates/golden.js";

/** A gate that the contract sets. */
export interface SetGate {
  gate: string;
  metric: Metric;
  /** Whether it is checked for each segment, and not for the whole run. */
  bySegment: boolean;
  /** The labels whose values it reads. Empty for a metric with one value. */
  labels: string[];
}

/** Each gate once, even if it is both a requirement and a warning. */
export function setGates(settings: GoldenSettings): SetGate[] {
  const among = (gates: readonly { gate: string; metric: Metric }[], bySegment: boolean, ...levels: object[]) =>
    gates.flatMap(({ gate, metric }) => {
      const limits = levels.flatMap(Object.entries).filter(([key, limit]) => key === gate && limit !== undefined);
      const named = limits.flatMap(([, limit]) => (isObject(limit) ? Object.keys(limit) : settings.contract.labels));
      return limits.length === 0 ? [] : { gate, metric, bySegment, labels: metric.perLabel ? [...new Set(named)] : [] };
    });
  const { requirements, warnings, segment_requirements, segment_warnings } = settings;
  return [
    ...among(gatesIn("test"), false, requirements, warnings),
    ...among([{ gate: "min_segment_accuracy", metric: CATALOGUE.accuracy }], true, requirements, warnings),
    ...among(gatesIn("test"), true, segment_requirements, segment_warnings),
  ];
}

/** How many values these gates put bounds on, each of which takes an equal share of the risk. */
export function countBounded(gates: readonly SetGate[], segments: number): number {
  const bounded = gates.filter(({ metric }) => metric.measure.fullRun && !metric.measure.fullRun.counted);
  return sumOf(bounded.map(({ labels, bySegment }) => Math.max(labels.length, 1) * (bySegment ? segments : 1)));
}

/** Why a run under these settings cannot pass before its last case, if that is so. */
export function whyToTheEnd(settings: GoldenSettings): string | undefined {
  const onEstimates = setGates(settings).filter(({ metric }) => !metric.measure.fullRun?.counted);
  if (onEstimates.length === 0) return "no gate is set on an estimate";
  const readsInterval = settings.evaluation.on_uncertain !== "point";
  const [unbounded] = onEstimates.filter(({ metric }) => !metric.measure.fullRun);
  if (unbounded) return `a part of the cases cannot decide ${unbounded.gate}`;
  const [inDoubt] = onEstimates.filter(({ metric }) => readsInterval && !metric.measure.fullRun?.interval);
  return inDoubt && `a part of the cases cannot show that ${inDoubt.gate} holds under evaluation.on_uncertain`;
}
