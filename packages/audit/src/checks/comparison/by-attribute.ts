import { sumOf } from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import type { StandardName } from "../../standard-settings.js";
import { attributesIn, type Group, splitRows } from "../../statistics/groups.js";
import { caveatOnUnscored } from "../fairness/compare-groups.js";
import { lacking, NO_ATTRIBUTE, type Outcome, type Shared } from "../standard-check.js";
import { joined, named } from "../wording.js";
import type { Contest } from "./integrity.js";

/** What a comparison found among the groups of one attribute. */
interface GroupFindings {
  /** Left out when nothing could be measured. */
  worst?: Pick<Outcome, "verdict" | "faults" | "measures" | "metadata"> & { clause: string };
  /** What could not be measured. Nothing is known to be fine without it. */
  blindSpots: string[];
}

/** Each protected attribute with its groups, whose usable rows are those of the contest. */
export function groupsIn({ challenger, rows }: Contest, { intersectional }: Shared): [string, Group[]][] {
  const usable = new Set(rows);
  return attributesIn(challenger, intersectional).map(([attribute, values]) => [
    attribute,
    splitRows(values, (row) => usable.has(row)),
  ]);
}

/** One outcome for each protected attribute. `compare` is given the groups that are large enough to score. */
export function byAttribute(
  name: StandardName,
  contest: Contest,
  shared: Shared,
  compare: (scored: Group[]) => GroupFindings,
): Outcome | Outcome[] {
  const { minGroupSize } = shared;
  const attributes = groupsIn(contest, shared);
  if (attributes.length === 0) return lacking(name, NO_ATTRIBUTE.detail, shared);
  return attributes.map(([attribute, groups]): Outcome => {
    const scored = groups.filter(({ rows }) => rows.length >= minGroupSize);
    const unscored = groups.filter(({ rows }) => rows.length < minGroupSize);
    const { worst, blindSpots } = compare(scored);
    const unusable = unscored
      .filter(({ size }) => size >= minGroupSize)
      .map((group) => `${named(group.name)} has only ${counted(group.rows.length, "usable row")}`);
    const caveats = [...blindSpots, ...unusable];
    const rows = sumOf(scored.map((group) => group.rows.length));
    if (!worst && caveats.length === 0) {
      const detail = `Too few groups of ${attribute} have at least ${counted(minGroupSize, "usable row")}.`;
      const lack = lacking(name, detail, shared);
      return { ...lack, metadata: { attribute, ...lack.metadata } };
    }
    if (!worst) {
      const detail = `The groups of ${attribute} could not be compared: ${joined(caveats)}.`;
      return { verdict: "uncertain", detail, rows, metadata: { attribute, value: null } };
    }

    caveats.push(...caveatOnUnscored(groups, scored));
    const caveat = caveats.length > 0 ? `, but ${joined(caveats)}` : "";
    return {
      verdict: worst.verdict === "ok" && caveats.length > 0 ? "uncertain" : worst.verdict,
      detail: `By ${attribute}${contest.challenger.weights ? " and with weights" : ""}, ${worst.clause}${caveat}.`,
      rows,
      faults: worst.faults,
      measures: worst.measures,
      metadata: { attribute, ...worst.metadata },
    };
  });
}
