import { groupNames, valueFor } from "@decguard/contracts/internal";
import { type Estimates, type Group, MISSING, type Scorecard, storeScorecard } from "@decguard/metrics/internal";
import type { Baseline } from "./baseline.js";
import { Drift } from "./drift.js";
import { joinSpellings } from "./metrics.js";
import { scoringOf } from "./settings.js";
import type { Tallies } from "./tallies/log-tally.js";
import { restoreSegment, SELECTED } from "./tallies/segment-tally.js";

interface Named {
  key: string;
  value: string;
}

/** Today's segments, each beside its own baseline. */
export interface SegmentDrifts {
  /** By the segment's estimates. A segment that the baseline lacks has none. */
  drifts: Map<Estimates, Drift>;
  added: Named[];
  gone: Named[];
  /** The keys that the baseline has no value for. Their segments are not new: nothing is known of them. */
  unknownKeys: string[];
}

export function segmentDrifts(tallies: Tallies, segments: Group<Estimates>[], baseline: Baseline): SegmentDrifts {
  const scoring = scoringOf(baseline.settings);
  const found: SegmentDrifts = { drifts: new Map(), added: [], gone: [], unknownKeys: [] };
  for (const key of tallies.settings.segments) {
    const written = (baseline.segments ?? []).filter((group) => group.key === key);
    const restored = written.map((group) => restoreSegment(group, scoring));
    const past = joinSpellings(key, restored, scoring);
    if (past.every(({ value }) => value === MISSING)) {
      found.unknownKeys.push(key);
      continue;
    }
    const today = segments.filter((group) => group.key === key);
    // The two logs may spell a value differently.
    const names = groupNames(new Map([...past, ...today].map(({ value }) => [value, 1])));
    const unmatched = new Map(past.map((group) => [valueFor(names, group.value), group]));
    for (const { value, tally } of today) {
      const own = unmatched.get(valueFor(names, value));
      unmatched.delete(valueFor(names, value));
      if (own) found.drifts.set(tally, new Drift(sideOf(tally.card, tallies), tally, sideOf(own.tally, baseline)));
      else found.added.push({ key, value });
    }
    for (const { value } of unmatched.values()) found.gone.push({ key, value });
  }
  return found;
}

/** A segment as a log of its own. Answers that were not tallied count as none, which leaves their distance unknown. */
function sideOf(card: Scorecard, { settings }: Baseline): Baseline {
  const answers = card.find(SELECTED);
  const selected = settings.decision.labels.map((_, label) => answers?.get(label) ?? 0);
  return { settings, selected, overall: storeScorecard(card) };
}
