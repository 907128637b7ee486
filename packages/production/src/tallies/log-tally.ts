import { DecGuardError } from "@decguard/contracts";
import { itemAt, LIMITS, quote } from "@decguard/contracts/internal/reading";
import {
  Breakdown,
  type Group,
  MISSING,
  restoreScorecard,
  Scorecard,
  SparseCounts,
  type StoredScorecard,
  storeScorecard,
  sumOf,
} from "@decguard/metrics/internal";
import { whole } from "@decguard/metrics/internal/figures";
import type { Logged } from "../records/record.js";
import { type Window, windowNamer, windowNumber } from "../records/time.js";
import { scoringOf, type TallySettings } from "../settings.js";
import { type Combination, Combinations } from "./combinations.js";
import type { KeptParts } from "./kept-parts.js";
import { restoreSegment, SELECTED, type StoredSegment, storeSegment } from "./segment-tally.js";
import { type StoredTimeline, Timeline } from "./timeline.js";

/** Why a record was read and not counted. `no_timestamp` is only with a time range, where it cannot be placed. */
const LEFT_OUT_REASONS = ["other_decisions", "before_since", "after_until", "no_timestamp"] as const;

export type LeftOut = Record<(typeof LEFT_OUT_REASONS)[number], number>;

/** All that a production report is derived from. */
export interface Tallies {
  settings: TallySettings;
  left_out: LeftOut;
  /** How often each label was the answer, in the contract's order. */
  selected: number[];
  overall: StoredScorecard;
  /** By key in the contract's order, then by value, with `<missing>` last. */
  segments: StoredSegment[];
  /** Their key is `hour`, `day` or `week`. */
  windows: Group<StoredScorecard>[];
  /** There with a window, unless some of the records were counted by 0.1.0. */
  timeline?: StoredTimeline | undefined;
}

/** The records that were counted, and those that were left out. */
export function recordsIn({ overall, left_out: leftOut }: Tallies): number {
  return overall.counts.total + sumOf(Object.values(leftOut));
}

/** A log's records: overall, by segment and by window. */
export class LogTally {
  readonly leftOut: LeftOut = { other_decisions: 0, before_since: 0, after_until: 0, no_timestamp: 0 };
  readonly #settings: TallySettings;
  readonly #overall: Scorecard;
  readonly #segments: Breakdown<Scorecard>[];
  readonly #windows:
    | { window: Window; breakdown: Breakdown<Scorecard>; nameOf: (number: number) => string }
    | undefined;
  #timeline: Timeline | undefined;
  /** Records that are not yet in `#overall` and `#segments`. */
  readonly #cells: Combinations;
  /** The same by window too, so these records are not yet in `#windows` either. */
  readonly #datedCells: Combinations;
  #latestWindow = -Infinity;

