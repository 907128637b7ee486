import {
  type Group,
  type Part,
  restoreScorecard,
  type Scorecard,
  type Scoring,
  SparseCounts,
  type StoredScorecard,
  storeScorecard,
} from "@decguard/metrics/internal";

/** How often each label was the answer. */
export const SELECTED: Part<SparseCounts> = {
  create: () => new SparseCounts(),
  add(tally, { selected }) {
    if (selected !== undefined) tally.add(selected);
  },
};

export interface StoredSegment extends Group<StoredScorecard> {
  /** Each label that was an answer, by its position, with its count. 0.1.0 did not keep them. */
  selected?: [label: number, count: number][] | undefined;
}

export function storeSegment({ key, value, tally }: Group<Scorecard>): StoredSegment {
  const selected = tally.find(SELECTED)?.map((label, count): [number, number] => [label, count]);
  return { key, value, tally: storeScorecard(tally), ...(selected && { selected }) };
}

export function restoreSegment({ key, value, tally, selected }: StoredSegment, scoring: Scoring): Group<Scorecard> {
  const card = restoreScorecard(tally, scoring);
  if (selected) card.restore(SELECTED, SparseCounts.from(selected));
  return { key, value, tally: card };
}
