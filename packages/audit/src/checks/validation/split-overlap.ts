import { fold, itemAt } from "@decguard/contracts/internal";
import { holds } from "@decguard/metrics/internal";
import { counted, percent } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import { chanceOfAny, chanceOfRepeat, coincidenceChances, type Field } from "../../features/coincidence.js";
import { type Feature, featuresOf, folded } from "../../features/features.js";
import { fingerprintsOf } from "../../features/fingerprints.js";
import { exactSum, steady } from "../../statistics/exact.js";
import { NO_INPUTS, type StandardCheck, skipped } from "../standard-check.js";
import { measureOf, SEVERITY, verdictOf } from "../verdicts.js";

/** Chance explains a count up to this many standard deviations above its mean. */
const DEVIATIONS = 3;
/** To block, a count must be too high even if rows were this many times as likely to coincide as they seem. */
const MARGIN = 1.5;
/** Features beyond these, which are the emptiest, are taken together as one text. */
const MOST_FIELDS = 30;

/** Some features of a table. */
interface Side {
  features: Feature[];
  size: number;
}

export const splitOverlap: StandardCheck<"split_overlap"> = {
  category: "validation",
  blocking: true,
  run(context, { max_repeated, max_overlap }) {
    const { inputs = [], reference } = context;
    const features = withoutIds(featuresOf(inputs));
    if (features.length === 0) return NO_INPUTS;
    if (features.every(({ name }) => isAttribute(name, context)))
      return skipped("The rows have only ids and protected attributes, so there are no inputs that could repeat.");

    const n = inputs.length;
    const whole = { features, size: n };
    const keys = keysOf(whole);
    const repeated = repeatsIn(whole, keys, max_repeated);
    const isWhole = (side: Side) =>
      side.features.length === features.length && side.features.every((feature, at) => feature === features[at]);
    const overlap = reference && overlapOf(context, (side) => (isWhole(side) ? keys : keysOf(side)), max_overlap);
    const overlapDecides =
      overlap &&
      (repeated.verdict === "ok" && overlap.verdict === "ok"
        ? overlap.share > 0
        : SEVERITY[overlap.verdict] >= SEVERITY[repeated.verdict]);
    const { verdict, value, limit } = overlapDecides ? overlap : repeated;
    const measures = [measureOf("repeated", [repeated], { main: true })];
    if (overlap) measures.push(measureOf("overlap", [overlap]));
    const unseen = reference
      ? "the reference has no field in common with them"
      : "there is no reference to look for them in";
    return {
      verdict: verdict === "ok" && reference && !overlap ? "uncertain" : verdict,
      detail: `Of ${counted(n, "input")}, ${repeated.text}${overlap ? ` and ${overlap.text}` : `; ${unseen}`}.`,
      faults: measures.filter(({ needs_bound }) => needs_bound).map(({ name }) => name),
      measures,
      metadata: {
        value,
        limit,
        n,
        repeated: repeated.share,
        overlap: overlap?.share ?? null,
        repeated_by_chance: repeated.byChance,
        overlap_by_chance: overlap?.byChance ?? null,
      },
    };
  },
};

function isAttribute(name: string, { protected: attributes, derivedFrom = {} }: CheckContext): boolean {
  return [...Object.keys(attributes), ...Object.values(derivedFrom)].some((other) => fold(other) === fold(name));
}

/** An id would make copies of one row look different. With nothing else, it is all there is to go by. */
function withoutIds(features: Feature[]): Feature[] {
  return features.every(({ isId }) => isId) ? features : features.filter(({ isId }) => !isId);
}

const keysOf = ({ features, size }: Side) => fingerprintsOf(features, size);
const repeatsAmong = (keys: readonly number[]) => keys.length - new Set(keys).size;

function repeatsIn(side: Side, keys: number[], limit: number) {
  const found = { what: "are repeats", count: repeatsAmong(keys), n: side.size, limit };
  if (isWithin(found)) return judged(found);
  const chances = coincidenceChances(fieldsOf([side]), keys);
  return judged(found, (times) => chances.map((chance) => chanceOfRepeat(times * chance, side.size)));
}

function overlapOf({ inputs = [], reference = [] }: CheckContext, keysFor: typeof keysOf, limit: number) {
  const byName = new Map(featuresOf(reference).map((feature) => [feature.name, feature]));
  const sidesOf = (features: Feature[]): [Side, Side] => [
    { features, size: inputs.length },
    { features: features.flatMap(({ name }) => byName.get(name) ?? []), size: reference.length },
  ];
  const common = featuresOf(inputs).filter(({ name }) => byName.has(name));
  if (common.length === 0) return undefined;
  const sides = sidesOf(withoutIds(common));
  const keys = sides.map(keysFor);
  const found = { what: "are also in the reference", count: shared(keys), n: inputs.length, limit };
  if (isWithin(found)) return judged(found);

  const all = coincidenceChances(fieldsOf(sides), keys.flat());
  const chances = all.slice(0, inputs.length);
  const correction = correctionOf(keys, [chances, all.slice(inputs.length)]);
  const byValues = judged(found, (times) =>
    chances.map((chance) => chanceOfAny(times * correction * chance, reference.length)),
  );
  if (byValues.verdict === "risk" || common.length === sides[0].features.length) return byValues;
  // Where any values are common, a row that has the id as well as the values of a reference row still stands out.
  const withIds = { ...found, what: "are in the reference with their ids", count: shared(sidesOf(common).map(keysOf)) };
  // Tables that were sorted and then numbered give like rows the same id, about as often as they give them the next one.
  const sorted = Math.min(...sidesOf(common).map((side, at) => likeNeighbours(side, itemAt(keys, at))));
  const byIds = judged(withIds, (times) => chances.map((chance) => Math.min(1, times * Math.max(chance, sorted))));
  return byIds.verdict === "risk" ? byIds : byValues;
}

