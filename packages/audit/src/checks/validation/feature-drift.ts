import { itemAt } from "@decguard/contracts/internal";
import { holds, type Moments, Spread, stabilityOf, tCritical, tvDistance } from "@decguard/metrics/internal";
import { counted, figure, percent } from "@decguard/metrics/internal/figures";
import { type Feature, featuresOf, folded } from "../../features/features.js";
import type { SettingsOf } from "../../standard-settings.js";
import { momentsOf, steady } from "../../statistics/exact.js";
import { levelOfEach } from "../../statistics/gap.js";
import { confidenceLevelOf, NO_REFERENCE, type StandardCheck, skipped } from "../standard-check.js";
import { measureOf, SEVERITY, type Verdict, verdictOf } from "../verdicts.js";
import { joined } from "../wording.js";

interface Shift {
  feature: string;
  measure: "mean" | "length" | "mix" | "type" | "psi";
  /** Infinite when there is no scale to measure a change on. */
  value: number;
  limit: number;
  verdict: Verdict;
}

/** One feature in the inputs or in the reference, in the form in which it is compared. */
interface Sample {
  /** Numbers, the lengths of texts, or folded categories. */
  values: readonly number[] | readonly string[];
  /** Its rows, with the empty ones. */
  size: number;
}

const MOVED: Record<Shift["measure"], (value: string) => string> = {
  mean: (value) => `mean by ${value} sd`,
  length: (value) => `length by ${value} sd`,
  mix: (value) => `mix by TV ${value}`,
  psi: (value) => `PSI by ${value} over its floor`,
  type: () => "all numbers on one side only",
};

/** A finding mentions a standard deviation that has changed by this factor. */
const NOTABLE_SPREAD = 1.2;

export const featureDrift: StandardCheck<"feature_drift"> = {
  category: "validation",
  blocking: false,
  run({ inputs = [], reference, categorical }, settings, shared) {
    if (!reference?.length) return NO_REFERENCE;
    const theirs = new Map(featuresOf(reference, categorical).map((feature) => [feature.name, feature]));
    const sizes = { before: reference.length, now: inputs.length, features: theirs.size };
    const question = { ...settings, ...sizes, level: confidenceLevelOf(shared) };
    const compared = featuresOf(inputs, categorical)
      .flatMap((now) => {
        const before = theirs.get(now.name);
        return before && before.rows.length + now.rows.length > 0 ? (compare(before, now, question) ?? []) : [];
      })
      .sort((a, b) => worstFirst(a.shift, b.shift));
    const [furthest] = compared;
    if (!furthest) return skipped("The inputs and the reference have no feature in common.");

    const moved = compared.filter(({ shift }) => shift.verdict !== "ok");
    const stored = ({ feature, measure, value, limit }: Shift) => ({ feature, measure, value, limit });
    const drifted = moved.map(({ shift }) => stored(shift));
    const show = ({ measure, value, limit }: Shift) =>
      `${MOVED[measure](figure(value))}${measure === "type" ? "" : `, limit ${limit}`}`;
    if (moved.length === 0) {
      const { shift, figures } = furthest;
      const detail = `Of ${counted(compared.length, "feature")}, none moved past its limit; the nearest is ${shift.feature} (${show(shift)}).`;
      return { verdict: "ok", detail, metadata: { ...stored(shift), ...figures, drifted } };
    }
    return moved.map(({ shift, shifts, figures, changes }) => {
      const how = shifts.filter(({ verdict }) => verdict !== "ok").map(show);
      const lead = shift.verdict === "risk" ? shift.feature : `These rows cannot tell whether ${shift.feature}`;
      return {
        verdict: shift.verdict,
        detail: `${lead} moved away from the reference (${how.join("; ")}): ${joined(changes)}.`,
        measures: shifts.map((one, index) => measureOf(one.measure, [one], { main: index === 0 })),
        metadata: { ...stored(shift), ...figures, drifted },
      };
    });
  },
};

function worstFirst(a: Shift, b: Shift): number {
  const nearness = ({ value, limit }: Shift) => (value === 0 ? 0 : value / limit);
  return SEVERITY[b.verdict] - SEVERITY[a.verdict] || nearness(b) - nearness(a) || 0;
}

interface Question extends SettingsOf<"feature_drift"> {
  /** How many rows each side has. */
  before: number;
  now: number;
  /** How many features are looked at, of which any might move by chance. */
  features: number;
  level: number;
}

