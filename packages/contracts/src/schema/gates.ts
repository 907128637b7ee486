import { type GateKinds, gatesIn, type Metric, type Use } from "@decguard/metrics/internal";
import { z } from "zod";
import { amount, share, textMap } from "./values.js";

function limitByLabel(limit: z.ZodNumber) {
  return z.union([limit, textMap(limit).refine((map) => Object.keys(map).length > 0, "must name a label")]);
}

type GateShape<U extends Use> = {
  [Gate in keyof GateKinds<U>]: GateKinds<U>[Gate] extends "by label" ? ReturnType<typeof limitByLabel> : z.ZodNumber;
};

/** The schema of each gate that the catalogue gives a command. */
export function catalogueGates<U extends Exclude<Use, "audit">>(use: U): GateShape<U> {
  const onChange = use === "diff" || use === "drift";
  const schemas = gatesIn(use).map(({ gate, metric }) => {
    const limit = onChange ? changeLimit(metric) : valueLimit(metric);
    const description = [boundOf(metric, onChange), metric.meaning];
    if (metric.perLabel) description.push("One number for every label, or a map by label.");
    return [gate, (metric.perLabel ? limitByLabel(limit) : limit).describe(description.join(" "))];
  });
  // `GateKinds` names the same gates, by the same rule.
  return Object.fromEntries(schemas) as GateShape<U>;
}

function valueLimit({ range: [lowest, highest] }: Metric): z.ZodNumber {
  return highest === Infinity ? z.number().min(lowest) : z.number().min(lowest).max(highest);
}

function changeLimit({ range: [lowest, highest] }: Metric): z.ZodNumber {
  return highest - lowest === 1 ? share : amount;
}

function boundOf({ name, better }: Metric, onChange: boolean): string {
  if (onChange) return `Highest ${better === "higher" ? "fall" : "rise"} in ${name} from the baseline.`;
  return `${better === "higher" ? "Lowest" : "Highest"} ${name}.`;
}

const metricGates = catalogueGates("test");

export const segmentGatesSchema = z.strictObject(metricGates).partial();

const goldenGates = {
  ...metricGates,
  min_segment_accuracy: share.describe("Lowest accuracy in any segment of evaluation.segment_by."),
};

export const gatesSchema = z.strictObject(goldenGates).partial();

export const requirementsSchema = gatesSchema.extend({ max_error_rate: zeroUnlessSet(goldenGates.max_error_rate) });

/** A gate that holds at 0 until the contract says otherwise. */
export function zeroUnlessSet(limit: z.ZodNumber) {
  return limit.default(0).describe(`${limit.description} Default 0.`);
}

export type SegmentGates = z.output<typeof segmentGatesSchema>;
export type Gates = z.output<typeof gatesSchema>;