  constructor(settings: TallySettings, parts: KeptParts) {
    const { segments, window } = settings;
    const scoring = scoringOf(settings);
    const most = whole(LIMITS.segmentGroups);
    const breakdown = (key: string, kept: KeptParts["overall"], tooMany: string) =>
      new Breakdown({
        key,
        create: () => new Scorecard(scoring, kept),
        limit: { groups: LIMITS.segmentGroups, error: () => new DecGuardError("data", tooMany) },
      });

    this.#settings = settings;
    this.#overall = new Scorecard(scoring, parts.overall);
    this.#cells = new Combinations(scoring, parts.overall);
    this.#datedCells = new Combinations(scoring, parts.overall);
    this.#segments = segments.map((key) => {
      const advice = "take it out of production.segments, or log a coarser key";
      return breakdown(key, parts.segments, `the segment key ${quote(key)} has more than ${most} values; ${advice}`);
    });
    if (window) {
      const advice = "choose a longer production.window, or a range with --since and --until";
      const tooMany = `the records span more than ${most} ${window}s; ${advice}`;
      this.#windows = { window, breakdown: breakdown(window, parts.windows, tooMany), nameOf: windowNamer(window) };
      this.#timeline = new Timeline(segments);
    }
  }

  add(record: Logged): void {
    const { segments = [], time } = record;
    const windows = this.#windows;
    if (windows) {
      const number = time === undefined ? undefined : windowNumber(windows.window, time);
      const name = number === undefined ? MISSING : windows.nameOf(number);
      if (number !== undefined && number > this.#latestWindow) this.#beginWindow(number);
      const isCounted = this.#addToCell(this.#datedCells, { segments, window: name }, record);
      if (!isCounted) {
        this.#addToGroups(segments, record);
        windows.breakdown.tally(name).add(record);
      }
      if (number !== undefined) this.#timeline?.add(number, record);
    } else {
      this.#addToGroups(segments, record);
    }
  }

  /** `other` must have been counted under the same settings. */
  merge(other: Tallies): void {
    const { scoring } = this.#overall;
    for (const reason of LEFT_OUT_REASONS) this.leftOut[reason] += other.left_out[reason];
    const overall = restoreScorecard(other.overall, scoring);
    overall.restore(SELECTED, SparseCounts.from(other.selected.entries()));
    this.#overall.merge(overall);
    for (const segment of other.segments) {
      const { key, value, tally } = restoreSegment(segment, scoring);
      const breakdown = itemAt(this.#segments, this.#settings.segments.indexOf(key));
      breakdown.tally(value).merge(tally);
    }
    for (const { value, tally } of other.windows) {
      this.#windows?.breakdown.tally(value).merge(restoreScorecard(tally, scoring));
    }
    // A timeline of only some of the records could hide a change, so it is dropped.
    if (other.timeline) this.#timeline?.merge(other.timeline);
    else if (other.overall.counts.total > 0) this.#timeline = undefined;
  }

  toJSON(): Tallies {
    this.#empty(this.#cells);
    this.#empty(this.#datedCells);
    const stored = (breakdown: Breakdown<Scorecard>) =>
      breakdown.groups().map((group) => ({ ...group, tally: storeScorecard(group.tally) }));
    return {
      settings: this.#settings,
      left_out: { ...this.leftOut },
      selected: this.#settings.decision.labels.map((_, label) => this.#overall.tally(SELECTED).get(label)),
      overall: storeScorecard(this.#overall),
      segments: this.#segments.flatMap((breakdown) => breakdown.groups().map(storeSegment)),
      windows: this.#windows ? stored(this.#windows.breakdown) : [],
      ...(this.#timeline && { timeline: this.#timeline.toJSON() }),
    };
  }

  #addToGroups(segments: Combination["segments"], record: Logged): void {
    const combination = { segments, window: undefined };
    if (this.#addToCell(this.#cells, combination, record)) return;
    for (const card of this.#scorecardsOf(combination)) card.add(record);
  }

  /** False when the combination has no cell, and there is no room for one. */
  #addToCell(cells: Combinations, combination: Combination, record: Logged): boolean {
    const cell = cells.find(combination);
    // A new cell opens its groups at once, so that one too many is refused here and not when the cells are emptied.
    if (cell?.rows === 0) this.#scorecardsOf(combination);
    cell?.add(record);
    return cell !== undefined;
  }

  /** A log that is in order of time is done with the earlier windows, so their cells make room. */
  #beginWindow(number: number): void {
    this.#latestWindow = number;
    if (this.#datedCells.areWorthEmptying) this.#empty(this.#datedCells);
  }

  #empty(cells: Combinations): void {
    for (const [combination, cell] of cells.empty()) {
      for (const card of this.#scorecardsOf(combination)) card.merge(cell);
    }
  }

  #scorecardsOf({ segments, window }: Combination): Scorecard[] {
    const cards = [this.#overall, ...this.#segments.map((breakdown, index) => breakdown.tally(segments[index]))];
    return window === undefined || !this.#windows ? cards : [...cards, this.#windows.breakdown.tally(window)];
  }
}