/** The share of rows that have the values of the row with the id before theirs. It is 0 unless the ids are numbers. */
function likeNeighbours({ features, size }: Side, keys: readonly number[]): number {
  const ids = features.find(({ isId, amounts }) => isId && amounts?.length === size)?.amounts;
  if (!ids) return 0;
  const inOrder = [...keys.keys()].sort((a, b) => itemAt(ids, a) - itemAt(ids, b)).map((row) => keys[row]);
  return inOrder.filter((key, at) => at > 0 && key === inOrder[at - 1]).length / size;
}

function shared([ours = [], theirs]: number[][]): number {
  const trained = new Set(theirs);
  return ours.filter((key) => trained.has(key)).length;
}

/**
 * Rows coincide between two tables as often as within each, so the repeats within them show how far off the chances
 * are. A reference may have been oversampled or rid of its repeats, so the higher side counts, and only up to twice.
 */
function correctionOf(keys: number[][], chances: number[][]): number {
  const fewestToTell = 5;
  const ratios = keys.flatMap((side, index) => {
    const expected = exactSum(itemAt(chances, index), (chance) => chanceOfRepeat(chance, side.length));
    return expected < fewestToTell ? [] : (repeatsAmong(side) + 1) / (expected + 1);
  });
  return ratios.length === 0 ? 1 : Math.min(2, Math.max(...ratios));
}

interface Found {
  what: string;
  count: number;
  n: number;
  limit: number;
}

const isWithin = ({ count, n, limit }: Found) => holds(count / n, "<=", limit);

/** `chancesAt` gives each row's chance of being counted, were rows so many times as likely to coincide. */
function judged(found: Found, chancesAt?: (times: number) => number[]) {
  const { what, count, n, limit } = found;
  const share = count / n;
  const byChance = chancesAt ? steady(exactSum(chancesAt(1), (chance) => chance) / n) : null;
  const value = Math.max(0, share - (byChance ?? 0));
  function exceeds(times: number): boolean {
    const chances = chancesAt?.(times) ?? [];
    const variance = exactSum(chances, (chance) => chance * (1 - chance));
    return count - 0.5 > exactSum(chances, (chance) => chance) + DEVIATIONS * Math.sqrt(variance);
  }
  const isPast = !holds(value, "<=", limit);
  const verdict = verdictOf(isPast && exceeds(1), exceeds(MARGIN));
  const ofLimit = `the limit of ${percent(limit)}`;
  const conclusion = {
    ok: isPast ? "give or take enough to explain them" : `which leaves them within ${ofLimit}`,
    uncertain: `which leaves them past ${ofLimit}, but not surely`,
    risk: `which leaves them past ${ofLimit}`,
  }[verdict];
  const plainly = `${verdict === "ok" ? "within" : "past"} ${ofLimit}`;
  const mentionsChance = byChance !== null && (verdict !== "risk" || byChance * n >= 0.5);
  const remark = mentionsChance ? `; chance gives ${percent(byChance)}, ${conclusion}` : `, ${plainly}`;
  return {
    verdict,
    value,
    limit,
    share,
    byChance,
    text: `${percent(share)} ${what} (${counted(count, "row")}${remark})`,
  };
}

/** The features as fields that run through the rows of all sides, which have the same features in the same order. */
function fieldsOf(sides: readonly Side[]): Field[] {
  const { features } = itemAt(sides, 0);
  const filled = (position: number) => itemAt(features, position).rows.length;
  const fullestFirst = [...features.keys()].sort((a, b) => filled(b) - filled(a));
  const fields = fullestFirst.slice(0, MOST_FIELDS).map((position): Field => {
    const columns = sides.map((side) => itemAt(side.features, position));
    const { kind, isId } = itemAt(columns, 0);
    const areNumbers = columns.every((column) => column.kind === "number");
    const values = columns.flatMap(({ values }): Field["values"] =>
      areNumbers ? values : folded(values).map((text) => text || null),
    );
    if (isId || kind === "text") return { kind: "text", values };
    return { kind: areNumbers ? "number" : "category", values };
  });
  const others = fullestFirst.slice(MOST_FIELDS);
  const rest = sides.flatMap(({ features, size }) =>
    keysOf({ features: others.map((at) => itemAt(features, at)), size }),
  );
  return [...fields, { kind: "text", values: rest.map((key) => key || null) }];
}
