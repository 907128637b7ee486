import { holds, Moments, tvDistance } from "@decguard/metrics/internal";
import type { SettingsOf } from "../../standard-settings.js";
import { steady } from "../../statistics/association.js";
import { type Feature, featuresOf, folded } from "../../statistics/features.js";
import { NO_REFERENCE, type StandardCheck, skipped } from "../standard-check.js";
import { counted, fixed, joined } from "../wording.js";

interface Shift {
  feature: string;
  measure: "mean" | "length" | "mix" | "type";
  /** Infinite when there is no scale to measure a change on. */
  value: number;
  limit: number;
}

const MOVED: Record<Shift["measure"], (value: string) => string> = {
  mean: (value) => `mean by ${value} sd`,
  length: (value) => `length by ${value} sd`,
  mix: (value) => `mix by TV ${value}`,
  type: () => "all numbers on one side only",
};

export const featureDrift: StandardCheck<"feature_drift"> = {
  category: "validation",
  blocking: false,
  run({ inputs, reference }, settings) {
    if (!reference?.length) return NO_REFERENCE;
    const comparable = (features: Feature[]) =>
      features.filter(({ isId, values }) => !isId && values.some((value) => value !== null));
    const theirs = new Map(comparable(featuresOf(reference)).map((feature) => [feature.name, feature]));
    const nearness = ({ value, limit }: Shift) => (value === 0 ? 0 : value / limit);
    const shifts = comparable(featuresOf(inputs))
      .flatMap((now) => {
        const before = theirs.get(now.name);
        return before ? shiftOf(before, now, settings) : [];
      })
      .sort((a, b) => nearness(b) - nearness(a) || 0);
    const [furthest] = shifts;
    if (!furthest) return skipped("The inputs and the reference have no feature in common.");

    const drifted = shifts.filter(({ value, limit }) => !holds(value, "<=", limit));
    const show = ({ feature, measure, value, limit }: Shift) =>
      `${feature} (${MOVED[measure](fixed(value))}${measure === "type" ? "" : `, limit ${limit}`})`;
    const all = counted(shifts.length, "feature");
    return {
      verdict: drifted.length > 0 ? "risk" : "ok",
      detail:
        drifted.length > 0
          ? `Of ${all}, ${drifted.length} moved away from the reference: ${joined(drifted.map(show))}.`
          : `Of ${all}, none moved past its limit; the nearest is ${show(furthest)}.`,
      metadata: { ...furthest, drifted },
    };
  },
};

function shiftOf(before: Feature, now: Feature, settings: SettingsOf<"feature_drift">): Shift {
  const { max_mean_shift, max_tv_distance } = settings;
  const feature = now.name;
  if (before.kind === "number" || now.kind === "number") {
    if (before.kind !== now.kind) return { feature, measure: "type", value: Infinity, limit: 0 };
    return { feature, measure: "mean", value: meanShift(before, now, Number), limit: max_mean_shift };
  }
  // The side with more rows knows better whether values recur.
  if ((before.values.length >= now.values.length ? before : now).kind === "text") {
    return {
      feature,
      measure: "length",
      value: meanShift(before, now, (text) => `${text}`.length),
      limit: max_mean_shift,
    };
  }
  return {
    feature,
    measure: "mix",
    value: mixShift(folded(before.values), folded(now.values)),
    limit: max_tv_distance,
  };
}

/** In standard deviations of the reference or, where that is constant, of the inputs. */
function meanShift(before: Feature, now: Feature, size: (value: string | number) => number): number {
  const momentsOf = ({ values }: Feature) => {
    const moments = new Moments();
    for (const value of values) if (value !== null) moments.add(size(value));
    return moments;
  };
  const reference = momentsOf(before);
  const inputs = momentsOf(now);
  if (reference.mean === null || inputs.mean === null) throw new RangeError(`${now.name} has no mean on one side`);
  const distance = Math.abs(inputs.mean - reference.mean);
  return distance === 0 ? 0 : steady(distance / Math.sqrt(reference.variance || inputs.variance || 0));
}

function mixShift(before: string[], now: string[]): number {
  const categories = [...new Set([...before, ...now])].sort();
  const sharesOf = (values: string[]) => {
    const counts = new Map<string, number>();
    for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    return categories.map((category) => (counts.get(category) ?? 0) / values.length);
  };
  return steady(tvDistance(sharesOf(before), sharesOf(now)));
}
