import { type Interval, sumOf } from "@decguard/metrics/internal";
import { counted, figure, percent, whole } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import type { FindingMeasure } from "../../finding.js";
import { type Estimate, type Gap, type GroupValue, gapBetween } from "../../statistics/gap.js";
import { attributesIn, type Group, splitRows } from "../../statistics/groups.js";
import { hasWeight } from "../../statistics/weights.js";
import { confidenceLevelOf, NO_ATTRIBUTE, type Outcome, type Shared, skipped } from "../standard-check.js";
import { type Judged, measureOf, SEVERITY, verdictBy } from "../verdicts.js";
import { joined, named } from "../wording.js";

/** Something that each group has a value of. */
export interface Measure {
  /** Its name in the metadata. */
  key: string;
  /** Its name in a sentence. */
  phrase: string;
  /** One for each scored group, or null where that group has no value. */
  estimates: (Estimate | null)[];
  /** For an amount: what its gap is a share of. Otherwise it runs from 0 to 1. */
  relativeTo?: { value: number; phrase: string; show(value: number): string };
}

/** Measures that make one finding together. */
export interface Comparison {
  measures: Measure[];
  /** Adds to the finding what follows from the first measure's gap. */
  annotate?(gap: Gap, judging: Judging): { metadata: Record<string, unknown>; remark?: string; ratio?: RatioLimit };
}

/** The lowest group's value over the highest's, held to a minimum. With a worse verdict than the gap, it decides. */
export interface RatioLimit extends Judged {
  limit: number;
  warnsOnly: boolean;
  /** What is said of it unless it holds. */
  clause: string;
}

interface Question extends Shared {
  limit: number;
  usable(row: number): boolean;
  /** Several comparisons are alternatives, such as one for each label, and the worst is reported. */
  compare(scored: Group[]): Comparison[];
}

/** With more of the rows in groups that are too small to score, no gap can be called fine. */
const MOST_UNSCORED = 0.1;

export function caveatOnUnscored(groups: readonly Group[], scored: readonly Group[]): string[] {
  const sizeOf = (some: readonly Group[]) => sumOf(some.map(({ size }) => size));
  const share = (sizeOf(groups) - sizeOf(scored)) / sizeOf(groups);
  return share > MOST_UNSCORED ? [`${percent(share)} of the rows are in groups too small to score`] : [];
}

/** One outcome for each protected attribute. */
export function compareGroups(context: CheckContext, question: Question): Outcome | Outcome[] {
  const attributes = attributesIn(context, question.intersectional);
  if (attributes.length === 0) return NO_ATTRIBUTE;
  const usable = (row: number) => question.usable(row) && hasWeight(context, row);
  return attributes.map(([attribute, values]) => compareBy(context, attribute, splitRows(values, usable), question));
}

function compareBy(context: CheckContext, attribute: string, groups: Group[], question: Question): Outcome {
  const { limit, minGroupSize, compare } = question;
  const level = confidenceLevelOf(question);
  const scored = groups.filter(({ rows }) => rows.length >= minGroupSize);
  const comparisons = scored.length < 2 ? [] : compare(scored);
  const gapsCompared = comparisons.reduce((sum, { measures }) => sum + measures.length, 0);
  const all = comparisons
    .flatMap((comparison) => judged(comparison, scored, { gapsCompared, limit, level }) ?? [])
    .sort((a, b) => severityOf(b) - severityOf(a) || b.value - a.value);
  const [worst] = all;
  const listed = listGroups(groups, scored, worst?.measures ?? [], spellingsIn(context, attribute));
  const blindSpots = blindSpotsOf(groups, scored, comparisons, minGroupSize);
  const rows = sumOf(scored.map((group) => group.rows.length));
  if (!worst && blindSpots.length > 0 && groups.filter(({ size }) => size >= minGroupSize).length > 1) {
    const detail = `The groups of ${attribute} could not be compared: ${joined(blindSpots)}.`;
    return { verdict: "uncertain", detail, rows, metadata: { attribute, limit, groups: listed } };
  }
  if (!worst) {
    const why = scored.length < 2 ? `have at least ${counted(minGroupSize, "usable row")}` : "have a value to compare";
    return skipped(`Fewer than two groups of ${attribute} ${why}.`, { attribute, limit, groups: listed });
  }

  const { value, interval, verdict, gaps, metadata, remark = "", ratio } = worst;
  const shownLimit = gaps[0]?.measure.relativeTo ? percent(limit) : limit;
  const conclusion = {
    risk: `${gaps.length > 1 ? "at least one" : "that"} is past the limit of ${shownLimit}`,
    uncertain: `the data cannot tell whether the limit of ${shownLimit} holds`,
    ok: `${gaps.length > 1 ? "both are" : "that is"} within the limit of ${shownLimit}`,
  }[verdict];
  const caveats = [...blindSpots, ...caveatOnUnscored(groups, scored)];
  const caveat = caveats.length > 0 ? `, but ${joined(caveats)}` : "";
  const found = gaps.map(({ measure, gap }) => describe(measure, gap, limit, level)).join(", and ");
  const also = ratio && ratio.verdict !== "ok" ? `, ${verdict === "ok" ? "but" : "and"} ${ratio.clause}` : "";
  const deciding = ratio && SEVERITY[ratio.verdict] > SEVERITY[verdict] ? ratio : undefined;
  const overall = deciding?.verdict ?? verdict;
  const byRatio = deciding && {
    measure: "ratio",
    value: deciding.value,
    comparison: ">=",
    limit: deciding.limit,
    gap: value,
  };
  return {
    verdict: overall === "ok" && caveats.length > 0 ? "uncertain" : overall,
    warnsOnly: deciding?.warnsOnly,
    rows,
    detail: `By ${attribute}${context.weights ? " and with weights" : ""}, ${found}${remark}; ${conclusion}${also}${caveat}.`,
    measures: gapAndRatio(all, deciding !== undefined),
    metadata: { attribute, value, limit, interval, confidence_level: level, ...metadata, ...byRatio, groups: listed },
  };
}