/** Every way in which a feature may have moved, with PSI last, and the worst of them as `shift`. */
function compare(past: Feature, present: Feature, question: Question) {
  const form = formOf(past, present, question);
  const before = sampleOf(past, form, question.before);
  const now = sampleOf(present, form, question.now);
  if (form === "presence" && past.rows.length === before.size && present.rows.length === now.size) return undefined;
  const feature = present.name;
  const stability = stabilityOf(spreadOf(now), spreadOf(before), question.level);
  if (!stability) throw new RangeError(`${feature} has no rows on one side`);
  const psi = steady(stability.psi);
  const floor = steady(stability.floor);
  const isBeyondChance = psi > stability.mostByChance;

  const shifts: Shift[] = [];
  function add(measure: Shift["measure"], value: number, limit: number, isSure: boolean): void {
    shifts.push({ feature, measure, value, limit, verdict: verdictOf(!holds(value, "<=", limit), isSure) });
  }
  let deviations: number[] = [];
  if (form === "type") add("type", Infinity, 0, true);
  if (form === "mix") add("mix", mixShift(before, now), question.max_tv_distance, isBeyondChance);
  if (form === "mean" || form === "length") {
    const sides = [numbersOf(before), numbersOf(now)] as const;
    const isSure = meansDiffer(...sides, levelOfEach(question.level, question.features));
    add(form, meanShift(...sides), question.max_mean_shift, isSure);
    if (form === "mean") deviations = sides.map(({ variance }) => Math.sqrt(variance ?? 0));
  }

  const limit = question.max_psi;
  const value = Math.max(0, psi - floor);
  const isWithin = holds(value, "<=", limit);
  const isPast = !isWithin && isBeyondChance;
  const isSure = isPast && !holds((stability.interval?.[0] ?? 0) - floor, "<=", limit);
  // A PSI past the limit that chance explains is not shown as the nearest, unless there is no other.
  if (isPast || isWithin || shifts.length === 0) {
    shifts.push({ feature, measure: "psi", value, limit, verdict: verdictOf(isPast, isSure) });
  }

  const empty = [before, now].map(({ values, size }) => 1 - values.length / size);
  const changes = [`PSI is ${figure(psi)}`];
  if (empty[0] !== empty[1]) changes.push(`empty cells went from ${empty.map(percent).join(" to ")}`);
  const [was = 0, is = 0] = deviations;
  if (Math.max(was, is) > NOTABLE_SPREAD * Math.min(was, is)) {
    changes.push(`the standard deviation is ${was > 0 ? `${figure(is / was)} times what it was` : "no longer 0"}`);
  }
  const figures = { psi, psi_floor: floor, empty, ...(was > 0 && { spread_ratio: steady(is / was) }) };
  return { shift: itemAt(shifts.toSorted(worstFirst), 0), shifts, figures, changes };
}

type Form = "mean" | "length" | "mix" | "type" | "presence";

/** Of an id, or of a feature that one side never fills, only whether rows have it can be compared. */
function formOf(past: Feature, present: Feature, sizes: Pick<Question, "before" | "now">): Form {
  if ([past, present].some(({ isId, rows }) => isId || rows.length === 0)) return "presence";
  if (past.kind === "number" || present.kind === "number") return past.kind === present.kind ? "mean" : "type";
  // The side with more rows knows better whether values recur.
  return (sizes.before >= sizes.now ? past : present).kind === "text" ? "length" : "mix";
}

function sampleOf({ kind, cells }: Feature, form: Form, size: number): Sample {
  if (form === "mean" && kind === "number") return { values: cells, size };
  if (form === "length") return { values: cells.map((text) => `${text}`.length), size };
  return { values: form === "mix" ? folded(cells) : cells.map(() => "filled"), size };
}

function spreadOf({ values, size }: Sample): Spread {
  const spread = new Spread(size - values.length);
  for (const value of values) spread.add(value);
  return spread;
}

const numbersOf = ({ values }: Sample) => momentsOf(values.map(Number));

function distanceBetween(reference: Moments, inputs: Moments): number {
  if (reference.mean === null || inputs.mean === null) throw new RangeError("a feature has no mean on one side");
  return Math.abs(inputs.mean - reference.mean);
}

/** In standard deviations of the reference or, where that is constant, of the inputs. */
function meanShift(reference: Moments, inputs: Moments): number {
  const distance = distanceBetween(reference, inputs);
  return distance === 0 ? 0 : steady(distance / Math.sqrt(reference.variance || inputs.variance || 0));
}

/** Student's test of whether two means are further apart than those of two samples from one population would be. */
function meansDiffer(reference: Moments, inputs: Moments, level: number): boolean {
  const freedom = reference.n + inputs.n - 2;
  if (freedom < 1) return false;
  const scatterOf = ({ n, variance }: Moments) => (n - 1) * (variance ?? 0);
  const pooled = (scatterOf(reference) + scatterOf(inputs)) / freedom;
  const standardError = Math.sqrt(pooled * (1 / reference.n + 1 / inputs.n));
  return distanceBetween(reference, inputs) > tCritical(level, freedom) * standardError;
}

/** Empty cells are a category of their own. */
function mixShift(before: Sample, now: Sample): number {
  const categories = [...new Set([...before.values, ...now.values])].sort();
  const sharesOf = ({ values, size }: Sample) => {
    const counts = new Map<unknown, number>();
    for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    return [size - values.length, ...categories.map((category) => counts.get(category) ?? 0)].map((n) => n / size);
  };
  return steady(tvDistance(sharesOf(before), sharesOf(now)));
}
