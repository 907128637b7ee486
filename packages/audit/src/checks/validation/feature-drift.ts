import { itemAt } from "@decguard/contracts/internal";
import { holds, type Moments, Spread, stabilityOf, tvDistance, zCritical } from "@decguard/metrics/internal";
import type { SettingsOf } from "../../standard-settings.js";
import { momentsOf, steady } from "../../statistics/association.js";
import { type Feature, featuresOf, folded } from "../../statistics/features.js";
import {
  confidenceLevelOf,
  NO_REFERENCE,
  SEVERITY,
  type StandardCheck,
  skipped,
  verdictOf,
} from "../standard-check.js";
import { counted, fixed, joined, percent } from "../wording.js";

interface Shift {
  feature: string;
  measure: "mean" | "length" | "mix" | "type" | "psi";
  /** Infinite when there is no scale to measure a change on. */
  value: number;
  limit: number;
  verdict: keyof typeof SEVERITY;
  /** Two samples of these sizes from one population could differ as much. */
  mayBeChance?: boolean;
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
      `${MOVED[measure](fixed(value))}${measure === "type" ? "" : `, limit ${limit}`}`;
    if (moved.length === 0) {
      const { shift, figures } = furthest;
      const detail = `Of ${counted(compared.length, "feature")}, none moved past its limit; the nearest is ${shift.feature} (${show(shift)}).`;
      return { verdict: "ok", detail, metadata: { ...stored(shift), ...figures, drifted } };
    }
    return moved.map(({ shift, shifts, figures, changes }) => {
      const how = shifts.filter(({ verdict }) => verdict !== "ok").map(show);
      const verb = shift.verdict === "risk" ? "moved" : "may have moved";
      const mayBeChance = shift.verdict === "risk" && shifts.every((one) => one.verdict !== "risk" || one.mayBeChance);
      const doubt = mayBeChance ? "; on so few rows that may be chance" : "";
      return {
        verdict: shift.verdict,
        warnsOnly: mayBeChance,
        detail: `${shift.feature} ${verb} away from the reference (${how.join("; ")}): ${joined(changes)}${doubt}.`,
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

/** Every way in which a feature may have moved, the worst first. */
function compare(past: Feature, present: Feature, question: Question) {
  const form = formOf(past, present, question);
  const before = sampleOf(past, form, question.before);
  const now = sampleOf(present, form, question.now);
  if (form === "presence" && past.rows.length === before.size && present.rows.length === now.size) return undefined;
  const feature = present.name;
  const shifts: Shift[] = [];
  function add(measure: Shift["measure"], value: number, limit: number, mayBeChance: boolean): void {
    shifts.push({ feature, measure, value, limit, verdict: holds(value, "<=", limit) ? "ok" : "risk", mayBeChance });
  }
  const spreads = { reference: spreadOf(before), inputs: spreadOf(now) };
  const stability = stabilityOf(spreads.inputs, spreads.reference, question.level);
  if (!stability) throw new RangeError(`${feature} has no rows on one side`);
  if (form === "type") add("type", Infinity, 0, false);
  if (form === "mix")
    add("mix", mixShift(before, now), question.max_tv_distance, stability.psi <= stability.mostByChance);
  const sizes = form === "mean" || form === "length" ? { form, before: numbersOf(before), now: numbersOf(now) } : null;
  if (sizes) {
    const shift = meanShift(sizes.before, sizes.now);
    const standardError = Math.sqrt(1 / before.values.length + 1 / now.values.length);
    const mostByChance = zCritical(1 - (1 - question.level) / question.features) * standardError;
    add(sizes.form, shift, question.max_mean_shift, shift <= mostByChance);
  }

  const psi = steady(stability.psi);
  const floor = steady(stability.floor);
  const limit = question.max_psi;
  const value = Math.max(0, psi - floor);
  const isPast = !holds(value, "<=", limit) && psi > stability.mostByChance;
  const isSure = isPast && !holds((stability.interval?.[0] ?? 0) - floor, "<=", limit);
  // A PSI past the limit that chance explains is not shown as the nearest, unless there is no other.
  if (isPast || holds(value, "<=", limit) || shifts.length === 0)
    shifts.push({ feature, measure: "psi", value, limit, verdict: verdictOf(isPast, isSure) });

  const empty = [before, now].map(({ values, size }) => 1 - values.length / size);
  const deviations =
    sizes?.form === "mean" ? [sizes.before, sizes.now].map(({ variance }) => Math.sqrt(variance ?? 0)) : [];
  const changes = [`PSI is ${fixed(psi)}`];
  if (empty[0] !== empty[1]) changes.push(`empty cells went from ${empty.map(percent).join(" to ")}`);
  const [was = 0, is = 0] = deviations;
  if (Math.max(was, is) > NOTABLE_SPREAD * Math.min(was, is))
    changes.push(`the standard deviation is ${was > 0 ? `${fixed(is / was)} times what it was` : "no longer 0"}`);
  const figures = { psi, psi_floor: floor, empty, ...(was > 0 && { spread_ratio: steady(is / was) }) };
  return { shift: itemAt(shifts.sort(worstFirst), 0), shifts, figures, changes };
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

/** In standard deviations of the reference or, where that is constant, of the inputs. */
function meanShift(reference: Moments, inputs: Moments): number {
  if (reference.mean === null || inputs.mean === null) throw new RangeError("a feature has no mean on one side");
  const distance = Math.abs(inputs.mean - reference.mean);
  return distance === 0 ? 0 : steady(distance / Math.sqrt(reference.variance || inputs.variance || 0));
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