type JudgedGap = Judged & { ratio?: RatioLimit };

/** A ratio ranks just below a gap with the same verdict, so one that only warns never hides a gap that blocks. */
function severityOf({ verdict, ratio }: JudgedGap): number {
  return Math.max(SEVERITY[verdict], SEVERITY[ratio?.verdict ?? "ok"] - 0.5);
}

/** The two measures of a check that has a ratio. One that nobody set a limit on needs no bound unless it decides. */
function gapAndRatio(comparisons: readonly JudgedGap[], ratioDecides: boolean): FindingMeasure[] | undefined {
  const ratios = comparisons.flatMap(({ ratio }) => ratio ?? []);
  if (ratios.length === 0) return undefined;
  const ratio = measureOf("ratio", ratios, { comparison: ">=" });
  const isAside = !ratioDecides && ratios.every(({ warnsOnly }) => warnsOnly);
  return [measureOf("gap", comparisons, { main: true }), isAside ? { ...ratio, needs_bound: false } : ratio];
}

/** What could not be measured of the groups that are large enough to matter. No gap is known to be small without it. */
function blindSpotsOf(groups: Group[], scored: Group[], comparisons: Comparison[], minGroupSize: number): string[] {
  const unusable = groups
    .filter(({ size, rows }) => size >= minGroupSize && rows.length < minGroupSize)
    .map(
      ({ name, size, rows }) =>
        `${named(name)} was not compared, with ${counted(rows.length, "usable row")} of ${whole(size)}`,
    );
  // Where each label is compared in turn, one that no row has is no part of the question.
  const measures = comparisons
    .flatMap((comparison) => comparison.measures)
    .filter(({ estimates }) => comparisons.length === 1 || estimates.some((estimate) => estimate !== null));
  const unmeasured = measures.flatMap(({ phrase, estimates }) =>
    scored.flatMap(({ name }, index) => (estimates[index] ? [] : `${named(name)} has no rows that give ${phrase}`)),
  );
  return [...unusable, ...unmeasured];
}

export interface Judging {
  gapsCompared: number;
  limit: number;
  level: number;
}

function judged({ measures, annotate }: Comparison, scored: Group[], judging: Judging) {
  const { gapsCompared, limit, level } = judging;
  const gaps = measures.flatMap((measure) => {
    const estimates = scored.flatMap(({ name }, index) => {
      const estimate = measure.estimates[index];
      return estimate ? { name, ...estimate } : [];
    });
    const gap = gapBetween(estimates, gapsCompared, level);
    return gap ? { measure, gap: scaled(gap, measure) } : [];
  });
  if (!gaps[0]) return null;
  const largest = (of: (gap: Gap) => number) => Math.max(...gaps.map(({ gap }) => of(gap)));
  const interval: Interval = [largest((gap) => gap.interval[0]), largest((gap) => gap.interval[1])];
  const value = largest((gap) => gap.value);
  return { measures, gaps, value, interval, verdict: verdictBy(interval, limit), ...annotate?.(gaps[0].gap, judging) };
}

function scaled(gap: Gap, { relativeTo }: Measure): Gap {
  const [low, high] = gap.interval;
  if (!relativeTo) return { ...gap, interval: [low, Math.min(high, 1)] };
  const share = (amount: number) => (amount === 0 ? 0 : amount / Math.abs(relativeTo.value));
  return { ...gap, value: share(gap.value), interval: [share(low), share(high)] };
}

function describe({ phrase, relativeTo }: Measure, gap: Gap, limit: number, level: number): string {
  const size = relativeTo ? percent : figure;
  const at = ({ name, value }: GroupValue) => `${(relativeTo?.show ?? figure)(value)} for ${named(name)}`;
  const [higher, lower] = gap.surest;
  const elsewhere = verdictBy(gap.interval, limit) === "risk" && (higher !== gap.highest || lower !== gap.lowest);
  const surest = elsewhere ? `, surest between ${at(lower)} and ${at(higher)}` : "";
  const interval = `${percent(level)} interval ${gap.interval.map(size).join(" to ")}${surest}`;
  const ofWhole = relativeTo ? ` of ${relativeTo.phrase}` : "";
  return `${phrase} runs from ${at(gap.lowest)} to ${at(gap.highest)}, a gap of ${size(gap.value)}${ofWhole} (${interval})`;
}

function spellingsIn({ spellings = {} }: CheckContext, attribute: string): Map<string, readonly string[]> {
  return new Map(Object.entries((Object.hasOwn(spellings, attribute) && spellings[attribute]) || {}));
}

function listGroups(groups: Group[], scored: Group[], measures: Measure[], spelled: Map<string, readonly string[]>) {
  const positions = new Map(scored.map((group, index) => [group, index]));
  const entries = groups.map((group) => {
    const index = positions.get(group);
    const spellings = spelled.get(group.name);
    const about = { n: group.rows.length, ...(spellings && { spellings }) };
    if (index === undefined) return [group.name, { ...about, scored: false }];
    const values = measures.map(({ key, estimates }) => [key, estimates[index]?.value ?? null]);
    // The rate of favourable predictions rests on the whole group, so its size is the group's.
    const size = measures[0]?.key === "rate" ? measures[0].estimates[index]?.size : undefined;
    const effective = size !== undefined && size !== about.n && { effective_n: size };
    return [group.name, { ...about, ...effective, ...Object.fromEntries(values) }];
  });
  return Object.fromEntries(entries);
}
