import { groupNames, valueFor } from "@decguard/contracts/internal";
import { Estimates, type Group, MISSING, type Scorecard, storeScorecard } from "@decguard/metrics/internal";
import { SampleSummary } from "../outcomes/sample-summary.js";
import { scoringOf } from "../settings.js";
import type { Tallies } from "../tallies/log-tally.js";
import { restoreSegment, SELECTED } from "../tallies/segment-tally.js";
import { joinSpellings, type Summary } from "../tallies/summary.js";
import { type Baseline, segmentKeysOf } from "./baseline.js";
import { Drift } from "./drift.js";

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

export function segmentDrifts(tallies: Tallies, { segments, overall }: Summary, baseline: Baseline): SegmentDrifts {
  const found: SegmentDrifts = { drifts: new Map(), added: [], gone: [], unknownKeys: [] };
  for (const key of tallies.settings.segments) {
    const past = pastSegments(baseline, key, overall.confidenceLevel);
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
      if (!own) {
        found.added.push({ key, value });
        continue;
      }
      const then = sideOf(own.tally.card, baseline);
      found.drifts.set(tally, new Drift(sideOf(tally.card, tallies), tally, then, undefined, own.tally));
    }
    for (const { value } of unmatched.values()) found.gone.push({ key, value });
  }
  return found;
}

function pastSegments(baseline: Baseline, key: string, level: number): Group<Estimates>[] {
  const { settings, segments = [], sample, overall } = baseline;
  const scoring = scoringOf(settings);
  const restored = segments.filter((group) => group.key === key).map((group) => restoreSegment(group, scoring));
  const joined = joinSpellings(key, restored, scoring);
  const counted = joined.map((group) => ({ ...group, tally: new Estimates(group.tally, level) }));
  if (!sample || counted.length === 0) return counted;
  return new SampleSummary(sample, overall.counts.total).weighSegments(counted, segmentKeysOf(baseline).indexOf(key));
}

/** A segment as a log of its own. Answers that were not tallied count as none, which leaves their distance unknown. */
function sideOf(card: Scorecard, { settings }: Baseline): Baseline {
  const answers = card.find(SELECTED);
  const selected = settings.decision.labels.map((_, label) => answers?.get(label) ?? 0);
  return { settings, selected, overall: storeScorecard(card) };
}
