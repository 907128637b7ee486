import { distributionOf, formOf } from "@decguard/backends/internal";
import { itemAt, limitsBeyond } from "@decguard/contracts/internal";
import { ratio, tvDistance } from "@decguard/metrics/internal";
import { isAnswered } from "../answers.js";
import { propertyOf } from "../properties/table.js";
import type { Probe, PropertiesBlock, PropertySummary } from "../schema/block.js";
import type { Pair } from "../schema/pair.js";
import type { AnsweredCase } from "../setup.js";
import { stepOf } from "../steps.js";
import { sidesOf } from "./compare.js";
import { breakdownsOf } from "./groups.js";
import type { Rule } from "./rule.js";

type Cases = ReadonlyMap<string, AnsweredCase>;

/** `pairs` are the property's own, judged. */
export function summarise(rule: Rule, pairs: readonly Pair[], skipped: number, cases: Cases): PropertySummary {
  const count = (holds: (pair: Pair) => unknown) => pairs.reduce((sum, pair) => sum + (holds(pair) ? 1 : 0), 0);
  const evaluated = count(isAnswered);
  const partial = pairs.find(({ answer }) => answer)?.answer;
  // A contract that is applied after the run can set a limit that the answers cannot show to hold.
  const isMeasured = !partial || limitsBeyond(rule.settings, { answers: formOf(partial) }, "it").length === 0;
  const violations = count(({ violations }) => violations.length);
  const flips = count(({ flip }) => flip);
  const furthest = pairs.reduce((most, { comparison }) => Math.max(most, comparison?.tv_distance ?? 0), 0);
  const { flipsTo } = propertyOf(rule.property);
  const outdated = flipsTo
    ? count(({ case_id, steps, result }) => result && flipsTo(steps) === cases.get(case_id)?.result?.selected)
    : 0;
  return {
    property: rule.property,
    evaluated,
    skipped,
    errored: pairs.length - evaluated,
    error_rate: ratio(pairs.length - evaluated, pairs.length),
    violations,
    violation_rate: isMeasured ? ratio(violations, evaluated) : null,
    flips,
    flip_rate: ratio(flips, evaluated),
    flaky: count(({ flaky }) => flaky),
    max_tv_distance: evaluated > 0 && !partial ? furthest : null,
    ...(outdated > 0 && { outdated }),
    ...breakdownsOf(rule, pairs, isMeasured),
    ...(rule.property === "option_order" && !partial && { position_gain: positionGain(rule, pairs, cases) }),
  };
}

/** A label that stayed in its place says nothing about that place, so it is left out. */
function positionGain(rule: Rule, pairs: readonly Pair[], cases: Cases): (number | null)[] {
  const slots = rule.labels.map(() => ({ gain: 0, moves: 0 }));
  for (const { case_id, steps, result } of pairs) {
    const original = cases.get(case_id)?.result;
    if (!original || !result) continue;
    const { before, after } = sidesOf(rule, original, result);
    stepOf(steps, "order_labels")?.positions.forEach((position, shownAt) => {
      if (position === shownAt) return;
      const slot = itemAt(slots, shownAt);
      slot.gain += itemAt(after, position) - itemAt(before, position);
      slot.moves++;
    });
  }
  return slots.map(({ gain, moves }) => ratio(gain, moves));
}

/** Single-precision models differ by about this much with the size of a batch. */
export const ROUNDING = 1e-6;

type Noise = Pick<PropertiesBlock, "noise" | "noise_partial">;

export function noiseOf(probes: readonly Probe[], cases: Cases, labels: readonly string[]): Noise {
  const moved = probes.flatMap(({ case_id, answer }) => {
    const first = cases.get(case_id)?.answer;
    if (!first || !answer) return [];
    return (
      first.selected !== answer.selected || Math.abs((first.confidence ?? 0) - (answer.confidence ?? 0)) > ROUNDING
    );
  });
  if (moved.length === 0) return { noise: distributionNoise(probes, cases, labels) };
  return { noise: null, noise_partial: { repeated: moved.length, differed: moved.filter(Boolean).length } };
}

function distributionNoise(probes: readonly Probe[], cases: Cases, labels: readonly string[]): Noise["noise"] {
  const distances = probes.flatMap(({ case_id, result }) => {
    const first = cases.get(case_id)?.result;
    if (!first || !result) return [];
    return tvDistance(distributionOf(first, labels), distributionOf(result, labels));
  });
  if (distances.length === 0) return null;
  return {
    repeated: distances.length,
    differed: distances.filter((distance) => distance > ROUNDING).length,
    max_tv_distance: distances.reduce((most, distance) => Math.max(most, distance)),
  };
}
