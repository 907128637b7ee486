import { itemAt } from "@decguard/contracts/internal";
import { zCritical } from "@decguard/metrics/internal";
import type { Window } from "../records/time.js";
import { bestCut, contrastOf } from "./contrast.js";
import { levelOf, type Point, phaseOf } from "./points.js";
import { chanceOf, noCalmerThan, type Scatter, scattersOf } from "./scatter.js";

interface Pace {
  /** The rhythms that traffic may have, the longest first. One is allowed for once the series has gone through it twice. */
  periods: number[];
  /** The sizes of the blocks of windows that may stray together. */
  blocks: number[];
  /** A series with fewer windows is too short to look at. */
  fewest: number;
  /** How many windows a level must hold for, in a series of this length. */
  lasting(windows: number): number;
}

export const PACES: Record<Window, Pace> = {
  hour: { periods: [168, 24], blocks: [1, 24], fewest: 48, lasting: (windows) => Math.min(30, windows >> 2) },
  day: { periods: [7], blocks: [1], fewest: 6, lasting: () => 3 },
  week: { periods: [], blocks: [1], fewest: 4, lasting: () => 2 },
};

export interface Search {
  window: Window;
  /** How often a series with no shift may show one. */
  risk: number;
  /** A shift between these levels counts only if it is surely larger than this. */
  smallest(before: number, after: number): number;
  /** The same metric in a few other series of about this size or more. */
  peers(): Point[][];
}

interface Rules extends Search {
  period: number;
  lasting: number;
}

/** Rules out most cuts before the scatter is known. No cut under it could pass at any risk that is used. */
const LEAST_Z = zCritical(0.99);
const MOST_CUTS = 12;

/**
 * Divides a series where its level shifted for good. Cuts are proposed freely, so that one shift does not hide another
 * as scatter. The weakest is then dropped until every one stands out from the scatter that is left.
 */
export function stretchesOf(points: Point[], search: Search): Point[][] {
  const { periods, blocks, lasting } = PACES[search.window];
  const isRepeated = (period: number) => points.length >= 2 * new Set(points.map((p) => phaseOf(p, period))).size;
  const rules = { ...search, period: periods.find(isRepeated) ?? 1, lasting: lasting(points.length) };
  const stretches = proposed(points, rules);
  let ofPeers: Scatter[] | undefined;
  // A short series can look calm by luck, so it is taken to stray at least as far as its peers do.
  function withPeers(scatter: Scatter): Scatter {
    ofPeers ??= search.peers().flatMap((peer) => scattersOf(proposed(peer, rules), rules.period, blocks));
    return noCalmerThan(ofPeers, scatter);
  }
  while (stretches.length > 1) {
    placeCutsAgain(stretches, rules);
    const scatters = scattersOf(stretches, rules.period, blocks);
    const cuts = stretches.slice(1).map((after, index) => {
      const before = itemAt(stretches, index);
      const shift = shiftBetween(before, after, rules);
      if (!shift || scatters.length === 0) return { index, z: 0, holds: false };
      // Any window could have been the cut, so they share the risk.
      const standsOut = (scatter: Scatter) => chanceOf(shift.z, shift.contrast, scatter) <= rules.risk / points.length;
      const isSure = scatters.every(standsOut) && scatters.map(withPeers).every(standsOut);
      return { index, z: shift.z, holds: isSure && isLasting(before, after, rules) && isLasting(after, before, rules) };
    });
    const [weakest] = cuts.filter(({ holds }) => !holds).sort((a, b) => a.z - b.z);
    if (!weakest) break;
    stretches.splice(weakest.index, 2, stretches.slice(weakest.index, weakest.index + 2).flat());
  }
  return stretches;
}

/** `z` is for the part of the shift that lies beyond the smallest that matters, and beyond half a record. */
function shiftBetween(before: Point[], after: Point[], { period, smallest }: Rules) {
  const contrast = contrastOf(before, after, period);
  if (!contrast) return undefined;
  const from = levelOf(before);
  const to = levelOf(after);
  const size = Math.abs(contrast.after - contrast.before);
  const margin = smallest(from.mean, to.mean) + 0.5 / Math.min(from.n, to.n);
  // The plain levels are the ones that are reported, so they must tell the same story.
  const plainSize = (to.mean - from.mean) * Math.sign(contrast.after - contrast.before);
  return Math.min(size, plainSize) > margin ? { contrast, z: contrast.z * (1 - margin / size) } : undefined;
}

function proposed(points: Point[], rules: Rules): Point[][] {
  const withCut = (part: Point[]) => ({ part, cut: likeliestCut(part, rules) });
  const stretches = [withCut(points)];
  while (stretches.length <= MOST_CUTS) {
    const gains = stretches.map(({ cut }) => cut?.gain ?? 0);
    const index = gains.indexOf(Math.max(...gains));
    const { part, cut } = itemAt(stretches, index);
    if (!cut) break;
    stretches.splice(index, 1, withCut(part.slice(0, cut.at)), withCut(part.slice(cut.at)));
  }
  return stretches.map(({ part }) => part);
}

/** Looks in overlapping spans of halving length too, since a short episode hardly moves the two halves of a long log. */
function likeliestCut(points: Point[], rules: Rules): { at: number; gain: number } | undefined {
  const { period, lasting } = rules;
  const shortest = Math.min(points.length, 2 * Math.max(period, lasting));
  let best: { at: number; gain: number } | undefined;
  for (let length = points.length; length >= Math.max(shortest, 2 * lasting); length >>= 1) {
    for (let start = 0; start + length / 2 < points.length; start += length >> 1) {
      const from = Math.min(start, points.length - length);
      const span = points.slice(from, from + length);
      const { at, gain } = bestCut(span, period, lasting);
      if (gain <= Math.max(best?.gain ?? 0, (LEAST_Z ** 2 * levelOf(span).variance) / 2)) continue;
      const shift = shiftBetween(span.slice(0, at), span.slice(at), rules);
      if (shift && shift.z >= LEAST_Z) best = { at: from + at, gain };
    }
  }
  return best;
}

/** A cut was placed before its neighbours were known. */
function placeCutsAgain(stretches: Point[][], { period, lasting }: Rules): void {
  for (let index = 0; index + 1 < stretches.length; index++) {
    const both = stretches.slice(index, index + 2).flat();
    const { at, gain } = bestCut(both, period, lasting);
    if (gain > 0) stretches.splice(index, 2, both.slice(0, at), both.slice(at));
  }
}

/** Whether half of the difference remains without the stretch's most extreme run of windows, which may be a blip. */
function isLasting(stretch: Point[], other: Point[], { period, lasting }: Rules): boolean {
  const differenceOf = (points: Point[]) => {
    const contrast = contrastOf(other, points, period);
    return contrast ? contrast.after - contrast.before : 0;
  };
  const difference = differenceOf(stretch);
  const { mean } = levelOf(other);
  const blip = Math.floor(0.8 * lasting);
  const pulls = stretch.slice(blip - 1).map((_, start) => {
    const run = levelOf(stretch.slice(start, start + blip));
    return run.n * (run.mean - mean) * Math.sign(difference);
  });
  return differenceOf(stretch.toSpliced(pulls.indexOf(Math.max(...pulls)), blip)) / difference >= 0.5;
}
